#include "data/formats/merge.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/column-builder.h"
#include "data/formats/reading.h"

#include <math.h>

static GHashTable *new_index(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* For each of the other column's categories, its index in `column`, which gains the new ones. */
static int *match_categories(CasColumn *column, const CasColumn *other) {
  g_autoptr(GHashTable) known = new_index();
  for (guint i = column->categories->len; i > 0; i--)
    g_hash_table_insert(known, cas_label_key(column->categories->pdata[i - 1]),
                        GUINT_TO_POINTER(i));
  for (guint i = 0; i < column->categories->len; i++)
    g_hash_table_insert(known, g_strdup(column->categories->pdata[i]), GUINT_TO_POINTER(i + 1));
  int *indices = g_new0(int, other->categories->len + 1);
  for (guint i = 0; i < other->categories->len; i++) {
    const char *label = other->categories->pdata[i];
    g_autofree char *key = cas_label_key(label);
    guint number = GPOINTER_TO_UINT(
        g_hash_table_lookup(known, g_hash_table_contains(known, label) ? label : key));
    if (number == 0)
      g_ptr_array_add(column->categories, g_strdup(label));
    indices[i] = (int)(number > 0 ? number : column->categories->len) - 1;
  }
  return indices;
}

static char *find_word(const CasColumn *column) {
  for (guint i = 0; i < column->categories->len; i++)
    if (!cas_cell_is_number(column->categories->pdata[i]))
      return cas_cell_excerpt(column->categories->pdata[i]);
  return NULL;
}

/* The training file decides the type. */
static void append_column(CasColumn *column, CasColumn *other, const char *other_name) {
  gboolean numeric = !cas_column_has_labels(column);
  g_autofree char *word = numeric ? find_word(other) : NULL;
  if (numeric && !column->problem && other->problem)
    column->problem = g_strdup_printf("%s: %s", other_name, other->problem);
  else if (word && !column->problem)
    column->problem =
        g_strdup_printf(_("%s: “%s” stands in “%s”, which holds numbers in the training file."),
                        other_name, word, column->name);
  cas_column_convert(other, column->type);
  g_autofree int *indices = match_categories(column, other);
  for (int row = 0; row < other->n_rows; row++) {
    double value = cas_column_value(other, row);
    cas_column_append(column, numeric || isnan(value) ? value : indices[(int)value]);
  }
}

static gboolean append_columns(CasTable *table, CasTable *other, GError **error) {
  gboolean by_place = table->lacks_names || other->lacks_names;
  if (by_place && table->columns->len != other->columns->len)
    return cas_fail(error, CAS_ERROR_DATA, _("It has %u columns, and the training file has %u."),
                    other->columns->len, table->columns->len);
  g_autoptr(GHashTable) unmatched = new_index();
  for (int c = 0; c < (int)other->columns->len; c++)
    g_hash_table_insert(unmatched, cas_label_key(cas_table_column(other, c)->name),
                        cas_table_column(other, c));
  for (int c = 0; c < (int)table->columns->len; c++) {
    CasColumn *column = cas_table_column(table, c);
    g_autofree char *key = cas_label_key(column->name);
    CasColumn *match = by_place ? cas_table_column(other, c) : g_hash_table_lookup(unmatched, key);
    if (!match && !other->is_sparse && !column->is_identifier)
      return cas_fail(error, CAS_ERROR_DATA, _("It lacks the training file’s column “%s”."),
                      column->name);
    if (match)
      append_column(column, match, other->name);
    while (column->n_rows < table->n_rows + other->n_rows)
      cas_column_append(column, other->is_sparse ? 0 : NAN);
    g_hash_table_remove(unmatched, key);
  }
  if (!by_place && g_hash_table_size(unmatched) > 0)
    cas_table_remark(table, _("%s: columns that the training file lacks are not used (%u)."),
                     other->name, g_hash_table_size(unmatched));
  return TRUE;
}

gboolean cas_table_merge(CasTable *table, CasTable *other, CasPart part, GError **error) {
  if (table->part_rows[part] > 0 || table->part_rows[CAS_TEST] > 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("It cannot be added, since the data has a split of its own."));
  if (other->n_rows == 0)
    return cas_fail(error, CAS_ERROR_DATA, _("There are no rows of data."));
  if (!cas_check_shape((gint64)table->n_rows + other->n_rows, table->columns->len, error) ||
      !append_columns(table, other, error))
    return FALSE;
  g_clear_pointer(&table->matrix, g_bytes_unref);
  for (guint i = 0; i < other->remarks->len; i++)
    cas_table_remark(table, "%s: %s", other->name, (const char *)other->remarks->pdata[i]);
  if (table->part_rows[CAS_TRAIN] == 0)
    table->part_rows[CAS_TRAIN] = table->n_rows;
  table->part_rows[part] = other->n_rows;
  table->n_rows += other->n_rows;
  cas_table_settle_parts(table);
  return TRUE;
}
