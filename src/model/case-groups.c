#include "model/case-groups.h"

#include "network/score.h"

static const CasColumn *find_group_column(const CasCases *cases) {
  for (int c = 0; c < (int)cases->table->columns->len; c++)
    if (g_strcmp0(cas_table_column(cases->table, c)->name, cases->model->group_column) == 0)
      return cas_table_column(cases->table, c);
  return NULL;
}

static int *group_by_column(const CasColumn *column) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  int *groups = g_new0(int, column->n_rows + 1);
  for (int row = 0; row < column->n_rows; row++) {
    char *text = cas_column_text(column, row);
    if (!text)
      continue;
    int known = GPOINTER_TO_INT(g_hash_table_lookup(seen, text));
    groups[row] = known > 0 ? known : (int)g_hash_table_size(seen) + 1;
    g_hash_table_insert(seen, text, GINT_TO_POINTER(groups[row]));
  }
  return groups;
}

int *cas_cases_groups(const CasCases *cases) {
  const CasColumn *column = find_group_column(cases);
  if (column)
    return group_by_column(column);
  int n_rows = cases->table->n_rows;
  g_autofree int *rows = g_new0(int, n_rows + 1);
  for (int row = 0; row < n_rows; row++)
    rows[row] = row;
  if (cases->model->is_in_time) {
    cas_group_by_time(rows, n_rows);
    return g_steal_pointer(&rows);
  }
  return NULL;
}
