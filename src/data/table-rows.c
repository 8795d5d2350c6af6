#include "data/table-rows.h"

static gboolean copy_texts(CasColumn *column, const CasTexts *from, const int *rows, int n_rows,
                           GError **error) {
  column->texts = cas_texts_new();
  for (int i = 0; i < n_rows; i++)
    if (!cas_texts_add(column->texts, cas_texts_get(from, rows[i]),
                       cas_texts_is_native(from, rows[i]), error))
      return FALSE;
  return TRUE;
}

gboolean cas_table_add_rows_of(CasTable *table, const CasColumn *from, const int *rows,
                               GError **error) {
  CasColumn *column = cas_table_add_column(table, from->name, from->type);
  g_ptr_array_extend(column->categories, from->categories, (GCopyFunc)(GCallback)g_strdup, NULL);
  column->is_identifier = from->is_identifier;
  column->problem = g_strdup(from->problem);
  column->doubt = from->doubt;
  column->notation = cas_notation_copy(&from->notation);
  column->gap_spelling = g_strdup(from->gap_spelling);
  column->place = from->place;
  column->is_narrow = from->is_narrow;
  column->strays = from->strays ? g_hash_table_new_full(NULL, NULL, NULL, g_free) : NULL;
  for (int i = 0; from->n_rows > 0 && i < table->n_rows; i++) {
    cas_column_append(column, cas_column_value(from, rows[i]));
    if (cas_column_stray(from, rows[i]))
      g_hash_table_insert(column->strays, GINT_TO_POINTER(i),
                          g_strdup(cas_column_stray(from, rows[i])));
  }
  return !from->texts || copy_texts(column, from->texts, rows, table->n_rows, error);
}

CasTable *cas_table_new_like(const CasTable *table, int n_rows) {
  CasTable *like = cas_table_new(table->name);
  like->n_rows = n_rows;
  g_free(like->format);
  like->format = g_strdup(table->format);
  g_ptr_array_extend(like->remarks, table->remarks, (GCopyFunc)(GCallback)g_strdup, NULL);
  like->decimal_mark = table->decimal_mark;
  like->date_order = table->date_order;
  like->lacks_names = table->lacks_names;
  like->conventions = cas_conventions_copy(&table->conventions);
  like->task = table->task;
  like->n_targets = table->n_targets;
  like->is_encoded = table->is_encoded;
  like->sequence_column = g_strdup(table->sequence_column);
  if (n_rows != table->n_rows)
    return like;
  like->lines = table->lines ? g_array_ref(table->lines) : NULL;
  like->fills_empty_parts = table->fills_empty_parts;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    like->part_rows[part] = table->part_rows[part];
    like->part_names[part] = g_strdup(table->part_names[part]);
  }
  return like;
}
