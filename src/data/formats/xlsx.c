/* A sheet of an .xlsx workbook, as rows of text for sheet.c. Formulas give their stored results. */
#include "core/error.h"
#include "core/zip.h"
#include "data/cell.h"
#include "data/formats/readers.h"
#include "data/formats/sheet.h"
#include "data/formats/workbook.h"
#include "data/formats/xml.h"

#include <string.h>

#define MAX_SHEET_COLUMNS 16384
#define MERGE_TAG "mergeCell "

/* Cells merged down a column all get the value of the first. */
typedef struct {
  int last_row;
  char *text;
  guint8 native;
} Carry;

typedef struct {
  const CasWorkbook *book;
  CasSheet *sheet;
  GHashTable *merges; /* a range's first cell, as "B4" -> its last row */
  GStringChunk *strings;
  GString *text;
  int row, column, n_cells;
  int n_carried;
  char type[sizeof "inlineStr"];
  guint64 style;
  gboolean has_formula, has_value, phonetic;
  const char *cells[MAX_SHEET_COLUMNS];
  guint8 native[MAX_SHEET_COLUMNS];
  Carry carried[MAX_SHEET_COLUMNS];
} Parser;

static void free_parser(Parser *parser) {
  cas_sheet_free(parser->sheet);
  g_hash_table_unref(parser->merges);
  g_string_chunk_free(parser->strings);
  g_string_free(parser->text, TRUE);
  for (int c = 0; c < parser->n_carried; c++)
    g_free(parser->carried[c].text);
  g_free(parser);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parser, free_parser)

static char *cell_name(int column, int row) {
  g_autoptr(GString) letters = g_string_new(NULL);
  for (column++; column > 0; column = (column - 1) / 26)
    g_string_prepend_c(letters, (char)('A' + (column - 1) % 26));
  return g_strdup_printf("%s%d", letters->str, row);
}

/* The list of merged ranges comes after the cells, so a quick first pass looks for it. */
static gboolean find_merges(Parser *parser, const char *entry, GError **error) {
  const CasReading *reading = parser->book->reading;
  g_autoptr(CasZipStream) stream =
      cas_zip_open(reading->path, entry, CAS_MAX_UNPACKED_BYTES, error);
  g_autoptr(GRegex) range =
      g_regex_new(MERGE_TAG "\\s*ref=.([A-Z]+\\d+):[A-Z]+(\\d{1,7})\\D", G_REGEX_RAW, 0, NULL);
  enum { OVERLAP = 64, BLOCK = 1 << 16 };
  char block[OVERLAP + BLOCK + 1];
  memset(block, ' ', OVERLAP);
  while (stream && cas_reading_advance(reading, 0, error)) {
    gssize size = cas_zip_read(stream, block + OVERLAP, BLOCK, error);
    if (size <= 0)
      return size == 0;
    block[OVERLAP + size] = '\0';
    g_autoptr(GMatchInfo) match = NULL;
    for (gboolean found = strstr(block, MERGE_TAG) && g_regex_match(range, block, 0, &match); found;
         found = g_match_info_next(match, NULL)) {
      g_autofree char *last = g_match_info_fetch(match, 2);
      g_hash_table_insert(parser->merges, g_match_info_fetch(match, 1),
                          GINT_TO_POINTER(g_ascii_strtoll(last, NULL, 10)));
    }
    memmove(block, block + size, OVERLAP);
  }
  return FALSE;
}

static void start_cell(Parser *parser, const CasXmlAttributes *attributes) {
  int number = 0;
  for (const char *c = cas_xml_attribute(attributes, "r");
       g_ascii_isupper(*c) && number <= MAX_SHEET_COLUMNS; c++)
    number = 26 * number + *c - 'A' + 1;
  parser->column = number > 0 ? number - 1 : parser->column + 1;
  g_strlcpy(parser->type, cas_xml_attribute(attributes, "t"), sizeof parser->type);
  parser->style = g_ascii_strtoull(cas_xml_attribute(attributes, "s"), NULL, 10);
  parser->has_formula = parser->has_value = FALSE;
  g_string_truncate(parser->text, 0);
}

