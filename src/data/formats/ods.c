/* OpenDocument spreadsheets (ODF 1.3, part 3). One entry holds all the sheets. A cell has its value
 * in an attribute, and what is shown for it in paragraphs. */
#include "data/formats/workbook.h"
#include "data/formats/xml.h"

#include <string.h>

#define CONTENT "content.xml"
#define MANIFEST "META-INF/manifest.xml"
#define SHEET_DEPTH 4 /* within the document, its body and the spreadsheet */

static gboolean is_sheet(const CasXmlTag *tag) {
  return tag->depth == SHEET_DEPTH && cas_xml_is(tag, "table");
}

typedef struct {
  CasWorkbook *book;
  char style[100]; /* the name of the last one */
  GHashTable *hiding_styles;
} Listing;

static gboolean list_tag(gpointer data, const CasXmlTag *tag, GError **error) {
  Listing *listing = data;
  if (tag->depth > SHEET_DEPTH)
    return TRUE;
  if (cas_xml_is(tag, "style"))
    g_strlcpy(listing->style, cas_xml_attribute(tag, "name"), sizeof listing->style);
  if (cas_xml_is(tag, "table-properties") &&
      g_str_equal(cas_xml_attribute(tag, "display"), "false") &&
      g_hash_table_size(listing->hiding_styles) < CAS_MAX_SHEETS)
    g_hash_table_add(listing->hiding_styles, g_strdup(listing->style));
  if (!is_sheet(tag))
    return TRUE;
  const char *style = cas_xml_attribute(tag, "style-name");
  CasWorksheet sheet = {(char *)cas_xml_attribute(tag, "name"),
                        .hidden = g_hash_table_contains(listing->hiding_styles, style)};
  return cas_workbook_add_sheet(listing->book, sheet, error);
}

static gboolean find_encryption(gpointer found, const CasXmlTag *tag,
                                G_GNUC_UNUSED GError **error) {
  *(gboolean *)found |= cas_xml_is(tag, "encryption-data");
  return TRUE;
}

static gboolean list_sheets(CasWorkbook *book, GError **error) {
  gboolean locked = FALSE;
  cas_xml_parse(book->reading, MANIFEST,
                (CasXmlHandler){find_encryption, .limit = CAS_MAX_LINE_BYTES}, &locked, NULL);
  if (locked)
    return cas_refuse_locked_workbook(error);
  g_autoptr(GHashTable) hiding_styles =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Listing listing = {book, .hiding_styles = hiding_styles};
  return cas_xml_parse(book->reading, CONTENT, (CasXmlHandler){.start = list_tag}, &listing, error);
}

typedef struct {
  CasGrid *grid;
  guint sheets_to_pass;
  gboolean in_sheet, done;
  int row, n_rows;       /* the row in hand, and how often it is repeated */
  int column, n_columns; /* likewise */
  int cell_depth;        /* 0 outside a cell */
  int skipped_depth;     /* of a comment, a drawing or a covered cell that is open; or 0 */
  int n_paragraphs;
  GString *value, *shown; /* from the attributes, and from the paragraphs */
  gboolean native, has_formula, has_type, is_error;
} Parser;

static int add_up_to(int limit, int a, int b) {
  return a + MIN(b, limit - a);
}

static char *date_text(const char *value) {
  g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
  g_autofree char *full = g_strconcat(value, strchr(value, 'T') ? "" : "T00:00:00", NULL);
  g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(full, utc);
  return moment ? cas_date_text((double)g_date_time_to_unix(moment) +
                                g_date_time_get_microsecond(moment) / 1e6)
                : NULL;
}

/* From ISO 8601's form, such as PT36H05M07.5S or -P1DT2H. */
static char *duration_text(const char *value) {
  static const char units[] = "DHMS";
  static const double lengths[] = {86400, 3600, 60, 1};
  double seconds = 0;
  for (const char *rest = value + strspn(value, "-PT"); *rest; rest += strspn(rest, "T")) {
    const char *unit = rest + strspn(rest, "0123456789.");
    double count = g_ascii_strtod(rest, NULL);
    if (*unit && strchr(units, *unit))
      seconds += count * lengths[strchr(units, *unit) - units];
    else if (*unit != 'Y' || count != 0)
      return NULL;
    rest = unit + 1;
  }
  return *value ? cas_duration_text(*value == '-' ? -seconds : seconds) : NULL;
}

/* NULL where the paragraphs are the value. */
static char *value_text(const CasXmlTag *tag, const char *type, gboolean *native) {
  if (g_str_equal(type, "date"))
    return date_text(cas_xml_attribute(tag, "date-value"));
  if (g_str_equal(type, "time"))
    return duration_text(cas_xml_attribute(tag, "time-value"));
  gboolean numeric = g_str_equal(type, "float") || g_str_equal(type, "percentage") ||
                     g_str_equal(type, "currency");
  gboolean boolean = g_str_equal(type, "boolean");
  const char *value = cas_xml_attribute(tag, boolean ? "boolean-value" : "value");
  if (!numeric && !boolean)
    value = cas_xml_attribute(tag, "string-value");
  *native = numeric && *value;
  if (boolean && *value)
    return g_strdup(strchr("0fF", *value) ? "FALSE" : "TRUE");
  return *value ? g_strdup(value) : NULL;
}

