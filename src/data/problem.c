#include "data/problem.h"

#include "core/error.h"

CasProblem *cas_problem_ref(CasProblem *problem) {
  return g_atomic_rc_box_acquire(problem);
}

static void clear(gpointer data) {
  CasProblem *problem = data;
  cas_table_unref(problem->table);
  g_free(problem->roles);
  g_free(problem->reasons);
  g_clear_pointer(&problem->levels, g_array_unref);
  g_ptr_array_unref(problem->classes);
  g_array_unref(problem->class_rows);
  g_array_unref(problem->rows);
  g_clear_pointer(&problem->steps, g_array_unref);
  g_free(problem->groups);
  g_free(problem->moments);
  g_free(problem->suspected_gap);
  g_ptr_array_unref(problem->remarks);
  g_free(problem->objection);
}

void cas_problem_unref(CasProblem *problem) {
  g_atomic_rc_box_release_full(problem, clear);
}

int cas_problem_class(const CasProblem *problem, int row) {
  double value = cas_column_value(cas_table_column(problem->table, problem->target), row);
  const double *levels = (const double *)problem->levels->data;
  int low = 0;
  for (int count = (int)problem->levels->len; count > 1; count -= count / 2)
    low += levels[low + count / 2] <= value ? count / 2 : 0;
  return low;
}

int cas_problem_group(const CasProblem *problem, int row) {
  return problem->groups ? problem->groups[row] : -1;
}

CasImageShape cas_problem_image(const CasProblem *problem) {
  const CasPictureFormat *format = problem->table->pictures;
  gboolean only_pixels = format && !format->features;
  for (int c = 0; only_pixels && c < (int)problem->table->columns->len; c++)
    only_pixels = (problem->roles[c] == CAS_ROLE_INPUT) == (c < format->n_values);
  return only_pixels ? format->shape : (CasImageShape){0};
}

const char *cas_role_id(CasRole role) {
  static const char *const ids[] = {"input", "target", "ignore", "group"};
  return ids[role];
}

const char *cas_role_label(CasRole role) {
  static const char *const labels[] = {N_("Input"), N_("Target"), N_("Ignore"), N_("Group")};
  return _(labels[role]);
}
