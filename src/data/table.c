#include "data/table.h"

#include "core/error.h"
#include "core/memory.h"

#include <string.h>

CasTable *cas_table_new(const char *name) {
  CasTable *table = g_atomic_rc_box_new0(CasTable);
  table->name = g_strdup(name);
  table->columns = g_ptr_array_new_with_free_func((GDestroyNotify)cas_column_free);
  table->remarks = g_ptr_array_new_with_free_func(g_free);
  table->n_targets = 1;
  return table;
}

CasTable *cas_table_ref(CasTable *table) {
  return g_atomic_rc_box_acquire(table);
}

static void clear_table(gpointer data) {
  CasTable *table = data;
  g_free(table->name);
  g_free(table->format);
  g_ptr_array_unref(table->columns);
  g_ptr_array_unref(table->remarks);
  g_bytes_unref(table->matrix);
  g_clear_pointer(&table->lines, g_array_unref);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_free(table->part_names[part]);
  cas_conventions_clear(&table->conventions);
  g_clear_pointer(&table->pictures, cas_picture_format_unref);
  g_clear_pointer(&table->picture_paths, g_ptr_array_unref);
  g_bytes_unref(table->picture_array);
  g_free(table->copies);
  g_free(table->sequence_column);
  g_clear_pointer(&table->answers, g_array_unref);
}

void cas_table_unref(CasTable *table) {
  g_atomic_rc_box_release_full(table, clear_table);
}

CasColumn *cas_table_add_column(CasTable *table, const char *name, CasColumnType type) {
  CasColumn *column = cas_column_new(name, type);
  g_ptr_array_add(table->columns, column);
  return column;
}

void cas_table_add_numbered(CasTable *table, const char *prefix, int count) {
  for (int i = 1; i <= count; i++) {
    g_autofree char *name = g_strdup_printf("%s%d", prefix, i);
    cas_table_add_column(table, name, CAS_COLUMN_NUMBER);
  }
}

void cas_table_remark(CasTable *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(table->remarks, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

void cas_table_settle_names(CasTable *table) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int c = 0; c < (int)table->columns->len; c++) {
    char **name = &cas_table_column(table, c)->name;
    g_autofree char *base =
        **name ? g_utf8_normalize(*name, -1, G_NORMALIZE_NFC) : g_strdup_printf("column %d", c + 1);
    g_free(*name);
    *name = g_strdup(g_strdelimit(base, "\n\t", ' '));
    for (int number = c + 1; !g_hash_table_add(taken, g_strdup(*name)); number++) {
      g_free(*name);
      *name = g_strdup_printf("%s (%d)", base, number);
    }
  }
}

const CasColumn *cas_table_file_column(const CasTable *table) {
  const char *name = table->pictures ? table->pictures->column : NULL;
  for (int c = (int)table->columns->len - 1; name && c >= 0; c--)
    if (g_str_equal(cas_table_column(table, c)->name, name))
      return cas_table_column(table, c);
  return NULL;
}

void cas_table_copy_pictures(CasTable *table, const CasTable *from, const int *rows) {
  if (from->picture_paths)
    table->picture_paths = g_ptr_array_new_with_free_func(g_free);
  for (int row = 0; from->picture_paths && row < table->n_rows; row++)
    g_ptr_array_add(table->picture_paths, g_strdup(from->picture_paths->pdata[rows[row]]));
  if (!from->picture_array)
    return;
  gsize size = g_bytes_get_size(from->picture_array) / from->n_rows;
  const guint8 *all = g_bytes_get_data(from->picture_array, NULL);
  guint8 *some = g_malloc_n(table->n_rows, size);
  for (int row = 0; row < table->n_rows; row++)
    memcpy(some + row * size, all + rows[row] * size, size);
  table->picture_array = g_bytes_new_take(some, table->n_rows * size);
  table->array_shape = from->array_shape;
}

