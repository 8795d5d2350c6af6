/* Adding a data set to a plan, and refusing what cannot run on it. */
#include "algorithms/encoder.h"
#include "run/memory.h"
#include "run/suitability.h"
#include "study/checksums.h"
#include "study/plan.h"

#define MIN_TRAINING_ROWS 2

/* The test error of naming the commonest training class, or of giving the training mean. */
static double baseline_error(const CasProblem *problem, const CasSplit *split) {
  CasPart part = CAS_TEST;
  while (part > CAS_TRAIN && split->rows[part]->len == 0)
    part--;
  g_autoptr(GArray) training = cas_counted_rows(problem, split->rows[CAS_TRAIN]);
  g_autoptr(GArray) shown = cas_counted_rows(problem, split->rows[part]);
  double total = 0;
  if (problem->task == CAS_TASK_CLASSIFICATION) {
    g_autofree int *counts = g_new0(int, problem->classes->len);
    int commonest = 0;
    for (guint i = 0; i < training->len; i++)
      counts[cas_problem_class(problem, g_array_index(training, int, i))]++;
    for (int class = 1; class < (int)problem->classes->len; class ++)
      commonest = counts[class] > counts[commonest] ? class : commonest;
    for (guint i = 0; i < shown->len; i++)
      total += cas_problem_class(problem, g_array_index(shown, int, i)) != commonest;
    return 100 * total / shown->len;
  }
  int n_targets = 0;
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    double mean = 0;
    if (problem->roles[c] != CAS_ROLE_TARGET)
      continue;
    n_targets++;
    for (guint i = 0; i < training->len; i++)
      mean += cas_column_value(column, g_array_index(training, int, i)) / training->len;
    for (guint i = 0; i < shown->len; i++)
      total += pow(cas_column_value(column, g_array_index(shown, int, i)) - mean, 2);
  }
  return sqrt(total / shown->len / n_targets);
}

static void describe(CasStudyData *data, const CasStudyPlan *plan) {
  const CasProblem *problem = data->problem;
  int folds = plan->folds;
  gboolean is_sweep = cas_plan_kind(plan) == CAS_STUDY_SWEEP;
  data->question = cas_problem_describe_question(problem);
  data->split = (is_sweep ? cas_describe_sweep_folds : cas_describe_folds)(problem, folds);
  data->split_by = problem->split_by;
  if (is_sweep ? folds != 0 && problem->split_by == CAS_SPLIT_NONE
               : folds < 0 || (folds > 0 && problem->split_by != CAS_SPLIT_TIME))
    data->split_by = problem->groups ? CAS_SPLIT_GROUP : CAS_SPLIT_RANDOM;
}

static gboolean check_size(const CasStudyPlan *plan, int n_folds, GError **error) {
  if (plan->is_race && !cas_plan_can_race(plan, (int)plan->datasets->len + 1))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("A race is of 2 to %d algorithms on one data set, with one seed and no folds "
                      "or sweep."),
                    CAS_MAX_RACERS);
  if ((gint64)n_folds * plan->n_seeds * MAX(plan->entrants->len, 1) * (plan->datasets->len + 1) >
      CAS_MAX_STUDY_RUNS)
    return cas_fail(error, CAS_ERROR_USAGE, _("A study has at most %d runs."), CAS_MAX_STUDY_RUNS);
  return !plan->halves || n_folds * plan->n_seeds > 1 ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("Halving gives the better settings more runs, so it needs at least two seeds "
                    "or folds."));
}

static gboolean check_split(const CasStudyPlan *plan, const CasStudyData *data,
                            const CasSplit *split, GError **error) {
  if (cas_plan_kind(plan) != CAS_STUDY_SWEEP ||
      (split->rows[CAS_TRAIN]->len > 0 && split->rows[CAS_VALIDATION]->len > 0))
    return TRUE;
  return cas_fail(error, CAS_ERROR_DATA,
                  plan->folds != 0
                      ? _("Beside its test rows, %s has too few rows or groups for these folds.")
                      : _("A sweep chooses on validation rows, and %s has none. Give it some in "
                          "the split, or cross-validate."),
                  data->name);
}

