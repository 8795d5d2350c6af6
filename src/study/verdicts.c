/* Whether one entrant's error differs from another's by more than chance. */
#include "study/study.h"

/* The entrant's mean loss over the seeds in each stretch of time: each fold, or without folds each
 * stretch of the test rows. */
static GArray *mean_by_stretch(const CasStudy *study, int dataset, int entrant) {
  int n_folds = cas_plan_data(study->plan, dataset)->n_folds;
  g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(int));
  GArray *means = g_array_new(FALSE, TRUE, sizeof(double));
  for (int i = 0; i < cas_plan_trials(study->plan, dataset); i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    const GArray *stretches = trial ? trial->stretches : NULL;
    for (guint s = 0; stretches && s < (n_folds > 1 ? 1 : stretches->len); s++) {
      guint at = n_folds > 1 ? (guint)(i % n_folds) : s;
      g_array_set_size(counts, MAX(counts->len, at + 1));
      g_array_set_size(means, counts->len);
      double loss =
          n_folds > 1 ? trial->metrics[CAS_METRIC_ERROR] : g_array_index(stretches, float, s);
      double *mean = &g_array_index(means, double, at);
      *mean += (loss - *mean) / ++g_array_index(counts, int, at);
    }
  }
  for (guint at = 0; at < means->len; at++)
    if (g_array_index(counts, int, at) == 0)
      g_array_index(means, double, at) = NAN;
  return means;
}

static double test_over_time(const CasStudy *study, int dataset, int entrant, double overlap) {
  g_autoptr(GArray) first = mean_by_stretch(study, dataset, 0);
  g_autoptr(GArray) other = mean_by_stretch(study, dataset, entrant);
  return cas_paired_test((const double *)other->data, (const double *)first->data,
                         (int)MIN(first->len, other->len), overlap);
}

static double test_against_first(const CasStudy *study, int dataset, int entrant,
                                 double *difference) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  if (data->split && data->n_rows[CAS_TEST] == 0)
    return NAN;
  int count = cas_plan_trials(study->plan, dataset);
  g_autofree double *first = cas_study_values(study, dataset, 0, CAS_METRIC_ERROR);
  g_autofree double *other = cas_study_values(study, dataset, entrant, CAS_METRIC_ERROR);
  for (int i = 0; i < count; i++)
    *difference += isnan(other[i] - first[i]) ? 0 : other[i] - first[i];
  double overlap = data->n_folds > 1 ? 1.0 / (data->n_folds - 1)
                                     : (double)data->n_rows[CAS_TEST] /
                                           (data->n_rows[CAS_TRAIN] + data->n_rows[CAS_VALIDATION]);
  overlap = data->resampled ? overlap : 0;
  double p = cas_paired_test(other, first, count, overlap);
  if (data->split_by != CAS_SPLIT_TIME || isnan(p))
    return p;
  /* Every seed has the same test rows, so seeds alone would make any steady gap look certain. */
  double over_time = test_over_time(study, dataset, entrant, overlap);
  return isnan(over_time) ? NAN : fmax(p, over_time);
}

CasVerdict *cas_study_verdicts(const CasStudy *study) {
  int n_entrants = (int)study->plan->entrants->len;
  int count = (int)study->plan->datasets->len * n_entrants;
  g_autofree double *p_values = g_new0(double, count);
  g_autofree double *differences = g_new0(double, count);
  for (int i = 0; i < count; i++)
    p_values[i] = i % n_entrants > 0 && study->plan->command && study->plan->axes->len == 0
                      ? test_against_first(study, i / n_entrants, i % n_entrants, &differences[i])
                      : NAN;
  cas_holm_adjust(p_values, count);
  CasVerdict *verdicts = g_new0(CasVerdict, count);
  for (int i = 0; i < count; i++)
    verdicts[i] = (CasVerdict){
        p_values[i], p_values[i] < CAS_SIGNIFICANCE ? (int)copysign(1, differences[i]) : 0};
  return verdicts;
}
