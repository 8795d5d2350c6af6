/* Weka's ARFF: declared attributes, then dense rows or sparse ones of {index value, ...}. */
#include "core/error.h"
#include "data/cell.h"
#include "data/formats/date-pattern.h"
#include "data/formats/readers.h"

#include <math.h>
#include <string.h>

#define MAX_PATTERN_LENGTH 100
#define USUAL_PATTERN "yyyy-MM-dd'T'HH:mm:ss"

typedef struct {
  CasColumn *column;
  GHashTable *labels;  /* of a nominal or string attribute: label -> index + 1 */
  GHashTable *keys;    /* of a nominal one: cas_label_key() -> the same, or 0 if several share it */
  char *pattern;       /* of a date */
  gboolean has_spaces; /* its values may */
} Attribute;

typedef struct {
  CasTable *table;
  GArray *attributes;
  char *rest;
  int line;
  GString *token;
  gboolean quoted;
  gboolean weighted;
} Parser;

static void clear_attribute(gpointer data) {
  Attribute *attribute = data;
  g_clear_pointer(&attribute->labels, g_hash_table_unref);
  g_clear_pointer(&attribute->keys, g_hash_table_unref);
  g_free(attribute->pattern);
}

/* The next character that is not a space; 0 at the end of the line or at a comment. */
static char peek(Parser *parser) {
  parser->rest += strspn(parser->rest, " \t");
  return (char)(*parser->rest == '%' ? '\0' : *parser->rest);
}

static gboolean skip(Parser *parser, char wanted) {
  gboolean found = peek(parser) == wanted;
  parser->rest += found;
  return found;
}

static gboolean read_quoted(Parser *parser, GError **error) {
  char quote = *parser->rest++;
  for (; *parser->rest != quote; parser->rest++) {
    gboolean escaped = *parser->rest == '\\';
    parser->rest += escaped;
    if (!*parser->rest)
      return cas_fail(error, CAS_ERROR_DATA, _("Line %d: a quote is opened and never closed."),
                      parser->line);
    g_string_append_c(parser->token, escaped && strchr("nrt", *parser->rest) ? ' ' : *parser->rest);
  }
  parser->rest++;
  return TRUE;
}

/* A quoted text, or all up to one of the `ends`. NULL on an error. */
static const char *read_token(Parser *parser, const char *ends, GError **error) {
  g_string_truncate(parser->token, 0);
  char first = peek(parser);
  parser->quoted = first == '\'' || first == '"';
  if (parser->quoted && !read_quoted(parser, error))
    return NULL;
  gsize length = parser->quoted ? 0 : strcspn(parser->rest, ends);
  g_string_append_len(parser->token, parser->rest, (gssize)length);
  parser->rest += length;
  if (parser->token->len <= CAS_MAX_CELL_BYTES)
    return cas_cell_trim(parser->token->str);
  cas_error_set(error, CAS_ERROR_DATA, _("Line %d is past the limit of %d bytes in a cell."),
                parser->line, CAS_MAX_CELL_BYTES);
  return NULL;
}

/* Whether commas or tabs separate the values that follow. Otherwise spaces do. */
static gboolean has_separators(const char *text) {
  const char *start = text;
  for (char quote = 0; *text && (quote || !strchr("%}", *text)); text++) {
    if (!quote && strchr(",\t", *text))
      return TRUE;
    if (quote && *text == '\\' && text[1])
      text++;
    else if (*text == quote)
      quote = 0;
    else if (!quote && strchr("'\"", *text) && (text == start || text[-1] == ' '))
      quote = *text;
  }
  return FALSE;
}

/* Labels that are declared apart stay apart; a row may still spell one loosely. */
static void declare_label(Attribute *attribute, const char *label) {
  GPtrArray *categories = attribute->column->categories;
  if (g_hash_table_contains(attribute->labels, label))
    return;
  g_ptr_array_add(categories, g_strdup(label));
  gpointer number = GUINT_TO_POINTER(categories->len);
  g_hash_table_insert(attribute->labels, categories->pdata[categories->len - 1], number);
  char *key = cas_label_key(label);
  g_hash_table_insert(attribute->keys, key,
                      g_hash_table_contains(attribute->keys, key) ? NULL : number);
  attribute->has_spaces |= strchr(label, ' ') != NULL;
}

static gboolean read_labels(Parser *parser, Attribute *attribute, GError **error) {
  attribute->column->type = CAS_COLUMN_CATEGORY;
  attribute->labels = g_hash_table_new(g_str_hash, g_str_equal);
  attribute->keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  peek(parser);
  const char *ends = has_separators(parser->rest) ? ",}\t" : ",}\t ";
  while (!skip(parser, '}')) {
    if (!peek(parser))
      return cas_fail(error, CAS_ERROR_DATA, _("Line %d: a “{” is never closed."), parser->line);
    const char *label = read_token(parser, ends, error);
    if (!label)
      return FALSE;
    declare_label(attribute, label);
    skip(parser, ',');
  }
  return TRUE;
}

