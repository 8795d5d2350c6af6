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
  CasStudy *study = g_atomic_rc_box_new(CasStudy);
  *study = (CasStudy){cas_study_plan_ref(plan), g_strdup(folder),
                      g_ptr_array_new_with_free_func(release_trial),
                      .n_jobs = cas_plan_count_runs(plan)};
  g_ptr_array_set_size(study->trials, slot_of(plan, (CasJob){.dataset = (int)plan->datasets->len}));
  /* Results from another tool are part of the plan, and count as no runs. */
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    const GPtrArray *results = cas_plan_entrant(plan, e)->results;
    for (guint i = 0; results && i < results->len; i++)
      study->trials->pdata[i * plan->entrants->len + e] = cas_trial_ref(results->pdata[i]);
  }
  return study;
}

CasStudy *cas_study_copy(const CasStudy *study) {
  CasStudy *copy = cas_study_new(study->plan, study->folder);
  for (guint slot = 0; slot < study->trials->len; slot++)
    if (study->trials->pdata[slot] && !copy->trials->pdata[slot])
      copy->trials->pdata[slot] = cas_trial_ref(study->trials->pdata[slot]);
  copy->n_done = study->n_done;
  copy->n_jobs = study->n_jobs;
  copy->winners = study->winners ? g_array_ref(study->winners) : NULL;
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
  g_clear_pointer(&study->winners, g_array_unref);
}

void cas_study_unref(CasStudy *study) {
  g_atomic_rc_box_release_full(study, clear);
}

const CasTrial *cas_study_trial(const CasStudy *study, CasJob job) {
  return study->trials->pdata[slot_of(study->plan, job)];
}

void cas_study_set_trial(CasStudy *study, CasJob job, CasTrial *trial) {
  gpointer *slot = &study->trials->pdata[slot_of(study->plan, job)];
  study->n_done += *slot == NULL && study->n_done < study->n_jobs;
  release_trial(*slot);
  *slot = cas_trial_ref(trial);
}

gboolean cas_study_is_chosen(const CasStudy *study, int dataset, int entrant) {
  for (guint i = 0; study->winners && i < study->winners->len; i++) {
    CasJob winner = g_array_index(study->winners, CasJob, i);
    if (winner.dataset == dataset && winner.entrant == entrant)
      return TRUE;
  }
  return FALSE;
}

gboolean cas_study_shows_test(const CasStudy *study, int dataset, int entrant) {
  return cas_plan_kind(study->plan) != CAS_STUDY_SWEEP ||
         cas_study_is_chosen(study, dataset, entrant);
}

CasClassCount *cas_study_pool(const CasStudy *study, CasJob first, int count,
                              const CasEncoding **encoding) {
  if (!cas_study_shows_test(study, first.dataset, first.entrant))
    return NULL;
  CasClassCount *pool = NULL;
  for (CasJob job = first; job.trial < first.trial + count; job.trial++) {
    const CasTrial *trial = cas_study_trial(study, job);
    if (!trial || !trial->counts)
      continue;
    const CasEncoding *own = trial->classes;
    if (!pool) {
      *encoding = own;
      pool = g_new0(CasClassCount, own->classes->len + 1);
    }
    for (guint c = 0; own->classes->len == (*encoding)->classes->len && c < own->classes->len; c++)
      pool[c] = (CasClassCount){pool[c].actual + trial->counts[c].actual,
                                pool[c].predicted + trial->counts[c].predicted,
                                pool[c].right + trial->counts[c].right};
  }
  return pool;
}

/* A class that a seed's rows lack counts with its results under the other seeds, since leaving a
 * hard class out would raise the mean. */
static void pool_folds(const CasStudy *study, int dataset, int entrant, CasMetric metric,
                       double *values) {
  int count = cas_plan_trials(study->plan, dataset);
  int n_folds = cas_plan_data(study->plan, dataset)->n_folds;
  const CasEncoding *first = NULL;
  g_autofree CasClassCount *all =
      cas_study_pool(study, (CasJob){dataset, entrant, 0}, count, &first);
  for (int i = 0; all && i < count; i++) {
    const CasEncoding *encoding = NULL;
    g_autofree CasClassCount *pool =
        i % n_folds == 0 ? cas_study_pool(study, (CasJob){dataset, entrant, i}, n_folds, &encoding)
                         : NULL;
    int n_classes = pool ? (int)encoding->classes->len : 0;
    for (int c = 0; n_classes == (int)first->classes->len && c < n_classes; c++)
      if (pool[c].actual == 0 && all[c].actual > 0)
        pool[c] = all[c];
    values[i] = (metric == CAS_METRIC_F1 ? cas_macro_f1 : cas_balanced_accuracy)(pool, n_classes);
  }
}

