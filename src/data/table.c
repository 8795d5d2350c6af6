#include "data/table.h"

#include <math.h>

static void free_column(gpointer data) {
  CasColumn *column = data;
  g_free(column->name);
  g_array_unref(column->values);
  g_ptr_array_unref(column->categories);
  g_free(column->problem);
  g_free(column);
}

CasTable *cas_table_new(const char *name) {
  CasTable *table = g_atomic_rc_box_new0(CasTable);
  table->name = g_strdup(name);
  table->columns = g_ptr_array_new_with_free_func(free_column);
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
  g_ptr_array_unref(table->columns);
  g_ptr_array_unref(table->remarks);
}

void cas_table_unref(CasTable *table) {
  g_atomic_rc_box_release_full(table, clear_table);
}

CasColumn *cas_table_add_column(CasTable *table, const char *name, CasColumnType type) {
  CasColumn *column = g_new(CasColumn, 1);
  *column = (CasColumn){.name = g_strdup(name),
                        .type = type,
                        .values = g_array_new(FALSE, FALSE, sizeof(double)),
                        .categories = g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_add(table->columns, column);
  return column;
}

void cas_table_remark(CasTable *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(table->remarks, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

void cas_column_append(CasColumn *column, double value) {
  column->missing += isnan(value) != 0;
  g_array_append_val(column->values, value);
}

double cas_column_mean(const CasColumn *column) {
  double total = 0;
  for (int row = 0; row < (int)column->values->len; row++)
    if (!isnan(cas_column_value(column, row)))
      total += cas_column_value(column, row);
  int count = (int)column->values->len - column->missing;
  return count > 0 ? total / count : NAN;
}

GArray *cas_column_levels(const CasColumn *column, guint limit) {
  g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(double));
  for (int row = 0; row < (int)column->values->len; row++) {
    double value = cas_column_value(column, row);
    guint low = 0;
    for (guint high = levels->len; low < high;) {
      guint middle = (low + high) / 2;
      if (g_array_index(levels, double, middle) < value)
        low = middle + 1;
      else
        high = middle;
    }
    if (isnan(value) || (low < levels->len && g_array_index(levels, double, low) == value))
      continue;
    if (levels->len == limit)
      return NULL;
    g_array_insert_val(levels, low, value);
  }
  return g_steal_pointer(&levels);
}

char *cas_column_label(const CasColumn *column, double value) {
  if (column->type == CAS_COLUMN_CATEGORY)
    return g_strdup(column->categories->pdata[(int)value]);
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return g_strdup(g_ascii_formatd(text, sizeof text, "%.15g", value + 0.0));
}

const char *cas_column_type_id(CasColumnType type) {
  static const char *const ids[] = {"number", "category", "date", "text"};
  return ids[type];
}

char *cas_label_key(const char *label) {
  g_autofree char *normal = g_utf8_normalize(label, -1, G_NORMALIZE_ALL_COMPOSE);
  char *key = g_utf8_casefold(normal, -1);
  char *end = key;
  for (const char *c = key; *c; c++)
    if (!g_ascii_isspace(*c))
      *end++ = *c;
    else if (end > key && end[-1] != ' ')
      *end++ = ' ';
  *end = '\0';
  return g_strchomp(key);
}
