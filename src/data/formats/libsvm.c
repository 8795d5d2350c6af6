/* LIBSVM and SVMlight: a label, then index:value pairs. What a row omits is zero. */
#include "core/error.h"
#include "data/formats/readers.h"

#include <string.h>

#define SURVEYED_LINES 20

/* Column 0 is the label, and feature i is column i + 1. It is named by its index as written, so a
 * file that happens to lack index 0 still lines up with one that has it. */
static gboolean widen(CasTable *table, guint64 index, GError **error) {
  if (index + 2 > table->columns->len &&
      !cas_check_shape(4 * (gint64)MIN(table->n_rows, CAS_MAX_ROWS / 4), (gint64)index + 2, error))
    return FALSE;
  while (table->columns->len < index + 2) {
    g_autofree char *name = g_strdup_printf("x%u", table->columns->len - 1);
    CasColumn *column = cas_table_add_column(table, name, CAS_COLUMN_NUMBER);
    while (column->n_rows < table->n_rows - 1)
      cas_column_append(column, 0);
  }
  return TRUE;
}

static gboolean read_pair(CasTable *table, char *pair, int line, int place, guint64 *index,
                          GError **error) {
  const char *key = strsep(&pair, ":");
  double value = 0;
  if (!pair || !g_ascii_string_to_unsigned(key, 10, 0, G_MAXINT32, index, NULL))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d, column %d should be index:value, as in a LIBSVM file."), line,
                    place);
  if (!cas_read_number(pair, &table->decimal_mark, line, place, &value, error) ||
      !widen(table, *index, error))
    return FALSE;
  CasColumn *column = cas_table_column(table, (int)*index + 1);
  if (column->n_rows == table->n_rows)
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d gives feature %s twice."), line, key);
  cas_column_append(column, value);
  return TRUE;
}

static gboolean read_row(CasTable *table, char *rest, int line, gboolean *from_zero,
                         GError **error) {
  const char *label = cas_next_word(&rest);
  double value = 0;
  if (!label)
    return TRUE;
  if (strchr(label, ',') && table->decimal_mark != ',')
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d has several labels, which is not supported in LIBSVM files."), line);
  if (!cas_table_count_row(table, error) ||
      !cas_read_number(label, &table->decimal_mark, line, 1, &value, error))
    return FALSE;
  cas_column_append(cas_table_column(table, 0), value);
  int place = 2;
  for (char *pair = cas_next_word(&rest); pair; pair = cas_next_word(&rest), place++) {
    guint64 index = 1;
    if (!g_str_has_prefix(pair, "qid:") && !read_pair(table, pair, line, place, &index, error))
      return FALSE;
    *from_zero |= index == 0;
  }
  for (int c = 1; c < (int)table->columns->len; c++)
    if (cas_table_column(table, c)->n_rows < table->n_rows)
      cas_column_append(cas_table_column(table, c), 0);
  return TRUE;
}

gboolean cas_read_libsvm(const CasReading *reading, CasLines *lines, GError **error) {
  CasTable *table = reading->table;
  gboolean from_zero = FALSE;
  table->decimal_mark = reading->options->decimal_mark;
  cas_table_add_column(table, "label", CAS_COLUMN_NUMBER);
  for (char *line = cas_lines_next(lines); line; line = cas_lines_next(lines))
    if (!read_row(table, strsep(&line, "#"), cas_lines_number(lines), &from_zero, error))
      return FALSE;
  if (table->columns->len == 1)
    return cas_fail(error, CAS_ERROR_DATA, _("There are no rows of data."));
  if (!from_zero)
    g_ptr_array_remove_index(table->columns, 1);
  table->target_is_first = table->is_encoded = table->is_sparse = TRUE;
  table->format = g_strdup(_("LIBSVM file"));
  return TRUE;
}

gboolean cas_is_libsvm(const char *head) {
  /* A time of day, as in "1 12:30", also looks like a pair; two of them, or index 1, seldom do. */
  g_autoptr(GRegex) row = g_regex_new("^[-+.,\\deE]+(\\h+qid:\\d+)?(\\h+(0|[1-9]\\d*):[-+.\\deE]+)?"
                                      "(\\h+\\d+:[-+.\\deE]+)?(?(4)\\h*|\\h*(#|$))",
                                      0, 0, NULL);
  g_autoptr(CasLines) lines = cas_lines_new_for_text(head);
  gboolean has_pairs = FALSE;
  for (int i = 0; i < SURVEYED_LINES; i++) {
    const char *line = cas_lines_next_filled(lines);
    if (!line || *line == '#')
      continue;
    if (!g_regex_match(row, line, 0, NULL))
      return has_pairs && i > 1;
    has_pairs |= strchr(line, ':') != strrchr(line, ':') || strstr(line, " 1:");
  }
  return has_pairs;
}
