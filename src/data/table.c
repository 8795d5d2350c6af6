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

static gboolean select_by_name(const CasTable *table, const char *wanted, gboolean as_pattern,
                               GArray *found) {
  guint before = found->len;
  for (int c = 0; c < (int)table->columns->len; c++)
    if (g_str_equal(cas_table_column(table, c)->name, wanted))
      return g_array_append_val(found, c) != NULL;
  /* NumPy's # before the header is no part of the first name. */
  g_autofree char *wanted_key = cas_label_key(wanted + (g_str_has_prefix(wanted, "# ") ? 2 : 0));
  for (int c = 0; c < (int)table->columns->len; c++) {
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
  if (!ends[0] ||
      !g_ascii_string_to_unsigned(g_strstrip(ends[0]), 10, 1, table->columns->len, &first, NULL) ||
      !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, table->columns->len, &last,
                                  NULL))
    return FALSE;
  for (int c = (int)first - 1; c < (int)last; c++)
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
          cas_table_column(table, (int)table->columns->len - 1)->name, table->columns->len);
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
