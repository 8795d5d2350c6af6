#include "study/plan.h"

#include "core/error.h"
#include "study/checksums.h"

#define PRESET_KEY "preset="

static void free_entrant(gpointer data) {
  CasEntrant *entrant = data;
  g_free(entrant->id);
  g_free(entrant->label);
  g_free(entrant->preset);
  g_strfreev(entrant->assignments);
  g_free(entrant);
}

static void free_axis(gpointer data) {
  CasSweepAxis *axis = data;
  g_free(axis->key);
  g_strfreev(axis->values);
  g_free(axis);
}

static void free_data(gpointer pointer) {
  CasStudyData *data = pointer;
  g_free(data->name);
  g_free(data->source);
  g_free(data->sha256);
  g_free(data->content);
  g_free(data->question);
  g_free(data->split);
  g_array_unref(data->baseline);
  g_clear_pointer(&data->problem, cas_problem_unref);
  g_free(data);
}

CasStudyPlan *cas_study_plan_new(int n_seeds, guint64 first_seed, int folds, const char *device) {
  CasStudyPlan *plan = g_atomic_rc_box_new(CasStudyPlan);
  *plan = (CasStudyPlan){n_seeds,
                         first_seed,
                         folds,
                         g_strdup(device),
                         g_strdup(CAS_VERSION),
                         .datasets = g_ptr_array_new_with_free_func(free_data),
                         .entrants = g_ptr_array_new_with_free_func(free_entrant),
                         .axes = g_ptr_array_new_with_free_func(free_axis),
                         .bases = g_ptr_array_new_with_free_func(free_entrant)};
  return plan;
}

CasStudyPlan *cas_study_plan_ref(CasStudyPlan *plan) {
  return g_atomic_rc_box_acquire(plan);
}

static void clear_plan(gpointer data) {
  CasStudyPlan *plan = data;
  g_free(plan->device);
  g_free(plan->version);
  g_free(plan->command);
  g_free(plan->paper);
  g_ptr_array_unref(plan->datasets);
  g_ptr_array_unref(plan->entrants);
  g_ptr_array_unref(plan->axes);
  g_ptr_array_unref(plan->bases);
}

void cas_study_plan_unref(CasStudyPlan *plan) {
  g_atomic_rc_box_release_full(plan, clear_plan);
}

CasSettings *cas_entrant_settings(const CasEntrant *entrant, CasTask task, GError **error) {
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(entrant->algorithm, entrant->preset, task, error);
  if (!settings || !cas_settings_assign(settings, (const char *const *)entrant->assignments, error))
    return NULL;
  return g_steal_pointer(&settings);
}

char *cas_entrant_id(const CasAlgorithm *algorithm, const char *preset, const CasSettings *settings,
                     CasTask task) {
  preset = cas_algorithm_preset(algorithm, preset) ? preset : NULL;
  g_autoptr(CasSettings) usual = cas_algorithm_settings(algorithm, preset, task, NULL);
  GString *id = g_string_new(algorithm->id);
  if (preset)
    g_string_append_printf(id, ":" PRESET_KEY "%s", preset);
  for (const CasSettingSpec *spec = algorithm->settings; spec->key; spec++)
    if (!cas_settings_is(usual, spec->key, cas_settings_text(settings, spec->key)))
      g_string_append_printf(id, ":%s=%s", spec->key, cas_settings_text(settings, spec->key));
  return g_string_free(id, FALSE);
}

gboolean cas_assignment_applies(const char *assignment, const CasAlgorithm *algorithm) {
  g_autofree char *key = g_strstrip(g_strndup(assignment, strcspn(assignment, "=")));
  for (const CasSettingSpec *spec = algorithm->settings; spec->key; spec++)
    if (g_ascii_strcasecmp(spec->key, key) == 0)
      return TRUE;
  return FALSE;
}

static void settle_settings(CasEntrant *entrant, const char *preset, const char *const *shared,
                            char **own) {
  g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
  for (; shared && *shared; shared++)
    if (cas_assignment_applies(*shared, entrant->algorithm))
      g_strv_builder_add(assignments, *shared);
  preset = cas_algorithm_preset(entrant->algorithm, preset) ? preset : NULL;
  for (; *own; own++)
    if (g_str_has_prefix(*own, PRESET_KEY))
      preset = *own + strlen(PRESET_KEY);
    else
      g_strv_builder_add(assignments, *own);
  entrant->preset = g_strdup(preset);
  entrant->assignments = g_strv_builder_end(assignments);
}

