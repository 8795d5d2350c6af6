/* Chooses the split that will not flatter the score. */
#include "data/split-rules.h"

#include "core/error.h"
#include "data/drift.h"
#include "data/picture-roles.h"
#include "data/repeats.h"
#include "data/survey.h"
#include "data/timeline.h"

#include <math.h>

#define MAX_CARVED_ROWS 10000.0
/* A truth table's inputs have two values each or, in a small one, a few. */
#define MAX_TRUTH_VALUES 4
#define MAX_SMALL_TRUTH_ROWS 64

static const double usual_split[CAS_N_PARTS] = {0.6, 0.2, 0.2};

static void settle_shares(CasProblem *problem, const CasTaskOptions *options) {
  const CasTable *table = problem->table;
  const int *own = table->part_rows;
  gboolean given = options->split[CAS_TRAIN] > 0;
  gboolean carves = table->fills_empty_parts && (own[CAS_VALIDATION] == 0 || own[CAS_TEST] == 0);
  gboolean overruled = given || (options->split_by == CAS_SPLIT_TIME && !table->fills_empty_parts);
  if (own[CAS_TRAIN] > 0 && !carves && !overruled)
    return;
  problem->n_dealt = carves ? own[CAS_TRAIN] : table->n_rows;
  double shares[CAS_N_PARTS];
  double total = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    shares[part] = given ? options->split[part] : usual_split[part];
    if (carves && !given) {
      double carved = MIN(usual_split[CAS_TEST], MAX_CARVED_ROWS / own[CAS_TRAIN]);
      shares[part] = part == CAS_TRAIN ? 1 - carved : carved;
    }
    if (carves && part != CAS_TRAIN && own[part] > 0)
      shares[part] = 0;
    total += shares[part];
  }
  for (int part = 0; part < CAS_N_PARTS; part++)
    problem->split[part] = shares[part] / total;
}

static GPtrArray *list_inputs(const CasProblem *problem) {
  GPtrArray *inputs = g_ptr_array_new();
  for (int c = 0; c < (int)problem->table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_INPUT)
      g_ptr_array_add(inputs, cas_table_column(problem->table, c));
  return inputs;
}

/* Takes `groups`, which has one for each of the problem's rows. */
static void set_groups(CasProblem *problem, int *groups) {
  problem->groups = g_new(int, problem->table->n_rows + 1);
  for (int row = 0; row < problem->table->n_rows; row++)
    problem->groups[row] = -1;
  for (guint i = 0; i < problem->rows->len; i++)
    problem->groups[g_array_index(problem->rows, int, i)] = groups[i];
  g_free(groups);
}

static void find_groups(CasProblem *problem) {
  if (problem->group_column < 0 || problem->sequences != CAS_SEQUENCES_NONE)
    return;
  const CasColumn *column = cas_table_column(problem->table, problem->group_column);
  set_groups(problem, cas_group_equal_rows(&column, 1, (const int *)problem->rows->data,
                                           (int)problem->rows->len, &problem->n_groups));
}

/* Every combination of the inputs comes up once, and the target is no measurement. */
static gboolean is_truth_table(const CasProblem *problem) {
  g_autoptr(GPtrArray) inputs = list_inputs(problem);
  int n_rows = (int)problem->rows->len;
  gboolean is_small = n_rows <= MAX_SMALL_TRUTH_ROWS && problem->task == CAS_TASK_CLASSIFICATION;
  double n_cases = 1;
  for (guint i = 0; i < inputs->len && n_cases <= n_rows; i++) {
    g_autoptr(GArray) levels = cas_column_levels(inputs->pdata[i], is_small ? MAX_TRUTH_VALUES : 2);
    n_cases *= levels ? (double)levels->len : INFINITY;
  }
  if (n_cases != n_rows)
    return FALSE;
  int n_different = 0;
  g_free(cas_group_equal_rows((const CasColumn *const *)inputs->pdata, (int)inputs->len,
                              (const int *)problem->rows->data, n_rows, &n_different));
  g_autofree double *targets =
      cas_survey_values(cas_table_column(problem->table, problem->target), problem->rows);
  return n_different == n_rows && cas_are_whole(targets, n_rows);
}

