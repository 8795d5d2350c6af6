#include "data/picture-roles.h"

#include "core/error.h"

gboolean cas_cast_pictures(CasProblem *problem, gboolean *chosen, GError **error) {
  const CasTable *table = problem->table;
  guint file = 0;
  if (!g_ptr_array_find(table->columns, cas_table_file_column(table), &file))
    return TRUE;
  gboolean is_ignored = chosen[file] && problem->roles[file] == CAS_ROLE_IGNORE;
  for (int c = 0; c < table->pictures->n_values; c++) {
    if (problem->roles[c] != CAS_ROLE_INPUT)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("“%s” is part of a picture, and has no role of its own."),
                      cas_table_column(table, c)->name);
    problem->roles[c] = is_ignored ? CAS_ROLE_IGNORE : CAS_ROLE_INPUT;
    chosen[c] = TRUE;
  }
  if (is_ignored && table->is_encoded)
    return cas_fail(error, CAS_ERROR_DATA, _("The pictures are the only inputs."));
  if (problem->roles[file] == CAS_ROLE_INPUT)
    problem->roles[file] = CAS_ROLE_IGNORE;
  chosen[file] = TRUE;
  return TRUE;
}

CasPictureFormat *cas_problem_pictures(const CasProblem *problem) {
  for (int c = 0; c < cas_table_n_picture_values(problem->table); c++)
    if (problem->roles[c] != CAS_ROLE_INPUT)
      return NULL;
  return problem->table->pictures;
}

CasRole *cas_roles_beside_pictures(const CasProblem *problem) {
  CasRole *roles = g_memdup2(problem->roles, problem->table->columns->len * sizeof *roles);
  int n_values = cas_problem_pictures(problem) ? problem->table->pictures->n_values : 0;
  for (int c = 0; c < n_values; c++)
    roles[c] = CAS_ROLE_IGNORE;
  return roles;
}

static int root_of(int *parents, int row) {
  while (parents[row] != row)
    row = parents[row] = parents[parents[row]];
  return row;
}

/* Joins the rows that have the same key, which is less than the number of the table's rows. */
static void join_rows(const CasProblem *problem, const int *keys, int *parents) {
  g_autofree int *firsts = g_new0(int, problem->table->n_rows);
  for (guint i = 0; i < problem->rows->len; i++) {
    int row = g_array_index(problem->rows, int, i);
    int *first = &firsts[keys[row]];
    *first = *first ? *first : row + 1;
    int root = root_of(parents, *first - 1);
    parents[root_of(parents, row)] = root;
  }
}

void cas_group_copies(CasProblem *problem) {
  const CasTable *table = problem->table;
  if (!table->copies || !cas_problem_pictures(problem) || problem->moments ||
      problem->sequences != CAS_SEQUENCES_NONE)
    return;
  g_autofree int *parents = g_new(int, table->n_rows);
  g_autofree int *numbers = g_new0(int, table->n_rows);
  for (int row = 0; row < table->n_rows; row++)
    parents[row] = row;
  join_rows(problem, table->copies, parents);
  if (problem->groups)
    join_rows(problem, problem->groups, parents);
  problem->groups = g_renew(int, problem->groups, table->n_rows + 1);
  problem->n_groups = 0;
  for (int row = 0; row < table->n_rows; row++)
    problem->groups[row] = -1;
  for (guint i = 0; i < problem->rows->len; i++) {
    int row = g_array_index(problem->rows, int, i);
    int *number = &numbers[root_of(parents, row)];
    *number = *number ? *number : ++problem->n_groups;
    problem->groups[row] = *number - 1;
  }
  if (problem->split_by == CAS_SPLIT_RANDOM)
    problem->split_by = CAS_SPLIT_GROUP;
}

void cas_follow_copies(const CasProblem *problem, int *parts) {
  const int *copies = problem->table->copies;
  if (!copies || !cas_problem_pictures(problem) || problem->sequences != CAS_SEQUENCES_NONE)
    return;
  g_autofree int *firsts = g_new0(int, problem->table->n_rows);
  for (int i = 0; i < (int)problem->rows->len; i++) {
    int *first = &firsts[copies[g_array_index(problem->rows, int, i)]];
    *first = *first ? *first : i + 1;
    parts[i] = parts[*first - 1];
  }
}