static void on_start(gpointer data, const char *element, const CasXmlAttributes *attributes) {
  Parser *parser = data;
  if (g_str_equal(element, "c")) {
    start_cell(parser, attributes);
  } else if (g_str_equal(element, "row")) {
    guint64 number = g_ascii_strtoull(cas_xml_attribute(attributes, "r"), NULL, 10);
    parser->row = (int)MIN(number > 0 ? number : (guint64)parser->row + 1, G_MAXINT);
    parser->column = -1;
  }
  parser->has_formula |= g_str_equal(element, "f");
  parser->phonetic |= g_str_equal(element, "rPh");
}

static void put(Parser *parser, int column, const char *text, gboolean native) {
  for (; parser->n_cells <= column; parser->n_cells++) {
    parser->cells[parser->n_cells] = "";
    parser->native[parser->n_cells] = FALSE;
  }
  parser->cells[column] = cas_cell_trim(g_string_chunk_insert(parser->strings, text));
  parser->native[column] = native;
}

static void start_carry(Parser *parser) {
  g_autofree char *name = cell_name(parser->column, parser->row);
  int last_row = GPOINTER_TO_INT(g_hash_table_lookup(parser->merges, name));
  if (last_row <= parser->row)
    return;
  Carry *carry = &parser->carried[parser->column];
  g_free(carry->text);
  *carry =
      (Carry){last_row, g_strdup(parser->cells[parser->column]), parser->native[parser->column]};
  parser->n_carried = MAX(parser->n_carried, parser->column + 1);
}

static gboolean end_cell(Parser *parser, GError **error) {
  const CasWorkbook *book = parser->book;
  const char *text = parser->text->str;
  gboolean native = !*parser->type || g_str_equal(parser->type, "n");
  if (parser->has_formula && (native ? !*text : !parser->has_value)) {
    g_autofree char *name = cell_name(parser->column, parser->row);
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Cell %s holds a formula without its result. Open the workbook in a "
                      "spreadsheet program and save it again."),
                    name);
  }
  if (!*text)
    return TRUE;
  gboolean shared = g_str_equal(parser->type, "s");
  guint64 index = shared ? g_ascii_strtoull(text, NULL, 10) : 0;
  if (parser->column < 0 || parser->column >= MAX_SHEET_COLUMNS ||
      (shared && index >= book->strings->len))
    return cas_fail(error, CAS_ERROR_DATA, _("The workbook is damaged."));
  g_autofree char *date = NULL;
  if (shared)
    text = book->strings->pdata[index];
  else if (g_str_equal(parser->type, "b"))
    text = *text == '0' || *text == 'f' ? "FALSE" : "TRUE";
  else if (native && parser->style < book->date_styles->len &&
           book->date_styles->data[parser->style])
    date = cas_workbook_date(book, g_ascii_strtod(text, NULL));
  put(parser, parser->column, date ? date : text, native && !date);
  if (g_hash_table_size(parser->merges) > 0)
    start_carry(parser);
  return TRUE;
}

static gboolean end_row(Parser *parser, GError **error) {
  CasRow row = {parser->row, parser->n_cells, parser->cells, parser->native};
  gboolean blank = cas_row_filled(&row) == 0;
  for (int c = 0; !blank && c < parser->n_carried; c++)
    if (parser->carried[c].text && parser->carried[c].last_row >= parser->row)
      put(parser, c, parser->carried[c].text, parser->carried[c].native);
  row.n_cells = parser->n_cells;
  gboolean added = blank || cas_sheet_add_row(parser->sheet, &row, error);
  parser->n_cells = 0;
  g_string_chunk_clear(parser->strings);
  return added;
}

