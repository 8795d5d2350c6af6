#include "algorithms/auto/cv-candidate.h"

#include "algorithms/init.h"
#include "algorithms/objective.h"
#include "network/sketch.h"
#include "network/trim.h"

#define FIRST_STEP 0.02
#define FINISHING_RATE 0.3
#define OUTGOING_RANGE 0.3
#define INCOMING_SPREAD 2

/* The penalty on a bias, and on a weight into or out of a hidden unit, against a direct one. */
#define BIAS_PENALTY 0.05f
#define HIDDEN_PENALTY 0.3f

CasCvCandidate *cas_cv_candidate_new(const CasFolds *folds, const CasRecipe *recipe, float strength,
                                     const CasNetwork *cascade) {
  CasCvCandidate *candidate = g_new(CasCvCandidate, 1);
  *candidate = (CasCvCandidate){recipe, strength, .loss = INFINITY};
  for (int f = 0; f < folds->count; f++)
    candidate->networks[f] = cas_network_copy(cascade);
  return candidate;
}

CasCvCandidate *cas_cv_candidate_grow(const CasCrossValidation *cv, const CasCvCandidate *parent,
                                      float strength, int n_units) {
  CasCvCandidate *candidate = g_new(CasCvCandidate, 1);
  *candidate = (CasCvCandidate){parent->recipe, strength, .loss = INFINITY};
  int fan_in = cas_cascade_fan_in(parent->networks[0]);
  gboolean batched = cv->trainer->settings->batch_size > 0;
  for (int f = 0; f < cv->folds.count; f++)
    candidate->networks[f] = cas_add_block(
        cv->trainer, parent->networks[f], n_units, fan_in, CAS_ACTIVATION_GAUSSIAN,
        INCOMING_SPREAD / sqrt(fan_in), batched ? OUTGOING_RANGE / sqrt(n_units) : OUTGOING_RANGE);
  return candidate;
}

void cas_cv_candidate_free(CasCvCandidate *candidate) {
  for (int f = 0; f < CAS_N_FOLDS; f++)
    g_clear_pointer(&candidate->networks[f], cas_network_unref);
  g_free(candidate->sums);
  g_free(candidate);
}

static int first_learnt_unit(const CasCvCandidate *candidate) {
  return candidate->networks[0]->groups[candidate->recipe->has_steps].first_node;
}

int cas_cv_candidate_units(const CasCvCandidate *candidate) {
  return cas_cascade_fan_in(candidate->networks[0]) - 1 - first_learnt_unit(candidate);
}

static float *weigh_penalties(const CasNetwork *cascade, int first_unit) {
  float *penalties = g_new(float, cascade->n_weights);
  float *next = penalties;
  for (int node = cascade->n_inputs; node < cascade->n_nodes; node++) {
    gboolean is_output = node >= cascade->n_nodes - cascade->n_outputs;
    int n_sources = cas_network_group_of(cascade, node)->n_sources;
    *next++ = BIAS_PENALTY;
    for (int source = 0; source < n_sources; source++)
      *next++ = is_output && source < first_unit ? 1 : HIDDEN_PENALTY;
  }
  return penalties;
}

/* RPROP and Adam minimise the same penalised loss, so the size of the data chooses only the way. */
static CasFit *new_fit(const CasCrossValidation *cv, const CasCvCandidate *candidate, int fold,
                       int epochs, gboolean is_finishing) {
  CasTrainer *trainer = cv->trainer;
  const CasRecipe *recipe = candidate->recipe;
  gboolean batched = trainer->settings->batch_size > 0;
  double step = batched ? cas_adam_rate(cv->spread) * (is_finishing ? FINISHING_RATE : 1)
                        : FIRST_STEP * cas_step_scale(cv->spread);
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  {batched ? CAS_OPTIMIZER_ADAM : CAS_OPTIMIZER_SPARSE, (float)step,
                   candidate->strength * recipe->decay,
                   .sparsity = candidate->strength * recipe->sparsity},
                  .rule = {.max_epochs = epochs},
                  .learns_validation = TRUE};
  CasFit *fit = cas_fit_new(candidate->networks[fold], recipe->has_steps, &plan);
  fit->penalties = weigh_penalties(fit->network, first_learnt_unit(candidate));
  cas_choose_batching(trainer, fit);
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

static gboolean run_fits(CasTrainer *trainer, const GPtrArray *fits, int first_shown, int n_shown) {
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
  }
  return TRUE;
}

static gboolean take_network(CasNetwork **network, const CasFit *fit) {
  if (fit->checks->len == 0 || fit->phase.end == CAS_END_DIVERGED)
    return FALSE;
  cas_network_unref(*network);
  *network = cas_network_ref(fit->network);
  return TRUE;
}

static void score(const CasCrossValidation *cv, CasCvCandidate *candidate, CasFit *const *fits) {
  for (int f = 0; f < cv->folds.count; f++)
    if (!take_network(&candidate->networks[f], fits[f]))
      return;
  candidate->sums = cas_folds_predict(&cv->folds, candidate->networks);
  candidate->loss = cas_folds_loss(&cv->folds, candidate->sums);
  candidate->measures = mean_measures(cv->trainer->data, fits, cv->folds.count);
}

gboolean cas_cv_train(const CasCrossValidation *cv, CasCvCandidate *const *candidates, int count,
                      int epochs, int shown) {
  const CasFolds *folds = &cv->folds;
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (int c = 0; c < count; c++)
    for (int f = 0; f < folds->count; f++) {
      CasFit *fit = new_fit(cv, candidates[c], f, epochs, FALSE);
      fit->plan.held_fold = folds->ids[f];
      fit->plan.held_rows = folds->sizes[f];
      g_ptr_array_add(fits, fit);
    }
  gboolean going = run_fits(cv->trainer, fits, shown * folds->count, folds->count);
  for (gsize c = 0; c < (gsize)count; c++)
    score(cv, candidates[c], (CasFit *const *)fits->pdata + c * folds->count);
  return going;
}

gboolean cas_cv_finish(const CasCrossValidation *cv, CasCvCandidate *const *candidates, int count,
                       int n_networks, int epochs) {
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (int c = 0; c < count; c++)
    for (int f = 0; f < n_networks; f++)
      g_ptr_array_add(fits, new_fit(cv, candidates[c], f, epochs, TRUE));
  if (!run_fits(cv->trainer, fits, 0, 0))
    return FALSE;
  for (int i = 0; i < (int)fits->len; i++)
    take_network(&candidates[i / n_networks]->networks[i % n_networks], fits->pdata[i]);
  return TRUE;
}
