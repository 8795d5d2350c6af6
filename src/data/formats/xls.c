/* The workbooks of Excel 5 to 2003. Records for the whole book come first, and then each sheet's,
 * between a BOF and an EOF record. Formulas give their stored results, which is why the records are
 * read here: FreeXL leaves such cells empty, and Debian 12 has no libxls. */
#include "data/formats/biff.h"
#include "data/formats/workbook.h"

#include <math.h>
#include <string.h>

#define EXCEL_97 0x0600
#define WORKSHEET 0x0010
#define WESTERN_CODEPAGE 1252

/* The records, by their names in [MS-XLS]. */
enum {
  FORMULA = 0x0006,
  END_OF_FILE = 0x000A,
  DATE_1904 = 0x0022,
  FILE_PASS = 0x002F,
  CODE_PAGE = 0x0042,
  BOUND_SHEET = 0x0085,
  MUL_RK = 0x00BD,
  RICH_STRING = 0x00D6,
  XF = 0x00E0,
  MERGE_CELLS = 0x00E5,
  SST = 0x00FC,
  LABEL_SST = 0x00FD,
  NUMBER = 0x0203,
  LABEL = 0x0204,
  BOOL_ERR = 0x0205,
  STRING = 0x0207,
  RK = 0x027E,
  FORMAT = 0x041E,
};

