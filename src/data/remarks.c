#include "data/remarks.h"

#include "core/error.h"
#include "data/tails.h"

#include <math.h>

#define MAX_ALIKE 8 /* remarks of one kind */
#define MAX_CELLS_LISTED 3
#define SAMPLED_ROWS 1000
#define SAMPLED_CELLS 1000000
#define MIN_EVIDENCE 20
#define LEAKING_CORRELATION 0.9995

#define remark(problem, ...) g_ptr_array_add((problem)->remarks, g_strdup_printf(__VA_ARGS__))

static void remark_on_left_out(CasProblem *problem) {
  const CasTable *table = problem->table;
  int count = 0;
  for (int c = 0; c < (int)table->columns->len; c++)
    if (problem->reasons[c] && count++ < MAX_ALIKE)
      remark(problem, _("“%s” is left out: %s."), cas_table_column(table, c)->name,
             problem->reasons[c]);
  if (count > MAX_ALIKE)
    remark(problem, _("In all, %d columns are left out."), count);
  guint rows = table->n_rows - problem->rows->len;
  if (rows > 0)
    remark(problem,
           g_dngettext(GETTEXT_PACKAGE, "%u row has no target and is left out.",
                       "%u rows have no target and are left out.", rows),
           rows);
}

static void remark_on_gaps(CasProblem *problem) {
  const CasTable *table = problem->table;
  for (int c = 0, count = 0; c < (int)table->columns->len && count < MAX_ALIKE; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (problem->roles[c] != CAS_ROLE_INPUT)
      continue;
    guint before = problem->remarks->len;
    if (column->strays && !column->problem)
      remark(problem, _("Words among the numbers of “%s” count as missing (%u)."), column->name,
             g_hash_table_size(column->strays));
    else if (column->missing > table->n_rows / 2)
      remark(problem, _("“%s” is missing in %.0f%% of the rows."), column->name,
             floor(100.0 * column->missing / table->n_rows));
    count += problem->remarks->len > before;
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
    if (tails[c].n_extreme == 0 || (count++ >= MAX_ALIKE && !is_target))
      continue;
    g_autofree char *cells = list_extremes(problem, column, &tails[c]);
    remark(problem,
           is_target ? _("The target “%s” is far from all its other values: %s. Such cells can "
                         "spoil both the fit and the score; correct any that are mistakes.")
                     : _("“%s” is far from all its other values: %s. Standard scaling takes such "
                         "cells for gaps."),
           column->name, cells);
  }
  if (count > MAX_ALIKE)
    remark(problem, _("In all, %d columns have such cells."), count);
}

static void remark_on_classes(CasProblem *problem) {
  g_autofree gboolean *trained = g_new0(gboolean, problem->classes->len);
  int own_rows = problem->table->part_rows[CAS_TRAIN];
  int end = MAX(problem->n_dealt, own_rows);
  for (guint i = 0; i < problem->rows->len && g_array_index(problem->rows, int, i) < end; i++)
    trained[cas_problem_class(problem, g_array_index(problem->rows, int, i))] = TRUE;
  int n_parts = (problem->split[CAS_VALIDATION] > 0) + (problem->split[CAS_TEST] > 0) + 1;
  int count = 0;
  for (guint class = 0; class < problem->classes->len; class ++) {
    const char *name = problem->classes->pdata[class];
    int rows = g_array_index(problem->class_rows, int, class);
    if ((trained[class] && rows >= n_parts) || count++ >= MAX_ALIKE)
      continue;
    if (!trained[class])
      remark(problem, _("The class “%s” has no training rows, so it cannot be learnt."), name);
    else
      remark(problem,
             g_dngettext(GETTEXT_PACKAGE, "The class “%s” has only %d row, too few to split.",
                         "The class “%s” has only %d rows, too few to split.", rows),
             name, rows);
  }
  if (count > MAX_ALIKE)
    remark(problem, _("In all, %d classes have too few rows."), count);
}

typedef struct {
  double input, target;
} Pair;

