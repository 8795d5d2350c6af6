/* The cells of a sheet of an .xlsx workbook. Formulas give their stored results. */
#include "core/zip.h"
#include "data/formats/xlsx-package.h"
#include "data/formats/xml.h"

#include <string.h>

#define MERGE_TAG "mergeCell "

typedef struct {
  const CasWorkbook *book;
  CasGrid *grid;
  GString *text;
  int row, column;
  char type[sizeof "inlineStr"];
  int style;
  gboolean has_formula, has_value, phonetic;
} Parser;

/* From a cell's name, such as B4; -1 if it has no letters. */
static int column_of(const char *name) {
  int number = 0;
  for (; g_ascii_isupper(*name) && number <= CAS_MAX_SHEET_COLUMNS; name++)
    number = 26 * number + *name - 'A' + 1;
  return number - 1;
}

static gboolean add_merge(CasGrid *grid, const GMatchInfo *match, GError **error) {
  g_autofree char *letters = g_match_info_fetch(match, 1);
  g_autofree char *first = g_match_info_fetch(match, 2);
  g_autofree char *last = g_match_info_fetch(match, 3);
  return cas_grid_merge(grid, (int)g_ascii_strtoll(first, NULL, 10), column_of(letters),
                        (int)g_ascii_strtoll(last, NULL, 10), error);
}

/* The list of merged ranges comes after the cells, so a quick first pass looks for it. */
static gboolean find_merges(const CasReading *reading, const char *entry, CasGrid *grid,
                            GError **error) {
  g_autoptr(CasZipStream) stream =
      cas_zip_open(reading->path, entry, CAS_MAX_UNPACKED_BYTES, error);
  g_autoptr(GRegex) range = g_regex_new(MERGE_TAG "\\s*ref=.([A-Z]+)(\\d{1,7}):[A-Z]+(\\d{1,7})\\D",
                                        G_REGEX_RAW, 0, NULL);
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
         found = g_match_info_next(match, NULL))
      if (!add_merge(grid, match, error))
        return FALSE;
    memmove(block, block + size, OVERLAP);
  }
  return FALSE;
}

static void start_cell(Parser *parser, const CasXmlTag *tag) {
  int named = column_of(cas_xml_attribute(tag, "r"));
  parser->column = named >= 0 ? named : MIN(parser->column + 1, CAS_MAX_SHEET_COLUMNS);
  g_strlcpy(parser->type, cas_xml_attribute(tag, "t"), sizeof parser->type);
  parser->style = cas_xml_count(tag, "s");
  parser->has_formula = parser->has_value = FALSE;
  g_string_truncate(parser->text, 0);
}

static gboolean on_start(gpointer data, const CasXmlTag *tag, G_GNUC_UNUSED GError **error) {
  Parser *parser = data;
  if (cas_xml_is(tag, "c")) {
    start_cell(parser, tag);
  } else if (cas_xml_is(tag, "row")) {
    int number = cas_xml_count(tag, "r");
    parser->row = number > 0 ? number : parser->row + (parser->row < G_MAXINT);
    parser->column = -1;
  }
  parser->has_formula |= cas_xml_is(tag, "f");
  parser->phonetic |= cas_xml_is(tag, "rPh");
  return TRUE;
}

static gboolean end_cell(Parser *parser, GError **error) {
  const CasWorkbook *book = parser->book;
  const char *text = parser->text->str;
  gboolean native = !*parser->type || g_str_equal(parser->type, "n");
  if (parser->has_formula && (native ? !*text : !parser->has_value))
    return cas_refuse_bare_formula(parser->row, parser->column, error);
  if (!*text)
    return TRUE;
  /* Excel writes 1.1 as 1.1000000000000001. */
  char shorter[G_ASCII_DTOSTR_BUF_SIZE];
  if (native && strchr(text, '.') && (strstr(text, "0000000") || strstr(text, "9999999")))
    text = cas_number_text(shorter, g_ascii_strtod(text, NULL));
  if (native)
    return cas_grid_put_number(parser->grid, parser->row, parser->column, text, book->styles,
                               parser->style, error);
  if (g_str_equal(parser->type, "s")) {
    guint64 index = g_ascii_strtoull(text, NULL, 10);
    if (index >= book->strings->len)
      return cas_refuse_damaged_workbook(error);
    text = book->strings->pdata[index];
  } else if (g_str_equal(parser->type, "b")) {
    text = *text == '0' || *text == 'f' ? "FALSE" : "TRUE";
  }
  return cas_grid_put(parser->grid, parser->row, parser->column, text, FALSE, error);
}

static gboolean on_end(gpointer data, const CasXmlTag *tag, GError **error) {
  Parser *parser = data;
  parser->phonetic &= !cas_xml_is(tag, "rPh");
  if (cas_xml_is(tag, "v") || (cas_xml_is(tag, "t") && !parser->phonetic)) {
    parser->has_value = TRUE;
    return cas_xlsx_append_text(parser->text, tag->text, error);
  }
  if (cas_xml_is(tag, "c"))
    return end_cell(parser, error);
  return !cas_xml_is(tag, "row") || cas_grid_end_row(parser->grid, parser->row, 1, error);
}

static gboolean read_sheet(const CasWorkbook *book, guint index, CasGrid *grid, GError **error) {
  const char *entry = cas_workbook_sheet(book, index)->entry;
  g_autoptr(GString) text = g_string_new(NULL);
  Parser parser = {book, grid, .text = text};
  return find_merges(book->reading, entry, grid, error) &&
         cas_xml_parse(book->reading, entry, (CasXmlHandler){on_start, .end = on_end}, &parser,
                       error);
}

const CasWorkbookFormat cas_xlsx_format = {cas_xlsx_list_sheets, cas_xlsx_load_shared, read_sheet};