double *cas_study_values(const CasStudy *study, int dataset, int entrant, CasMetric metric) {
  int count = cas_plan_trials(study->plan, dataset);
  double *values = g_new0(double, count);
  gboolean is_shown = (metric >= CAS_METRIC_UNITS && metric <= CAS_METRIC_SECONDS) ||
                      cas_study_shows_test(study, dataset, entrant);
  for (int i = 0; i < count; i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    values[i] = trial && is_shown ? trial->metrics[metric] : NAN;
  }
  if ((metric == CAS_METRIC_BALANCED_ACCURACY || metric == CAS_METRIC_F1) &&
      cas_plan_pools_folds(study->plan, dataset))
    pool_folds(study, dataset, entrant, metric, values);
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

CasScore cas_study_score(const CasStudy *study, int dataset, int entrant) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  CasScore sum = {0};
  int count = 0;
  for (int i = 0; i < cas_plan_trials(study->plan, dataset); i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    if (!trial || trial->failure)
      continue;
    const CasScore *score = &trial->score;
    sum.error += score->error;
    sum.baseline += score->baseline;
    sum.effective_rows += score->effective_rows;
    count++;
  }
  if (count == 0 || !cas_study_shows_test(study, dataset, entrant))
    return CAS_NO_SCORE;
  /* A sweep's folds all have the same test rows. */
  int n_folds =
      cas_plan_kind(study->plan) == CAS_STUDY_SWEEP && !data->resampled ? 1 : data->n_folds;
  return (CasScore){sum.error / count, sum.baseline / count,
                    sum.effective_rows / count * MIN(count, n_folds),
                    cas_study_summary(study, dataset, entrant, CAS_METRIC_BALANCED_ACCURACY).mean};
}

int cas_study_typical_trial(const CasStudy *study, int dataset, int entrant) {
  double size = cas_study_summary(study, dataset, entrant, CAS_METRIC_CONNECTIONS).median;
  double error = cas_study_summary(study, dataset, entrant, CAS_METRIC_ERROR).median;
  int typical = -1;
  double least[2] = {INFINITY, INFINITY};
  for (int i = 0; i < cas_plan_trials(study->plan, dataset); i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    if (!trial || !trial->result || (trial->has_lost_rows && typical >= 0))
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

CasLossMeasure cas_study_loss_measure(const CasStudy *study, int dataset) {
  gboolean is_regression = cas_plan_data(study->plan, dataset)->task == CAS_TASK_REGRESSION;
  const CasTrial *first = NULL;
  for (int slot = slot_of(study->plan, (CasJob){.dataset = dataset});
       slot < slot_of(study->plan, (CasJob){.dataset = dataset + 1}); slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    if (!trial || !trial->result)
      continue;
    if (first && first->measure != trial->measure)
      return is_regression ? CAS_MEASURE_RELATIVE_RMSE : CAS_MEASURE_ERROR;
    first = trial;
  }
  return first ? first->measure : is_regression ? CAS_MEASURE_RMSE : CAS_MEASURE_ERROR;
}

double cas_curve_loss(const CasCurvePoint *point, CasPart part, CasLossMeasure measure) {
  if (measure == CAS_MEASURE_RELATIVE_RMSE)
    return sqrt(1.0 - point->score[part]);
  return measure == CAS_MEASURE_ERROR ? 100 - point->score[part] : point->loss[part];
}

const char *cas_loss_measure_title(CasLossMeasure measure) {
  static const char *const titles[] = {N_("Cross-entropy"), N_("Mean squared error"),
                                       N_("Error (%)"), N_("RMSE"),
                                       N_("RMSE / standard deviation")};
  return _(titles[measure]);
}

const char *cas_metric_title(const CasStudyData *data, CasMetric metric) {
  static const char *const sizes[] = {N_("Hidden units"), N_("Connections"), N_("Seconds")};
  static const char *const scores[][CAS_N_PARTS] = {
      {N_("Training error (%)"), N_("Error on rows that chose the model (%)"),
       N_("Test error (%)")},
      {N_("Training RMSE"), N_("RMSE on rows that chose the model"), N_("Test RMSE")},
      {N_("Balanced accuracy on training rows (%)"),
       N_("Balanced accuracy on rows that chose the model (%)"), N_("Balanced accuracy (%)")},
      {N_("Macro F1 on training rows (%)"), N_("Macro F1 on rows that chose the model (%)"),
       N_("Macro F1 (%)")}};
  CasPart part = cas_study_data_shown_part(data);
  if (metric == CAS_METRIC_ERROR)
    return _(scores[data->task == CAS_TASK_REGRESSION][part]);
  return _(metric <= CAS_METRIC_SECONDS ? sizes[metric - CAS_METRIC_UNITS]
                                        : scores[2 + (metric == CAS_METRIC_F1)][part]);
}