/* A time with no date is a number of seconds. */
static gboolean read_pattern(Parser *parser, Attribute *attribute, GError **error) {
  const char *pattern = read_token(parser, "%", error);
  if (!pattern)
    return FALSE;
  pattern = *pattern ? pattern : USUAL_PATTERN;
  attribute->pattern =
      g_utf8_substring(pattern, 0, MIN(g_utf8_strlen(pattern, -1), MAX_PATTERN_LENGTH));
  attribute->has_spaces = TRUE;
  gboolean has_date = cas_date_pattern_has_date(attribute->pattern);
  attribute->column->type = has_date ? CAS_COLUMN_DATE : CAS_COLUMN_NUMBER;
  attribute->column->notation.form = has_date ? CAS_FORM_DATE : CAS_FORM_DURATION;
  return TRUE;
}

static gboolean read_attribute(Parser *parser, GError **error) {
  const char *name = read_token(parser, " \t{", error);
  if (!name || !cas_check_shape(0, parser->attributes->len + 1, error))
    return FALSE;
  Attribute added = {.column = cas_table_add_column(parser->table, name, CAS_COLUMN_NUMBER)};
  g_array_append_val(parser->attributes, added);
  Attribute *attribute = &g_array_index(parser->attributes, Attribute, parser->attributes->len - 1);
  if (skip(parser, '{'))
    return read_labels(parser, attribute, error);
  const char *written = read_token(parser, " \t[%", error);
  if (!written)
    return FALSE;
  g_autofree char *type = g_ascii_strdown(written, -1);
  if (g_strv_contains((const char *[]){"numeric", "real", "integer", NULL}, type))
    return TRUE;
  if (g_str_equal(type, "date"))
    return read_pattern(parser, attribute, error);
  if (!g_str_equal(type, "string"))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d: “%s” is a %s attribute, which is not supported. The types are "
                      "numeric, nominal, string and date."),
                    parser->line, added.column->name, type);
  attribute->column->type = CAS_COLUMN_TEXT;
  attribute->labels = g_hash_table_new(g_str_hash, g_str_equal);
  attribute->has_spaces = TRUE;
  return TRUE;
}

static gboolean next_line(Parser *parser, CasLines *lines) {
  do
    parser->rest = cas_lines_next_filled(lines);
  while (parser->rest && !peek(parser));
  parser->line = cas_lines_number(lines);
  return parser->rest != NULL;
}

static gboolean read_header(Parser *parser, CasLines *lines, GError **error) {
  while (next_line(parser, lines)) {
    const char *keyword = read_token(parser, " \t%", error);
    if (!keyword)
      return FALSE;
    if (g_ascii_strcasecmp(keyword, "@data") == 0 && parser->attributes->len > 0)
      return TRUE;
    if (g_ascii_strcasecmp(keyword, "@relation") == 0)
      continue;
    if (g_ascii_strcasecmp(keyword, "@attribute") != 0)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d should start with @attribute, as in an ARFF header."),
                      parser->line);
    if (!read_attribute(parser, error))
      return FALSE;
  }
  return cas_fail(error, CAS_ERROR_DATA, _("The file ends before its @data line."));
}

static gboolean read_nominal(const Parser *parser, int index, const char *text, double *value,
                             GError **error) {
  const Attribute *attribute = &g_array_index(parser->attributes, Attribute, index);
  gpointer found = g_hash_table_lookup(attribute->labels, text);
  g_autofree char *key = found ? NULL : cas_label_key(text);
  *value = GPOINTER_TO_INT(found ? found : g_hash_table_lookup(attribute->keys, key)) - 1;
  return *value >= 0 || cas_fail(error, CAS_ERROR_DATA,
                                 _("Line %d, column %d: “%s” is not a declared value of “%s”."),
                                 parser->line, index + 1, text, attribute->column->name);
}

/* ISO 8601 cannot be mistaken, whatever was declared. */
static gboolean read_date(const Parser *parser, int index, const char *text, double *value,
                          GError **error) {
  const Attribute *attribute = &g_array_index(parser->attributes, Attribute, index);
  const char *const patterns[] = {attribute->pattern, USUAL_PATTERN, "yyyy-MM-dd HH:mm:ss",
                                  "yyyy-MM-dd"};
  gboolean is_date = attribute->column->type == CAS_COLUMN_DATE;
  gsize n_patterns = is_date && strspn(text, "0123456789") == 4 ? G_N_ELEMENTS(patterns) : 1;
  for (gsize i = 0; i < n_patterns; i++)
    if (cas_date_pattern_read(patterns[i], text, value)) {
      *value /= is_date ? 86400 : 1;
      return TRUE;
    }
  g_autofree char *shown = cas_cell_excerpt(text);
  return cas_fail(error, CAS_ERROR_DATA,
                  _("Line %d, column %d: “%s” is not a date of the declared form “%s”."),
                  parser->line, index + 1, shown, attribute->pattern);
}