static gboolean read_strings(CasWorkbook *book, CasBiff *biff, GError **error) {
  cas_biff_unsigned(biff, 4);
  for (guint64 left = cas_biff_unsigned(biff, 4);
       left > 0 && !biff->damaged && cas_biff_has_more(biff); left--) {
    g_autofree char *text = cas_biff_string(biff, 2);
    if (!cas_workbook_add_string(book, text, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean read_sheet_entry(CasWorkbook *book, CasBiff *biff, GError **error) {
  CasWorksheet sheet = {.offset = cas_biff_unsigned(biff, 4)};
  sheet.hidden = (cas_biff_unsigned(biff, 1) & 3) != 0;
  gboolean has_cells = cas_biff_unsigned(biff, 1) == 0;
  g_autofree char *name = cas_biff_string(biff, 1);
  sheet.name = name;
  return !has_cells || cas_workbook_add_sheet(book, sheet, error);
}

static void read_format(CasWorkbook *book, CasBiff *biff) {
  guint id = cas_biff_unsigned(biff, 2);
  g_autofree char *code = cas_biff_string(biff, biff->codepage ? 1 : 2);
  cas_styles_add_format(book->styles, id, code);
}

static gboolean read_book_record(CasWorkbook *book, CasBiff *biff, GError **error) {
  switch (biff->type) {
  case FILE_PASS:
    return cas_refuse_locked_workbook(error);
  case BOUND_SHEET:
    return read_sheet_entry(book, biff, error);
  case SST:
    return read_strings(book, biff, error);
  case CODE_PAGE:
    if (biff->codepage)
      book->codepage = biff->codepage = (int)cas_biff_unsigned(biff, 2);
    return TRUE;
  case DATE_1904:
    book->styles->counts_from_1904 = cas_biff_unsigned(biff, 2) == 1;
    return TRUE;
  case FORMAT:
    read_format(book, biff);
    return TRUE;
  case XF:
    cas_styles_add(book->styles, cas_biff_unsigned(biff, 4) >> 16);
    return TRUE;
  default:
    return TRUE;
  }
}

static gboolean list_sheets(CasWorkbook *book, GError **error) {
  book->records = cas_biff_load(book->reading->path, error);
  if (!book->records)
    return FALSE;
  CasBiff biff = cas_biff_at(book->records, 0, 0);
  if (!cas_biff_next(&biff) || biff.type != CAS_BIFF_BOF)
    return cas_refuse_damaged_workbook(error);
  book->codepage = biff.codepage = cas_biff_unsigned(&biff, 2) == EXCEL_97 ? 0 : WESTERN_CODEPAGE;
  /* Simple programs write one sheet, with no book around it. */
  if (cas_biff_unsigned(&biff, 2) == WORKSHEET &&
      !cas_workbook_add_sheet(book, (CasWorksheet){.name = "1"}, error))
    return FALSE;
  while (cas_biff_next(&biff) && biff.type != END_OF_FILE)
    if (!read_book_record(book, &biff, error))
      return FALSE;
  return !biff.damaged || cas_refuse_damaged_workbook(error);
}

typedef struct {
  guint16 row, column, style;
  double number;
  const char *text; /* NULL for a number */
} Cell;

typedef struct {
  const CasWorkbook *book;
  CasBiff biff;
  GArray *cells; /* in any order, which the format allows */
  GStringChunk *strings;
  gboolean awaits_string; /* the result of the last cell's formula */
} Parser;

static double as_double(guint64 bits) {
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  return number;
}

/* Thirty bits of a whole number or of a double, perhaps in hundredths. */
static double rk_number(guint32 bits) {
  guint32 value = bits & ~3U;
  double number = bits & 2 ? (gint32)value / 4.0 : as_double((guint64)value << 32);
  return bits & 1 ? number / 100 : number;
}

static const char *flag_text(guint code, gboolean is_error) {
  static const char *const errors[] = {[0x00] = "#NULL!", [0x07] = "#DIV/0!", [0x0F] = "#VALUE!",
                                       [0x17] = "#REF!",  [0x1D] = "#NAME?",  [0x24] = "#NUM!"};
  if (!is_error)
    return code ? "TRUE" : "FALSE";
  return code < G_N_ELEMENTS(errors) && errors[code] ? errors[code] : "#N/A";
}

static const char *read_text(Parser *parser) {
  g_autofree char *text = cas_biff_string(&parser->biff, 2);
  return g_string_chunk_insert(parser->strings, text);
}

/* A result that is no number is marked by bits that no number has. */
static void read_result(Parser *parser, Cell *cell) {
  enum { TEXT, BOOLEAN, ERROR };
  guint64 bits = cas_biff_unsigned(&parser->biff, 8);
  guint kind = bits & 0xFF;
  cell->number = as_double(bits);
  if (bits >> 48 != 0xFFFF)
    return;
  cell->text = kind == BOOLEAN || kind == ERROR ? flag_text(bits >> 16 & 0xFF, kind == ERROR) : "";
  parser->awaits_string = kind == TEXT;
}

static void read_value(Parser *parser, Cell *cell) {
  CasBiff *biff = &parser->biff;
  const GPtrArray *shared = parser->book->strings;
  if (biff->type == NUMBER) {
    cell->number = as_double(cas_biff_unsigned(biff, 8));
  } else if (biff->type == RK || biff->type == MUL_RK) {
    cell->number = rk_number(cas_biff_unsigned(biff, 4));
  } else if (biff->type == FORMULA) {
    read_result(parser, cell);
  } else if (biff->type == BOOL_ERR) {
    guint bits = cas_biff_unsigned(biff, 2);
    cell->text = flag_text(bits & 0xFF, bits > 0xFF);
  } else if (biff->type == LABEL_SST) {
    guint64 index = cas_biff_unsigned(biff, 4);
    biff->damaged |= index >= shared->len;
    cell->text = index < shared->len ? shared->pdata[index] : "";
  } else {
    cell->text = read_text(parser);
  }
}

static void read_cells(Parser *parser) {
  CasBiff *biff = &parser->biff;
  biff->damaged |= parser->awaits_string;
  guint16 row = cas_biff_unsigned(biff, 2);
  guint16 column = cas_biff_unsigned(biff, 2);
  /* MulRk has a style and a number for each of several columns, and then the last one's index. */
  do {
    Cell cell = {row, column++, .style = cas_biff_unsigned(biff, 2)};
    read_value(parser, &cell);
    g_array_append_val(parser->cells, cell);
  } while (biff->type == MUL_RK && !biff->damaged && biff->end - biff->at > 2);
}

static gboolean read_merges(CasBiff *biff, CasGrid *grid, GError **error) {
  for (guint left = cas_biff_unsigned(biff, 2); left > 0 && !biff->damaged; left--) {
    int first_row = (int)cas_biff_unsigned(biff, 2) + 1;
    int last_row = (int)cas_biff_unsigned(biff, 2) + 1;
    int first_column = (int)(cas_biff_unsigned(biff, 4) & 0xFFFF);
    if (!cas_grid_merge(grid, first_row, first_column, last_row, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean read_sheet_record(Parser *parser, CasGrid *grid, GError **error) {
  switch (parser->biff.type) {
  case MERGE_CELLS:
    return read_merges(&parser->biff, grid, error);
  case STRING:
    if (parser->awaits_string)
      g_array_index(parser->cells, Cell, parser->cells->len - 1).text = read_text(parser);
    parser->awaits_string = FALSE;
    return TRUE;
  case NUMBER:
  case RK:
  case MUL_RK:
  case FORMULA:
  case BOOL_ERR:
  case LABEL_SST:
  case LABEL:
  case RICH_STRING:
    read_cells(parser);
    return TRUE;
  default:
    return TRUE;
  }
}

/* A chart on the sheet has records of its own within the sheet's, with copies of its numbers. */
static gboolean read_records(Parser *parser, CasGrid *grid, GError **error) {
  CasBiff *biff = &parser->biff;
  if (!cas_biff_next(biff) || biff->type != CAS_BIFF_BOF)
    return cas_refuse_damaged_workbook(error);
  for (int depth = 1; depth > 0 && cas_biff_next(biff);) {
    depth += (biff->type == CAS_BIFF_BOF) - (biff->type == END_OF_FILE);
    if (depth == 1 && !read_sheet_record(parser, grid, error))
      return FALSE;
  }
  return !biff->damaged || cas_refuse_damaged_workbook(error);
}

static int compare_rows(gconstpointer a, gconstpointer b) {
  return ((const Cell *)a)->row - ((const Cell *)b)->row;
}

static gboolean put_cell(const Cell *cell, const CasStyles *styles, CasGrid *grid, GError **error) {
  if (cell->text || !isfinite(cell->number))
    return (cell->text && !*cell->text) ||
           cas_grid_put(grid, cell->row + 1, cell->column, cell->text ? cell->text : "#NUM!", FALSE,
                        error);
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return cas_grid_put_number(grid, cell->row + 1, cell->column, cas_number_text(text, cell->number),
                             styles, cell->style, error);
}

static gboolean read_sheet(const CasWorkbook *book, guint index, CasGrid *grid, GError **error) {
  g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  CasBiff biff =
      cas_biff_at(book->records, cas_workbook_sheet(book, index)->offset, book->codepage);
  if (!read_records(&(Parser){book, biff, cells, .strings = strings}, grid, error))
    return FALSE;
  g_array_sort(cells, compare_rows);
  for (guint i = 0; i < cells->len; i++) {
    const Cell *cell = &g_array_index(cells, Cell, i);
    gboolean ends_row = i + 1 == cells->len || cell[1].row != cell->row;
    if (!put_cell(cell, book->styles, grid, error) ||
        (ends_row && !(cas_grid_end_row(grid, cell->row + 1, 1, error) &&
                       cas_reading_advance(book->reading, (double)i / cells->len, error))))
      return FALSE;
  }
  return TRUE;
}

const CasWorkbookFormat cas_xls_format = {list_sheets, NULL, read_sheet};
