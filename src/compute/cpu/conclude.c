#include "compute/cpu/conclude.h"

#include "kernels/annealing.h"

#include <string.h>

int cas_rows_measured(const CasPlan *plan, const CasDataset *data, CasPart part) {
  return cas_measured_rows(*plan, part, data->parts[CAS_TRAIN].n_rows,
                           data->parts[CAS_VALIDATION].n_rows, data->parts[CAS_TEST].n_rows);
}

CasMeasures cas_mean_measures(const CasPlan *plan, const CasDataset *data, CasMeasures totals) {
  for (int part = 0; part < CAS_N_PARTS; part++)
    totals.parts[part].loss = cas_mean_loss(plan->objective, totals.parts[part].loss,
                                            cas_rows_measured(plan, data, part), data->n_outputs);
  return totals;
}

void cas_record_check(CasFit *fit, int actions, const CasCheck *check) {
  const CasNetwork *network = fit->network;
  if (actions & CAS_DO_RECORD)
    g_array_append_vals(fit->checks, check, 1);
  if (!(actions & CAS_DO_KEEP_BEST))
    return;
  int first = cas_fit_first_weight(fit);
  memcpy(fit->best_weights + first, network->weights + first,
         (network->n_weights - first) * sizeof(float));
  g_clear_pointer(&fit->best_classes, g_array_unref);
  fit->best_classes = network->classes ? g_array_ref(network->classes) : NULL;
}

static void anneal(CasFit *fit, CasOptimizer optimizer, const CasCheck *check,
                   const CasWeights *weights) {
  int actions =
      cas_judge_move(&fit->phase, fit->plan, check->epoch, check->measures.parts[CAS_TRAIN].loss);
  for (int i = 0; i < weights->count; i++) {
    CasOptimizer own = optimizer;
    cas_optimizer_adjust(&own, weights->rates ? weights->rates[i] : 1, 1);
    CasWeight weight = {weights->values[i], weights->steps[i], 0, i};
    cas_anneal_weight(own, fit->plan.rule, check->epoch, actions, weights->count, &weight);
    weights->values[i] = weight.value;
    weights->steps[i] = weight.step;
  }
}

static int judge(CasPhase *phase, const CasPlan *plan, const CasDataset *data,
                 const CasMeasures *means) {
  return cas_judge_fit(phase, plan->rule, means->parts[CAS_TRAIN],
                       cas_rows_measured(plan, data, CAS_VALIDATION) > 0,
                       means->parts[CAS_VALIDATION].loss);
}

gboolean cas_would_record(const CasFit *fit, const CasDataset *data, const CasMeasures *means) {
  CasPhase phase = fit->phase;
  return (judge(&phase, &fit->plan, data, means) & CAS_DO_RECORD) != 0;
}

void cas_conclude_fit(const CasRowLoops *loops, CasFit *fit, const CasDataset *data,
                      const CasMeasures *means, const float *gradient) {
  CasCheck check = {fit->phase.epoch, *means};
  int actions = judge(&fit->phase, &fit->plan, data, means);
  cas_record_check(fit, actions, &check);
  if (!(actions & CAS_DO_UPDATE))
    return;

  CasNetwork *network = fit->network;
  int first = cas_fit_first_weight(fit);
  CasWeights weights = {network->weights + first,
                        fit->steps + first,
                        fit->slopes + first,
                        network->n_weights - first,
                        .rates = fit->rates ? fit->rates + first : NULL,
                        .penalties = fit->penalties ? fit->penalties + first : NULL};
  CasOptimizer optimizer = fit->plan.optimizer;
  cas_optimizer_schedule(&optimizer, check.epoch, 0, 1, cas_fit_fading_epochs(fit));
  if (optimizer.kind == CAS_OPTIMIZER_ANNEAL)
    anneal(fit, optimizer, &check, &weights);
  else
    loops->update(optimizer, &weights, gradient, 1);
  cas_network_apply_mask(network);
  g_clear_pointer(&network->classes, g_array_unref);
}

void cas_conclude_pool(const CasRowLoops *loops, CasPool *pool, const float *gradients) {
  CasOptimizer optimizer = pool->plan.optimizer;
  cas_optimizer_advance(&optimizer, pool->phase.epoch);
  float best_score = cas_pool_score(pool, cas_pool_best(pool));
  if (!(cas_judge_pool(&pool->phase, pool->plan.rule, best_score) & CAS_DO_UPDATE))
    return;
  CasWeights weights = {pool->weights, pool->steps, pool->slopes,
                        .count = cas_pool_n_weights(pool)};
  loops->update(optimizer, &weights, gradients, -1);
}
