#include "data/remarks.h"

#include "core/error.h"
#include "data/gap-codes.h"
#include "data/leaks.h"
#include "data/picture-roles.h"
#include "data/tails.h"
#include "data/timeline.h"

#include <math.h>

#define MAX_CELLS_LISTED 3
#define MAX_CLASS_CODES 100

static void remark_on_left_out(CasProblem *problem) {
  const CasTable *table = problem->table;
  int count = 0;
  for (int c = 0; c < (int)table->columns->len; c++)
    if (problem->reasons[c] && count++ < CAS_MAX_ALIKE_REMARKS)
      cas_problem_remark(problem, _("“%s” is left out: %s."), cas_table_column(table, c)->name,
                         problem->reasons[c]);
  if (count > CAS_MAX_ALIKE_REMARKS)
    cas_problem_remark(problem, _("In all, %d columns are left out."), count);
}

static void remark_on_lacking_targets(CasProblem *problem) {
  const CasColumn *target = cas_table_column(problem->table, problem->target);
  guint n_used = (problem->steps ? problem->steps : problem->rows)->len;
  guint rows = problem->table->n_rows - n_used;
  if (problem->steps)
    cas_problem_remark(
        problem,
        g_dngettext(GETTEXT_PACKAGE,
                    "%u step has no target and is not scored. RCC still reads its inputs.",
                    "%u steps have no target and are not scored. RCC still reads their inputs.",
                    n_used - problem->rows->len),
        n_used - problem->rows->len);
  if (rows > 0 && target->gap_spelling && cas_column_has_labels(target))
    cas_problem_remark(
        problem,
        g_dngettext(GETTEXT_PACKAGE,
                    "%u row has no target and is left out. “%s” counts as a gap: if it is a "
                    "class, name it as not missing (--not-missing).",
                    "%u rows have no target and are left out. “%s” counts as a gap: if it is a "
                    "class, name it as not missing (--not-missing).",
                    rows),
        rows, target->gap_spelling);
  else if (rows > 0)
    cas_problem_remark(problem,
                       g_dngettext(GETTEXT_PACKAGE, "%u row has no target and is left out.",
                                   "%u rows have no target and are left out.", rows),
                       rows);
}

static void remark_on_gaps(CasProblem *problem) {
  const CasTable *table = problem->table;
  for (int c = 0, count = 0; c < (int)table->columns->len && count < CAS_MAX_ALIKE_REMARKS; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (problem->roles[c] != CAS_ROLE_INPUT)
      continue;
    if (column->missing > table->n_rows / 2 && ++count)
      cas_problem_remark(problem, _("“%s” is missing in %.0f%% of the rows."), column->name,
                         floor(100.0 * column->missing / table->n_rows));
  }
}

/* Such as "99999 in row 17, 99999 in row 240, …". Rows of data count from 1. */
static char *list_extremes(const CasProblem *problem, const CasColumn *column,
                           const CasTails *tails) {
  GString *list = g_string_new(NULL);
  for (guint i = 0, count = 0; i < problem->rows->len && count < MAX_CELLS_LISTED; i++) {
    int row = g_array_index(problem->rows, int, i);
    double value = cas_column_value(column, row);
    if (isnan(value) || cas_limits_admit(&tails->limits, value))
      continue;
    g_autofree char *text = cas_column_label(column, value);
    g_string_append(list, count++ > 0 ? ", " : "");
    g_string_append_printf(list, _("%s in row %d"), text, row + 1);
  }
  if (tails->n_extreme > MAX_CELLS_LISTED)
    g_string_append_printf(list, _(" and %d more"), tails->n_extreme - MAX_CELLS_LISTED);
  return g_string_free(list, FALSE);
}

static void remark_on_extremes(CasProblem *problem) {
  g_autofree CasTails *tails = cas_problem_tails(problem, problem->rows);
  int count = 0;
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    gboolean is_target = problem->roles[c] == CAS_ROLE_TARGET;
    if (tails[c].n_extreme == 0 || (count++ >= CAS_MAX_ALIKE_REMARKS && !is_target))
      continue;
    g_autofree char *cells = list_extremes(problem, column, &tails[c]);
    cas_problem_remark(
        problem,
        is_target ? _("The target “%s” is far from all its other values: %s. Such cells can "
                      "spoil both the fit and the score; correct any that are mistakes.")
                  : _("“%s” is far from all its other values: %s. Standard scaling takes such "
                      "cells for gaps."),
        column->name, cells);
  }
  if (count > CAS_MAX_ALIKE_REMARKS)
    cas_problem_remark(problem, _("In all, %d columns have such cells."), count);
}

