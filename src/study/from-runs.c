/* A study made of runs that were trained one at a time. */
#include "core/error.h"
#include "study/study.h"

static gboolean same_data(const CasSetup *a, const CasSetup *b) {
  return g_str_equal(a->data_name, b->data_name) && a->encoding->task == b->encoding->task &&
         a->split_by == b->split_by && cas_setup_shown_part(a) == cas_setup_shown_part(b) &&
         g_str_equal(cas_encoding_output(a->encoding, 0)->column,
                     cas_encoding_output(b->encoding, 0)->column);
}

static gboolean varies(const CasSetup *setup, const char *key, const CasRun *const *runs,
                       int n_runs) {
  for (int i = 0; i < n_runs; i++) {
    const CasSetup *other = runs[i]->setup;
    if (other->algorithm == setup->algorithm && g_strcmp0(other->preset, setup->preset) == 0 &&
        same_data(other, setup) &&
        !cas_settings_is(other->settings, key, cas_settings_text(setup->settings, key)))
      return TRUE;
  }
  return FALSE;
}

/* Whether a run that starts from `usual` may work this setting out for itself. */
static gboolean is_automatic(const CasSettings *usual, const CasSettings *defaults,
                             const char *key) {
  const char *text = cas_settings_text(usual, key);
  return cas_settings_is_auto(usual, key) ||
         (cas_settings_is(defaults, key, text) &&
          (g_str_equal(text, "0") || g_str_equal(text, "by-task")));
}

static gboolean says_what_was_automatic(const CasSettings *settings) {
  for (const CasSettingSpec *spec = cas_settings_specs(settings); spec->key; spec++)
    if (cas_settings_was_automatic(settings, spec->key))
      return TRUE;
  return FALSE;
}

/* The values that a run worked out for itself are no choices of the user's. A run saved in version
 * 1 does not say which they are, so there such a setting is named where it tells two runs apart. */
static char *id_of(const CasSetup *setup, const CasRun *const *runs, int n_runs) {
  g_autoptr(CasSettings) chosen = cas_settings_copy(setup->settings);
  g_autoptr(CasSettings) defaults = cas_settings_new(setup->algorithm->settings);
  g_autoptr(CasSettings) usual =
      cas_algorithm_settings(setup->algorithm, setup->preset, setup->encoding->task, NULL);
  for (const CasSettingSpec *spec = setup->algorithm->settings; usual && spec->key; spec++)
    if (says_what_was_automatic(setup->settings)
            ? cas_settings_was_automatic(setup->settings, spec->key)
            : is_automatic(usual, defaults, spec->key) && !varies(setup, spec->key, runs, n_runs))
      cas_settings_set(chosen, spec->key, cas_settings_text(usual, spec->key), NULL);
  return cas_entrant_id(setup->algorithm, setup->preset, chosen, setup->encoding->task);
}

static gboolean place_run(CasStudyPlan *plan, const CasRun *const *runs, int n_runs, int index,
                          CasJob *jobs, GError **error) {
  const CasSetup *setup = runs[index]->setup;
  if (setup->horizon > 0)
    return cas_fail(
        error, CAS_ERROR_USAGE,
        _("A study cannot compare forecasts. Each has its own score, from the same origins."));
  g_autofree char *id = id_of(setup, runs, n_runs);
  CasJob job = {.dataset = (int)plan->datasets->len};
  for (int earlier = 0; earlier < index; earlier++)
    if (same_data(runs[earlier]->setup, setup))
      job.dataset = jobs[earlier].dataset;
  if (job.dataset == (int)plan->datasets->len) {
    CasStudyData *data = cas_study_plan_add_blank_data(plan, setup->data_name);
    data->task = setup->encoding->task;
    data->split_by = setup->split_by;
    data->question = g_strdup(setup->question);
    data->split = g_strdup(setup->split);
    memcpy(data->n_rows, setup->n_rows, sizeof data->n_rows);
  }
  const CasScore *score = &runs[index]->scores[cas_setup_shown_part(setup)];
  if (!isnan(score->baseline))
    g_array_append_val(cas_plan_data(plan, job.dataset)->baseline, score->baseline);
  while (job.entrant < (int)plan->entrants->len &&
         !g_str_equal(cas_plan_entrant(plan, job.entrant)->id, id))
    job.entrant++;
  for (int earlier = 0; earlier < index; earlier++)
    job.trial += jobs[earlier].dataset == job.dataset && jobs[earlier].entrant == job.entrant;
  plan->n_seeds = MAX(plan->n_seeds, job.trial + 1);
  jobs[index] = job;
  return job.entrant < (int)plan->entrants->len ||
         cas_study_plan_add_entrant(plan, id, NULL, NULL, error);
}

CasStudy *cas_study_of_runs(const CasRun *const *runs, int n_runs, CasJob *jobs, GError **error) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(1, 0, 0, "auto");
  for (int i = 0; i < n_runs; i++)
    if (!place_run(plan, runs, n_runs, i, jobs, error))
      return NULL;
  CasStudy *study = cas_study_new(plan, NULL);
  for (int i = 0; i < n_runs; i++) {
    g_autoptr(CasTrial) trial = cas_trial_new(runs[i]);
    cas_study_set_trial(study, jobs[i], trial);
  }
  study->n_jobs = n_runs;
  return study;
}