gboolean cas_study_plan_add_entrant(CasStudyPlan *plan, const char *id, const char *preset,
                                    const char *const *assignments, GError **error) {
  g_auto(GStrv) words = g_strsplit(id, ":", -1);
  const CasAlgorithm *algorithm =
      cas_algorithm_find(*words ? g_strstrip(words[0]) : "", NULL, error);
  if (!algorithm)
    return FALSE;
  g_autofree char *canonical = g_strconcat(algorithm->id, strchr(id, ':'), NULL);
  for (int i = 0; i < (int)plan->entrants->len; i++)
    if (g_str_equal(cas_plan_entrant(plan, i)->id, canonical))
      return cas_fail(error, CAS_ERROR_USAGE, _("“%s” is named twice."), id);
  if (plan->entrants->len == CAS_MAX_ENTRANTS)
    return cas_fail(error, CAS_ERROR_USAGE, _("A study compares at most %d algorithms."),
                    CAS_MAX_ENTRANTS);

  CasEntrant *entrant = g_new0(CasEntrant, 1);
  g_ptr_array_add(plan->entrants, entrant);
  entrant->algorithm = algorithm;
  entrant->id = g_steal_pointer(&canonical);
  entrant->label =
      g_strdelimit(g_strconcat(algorithm->short_name, strchr(id, ':'), NULL), ":", ' ');
  settle_settings(entrant, preset, assignments, words + 1);
  g_autoptr(CasSettings) settings = cas_entrant_settings(entrant, CAS_TASK_GUESS, error);
  return settings != NULL;
}

GArray *cas_plan_jobs(const CasStudyPlan *plan) {
  GArray *jobs = g_array_new(FALSE, FALSE, sizeof(CasJob));
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    for (int trial = 0; trial < cas_plan_trials(plan, dataset); trial++)
      for (int entrant = 0; entrant < (int)plan->entrants->len; entrant++)
        if (cas_plan_enters(plan, dataset, entrant))
          g_array_append_vals(jobs, &(CasJob){dataset, entrant, trial}, 1);
  return jobs;
}

int cas_plan_rows_axis(const CasStudyPlan *plan) {
  for (int axis = 0; axis < (int)plan->axes->len; axis++)
    if (g_str_equal(cas_plan_axis(plan, axis)->key, CAS_ROWS_KEY))
      return axis;
  return -1;
}

CasStudyKind cas_plan_kind(const CasStudyPlan *plan) {
  if (plan->axes->len == 0)
    return plan->is_race ? CAS_STUDY_RACE : CAS_STUDY_COMPARISON;
  return plan->axes->len == 1 && cas_plan_rows_axis(plan) == 0 ? CAS_STUDY_LEARNING_CURVE
                                                               : CAS_STUDY_SWEEP;
}

const char *cas_study_kind_label(CasStudyKind kind) {
  static const char *const labels[] = {N_("Comparison"), N_("Race"), N_("Sweep"),
                                       N_("Learning curve")};
  return _(labels[kind]);
}

char *cas_plan_data_names(const CasStudyPlan *plan) {
  GString *names = g_string_new(NULL);
  for (int d = 0; d < (int)plan->datasets->len; d++)
    g_string_append_printf(names, "%s%s", d > 0 ? ", " : "", cas_plan_data(plan, d)->name);
  return g_string_free(names, FALSE);
}

/* The entrant's value on the axis of the rows, which must be there, for `all` training rows. */
static int rows_wanted(const CasStudyPlan *plan, int entrant, int all) {
  int axis = cas_plan_rows_axis(plan);
  char *end = NULL;
  double rows = g_ascii_strtod(
      cas_plan_axis(plan, axis)->values[cas_plan_entrant(plan, entrant)->levels[axis]], &end);
  return (int)(*end == '%' ? round(rows * all / 100) : rows);
}

int cas_plan_training_rows(const CasStudyPlan *plan, int dataset, int entrant) {
  int all = cas_plan_data(plan, dataset)->n_rows[CAS_TRAIN];
  return cas_plan_rows_axis(plan) < 0 ? all : rows_wanted(plan, entrant, all);
}