static void remark_on_classes(CasProblem *problem) {
  g_autofree gboolean *trained = g_new0(gboolean, problem->classes->len);
  int own_rows = problem->table->part_rows[CAS_TRAIN];
  int end = MAX(problem->n_dealt, own_rows);
  const int *all = (const int *)problem->rows->data;
  int n_learnt = 0;
  while (n_learnt < (int)problem->rows->len && all[n_learnt] < end)
    n_learnt++;
  g_autofree int *parts =
      problem->split_by == CAS_SPLIT_TIME
          ? cas_deal_periods(problem, all, n_learnt, problem->split, CAS_N_PARTS)
          : NULL;
  for (int i = 0; i < n_learnt; i++)
    trained[cas_problem_class(problem, all[i])] |= !parts || parts[i] == CAS_TRAIN;
  int n_parts = (problem->split[CAS_VALIDATION] > 0) + (problem->split[CAS_TEST] > 0) + 1;
  int count = 0;
  for (guint class = 0; class < problem->classes->len; class ++) {
    const char *name = problem->classes->pdata[class];
    int rows = g_array_index(problem->class_rows, int, class);
    if ((trained[class] && rows >= n_parts) || count++ >= CAS_MAX_ALIKE_REMARKS)
      continue;
    if (!trained[class])
      cas_problem_remark(problem, _("The class “%s” has no training rows, so it cannot be learnt."),
                         name);
    else if (problem->sequences == CAS_SEQUENCES_WHOLE)
      cas_problem_remark(
          problem,
          g_dngettext(GETTEXT_PACKAGE, "The class “%s” has only %d sequence, too few to split.",
                      "The class “%s” has only %d sequences, too few to split.", rows),
          name, rows);
    else
      cas_problem_remark(problem,
                         g_dngettext(GETTEXT_PACKAGE,
                                     "The class “%s” has only %d row, too few to split.",
                                     "The class “%s” has only %d rows, too few to split.", rows),
                         name, rows);
  }
  if (count > CAS_MAX_ALIKE_REMARKS)
    cas_problem_remark(problem, _("In all, %d classes have too few rows."), count);
}

/* Too many for the guess to take them for classes, but they count from 0 or 1 without a break. */
static void remark_on_codes(CasProblem *problem) {
  const CasColumn *target = cas_table_column(problem->table, problem->target);
  if (!problem->task_guessed || problem->n_targets > 1 || target->notation.unit ||
      target->notation.form == CAS_FORM_DURATION)
    return;
  g_autoptr(GArray) levels =
      cas_column_levels(target, MIN(MAX_CLASS_CODES, problem->rows->len / 2));
  const double *values = levels ? (const double *)levels->data : NULL;
  for (guint i = 0; levels && i < levels->len; i++)
    if (values[i] != i + (values[0] == 1))
      return;
  if (levels)
    cas_problem_remark(
        problem,
        _("“%s” holds the whole numbers from %.0f to %.0f, which are taken for amounts. If they "
          "are codes of classes, set the task (--task classification)."),
        target->name, values[0], values[levels->len - 1]);
}

static void remark_on_split(CasProblem *problem) {
  if (problem->is_flattered)
    cas_problem_remark(problem, "%s",
                       _("The rows repeat, or drift in time, so a random split flatters the score "
                         "(--split-by auto)."));
}

static void remark_on_groups(CasProblem *problem) {
  g_autofree gboolean *trained = g_new0(gboolean, problem->n_groups + 1);
  int end = MAX(problem->n_dealt, problem->table->part_rows[CAS_TRAIN]);
  gboolean straddles = FALSE;
  for (guint i = 0; i < problem->rows->len; i++) {
    int row = g_array_index(problem->rows, int, i);
    trained[problem->groups[row]] |= row < end;
    straddles |= row >= end && trained[problem->groups[row]];
  }
  if (straddles)
    cas_problem_remark(problem, "%s", _("The data’s own split puts some groups on both sides."));
  if (problem->n_groups < CAS_N_PARTS && problem->n_dealt > 0)
    cas_problem_remark(problem, _("There are too few groups (%d) to fill all three parts."),
                       problem->n_groups);
}

void cas_add_remarks(CasProblem *problem) {
  const GPtrArray *earlier = problem->table->remarks;
  for (guint i = 0; i < earlier->len; i++)
    cas_problem_remark(problem, "%s", (const char *)earlier->pdata[i]);
  remark_on_left_out(problem);
  if (!problem->misread)
    remark_on_lacking_targets(problem);
  if (problem->objection)
    return;
  if (problem->multi_label)
    cas_problem_remark(problem, _("Each of the %d labels is learnt as a number from 0 to 1."),
                       problem->n_targets);
  CasRole *all_roles = problem->roles;
  problem->roles = cas_roles_beside_pictures(problem);
  cas_remark_on_gap_codes(problem);
  cas_remark_on_leaks(problem);
  if (problem->task == CAS_TASK_CLASSIFICATION)
    remark_on_classes(problem);
  else
    remark_on_codes(problem);
  remark_on_split(problem);
  if (problem->group_column >= 0)
    remark_on_groups(problem);
  remark_on_gaps(problem);
  remark_on_extremes(problem);
  g_free(problem->roles);
  problem->roles = all_roles;
}
