#include "data/sequences.h"

#include "core/error.h"
#include "data/step-order.h"
#include "data/table-rows.h"

#include <math.h>

/* A target that changes within no more than this share of the sequences may be mistyped there. */
#define FEW_CHANGES 0.1

static int count_role(const CasProblem *problem, CasRole role) {
  int count = 0;
  for (guint c = 0; c < problem->table->columns->len; c++)
    count += problem->roles[c] == role;
  return count;
}

static gboolean is_chosen_input(const CasTable *table, const CasTaskOptions *options, int column) {
  for (const char *const *wanted = options->inputs; wanted && *wanted; wanted++) {
    g_autoptr(GArray) columns = cas_table_select(table, *wanted, NULL);
    for (guint i = 0; i < columns->len; i++)
      if (g_array_index(columns, int, i) == column)
        return TRUE;
  }
  return FALSE;
}

static gboolean order_steps(CasProblem *problem, const CasTaskOptions *options, CasSteps *steps,
                            GError **error) {
  int order = options->time ? problem->time_column : cas_guess_order_column(problem, steps);
  problem->order_column = order;
  if (order < 0)
    return TRUE;
  gboolean is_input = problem->roles[order] == CAS_ROLE_INPUT;
  if (problem->reasons[order] || (is_input && count_role(problem, CAS_ROLE_INPUT) > 1 &&
                                  !is_chosen_input(problem->table, options, order))) {
    problem->roles[order] = CAS_ROLE_IGNORE;
    problem->reasons[order] = problem->table->sequence_column ? NULL : _("it orders the steps");
  }
  return cas_steps_sort(steps, cas_table_column(problem->table, order), error);
}

/* A row in which the column differs from its first value in the sequence, or -1. */
static int find_change(const CasSteps *steps, int sequence, const CasColumn *column) {
  double first = cas_column_value(column, cas_steps_filled_row(steps, sequence, column));
  for (int i = steps->firsts[sequence]; i < steps->firsts[sequence + 1]; i++)
    if (islessgreater(cas_column_value(column, steps->rows[i]), first))
      return steps->rows[i];
  return -1;
}

static CasSequences find_kind(CasProblem *problem, const CasSteps *steps) {
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    int count = 0;
    int row = 0;
    for (int s = steps->n_sequences - 1; problem->roles[c] == CAS_ROLE_TARGET && s >= 0; s--) {
      int change = find_change(steps, s, column);
      count += change >= 0;
      row = change >= 0 ? change : row;
    }
    if (count > 0 && count <= FEW_CHANGES * steps->n_sequences)
      cas_problem_remark(problem,
                         _("“%s” changes within only %d of the %d sequences, as in row %d, so it "
                           "is learnt at every step. If each sequence has one target, correct "
                           "that."),
                         column->name, count, steps->n_sequences, row + 1);
    if (count > 0)
      return CAS_SEQUENCES_EACH_STEP;
  }
  return CAS_SEQUENCES_WHOLE;
}

static gboolean has_gap_in_targets(const CasProblem *problem, int row) {
  for (int c = problem->target, seen = 0; seen < problem->n_targets; c++) {
    if (problem->roles[c] != CAS_ROLE_TARGET)
      continue;
    if (isnan(cas_column_value(cas_table_column(problem->table, c), row)))
      return TRUE;
    seen++;
  }
  return FALSE;
}

static gboolean spread_targets(CasProblem *problem, const CasSteps *steps, GError **error) {
  const CasTable *table = problem->table;
  gboolean has_gaps = FALSE;
  for (int row = 0; row < table->n_rows && !has_gaps; row++)
    has_gaps = has_gap_in_targets(problem, row);
  if (!has_gaps)
    return TRUE;
  g_autoptr(CasTable) copy = cas_table_new_like(table, table->n_rows);
  g_autofree int *sources = g_new0(int, table->n_rows);
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    for (int s = 0; s < steps->n_sequences; s++) {
      int filled = cas_steps_filled_row(steps, s, column);
      for (int i = steps->firsts[s]; i < steps->firsts[s + 1]; i++)
        sources[steps->rows[i]] = problem->roles[c] == CAS_ROLE_TARGET ? filled : steps->rows[i];
    }
    if (!cas_table_add_rows_of(copy, column, sources, error))
      return FALSE;
  }
  cas_table_unref(problem->table);
  problem->table = g_steal_pointer(&copy);
  return TRUE;
}

/* A sequence ends with the last step that has its targets. One without any gets no group. */
static void list_steps(CasProblem *problem, const CasSteps *steps) {
  problem->groups = g_new0(int, problem->table->n_rows + 1);
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(int));
  for (int s = 0; s < steps->n_sequences; s++) {
    int end = steps->firsts[s + 1];
    while (end > steps->firsts[s] && has_gap_in_targets(problem, steps->rows[end - 1]))
      problem->groups[steps->rows[--end]] = -1;
    for (int i = steps->firsts[s]; i < end; i++) {
      int row = steps->rows[i];
      problem->groups[row] = problem->n_groups;
      g_array_append_val(all, row);
      if (!has_gap_in_targets(problem, row))
        g_array_append_val(problem->rows, row);
    }
    problem->n_groups += end > steps->firsts[s];
  }
  if (all->len > problem->rows->len)
    problem->steps = g_steal_pointer(&all);
}

static gboolean settle(CasProblem *problem, const CasTaskOptions *options, GError **error) {
  if (problem->group_column < 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Sequences need a column that tells them apart, with the role “group” "
                      "(--group)."));
  const CasColumn *names = cas_table_column(problem->table, problem->group_column);
  g_auto(CasSteps) steps = {0};
  if (!cas_steps_find(problem->table, names, &steps, error) ||
      !order_steps(problem, options, &steps, error))
    return FALSE;
  if (steps.n_sequences == problem->table->n_rows && steps.n_sequences > 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("No two rows agree in “%s”, so no sequence has a second step."), names->name);
  CasSequences kind = find_kind(problem, &steps);
  if (kind == CAS_SEQUENCES_WHOLE && !spread_targets(problem, &steps, error))
    return FALSE;
  problem->sequences = kind;
  list_steps(problem, &steps);
  return TRUE;
}

char *cas_settle_sequences(CasProblem *problem, const CasTaskOptions *options) {
  g_autoptr(GError) error = NULL;
  return settle(problem, options, &error) ? NULL : g_strdup(error->message);
}

gboolean cas_problem_lacks_target(const CasProblem *problem, int row) {
  return problem->steps && has_gap_in_targets(problem, row);
}

CasSplit *cas_split_with_all_steps(const CasProblem *problem, const CasSplit *split) {
  const int *steps = (const int *)problem->steps->data;
  g_autofree int *places = g_new0(int, problem->table->n_rows);
  for (int i = 0; i < (int)problem->steps->len; i++)
    places[steps[i]] = i;
  CasSplit *whole = g_new(CasSplit, 1);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    whole->rows[part] = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < split->rows[part]->len; i++) {
      int last = places[g_array_index(split->rows[part], int, i)];
      int first = last;
      while (first > 0 && has_gap_in_targets(problem, steps[first - 1]))
        first--;
      g_array_append_vals(whole->rows[part], steps + first, last + 1 - first);
    }
  }
  return whole;
}
