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

/* The steps that have their targets. A sequence without any gets no group. */
static void list_steps(CasProblem *problem, const CasSteps *steps) {
  problem->groups = g_new0(int, problem->table->n_rows + 1);
  int n_skipped = 0;
  for (int s = 0; s < steps->n_sequences; s++) {
    guint before = problem->rows->len;
    for (int i = steps->firsts[s], lacking = 0; i < steps->firsts[s + 1]; i++) {
      int row = steps->rows[i];
      gboolean lacks = has_gap_in_targets(problem, row);
      problem->groups[row] = lacks ? -1 : problem->n_groups;
      n_skipped += lacks ? 0 : lacking;
      lacking = lacks ? lacking + 1 : 0;
      if (!lacks)
        g_array_append_val(problem->rows, row);
    }
    problem->n_groups += problem->rows->len > before;
  }
  if (n_skipped > 0)
    cas_problem_remark(
        problem,
        g_dngettext(GETTEXT_PACKAGE,
                    "%d step without a target comes before steps that have one. Training passes "
                    "over it and prediction does not, so fill it in if its inputs matter.",
                    "%d steps without a target come before steps that have one. Training passes "
                    "over them and prediction does not, so fill them in if their inputs matter.",
                    n_skipped),
        n_skipped);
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