static int compare_pairs(const void *a, const void *b) {
  return (((const Pair *)a)->input > ((const Pair *)b)->input) -
         (((const Pair *)a)->input < ((const Pair *)b)->input);
}

/* Each of a few values goes with one class, or thresholds cut the classes cleanly apart. */
static gboolean tells_class(Pair *pairs, int count, int n_classes, gboolean ordered) {
  qsort(pairs, count, sizeof *pairs, compare_pairs);
  int values = 1;
  int runs = 1;
  for (int i = 1; i < count; i++) {
    if (pairs[i].input == pairs[i - 1].input && pairs[i].target != pairs[i - 1].target)
      return FALSE;
    values += pairs[i].input != pairs[i - 1].input;
    runs += pairs[i].target != pairs[i - 1].target;
  }
  return runs > 1 && (5 * values <= count || (ordered && runs <= n_classes && 5 * runs <= count));
}

static double correlation(const Pair *pairs, int count) {
  Pair mean = {0};
  for (int i = 0; i < count; i++)
    mean = (Pair){mean.input + pairs[i].input / count, mean.target + pairs[i].target / count};
  Pair squares = {0};
  double products = 0;
  for (int i = 0; i < count; i++) {
    Pair offset = {pairs[i].input - mean.input, pairs[i].target - mean.target};
    squares.input += offset.input * offset.input;
    squares.target += offset.target * offset.target;
    products += offset.input * offset.target;
  }
  return squares.input * squares.target > 0 ? products / sqrt(squares.input * squares.target) : 0;
}

static gboolean gives_away(const CasProblem *problem, const CasColumn *column, int n_sampled) {
  const CasColumn *target = cas_table_column(problem->table, problem->target);
  Pair pairs[SAMPLED_ROWS];
  int count = 0;
  for (int i = 0; i < n_sampled; i++) {
    int row = g_array_index(problem->rows, int, (gint64)i * problem->rows->len / n_sampled);
    pairs[count] = (Pair){cas_column_value(column, row), cas_column_value(target, row)};
    count += !isnan(pairs[count].input);
  }
  if (count < MAX(MIN_EVIDENCE, n_sampled / 2))
    return FALSE;
  gboolean numeric = column->type == CAS_COLUMN_NUMBER;
  if (problem->task == CAS_TASK_CLASSIFICATION)
    return tells_class(pairs, count, (int)problem->classes->len, numeric);
  return numeric && fabs(correlation(pairs, count)) > LEAKING_CORRELATION;
}

static void remark_on_leaks(CasProblem *problem) {
  const CasTable *table = problem->table;
  int n_sampled =
      (int)MIN(MIN(problem->rows->len, SAMPLED_ROWS), SAMPLED_CELLS / table->columns->len);
  for (int c = 0, count = 0; c < (int)table->columns->len && count < MAX_ALIKE; c++)
    if (problem->roles[c] == CAS_ROLE_INPUT &&
        gives_away(problem, cas_table_column(table, c), n_sampled)) {
      remark(
          problem,
          _("“%s” alone gives the target away. Leave it out if it will not be known beforehand."),
          cas_table_column(table, c)->name);
      count++;
    }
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
    remark(problem, "%s", _("The data’s own split puts some groups on both sides."));
  if (problem->n_groups < CAS_N_PARTS)
    remark(problem, _("There are too few groups (%d) to fill all three parts."), problem->n_groups);
}

void cas_add_remarks(CasProblem *problem) {
  const GPtrArray *earlier = problem->table->remarks;
  for (guint i = 0; i < earlier->len; i++)
    remark(problem, "%s", (const char *)earlier->pdata[i]);
  remark_on_left_out(problem);
  if (problem->objection)
    return;
  if (problem->multi_label)
    remark(problem, _("Each of the %d labels is learnt as a number from 0 to 1."),
           problem->n_targets);
  remark_on_leaks(problem);
  if (problem->task == CAS_TASK_CLASSIFICATION)
    remark_on_classes(problem);
  if (problem->groups)
    remark_on_groups(problem);
  remark_on_gaps(problem);
  remark_on_extremes(problem);
}