/* What a run would find out as it starts. */
static gboolean check_settings(CasSettings *settings, const CasAlgorithm *algorithm,
                               const CasDataset *encoded, GError **error) {
  int code = cas_encoder_code_size(settings);
  if (!cas_algorithm_check_size(settings, encoded, error) ||
      (code > 0 && !cas_encoder_check(settings, encoded->n_inputs, error)))
    return FALSE;
  CasDataset shape = *encoded;
  shape.n_inputs = code > 0 ? code : shape.n_inputs;
  cas_complete_batching(settings, &shape);
  return cas_memory_check(cas_memory_for(&shape,
                                         algorithm->needs(cas_settings_values(settings), &shape),
                                         cas_settings_common(settings)->batch_size, 1),
                          error);
}

static gboolean check_rows(const CasStudyData *data, int n_rows, GError **error) {
  int least = MAX(MIN_TRAINING_ROWS, (int)data->problem->classes->len);
  return n_rows == data->n_rows[CAS_TRAIN] ||
         (n_rows >= least && n_rows < data->n_rows[CAS_TRAIN]) ||
         cas_fail(error, CAS_ERROR_USAGE, _("It can train on %d to %d rows, not on %d."),
                  MIN(least, data->n_rows[CAS_TRAIN]), data->n_rows[CAS_TRAIN], n_rows);
}

/* The scaling decides how many inputs there are. */
static gboolean check_entrants(const CasStudyPlan *plan, int dataset, const CasSplit *split,
                               int scaling, GError **error) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) encoded = NULL;
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    const CasEntrant *entrant = cas_plan_entrant(plan, e);
    g_autoptr(CasSettings) settings = cas_entrant_settings(entrant, data->task, error);
    if (settings && cas_settings_common(settings)->scaling != scaling)
      continue;
    if (settings && !encoded)
      encoded = cas_encode(data->problem, split, scaling, &encoding, error);
    if (!settings || !encoded ||
        !check_rows(data, cas_plan_training_rows(plan, dataset, e), error) ||
        !check_settings(settings, entrant->algorithm, encoded, error)) {
      g_prefix_error(error, _("%s cannot run on %s. "), entrant->label, data->name);
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean survey_trials(const CasStudyPlan *plan, int dataset, GError **error) {
  CasStudyData *data = plan->datasets->pdata[dataset];
  g_autoptr(CasSplit) first = cas_plan_split(plan, dataset, 0);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    g_autoptr(GArray) scored = cas_counted_rows(data->problem, first->rows[part]);
    data->n_rows[part] = (int)scored->len;
  }
  CasPart part = cas_study_data_shown_part(data);
  for (int trial = 0; trial < cas_plan_trials(plan, dataset); trial++) {
    g_autoptr(CasSplit) split = cas_plan_split(plan, dataset, trial);
    if (!check_split(plan, data, split, error))
      return FALSE;
    const GArray *shown = split->rows[part];
    g_array_append_vals(data->baseline, &(double){baseline_error(data->problem, split)}, 1);
    data->resampled |= shown->len != first->rows[part]->len ||
                       memcmp(shown->data, first->rows[part]->data, shown->len * sizeof(int)) != 0;
  }
  data->content = cas_problem_checksum(data->problem, first);
  for (int scaling = 0; plan->axes->len > 0 && cas_scaling_choices[scaling]; scaling++)
    if (!check_entrants(plan, dataset, first, scaling, error))
      return FALSE;
  return TRUE;
}

CasStudyData *cas_study_plan_add_data(CasStudyPlan *plan, const char *source, CasProblem *problem,
                                      GError **error) {
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    const CasEntrant *entrant = cas_plan_entrant(plan, e);
    if (!entrant->is_outside && !cas_algorithm_suits(entrant->algorithm, problem, error)) {
      g_prefix_error(error, "%s: ", problem->table->name);
      return NULL;
    }
  }
  int n_folds = cas_plan_kind(plan) == CAS_STUDY_SWEEP
                    ? cas_count_sweep_folds(problem, plan->folds, plan->first_seed, error)
                    : cas_count_folds(problem, plan->folds, error);
  if (n_folds == 0 || !check_size(plan, n_folds, error))
    return NULL;
  int dataset = (int)plan->datasets->len;
  CasStudyData *data = cas_study_plan_add_blank_data(plan, problem->table->name);
  data->source = g_filename_display_name(source);
  data->sha256 = cas_file_checksum(source);
  data->task = problem->task;
  data->n_folds = n_folds;
  data->is_grouped = cas_problem_group(problem, g_array_index(problem->rows, int, 0)) >= 0;
  data->problem = cas_problem_ref(problem);
  describe(data, plan);
  if (survey_trials(plan, dataset, error))
    return data;
  g_ptr_array_remove_index(plan->datasets, dataset);
  return NULL;
}