static gboolean on_end(gpointer data, const char *element, const char *text, GError **error) {
  Parser *parser = data;
  parser->phonetic &= !g_str_equal(element, "rPh");
  if (g_str_equal(element, "v") || (g_str_equal(element, "t") && !parser->phonetic)) {
    parser->has_value = TRUE;
    return cas_xml_append_text(parser->text, text, error);
  }
  if (g_str_equal(element, "c"))
    return end_cell(parser, error);
  return !g_str_equal(element, "row") || end_row(parser, error);
}

static const CasWorksheet *sheet_at(const CasWorkbook *book, guint index) {
  return &g_array_index(book->sheets, CasWorksheet, index);
}

static gboolean read_sheet(const CasWorkbook *book, guint index, GError **error) {
  CasTable *table = book->reading->table;
  const CasWorksheet *sheet = sheet_at(book, index);
  table->n_rows = 0;
  g_ptr_array_set_size(table->columns, 0);
  g_ptr_array_set_size(table->remarks, 0);
  g_free(table->format);
  table->format = g_strdup_printf(_("Sheet “%s” of a workbook"), sheet->name);

  g_autoptr(Parser) parser = g_new0(Parser, 1);
  parser->book = book;
  parser->sheet = cas_sheet_new(book->reading);
  parser->merges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  parser->strings = g_string_chunk_new(4096);
  parser->text = g_string_new(NULL);
  if (find_merges(parser, sheet->entry, error) &&
      cas_xml_parse(book->reading, sheet->entry, (CasXmlHandler){on_start, on_end}, parser,
                    error) &&
      cas_sheet_finish(parser->sheet, error))
    return TRUE;
  g_prefix_error(error, _("Sheet “%s”: "), sheet->name);
  return FALSE;
}

static char *list_sheets(const CasWorkbook *book) {
  GString *names = g_string_new(NULL);
  for (guint i = 0; i < book->sheets->len; i++)
    g_string_append_printf(names, "%s“%s”", i ? ", " : "", sheet_at(book, i)->name);
  return g_string_free(names, FALSE);
}

static gboolean read_named_sheet(const CasWorkbook *book, const char *name, GError **error) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  g_autofree char *wanted = cas_label_key(valid);
  for (guint i = 0; i < book->sheets->len; i++) {
    g_autofree char *key = cas_label_key(sheet_at(book, i)->name);
    if (g_str_equal(key, wanted))
      return read_sheet(book, i, error);
  }
  guint64 number = 0;
  if (g_ascii_string_to_unsigned(name, 10, 1, book->sheets->len, &number, NULL))
    return read_sheet(book, number - 1, error);
  g_autofree char *names = list_sheets(book);
  return cas_fail(error, CAS_ERROR_DATA, _("There is no sheet “%s”. The sheets are %s."), valid,
                  names);
}

/* Passes over hidden and empty sheets, and cover sheets with a single column of text. */
static gboolean read_usual_sheet(const CasWorkbook *book, GError **error) {
  CasTable *table = book->reading->table;
  for (guint i = 0; book->sheets->len > 1 && i < book->sheets->len; i++) {
    if (sheet_at(book, i)->hidden)
      continue;
    g_autoptr(GError) failure = NULL;
    gboolean read = read_sheet(book, i, &failure);
    if (read ? table->columns->len < 2 : g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
      continue;
    g_autofree char *names = list_sheets(book);
    cas_table_remark(table, _("Sheet “%s” was read; the sheets (--sheet) are %s."),
                     sheet_at(book, i)->name, names);
    if (failure)
      g_propagate_error(error, g_steal_pointer(&failure));
    return read;
  }
  return read_sheet(book, 0, error);
}

gboolean cas_read_xlsx(const CasReading *reading, GError **error) {
  g_autoptr(CasWorkbook) book = cas_workbook_open(reading, error);
  if (!book || !cas_workbook_load_shared(book, error))
    return FALSE;
  return reading->options->sheet ? read_named_sheet(book, reading->options->sheet, error)
                                 : read_usual_sheet(book, error);
}
