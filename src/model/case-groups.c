#include "model/case-groups.h"

#include "data/repeats.h"
#include "data/steps.h"
#include "network/score.h"

static const CasColumn *find_group_column(const CasCases *cases) {
  for (int c = 0; c < (int)cases->table->columns->len; c++)
    if (g_strcmp0(cas_table_column(cases->table, c)->name, cases->model->group_column) == 0)
      return cas_table_column(cases->table, c);
  return NULL;
}

/* The model does not read this column, so it may have only its texts. Gaps make one group. */
static int *group_by_text(const CasColumn *column, int n_rows) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  int *groups = g_new0(int, n_rows + 1);
  for (int row = 0; row < n_rows; row++) {
    char *text = cas_column_text(column, row);
    if (!text)
      continue;
    int known = GPOINTER_TO_INT(g_hash_table_lookup(seen, text));
    groups[row] = known > 0 ? known : (int)g_hash_table_size(seen) + 1;
    g_hash_table_insert(seen, text, GINT_TO_POINTER(groups[row]));
  }
  return groups;
}

static int *group_copies(const CasCases *cases, const int *rows) {
  g_autoptr(GPtrArray) inputs = g_ptr_array_new();
  for (guint f = 0; f < cases->model->inputs->len; f++)
    if (cases->columns[f])
      g_ptr_array_add(inputs, cases->columns[f]);
  return cas_find_repeats((const CasColumn *const *)inputs->pdata, (int)inputs->len, rows,
                          cases->table->n_rows, &(int){0});
}

int *cas_cases_groups(const CasCases *cases) {
  int n_rows = cases->table->n_rows;
  g_autofree int *rows = g_new0(int, n_rows + 1);
  for (int row = 0; row < n_rows; row++)
    rows[row] = row;
  if (cases->model->encoding->sequences == CAS_SEQUENCES_WHOLE)
    return g_steal_pointer(&rows);
  const CasColumn *column = find_group_column(cases);
  g_auto(CasSteps) steps = {0};
  if (column && cases->model->encoding->sequences != CAS_SEQUENCES_NONE &&
      cas_steps_find(cases->table, column, &steps, NULL)) {
    for (int s = 0; s < steps.n_sequences; s++)
      for (int i = steps.firsts[s]; i < steps.firsts[s + 1]; i++)
        rows[steps.rows[i]] = steps.n_sequences > 1 ? s : i;
    if (steps.n_sequences == 1)
      cas_group_by_time(rows, n_rows);
    return g_steal_pointer(&rows);
  }
  if (column)
    return group_by_text(column, n_rows);
  if (!cases->model->is_in_time)
    return group_copies(cases, rows);
  cas_group_by_time(rows, n_rows);
  return g_steal_pointer(&rows);
}