void cas_table_keep_rows(CasTable *table, const int *rows, int count) {
  for (int c = 0; c < (int)table->columns->len; c++)
    cas_column_keep_rows(cas_table_column(table, c), rows, count);
  for (int part = 0, end = 0, i = 0; part < CAS_N_PARTS; part++) {
    end += table->part_rows[part];
    for (table->part_rows[part] = 0; i < count && rows[i] < end; i++)
      table->part_rows[part]++;
  }
  for (int i = 0; table->lines && i < count; i++)
    g_array_index(table->lines, int, i) = g_array_index(table->lines, int, rows[i]);
  for (int i = 0; table->picture_paths && i < count; i++) {
    gpointer *paths = table->picture_paths->pdata;
    gpointer dropped = paths[i];
    paths[i] = paths[rows[i]];
    paths[rows[i]] = dropped;
  }
  if (table->picture_paths)
    g_ptr_array_set_size(table->picture_paths, count);
  table->n_rows = count;
}

static int first_own_column(const CasTable *table) {
  return cas_table_file_column(table) ? table->pictures->n_values : 0;
}

static gboolean select_by_name(const CasTable *table, const char *wanted, gboolean as_pattern,
                               GArray *found) {
  guint before = found->len;
  for (int c = 0; c < (int)table->columns->len; c++)
    if (g_str_equal(cas_table_column(table, c)->name, wanted))
      return g_array_append_val(found, c) != NULL;
  /* NumPy's # before the header is no part of the first name. */
  g_autofree char *wanted_key = cas_label_key(wanted + (g_str_has_prefix(wanted, "# ") ? 2 : 0));
  for (int c = first_own_column(table); c < (int)table->columns->len; c++) {
    const char *name = cas_table_column(table, c)->name;
    g_autofree char *key = cas_label_key(name + (g_str_has_prefix(name, "# ") ? 2 : 0));
    if (as_pattern ? g_pattern_match_simple(wanted_key, key) : g_str_equal(key, wanted_key))
      g_array_append_val(found, c);
  }
  return found->len > before;
}

static gboolean select_by_number(const CasTable *table, const char *wanted, GArray *found) {
  g_auto(GStrv) ends = g_strsplit(wanted, "-", 2);
  guint64 first = 0;
  guint64 last = 0;
  int before = first_own_column(table);
  guint count = table->columns->len - before;
  if (!ends[0] || !g_ascii_string_to_unsigned(g_strstrip(ends[0]), 10, 1, count, &first, NULL) ||
      !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, count, &last, NULL))
    return FALSE;
  for (int c = before + (int)first - 1; c < before + (int)last; c++)
    g_array_append_val(found, c);
  return TRUE;
}

/* A name goes before all else, since a column may be called "2" or "a, b". */
GArray *cas_table_select(const CasTable *table, const char *wanted, GError **error) {
  g_autofree char *valid = g_utf8_make_valid(wanted, -1);
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
  if (select_by_name(table, valid, FALSE, found))
    return g_steal_pointer(&found);
  g_auto(GStrv) items = g_strsplit(*valid ? valid : " ", ",", -1);
  for (char **item = items; *item; item++)
    if (!select_by_name(table, *item, FALSE, found) && !select_by_number(table, *item, found) &&
        !select_by_name(table, *item, TRUE, found)) {
      cas_error_set(
          error, CAS_ERROR_DATA,
          _("There is no column “%s”. Give a name, such as “%s”, or a number from 1 to %u."), *item,
          cas_table_column(table, (int)table->columns->len - 1)->name,
          table->columns->len - first_own_column(table));
      return NULL;
    }
  return g_steal_pointer(&found);
}

gboolean cas_check_shape(gint64 n_rows, gint64 n_columns, GError **error) {
  if (n_rows > CAS_MAX_ROWS)
    return cas_fail(error, CAS_ERROR_DATA, _("The data is past the limit of %d rows."),
                    CAS_MAX_ROWS);
  if (n_columns > CAS_MAX_COLUMNS)
    return cas_fail(error, CAS_ERROR_DATA, _("The data is past the limit of %d columns."),
                    CAS_MAX_COLUMNS);
  return cas_memory_require((double)n_rows * (double)n_columns * sizeof(float), error);
}

gboolean cas_table_count_row(CasTable *table, GError **error) {
  int n_rows = table->n_rows++;
  if (n_rows == CAS_MAX_ROWS)
    return cas_check_shape(table->n_rows, table->columns->len, error);
  /* Columns double their room at each power of two, and may hold doubles. */
  return (n_rows & (n_rows - 1)) != 0 ||
         cas_memory_require(1.5 * n_rows * table->columns->len * sizeof(double), error);
}
