#include "algorithms/auto/cv-candidate.h"

#include "network/sketch.h"
#include "network/trim.h"

CasCvCandidate *cas_cv_candidate_new(const CasRecipe *recipe, float strength) {
  CasCvCandidate *candidate = g_new(CasCvCandidate, 1);
  *candidate = (CasCvCandidate){recipe, strength, .loss = INFINITY};
  return candidate;
}

void cas_cv_candidate_free(CasCvCandidate *candidate) {
  for (int f = 0; f < CAS_N_FOLDS; f++)
    g_clear_pointer(&candidate->networks[f], cas_network_unref);
  g_free(candidate->sums);
  g_free(candidate);
}

double cas_cv_time_left(const CasCrossValidation *cv) {
  gint64 deadline = cv->trainer->deadline;
  return deadline == 0 ? INFINITY
                       : (double)(deadline - g_get_monotonic_time()) / G_USEC_PER_SEC - cv->reserve;
}

gboolean cas_cv_has_time(CasCrossValidation *cv, double needed) {
  gboolean has_time = cas_cv_time_left(cv) > needed;
  cv->is_hurried |= !has_time;
  return has_time;
}

gboolean cas_cv_goes_on(CasCrossValidation *cv) {
  return cv->trainer->outcome == CAS_OUTCOME_RUNNING && cas_cv_has_time(cv, 0);
}

gboolean cas_cv_poll(const CasCrossValidation *cv) {
  return cv->trainer->outcome == CAS_OUTCOME_RUNNING &&
         (cas_backend_goes_on(cv->trainer->backend) ||
          cas_trainer_end(cv->trainer, CAS_OUTCOME_STOPPED));
}

CasFit *cas_cv_hold_out(const CasCrossValidation *cv, CasFit *fit, int fold) {
  fit->plan.held_fold = cv->folds.ids[fold];
  fit->plan.held_rows = cv->folds.sizes[fold];
  return fit;
}

/* As if the parts had their own numbers of rows, which is what the curves divide by. */
static CasMeasures mean_measures(const CasDataset *data, CasFit *const *fits, int n_fits) {
  const CasRows *parts = data->parts;
  CasMeasures mean = {0};
  for (int f = 0; f < n_fits; f++)
    for (int part = 0; fits[f]->checks->len > 0 && part < CAS_N_PARTS; part++) {
      CasTally tally = cas_fit_last_measures(fits[f])->parts[part];
      int n_rows = cas_measured_rows(fits[f]->plan, part, parts[CAS_TRAIN].n_rows,
                                     parts[CAS_VALIDATION].n_rows, parts[CAS_TEST].n_rows);
      mean.parts[part].loss += tally.loss / (float)n_fits;
      mean.parts[part].wrong +=
          tally.wrong * (float)parts[part].n_rows / (float)MAX(n_rows * n_fits, 1);
    }
  return mean;
}

CasNetwork *cas_cv_network_to_show(const CasNetwork *network) {
  return (cas_network_is_large(network) ? cas_network_copy : cas_network_mask_zeros)(network);
}

gboolean cas_cv_run(CasCrossValidation *cv, const GPtrArray *fits, int first_shown, int n_shown) {
  CasTrainer *trainer = cv->trainer;
  CasFit *const *all = (CasFit *const *)fits->pdata;
  for (gboolean finished = FALSE; !finished;) {
    if (!cas_trainer_advance_together(trainer, all, (int)fits->len, &finished))
      return FALSE;
    gboolean is_measured = n_shown > 0 && all[first_shown]->checks->len > 0;
    g_auto(CasTrained) shown = {
        cas_cv_network_to_show(all[first_shown]->network),
        is_measured ? mean_measures(trainer->data, all + first_shown, n_shown) : trainer->latest};
    if (!cas_trainer_show(trainer, CAS_EVENT_TRAINING, &shown))
      return FALSE;
    /* Until something has been measured, the time that is kept back is of no use. */
    if (!finished && all[0]->checks->len > 0 && !cas_cv_has_time(cv, 0))
      return FALSE;
  }
  return TRUE;
}

static gboolean is_usable(const CasFit *fit) {
  return fit->checks->len > 0 && fit->phase.end != CAS_END_DIVERGED;
}

static void take_network(CasNetwork **network, const CasFit *fit) {
  g_clear_pointer(network, cas_network_unref);
  *network = cas_network_ref(fit->network);
}

void cas_cv_score(const CasCrossValidation *cv, CasCvCandidate *candidate, CasFit *const *fits,
                  int first, int end) {
  for (int f = first; f < end; f++)
    if (!is_usable(fits[f - first]))
      return;
  for (int f = first; f < end; f++)
    take_network(&candidate->networks[f], fits[f - first]);
  CasFolds scored = cv->folds;
  candidate->n_folds = scored.count = end;
  candidate->n_units = cas_network_hidden_units(candidate->networks[0]);
  g_free(candidate->sums);
  candidate->sums = cas_folds_predict(&scored, candidate->networks);
  candidate->loss = cas_folds_loss(&scored, candidate->sums);
  candidate->measures = mean_measures(cv->trainer->data, fits, end - first);
}

void cas_cv_finish(CasCrossValidation *cv, CasNetwork **networks, const GPtrArray *fits) {
  if (!cas_cv_goes_on(cv) || !cas_cv_run(cv, fits, 0, 0))
    return;
  for (guint f = 0; f < fits->len; f++)
    if (is_usable(fits->pdata[f]))
      take_network(&networks[f], fits->pdata[f]);
}
