#include "algorithms/epnet/offspring-training.h"

#include "algorithms/epnet/settings.h"
#include "algorithms/objective.h"
#include "kernels/annealing.h"

#define ANNEALING_MOVE 0.5f
#define IMPORTANCE_RATE 0.25

static GPtrArray *new_fits(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
}

static gboolean run_fits(CasTrainer *trainer, const GPtrArray *fits) {
  return cas_trainer_fit_together(trainer, (CasFit *const *)fits->pdata, (int)fits->len);
}

static CasFit *new_fit(CasTrainer *trainer, const CasChild *child, int epochs,
                       gboolean learns_validation) {
  gboolean quickprop = trainer->settings->optimizer == CAS_OPTIMIZER_QUICKPROP;
  CasPlan plan = {cas_choose_objective(trainer, quickprop ? CAS_FAHLMAN_FLAT_SPOT : 0),
                  cas_choose_optimizer(trainer, trainer->settings->learning_rate, 1, child->decay),
                  .rule = {epochs, .stop_when_solved = cas_trainer_can_be_solved(trainer)}};
  plan.learns_validation = learns_validation;
  return cas_new_usual_fit(trainer, child->genome.network, 0, &plan);
}

static void take_result(const CasTrainer *trainer, const CasFit *fit, gboolean keep_best,
                        CasChild *child) {
  if (fit->checks->len == 0) {
    for (int part = 0; part < CAS_N_PARTS; part++)
      child->measures.parts[part] =
          (CasTally){G_MAXFLOAT, (float)trainer->data->parts[part].n_rows, 1};
    child->success = FALSE;
    return;
  }
  keep_best = fit->phase.end == CAS_END_DIVERGED || (keep_best && fit->phase.end != CAS_END_SOLVED);
  cas_network_unref(child->genome.network);
  child->genome.network = keep_best ? cas_fit_best_network(fit) : cas_network_ref(fit->network);
  child->measures = *(keep_best ? cas_fit_best_measures(fit) : cas_fit_last_measures(fit));
  float before = cas_trainer_loss(trainer, &g_array_index(fit->checks, CasCheck, 0).measures);
  child->success = !cas_trainer_is_solved(trainer, &child->measures) &&
                   cas_trainer_loss(trainer, &child->measures) <
                       (1 - cas_epnet_settings(trainer)->significance) * before;
}

gboolean cas_offspring_train(CasTrainer *trainer, CasChild *children, int n_children, int epochs,
                             int stages) {
  for (int stage = 0; stage < stages; stage++) {
    g_autoptr(GPtrArray) fits = new_fits();
    for (int i = 0; i < n_children; i++)
      if (stage == 0 || children[i].success)
        g_ptr_array_add(fits, new_fit(trainer, &children[i], epochs, FALSE));
    if (!run_fits(trainer, fits))
      return FALSE;
    for (int i = 0, next = 0; i < n_children; i++)
      if (stage == 0 || children[i].success)
        take_result(trainer, fits->pdata[next++], trainer->settings->stops_early, &children[i]);
  }
  return TRUE;
}

gboolean cas_offspring_anneal(CasTrainer *trainer, CasChild *child) {
  CasPlan plan = {
      cas_choose_objective(trainer, 0),
      {CAS_OPTIMIZER_ANNEAL, ANNEALING_MOVE * (float)cas_epnet_settings(trainer)->weight_scale,
       .seed = (unsigned)cas_random_next(&trainer->random)},
      .rule = {.max_epochs = CAS_TEMPERATURES * cas_epnet_settings(trainer)->annealing_moves}};
  g_autoptr(CasFit) fit = cas_fit_new(child->genome.network, 0, &plan);
  if (!cas_trainer_fit_together(trainer, &fit, 1))
    return FALSE;
  take_result(trainer, fit, FALSE, child);
  return TRUE;
}

gboolean cas_offspring_finish(CasTrainer *trainer, CasChild *children, int n_children, int epochs) {
  g_autoptr(GPtrArray) fits = new_fits();
  for (int i = 0; i < n_children; i++)
    g_ptr_array_add(fits, new_fit(trainer, &children[i], epochs, TRUE));
  if (!run_fits(trainer, fits))
    return FALSE;
  /* Quickprop can end on a spike. The rows that are left to judge by are the ones it learnt. */
  for (int i = 0; i < n_children; i++)
    take_result(trainer, fits->pdata[i], TRUE, &children[i]);
  return TRUE;
}

/* With each row's x = w - rate * dL/dw, it is |sum x| / sqrt(sum (x - mean x)^2). */
float *cas_offspring_importance(CasTrainer *trainer, const CasNetwork *network) {
  CasPlan plan = {
      {.loss = CAS_LOSS_ABSOLUTE}, {.kind = CAS_OPTIMIZER_MEASURE}, .rule = {.max_epochs = 1}};
  g_autoptr(CasFit) sums = cas_fit_new(network, 0, &plan);
  plan.objective.squares_gradients = TRUE;
  g_autoptr(CasFit) squares = cas_fit_new(network, 0, &plan);
  if (!cas_trainer_fit_together(trainer, (CasFit *[]){sums, squares}, 2))
    return NULL;

  double n_rows = trainer->data->parts[CAS_TRAIN].n_rows;
  float *importance = g_new(float, network->n_weights);
  for (int w = 0; w < network->n_weights; w++) {
    double sum = sums->slopes[w];
    double spread = IMPORTANCE_RATE * sqrt(fmax(squares->slopes[w] - sum * sum / n_rows, 0));
    importance[w] =
        (float)(fabs(n_rows * network->weights[w] - IMPORTANCE_RATE * sum) / (spread + 1e-12));
  }
  return importance;
}