static gboolean start_cell(Parser *parser, const CasXmlTag *tag, GError **error) {
  const char *type = cas_xml_attribute(tag, "value-type");
  parser->cell_depth = tag->depth;
  parser->n_paragraphs = 0;
  parser->has_type = *type != '\0';
  parser->has_formula = *cas_xml_attribute(tag, "formula") != '\0';
  parser->is_error = g_str_equal(type, "error") ||
                     g_str_equal(cas_xml_attribute(tag, "calcext:value-type"), "error");
  parser->native = FALSE;
  g_autofree char *value = parser->is_error ? NULL : value_text(tag, type, &parser->native);
  g_string_assign(parser->value, value ? value : "");
  g_string_truncate(parser->shown, 0);
  int n_spanned = MAX(cas_xml_count(tag, "number-rows-spanned"), 1);
  return cas_grid_merge(parser->grid, parser->row, parser->column,
                        add_up_to(G_MAXINT, parser->row, n_spanned - 1), error);
}

/* A formula's truth or error may be stored as a number, and only shown for what it is. LibreOffice
 * has errors of its own, such as Err:502, and shows all in the user's language. */
static const char *cell_text(const Parser *parser) {
  static const char *const results[] = {"TRUE",  "FALSE",  "#NULL!", "#DIV/0!", "#VALUE!",
                                        "#REF!", "#NAME?", "#NUM!",  "#N/A",    NULL};
  const char *shown = parser->shown->str;
  if ((parser->has_formula || parser->is_error) && g_strv_contains(results, shown))
    return shown;
  if (parser->is_error || (parser->has_formula && g_str_has_prefix(shown, "Err:")))
    return "#VALUE!";
  return parser->value->len > 0 ? parser->value->str : shown;
}

static gboolean end_cell(Parser *parser, GError **error) {
  const char *text = cell_text(parser);
  gboolean native = parser->native && text == parser->value->str;
  parser->cell_depth = 0;
  if (parser->has_formula && !parser->has_type && parser->n_paragraphs == 0)
    return cas_refuse_bare_formula(parser->row, parser->column, error);
  gboolean blank = !text[strspn(text, " \t\n")];
  for (int i = 0; !blank && i < parser->n_columns; i++)
    if (!cas_grid_put(parser->grid, parser->row, parser->column + i, text, native, error))
      return FALSE;
  return TRUE;
}

static gboolean append(Parser *parser, const char *text, int count, GError **error) {
  for (int i = 0; i < count; i++) {
    g_string_append(parser->shown, text);
    if (parser->shown->len > CAS_MAX_CELL_BYTES)
      return cas_refuse_long_cell(error);
  }
  return TRUE;
}

static gboolean start_within_cell(Parser *parser, const CasXmlTag *tag, GError **error) {
  if (tag->depth == parser->cell_depth + 1) {
    if (cas_xml_is(tag, "p") || cas_xml_is(tag, "h"))
      return append(parser, "\n", parser->n_paragraphs++ > 0, error);
    parser->skipped_depth = tag->depth;
    return TRUE;
  }
  if (cas_xml_is(tag, "annotation") || cas_xml_is(tag, "ruby-text"))
    parser->skipped_depth = tag->depth;
  return append(parser, tag->text, 1, error) &&
         append(parser, " ", cas_xml_is(tag, "s") ? MAX(cas_xml_count(tag, "c"), 1) : 0, error) &&
         append(parser, "\t", cas_xml_is(tag, "tab"), error) &&
         append(parser, "\n", cas_xml_is(tag, "line-break"), error);
}

static gboolean on_start(gpointer data, const CasXmlTag *tag, GError **error) {
  Parser *parser = data;
  if (is_sheet(tag))
    parser->in_sheet = parser->sheets_to_pass-- == 0;
  if (!parser->in_sheet || parser->skipped_depth)
    return TRUE;
  if (parser->cell_depth)
    return start_within_cell(parser, tag, error);
  gboolean covered = cas_xml_is(tag, "covered-table-cell");
  if (covered || cas_xml_is(tag, "shapes"))
    parser->skipped_depth = tag->depth;
  if (cas_xml_is(tag, "table-row")) {
    parser->row = add_up_to(G_MAXINT, parser->row, parser->n_rows);
    parser->n_rows = MAX(cas_xml_count(tag, "number-rows-repeated"), 1);
    parser->column = parser->n_columns = 0;
  } else if (covered || cas_xml_is(tag, "table-cell")) {
    parser->column = add_up_to(CAS_MAX_SHEET_COLUMNS, parser->column, parser->n_columns);
    parser->n_columns = MAX(cas_xml_count(tag, "number-columns-repeated"), 1);
    return covered || start_cell(parser, tag, error);
  }
  return TRUE;
}

static gboolean on_end(gpointer data, const CasXmlTag *tag, GError **error) {
  Parser *parser = data;
  if (!parser->in_sheet || parser->skipped_depth) {
    parser->skipped_depth *= tag->depth != parser->skipped_depth;
    return TRUE;
  }
  if (parser->cell_depth)
    return tag->depth > parser->cell_depth ? append(parser, tag->text, 1, error)
                                           : end_cell(parser, error);
  parser->done |= is_sheet(tag);
  parser->in_sheet = !parser->done;
  return !cas_xml_is(tag, "table-row") ||
         cas_grid_end_row(parser->grid, parser->row, parser->n_rows, error);
}

static gboolean read_sheet(const CasWorkbook *book, guint index, CasGrid *grid, GError **error) {
  g_autoptr(GString) value = g_string_new(NULL);
  g_autoptr(GString) shown = g_string_new(NULL);
  Parser parser = {grid, index, .n_rows = 1, .value = value, .shown = shown};
  return cas_xml_parse(book->reading, CONTENT,
                       (CasXmlHandler){on_start, on_end, .done = &parser.done}, &parser, error);
}

const CasWorkbookFormat cas_ods_format = {list_sheets, NULL, read_sheet};
