#include "study/study.h"

#include "core/error.h"

static void release_trial(gpointer trial) {
  if (trial)
    cas_trial_unref(trial);
}

static int slot_of(const CasStudyPlan *plan, CasJob job) {
  int slot = 0;
  for (int dataset = 0; dataset < job.dataset; dataset++)
    slot += cas_plan_trials(plan, dataset) * (int)plan->entrants->len;
  return slot + job.trial * (int)plan->entrants->len + job.entrant;
}

CasStudy *cas_study_new(CasStudyPlan *plan, const char *folder) {
  g_autoptr(GArray) jobs = cas_plan_jobs(plan);
  CasStudy *study = g_atomic_rc_box_new(CasStudy);
  *study = (CasStudy){cas_study_plan_ref(plan), g_strdup(folder),
                      g_ptr_array_new_with_free_func(release_trial), 0, (int)jobs->len};
  g_ptr_array_set_size(study->trials, slot_of(plan, (CasJob){.dataset = (int)plan->datasets->len}));
  return study;
}

CasStudy *cas_study_copy(const CasStudy *study) {
  CasStudy *copy = cas_study_new(study->plan, study->folder);
  for (guint slot = 0; slot < study->trials->len; slot++)
    if (study->trials->pdata[slot])
      copy->trials->pdata[slot] = cas_trial_ref(study->trials->pdata[slot]);
  copy->n_done = study->n_done;
  copy->n_jobs = study->n_jobs;
  return copy;
}

CasStudy *cas_study_ref(CasStudy *study) {
  return g_atomic_rc_box_acquire(study);
}

static void clear(gpointer data) {
  CasStudy *study = data;
  cas_study_plan_unref(study->plan);
  g_free(study->folder);
  g_ptr_array_unref(study->trials);
}

void cas_study_unref(CasStudy *study) {
  g_atomic_rc_box_release_full(study, clear);
}

const CasTrial *cas_study_trial(const CasStudy *study, CasJob job) {
  return study->trials->pdata[slot_of(study->plan, job)];
}

void cas_study_set_trial(CasStudy *study, CasJob job, CasTrial *trial) {
  gpointer *slot = &study->trials->pdata[slot_of(study->plan, job)];
  study->n_done += *slot == NULL;
  release_trial(*slot);
  *slot = cas_trial_ref(trial);
}

double *cas_study_values(const CasStudy *study, int dataset, int entrant, CasMetric metric) {
  int count = cas_plan_trials(study->plan, dataset);
  double *values = g_new0(double, count);
  for (int i = 0; i < count; i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    values[i] = trial ? trial->metrics[metric] : NAN;
  }
  return values;
}

CasSummary cas_study_summary(const CasStudy *study, int dataset, int entrant, CasMetric metric) {
  g_autofree double *values = cas_study_values(study, dataset, entrant, metric);
  return cas_summarise(values, cas_plan_trials(study->plan, dataset));
}

int cas_study_failures(const CasStudy *study, int dataset, int entrant) {
  int failures = 0;
  for (int i = 0; i < cas_plan_trials(study->plan, dataset); i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    failures += trial && trial->failure;
  }
  return failures;
}

int cas_study_typical_trial(const CasStudy *study, int dataset, int entrant) {
  double size = cas_study_summary(study, dataset, entrant, CAS_METRIC_CONNECTIONS).median;
  double error = cas_study_summary(study, dataset, entrant, CAS_METRIC_ERROR).median;
  int typical = -1;
  double least[2] = {INFINITY, INFINITY};
  for (int i = 0; i < cas_plan_trials(study->plan, dataset); i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    if (!trial || trial->failure)
      continue;
    double off[2] = {fabs(trial->metrics[CAS_METRIC_CONNECTIONS] - size),
                     fabs(trial->metrics[CAS_METRIC_ERROR] - error)};
    if (off[0] < least[0] || (off[0] == least[0] && off[1] < least[1])) {
      typical = i;
      memcpy(least, off, sizeof least);
    }
  }
  return typical;
}

static double test_against_first(const CasStudy *study, int dataset, int entrant,
                                 double *difference) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  int count = cas_plan_trials(study->plan, dataset);
  g_autofree double *first = cas_study_values(study, dataset, 0, CAS_METRIC_ERROR);
  g_autofree double *other = cas_study_values(study, dataset, entrant, CAS_METRIC_ERROR);
  for (int i = 0; i < count; i++)
    *difference += isnan(other[i] - first[i]) ? 0 : other[i] - first[i];
  double overlap = data->n_folds > 1 ? 1.0 / (data->n_folds - 1)
                                     : (double)data->n_rows[CAS_TEST] /
                                           (data->n_rows[CAS_TRAIN] + data->n_rows[CAS_VALIDATION]);
  return cas_paired_test(other, first, count, data->resampled ? overlap : 0);
}

CasVerdict *cas_study_verdicts(const CasStudy *study) {
  int n_entrants = (int)study->plan->entrants->len;
  int count = (int)study->plan->datasets->len * n_entrants;
  g_autofree double *p_values = g_new0(double, count);
  g_autofree double *differences = g_new0(double, count);
  for (int i = 0; i < count; i++)
    p_values[i] = i % n_entrants > 0 && study->plan->command
                      ? test_against_first(study, i / n_entrants, i % n_entrants, &differences[i])
                      : NAN;
  cas_holm_adjust(p_values, count);
  CasVerdict *verdicts = g_new0(CasVerdict, count);
  for (int i = 0; i < count; i++)
    verdicts[i] = (CasVerdict){
        p_values[i], p_values[i] < CAS_SIGNIFICANCE ? (int)copysign(1, differences[i]) : 0};
  return verdicts;
}

const char *cas_metric_title(const CasStudyData *data, CasMetric metric) {
  static const char *const titles[] = {
      NULL,          N_("Hidden units"),          N_("Connections"),
      N_("Seconds"), N_("Balanced accuracy (%)"), N_("Macro F1 (%)")};
  static const char *const errors[2][CAS_N_PARTS] = {
      {N_("Training error (%)"), N_("Validation error (%)"), N_("Test error (%)")},
      {N_("Training RMSE"), N_("Validation RMSE"), N_("Test RMSE")}};
  int part = CAS_TEST;
  while (part > CAS_TRAIN && data->n_rows[part] == 0)
    part--;
  return _(metric == CAS_METRIC_ERROR ? errors[data->task == CAS_TASK_REGRESSION][part]
                                      : titles[metric]);
}
