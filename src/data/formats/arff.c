/* Weka's ARFF: declared attributes, then dense rows or sparse ones of {index value, ...}. */
#include "core/error.h"
#include "data/cell.h"
#include "data/column-builder.h"
#include "data/formats/readers.h"

#include <math.h>
#include <string.h>

typedef struct {
  CasColumn *column;
  CasColumnType type;
  GHashTable *declared;      /* for a nominal attribute: label or key -> index + 1 */
  CasColumnBuilder *builder; /* for strings and dates */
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
  g_clear_pointer(&attribute->declared, g_hash_table_unref);
  g_clear_pointer(&attribute->builder, cas_column_builder_free);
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

static gboolean read_labels(Parser *parser, Attribute *attribute, GError **error) {
  GPtrArray *categories = attribute->column->categories;
  attribute->type = attribute->column->type = CAS_COLUMN_CATEGORY;
  attribute->declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  while (!skip(parser, '}')) {
    if (!peek(parser))
      return cas_fail(error, CAS_ERROR_DATA, _("Line %d: a “{” is never closed."), parser->line);
    const char *label = read_token(parser, ",}\t", error);
    if (!label)
      return FALSE;
    if (!g_hash_table_contains(attribute->declared, label)) {
      g_ptr_array_add(categories, g_strdup(label));
      g_hash_table_insert(attribute->declared, g_strdup(label), GUINT_TO_POINTER(categories->len));
    }
    skip(parser, ',');
  }
  /* Labels that are declared apart stay apart; a row may still spell one loosely. */
  for (guint i = 0; i < categories->len; i++) {
    g_autofree char *key = cas_label_key(categories->pdata[i]);
    if (!g_hash_table_contains(attribute->declared, key))
      g_hash_table_insert(attribute->declared, g_steal_pointer(&key), GUINT_TO_POINTER(i + 1));
  }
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
  if (!g_str_equal(type, "string") && !g_str_equal(type, "date"))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d: “%s” is a %s attribute, which is not supported. The types are "
                      "numeric, nominal, string and date."),
                    parser->line, added.column->name, type);
  attribute->type = *type == 'd' ? CAS_COLUMN_DATE : CAS_COLUMN_TEXT;
  attribute->builder = cas_column_builder_new(added.column, (int)parser->attributes->len);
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

static gboolean read_value(Parser *parser, int index, GError **error) {
  const Attribute *attribute = &g_array_index(parser->attributes, Attribute, index);
  gboolean numeric = attribute->type == CAS_COLUMN_NUMBER;
  const char *text = read_token(parser, numeric ? ", \t}%" : ",\t}%", error);
  double value = NAN;
  if (!text)
    return FALSE;
  if (numeric ? cas_cell_is_gap(text) : !parser->quoted && (!*text || g_str_equal(text, "?"))) {
    value = NAN;
  } else if (attribute->builder) {
    cas_column_builder_add_word(attribute->builder, text, parser->line);
    return TRUE;
  } else if (!numeric) {
    gpointer found = g_hash_table_lookup(attribute->declared, text);
    g_autofree char *key = found ? NULL : cas_label_key(text);
    value = GPOINTER_TO_INT(found ? found : g_hash_table_lookup(attribute->declared, key)) - 1;
    if (value < 0)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d, column %d: “%s” is not a declared value of “%s”."), parser->line,
                      index + 1, text, attribute->column->name);
  } else if (!cas_read_number(text, parser->line, index + 1, &value, error)) {
    return FALSE;
  }
  cas_column_append(attribute->column, value);
  return TRUE;
}

static gboolean read_dense_row(Parser *parser, GError **error) {
  int width = (int)parser->attributes->len;
  gboolean comma = FALSE;
  for (int c = 0; c < width; c++) {
    if (!peek(parser) && !comma)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d has %d values, and the header declares %d."), parser->line, c,
                      width);
    if (!read_value(parser, c, error))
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
    if (!read_value(parser, (int)index, error))
      return FALSE;
    skip(parser, ',');
  }
  skip(parser, ',');
  for (int c = 0; c < width; c++) {
    const Attribute *attribute = &g_array_index(parser->attributes, Attribute, c);
    gboolean has_zero = attribute->type == CAS_COLUMN_NUMBER || attribute->column->categories->len;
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
    if (attribute->builder)
      cas_column_builder_finish_as(attribute->builder, attribute->type);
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
