#include "study/plan.h"

#include "core/error.h"

#define PRESET_KEY "preset="

static void free_entrant(gpointer data) {
  CasEntrant *entrant = data;
  g_free(entrant->id);
  g_free(entrant->label);
  g_free(entrant->preset);
  g_strfreev(entrant->assignments);
  g_free(entrant->source);
  g_clear_pointer(&entrant->results, g_ptr_array_unref);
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
                         g_date_time_new_now_local(),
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
  g_date_time_unref(plan->started);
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

CasEntrant *cas_study_plan_add_outside(CasStudyPlan *plan, const char *name, const char *source,
                                       GError **error) {
  static const CasSettingSpec no_settings[] = {{0}};
  static const CasAlgorithm outside = {.id = "outside",
                                       .name = N_("Another tool"),
                                       .short_name = "Outside",
                                       .summary = N_("Results that were brought in from a file."),
                                       .settings = no_settings};
  for (int e = 0; e < (int)plan->entrants->len; e++)
    if (g_str_equal(cas_plan_entrant(plan, e)->id, name) ||
        g_str_equal(cas_plan_entrant(plan, e)->label, name)) {
      cas_error_set(error, CAS_ERROR_USAGE, _("The study already has results named “%s”."), name);
      return NULL;
    }
  if (plan->entrants->len >= CAS_MAX_ENTRANTS) {
    cas_error_set(error, CAS_ERROR_USAGE, _("A study compares at most %d algorithms."),
                  CAS_MAX_ENTRANTS);
    return NULL;
  }
  CasEntrant *entrant = g_new(CasEntrant, 1);
  *entrant =
      (CasEntrant){g_strdup(name),
                   g_strdup(name),
                   &outside,
                   .assignments = g_new0(char *, 1),
                   .is_outside = TRUE,
                   .source = g_strdup(source),
                   .results = g_ptr_array_new_with_free_func((GDestroyNotify)cas_trial_unref)};
  g_ptr_array_add(plan->entrants, entrant);
  return entrant;
}

int cas_plan_trials_by(const CasStudyPlan *plan, int dataset, int round) {
  int all = cas_plan_trials(plan, dataset);
  return round < 0 ? 0 : plan->halves ? MIN(1 << round, all) : all;
}

int cas_plan_count_runs(const CasStudyPlan *plan) {
  int rows_axis = cas_plan_rows_axis(plan);
  int n_contests = rows_axis < 0 ? 1 : cas_plan_axis(plan, rows_axis)->n_values;
  int count = 0;
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++) {
    int field = 0;
    for (int e = 0; e < (int)plan->entrants->len; e++)
      field += cas_plan_enters(plan, dataset, e) && !cas_plan_entrant(plan, e)->is_outside;
    field /= n_contests;
    for (int round = 0, had = 0; had < cas_plan_trials(plan, dataset); round++) {
      count += n_contests * field * (cas_plan_trials_by(plan, dataset, round) - had);
      had = cas_plan_trials_by(plan, dataset, round);
      field = cas_better_half(field);
    }
  }
  return count;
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

gboolean cas_plan_can_race(const CasStudyPlan *plan, int n_datasets) {
  return n_datasets == 1 && plan->n_seeds == 1 && plan->folds == 0 && plan->axes->len == 0 &&
         plan->entrants->len >= 2 && plan->entrants->len <= CAS_MAX_RACERS;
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

int cas_plan_training_rows(const CasStudyPlan *plan, int dataset, int entrant) {
  int all = cas_plan_data(plan, dataset)->n_rows[CAS_TRAIN];
  int axis = cas_plan_rows_axis(plan);
  if (axis < 0)
    return all;
  char *end = NULL;
  double rows = g_ascii_strtod(
      cas_plan_axis(plan, axis)->values[cas_plan_entrant(plan, entrant)->levels[axis]], &end);
  return (int)(*end == '%' ? round(rows * all / 100) : rows);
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
  guint64 seed = cas_plan_seed(plan, dataset, trial);
  int fold = trial % data->n_folds;
  return cas_plan_kind(plan) == CAS_STUDY_SWEEP
             ? cas_sweep_split(data->problem, plan->folds, plan->first_seed, seed, fold)
             : cas_fold_split(data->problem, plan->folds, seed, fold);
}

CasSplit *cas_plan_job_split(const CasStudyPlan *plan, CasJob job) {
  const CasStudyData *data = cas_plan_data(plan, job.dataset);
  CasSplit *split = cas_plan_split(plan, job.dataset, job.trial);
  int n_rows = cas_plan_training_rows(plan, job.dataset, job.entrant);
  if (cas_plan_rows_axis(plan) >= 0)
    cas_split_shrink(split, data->problem, n_rows, cas_plan_seed(plan, job.dataset, job.trial));
  return split;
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

void cas_command_append(GString *command, const char *word) {
  gboolean plain =
      *word && word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./:,=")] == '\0';
  g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
  g_string_append_printf(command, " %s", quoted);
}