/* The rows that would be tested have no say in this. */
static gboolean drifts_in_time(const CasProblem *problem) {
  const int *rows = (const int *)problem->rows->data;
  int n_rows = (int)problem->rows->len;
  g_autofree int *parts = cas_deal_periods(problem, rows, n_rows, problem->split, CAS_N_PARTS);
  g_autoptr(GArray) early = g_array_copy(problem->rows);
  int n_early = 0;
  int n_training = 0;
  for (int i = 0; i < n_rows; i++) {
    n_training += parts[i] == CAS_TRAIN;
    if (parts[i] != CAS_TEST)
      g_array_index(early, int, n_early++) = rows[i];
  }
  return problem->n_moments >= CAS_MIN_MOMENTS &&
         2 * n_training >= problem->split[CAS_TRAIN] * n_rows &&
         cas_values_drift(problem, g_array_set_size(early, n_early));
}

static void forget_moments(CasProblem *problem) {
  g_clear_pointer(&problem->moments, g_free);
  problem->n_moments = 0;
}

/* Leaves the moments or the groups that its choice needs. */
static CasSplitBy look_at_rows(CasProblem *problem, gboolean is_ordered) {
  if (is_ordered) {
    cas_find_moments(problem);
    if (drifts_in_time(problem))
      return CAS_SPLIT_TIME;
    forget_moments(problem);
  }
  if (cas_problem_pictures(problem))
    return CAS_SPLIT_RANDOM;
  g_autoptr(GPtrArray) inputs = list_inputs(problem);
  int *groups = cas_find_repeats((const CasColumn *const *)inputs->pdata, (int)inputs->len,
                                 (const int *)problem->rows->data, (int)problem->rows->len,
                                 &problem->n_groups);
  if (groups)
    set_groups(problem, groups);
  return groups ? CAS_SPLIT_GROUP : CAS_SPLIT_RANDOM;
}

/* For a table with no split and no groups of its own. */
static void guess_split(CasProblem *problem, const CasTaskOptions *options, gboolean is_ordered) {
  if (options->split_by == CAS_SPLIT_GUESS && options->split[CAS_TRAIN] == 0 &&
      (problem->rows->len < CAS_MIN_SPLIT_ROWS || is_truth_table(problem))) {
    problem->split[CAS_TRAIN] = 1;
    problem->split[CAS_VALIDATION] = problem->split[CAS_TEST] = 0;
    problem->split_guessed = TRUE;
    return;
  }
  CasSplitBy wanted = look_at_rows(problem, is_ordered);
  if (options->split_by == CAS_SPLIT_GUESS) {
    problem->split_by = wanted;
    problem->split_guessed = wanted != CAS_SPLIT_RANDOM && problem->split[CAS_TRAIN] < 1;
    return;
  }
  problem->is_flattered = wanted != CAS_SPLIT_RANDOM && problem->split[CAS_TRAIN] < 1;
  forget_moments(problem);
  g_clear_pointer(&problem->groups, g_free);
  problem->n_groups = 0;
}

static void split_by_time(CasProblem *problem) {
  cas_find_moments(problem);
  problem->split_by = problem->n_dealt > 0 ? CAS_SPLIT_TIME : CAS_SPLIT_FILE;
  int n_parts = 1 + (problem->split[CAS_VALIDATION] > 0) + (problem->split[CAS_TEST] > 0);
  if (problem->n_moments < n_parts && !problem->objection)
    problem->objection = g_strdup_printf(
        problem->groups ? _("The groups begin at too few different times (%d) for a split by time.")
                        : _("The rows have too few different times (%d) for a split by time."),
        problem->n_moments);
}

void cas_settle_split(CasProblem *problem, const CasTaskOptions *options) {
  const CasTable *table = problem->table;
  gboolean is_ordered = TRUE;
  if (!options->time)
    problem->time_column = cas_find_time_column(problem, &is_ordered);
  find_groups(problem);
  settle_shares(problem, options);
  problem->split_by = problem->n_dealt < table->n_rows ? CAS_SPLIT_FILE
                      : problem->groups                ? CAS_SPLIT_GROUP
                                                       : CAS_SPLIT_RANDOM;
  if (options->split_by == CAS_SPLIT_TIME)
    split_by_time(problem);
  else if (problem->split_by == CAS_SPLIT_RANDOM && !problem->objection)
    guess_split(problem, options, is_ordered);
  cas_group_copies(problem);
  if (problem->n_dealt == 0 ? table->part_rows[CAS_TRAIN] == table->n_rows
                            : problem->n_dealt == table->n_rows && problem->split[CAS_TRAIN] == 1) {
    problem->split_by = CAS_SPLIT_NONE;
    problem->is_truth_table =
        !problem->objection && problem->sequences == CAS_SEQUENCES_NONE && is_truth_table(problem);
  }
}