CasPart cas_study_data_shown_part(const CasStudyData *data) {
  if (data->n_rows[CAS_TEST] > 0)
    return CAS_TEST;
  return data->n_rows[CAS_VALIDATION] > 0 ? CAS_VALIDATION : CAS_TRAIN;
}

guint64 cas_plan_seed(const CasStudyPlan *plan, int dataset, int trial) {
  return plan->first_seed + trial / cas_plan_data(plan, dataset)->n_folds;
}

CasSplit *cas_plan_split(const CasStudyPlan *plan, int dataset, int trial) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  return cas_fold_split(data->problem, plan->folds, cas_plan_seed(plan, dataset, trial),
                        trial % data->n_folds);
}

static gboolean has_data_named(const CasStudyPlan *plan, const char *name) {
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    if (g_str_equal(cas_plan_data(plan, dataset)->name, name))
      return TRUE;
  return FALSE;
}

CasStudyData *cas_study_plan_add_blank_data(CasStudyPlan *plan, const char *name) {
  CasStudyData *data = g_new(CasStudyData, 1);
  *data = (CasStudyData){
      has_data_named(plan, name) ? g_strdup_printf("%s (%u)", name, plan->datasets->len + 1)
                                 : g_strdup(name),
      .n_folds = 1, .only_entrant = -1, .baseline = g_array_new(FALSE, FALSE, sizeof(double))};
  g_ptr_array_add(plan->datasets, data);
  return data;
}

/* The test error of naming the commonest training class, or of giving the training mean. */
static double baseline_error(const CasProblem *problem, const CasSplit *split) {
  const GArray *training = split->rows[CAS_TRAIN];
  const GArray *shown = split->rows[CAS_TEST];
  for (int part = CAS_VALIDATION; shown->len == 0 && part >= 0; part--)
    shown = split->rows[part];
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

static void describe(CasStudyData *data, const CasProblem *problem, int folds) {
  data->question = cas_problem_describe_question(problem);
  data->split = cas_describe_folds(problem, folds);
  data->split_by = problem->split_by;
  if (folds < 0 || (folds > 0 && problem->split_by != CAS_SPLIT_TIME))
    data->split_by = problem->groups ? CAS_SPLIT_GROUP : CAS_SPLIT_RANDOM;
}

CasStudyData *cas_study_plan_add_data(CasStudyPlan *plan, const char *source, CasProblem *problem,
                                      GError **error) {
  int n_folds = cas_count_folds(problem, plan->folds, error);
  if (n_folds == 0)
    return NULL;
  if ((gint64)n_folds * plan->n_seeds * MAX(plan->entrants->len, 1) * (plan->datasets->len + 1) >
      CAS_MAX_STUDY_RUNS) {
    cas_error_set(error, CAS_ERROR_USAGE, _("A study has at most %d runs."), CAS_MAX_STUDY_RUNS);
    return NULL;
  }
  int dataset = (int)plan->datasets->len;
  CasStudyData *data = cas_study_plan_add_blank_data(plan, problem->table->name);
  data->source = g_filename_display_name(source);
  data->sha256 = cas_file_checksum(source);
  data->task = problem->task;
  data->n_folds = n_folds;
  describe(data, problem, plan->folds);
  data->is_grouped = cas_problem_group(problem, g_array_index(problem->rows, int, 0)) >= 0;
  data->problem = cas_problem_ref(problem);
  g_autoptr(CasSplit) first = cas_plan_split(plan, dataset, 0);
  for (int part = 0; part < CAS_N_PARTS; part++)
    data->n_rows[part] = (int)first->rows[part]->len;
  for (int trial = 0; trial < cas_plan_trials(plan, dataset); trial++) {
    g_autoptr(CasSplit) split = cas_plan_split(plan, dataset, trial);
    CasPart part = cas_study_data_shown_part(data);
    const GArray *shown = split->rows[part];
    g_array_append_vals(data->baseline, &(double){baseline_error(problem, split)}, 1);
    data->resampled |= (int)shown->len != data->n_rows[part] ||
                       memcmp(shown->data, first->rows[part]->data, shown->len * sizeof(int)) != 0;
  }
  data->content = cas_problem_checksum(problem, first);
  return data;
}

void cas_command_append(GString *command, const char *word) {
  gboolean plain =
      *word && word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./:,=")] == '\0';
  g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
  g_string_append_printf(command, " %s", quoted);
}