static gboolean read_value(Parser *parser, int index, gboolean may_have_spaces, GError **error) {
  const Attribute *attribute = &g_array_index(parser->attributes, Attribute, index);
  const char *text =
      read_token(parser, may_have_spaces && attribute->has_spaces ? ",\t}%" : ", \t}%", error);
  if (!text)
    return FALSE;
  gboolean is_gap = attribute->labels ? !parser->quoted && (!*text || g_str_equal(text, "?"))
                                      : cas_cell_is_gap(text);
  if (!is_gap && attribute->column->type == CAS_COLUMN_TEXT) {
    cas_column_append_label(attribute->column, attribute->labels, text);
    return TRUE;
  }
  double value = NAN;
  gboolean read = is_gap;
  if (!read && attribute->labels)
    read = read_nominal(parser, index, text, &value, error);
  else if (!read && attribute->pattern)
    read = read_date(parser, index, text, &value, error);
  else if (!read)
    read = cas_read_number(text, &(char){'.'}, parser->line, index + 1, &value, error);
  if (read)
    cas_column_append(attribute->column, value);
  return read;
}

static gboolean read_dense_row(Parser *parser, GError **error) {
  int width = (int)parser->attributes->len;
  gboolean comma = FALSE;
  gboolean separated = has_separators(parser->rest);
  for (int c = 0; c < width; c++) {
    if (!peek(parser) && !comma)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d has %d values, and the header declares %d."), parser->line, c,
                      width);
    if (!read_value(parser, c, separated || c == width - 1, error))
      return FALSE;
    comma = skip(parser, ',');
  }
  return TRUE;
}

/* What a sparse row omits is zero, which for a nominal attribute is its first label. */
static gboolean read_sparse_row(Parser *parser, GError **error) {
  int width = (int)parser->attributes->len;
  while (!skip(parser, '}')) {
    guint64 index = 0;
    const char *text = read_token(parser, " \t", error);
    if (!text)
      return FALSE;
    if (!g_ascii_string_to_unsigned(text, 10, 0, width - 1, &index, NULL) ||
        cas_table_column(parser->table, (int)index)->n_rows == parser->table->n_rows)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d: a sparse row needs distinct indices from 0 to %d, and a closing "
                        "“}”."),
                      parser->line, width - 1);
    if (!read_value(parser, (int)index, TRUE, error))
      return FALSE;
    skip(parser, ',');
  }
  skip(parser, ',');
  for (int c = 0; c < width; c++) {
    const Attribute *attribute = &g_array_index(parser->attributes, Attribute, c);
    gboolean has_zero = !attribute->labels || attribute->column->categories->len;
    if (attribute->column->n_rows < parser->table->n_rows)
      cas_column_append(attribute->column, has_zero ? 0 : NAN);
  }
  return TRUE;
}

static gboolean read_row(Parser *parser, GError **error) {
  if (!cas_table_count_row(parser->table, error) ||
      !(skip(parser, '{') ? read_sparse_row : read_dense_row)(parser, error))
    return FALSE;
  parser->weighted |= peek(parser) == '{';
  return peek(parser) == '{' || !peek(parser) ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("Line %d has more values than the %u that the header declares."), parser->line,
                  parser->attributes->len);
}

gboolean cas_read_arff(const CasReading *reading, CasLines *lines, GError **error) {
  g_autoptr(GArray) attributes = g_array_new(FALSE, FALSE, sizeof(Attribute));
  g_autoptr(GString) token = g_string_new(NULL);
  g_array_set_clear_func(attributes, clear_attribute);
  Parser parser = {reading->table, attributes, .token = token};
  if (!read_header(&parser, lines, error))
    return FALSE;
  while (next_line(&parser, lines))
    if (!read_row(&parser, error))
      return FALSE;
  for (guint c = 0; c < attributes->len; c++) {
    const Attribute *attribute = &g_array_index(attributes, Attribute, c);
    if (attribute->column->type == CAS_COLUMN_TEXT)
      cas_column_sort_labels(attribute->column);
  }
  if (parser.weighted)
    cas_table_remark(reading->table, _("The rows’ weights are not used."));
  cas_table_settle_names(reading->table);
  cas_table_mark_identifiers(reading->table);
  reading->table->format = g_strdup(_("ARFF file"));
  return TRUE;
}

gboolean cas_is_arff(const char *head) {
  for (head += strspn(head, " \t\r\n"); *head == '%'; head += strspn(head, " \t\r\n"))
    head += strcspn(head, "\r\n");
  return g_ascii_strncasecmp(head, "@relation", strlen("@relation")) == 0;
}
