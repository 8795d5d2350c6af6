#include "compute/work.h"

#include <string.h>

static float first_step(const CasOptimizer *optimizer) {
  gboolean has_steps = optimizer->kind == CAS_OPTIMIZER_RPROP ||
                       optimizer->kind == CAS_OPTIMIZER_SARPROP ||
                       optimizer->kind == CAS_OPTIMIZER_SPARSE;
  return has_steps ? optimizer->rate : 0;
}

static float *first_steps(const CasOptimizer *optimizer, int count) {
  float *steps = g_new(float, count);
  for (int i = 0; i < count; i++)
    steps[i] = first_step(optimizer);
  return steps;
}

CasFit *cas_fit_new(const CasNetwork *network, int frozen_groups, const CasPlan *plan) {
  CasFit *fit = g_new(CasFit, 1);
  *fit = (CasFit){
      .network = cas_network_copy(network),
      .frozen_groups = frozen_groups,
      .plan = *plan,
      .steps = first_steps(&plan->optimizer, network->n_weights),
      .slopes = g_new0(float, network->n_weights),
      .best_weights = g_memdup2(network->weights, network->n_weights * sizeof(float)),
      .checks = g_array_new(FALSE, FALSE, sizeof(CasCheck)),
  };
  return fit;
}

void cas_fit_free(CasFit *fit) {
  cas_network_unref(fit->network);
  g_free(fit->steps);
  g_free(fit->slopes);
  g_free(fit->penalties);
  g_free(fit->rates);
  g_free(fit->best_weights);
  g_clear_pointer(&fit->best_classes, g_array_unref);
  g_array_unref(fit->checks);
  g_free(fit);
}

int cas_fit_first_node(const CasFit *fit) {
  return fit->network->groups[fit->frozen_groups].first_node;
}

int cas_fit_first_weight(const CasFit *fit) {
  return fit->network->groups[fit->frozen_groups].first_weight;
}

void cas_fit_reset_steps(CasFit *fit) {
  for (int w = 0; w < fit->network->n_weights; w++)
    fit->steps[w] = first_step(&fit->plan.optimizer) * (fit->rates ? fit->rates[w] : 1);
}

float cas_fit_penalty(const CasFit *fit, int weight) {
  if (!cas_network_has_weight(fit->network, weight))
    return CAS_ABSENT;
  return fit->penalties ? fit->penalties[weight] : 1;
}

int cas_fit_fading_epochs(const CasFit *fit) {
  return fit->batching.fades ? fit->plan.rule.max_epochs : 0;
}

const CasMeasures *cas_fit_last_measures(const CasFit *fit) {
  return &g_array_index(fit->checks, CasCheck, fit->checks->len - 1).measures;
}

const CasMeasures *cas_fit_best_measures(const CasFit *fit) {
  const CasCheck *check = (const CasCheck *)fit->checks->data;
  while (check->epoch != fit->phase.best_epoch)
    check++;
  return &check->measures;
}

CasNetwork *cas_fit_best_network(const CasFit *fit) {
  CasNetwork *best = cas_network_copy(fit->network);
  memcpy(best->weights, fit->best_weights, best->n_weights * sizeof(float));
  best->classes = fit->best_classes ? g_array_ref(fit->best_classes) : NULL;
  return best;
}

static CasPool *new_pool(const CasNetwork *cascade, int n_candidates, int fan_in,
                         CasActivation activation, CasMemory memory, const CasPlan *plan) {
  int n_weights = n_candidates * (fan_in + (memory == CAS_MEMORY_LOOP));
  CasPool *pool = g_new(CasPool, 1);
  *pool = (CasPool){
      .cascade = cas_network_copy(cascade),
      .activation = activation,
      .n_candidates = n_candidates,
      .fan_in = fan_in,
      .memory = memory,
      .worth = 1,
      .plan = *plan,
      .weights = g_new0(float, n_weights),
      .steps = first_steps(&plan->optimizer, n_weights),
      .slopes = g_new0(float, n_weights),
      .correlations = g_new0(float, (gsize)n_candidates * cascade->n_outputs),
      .energies = g_new0(float, n_candidates),
  };
  return pool;
}

CasPool *cas_pool_new(const CasNetwork *cascade, int n_candidates, int fan_in,
                      CasActivation activation, const CasPlan *plan) {
  return new_pool(cascade, n_candidates, fan_in, activation, CAS_MEMORY_NONE, plan);
}

CasPool *cas_pool_new_looped(const CasNetwork *cascade, int n_candidates, int fan_in,
                             CasActivation activation, const CasPlan *plan) {
  return new_pool(cascade, n_candidates, fan_in, activation, CAS_MEMORY_LOOP, plan);
}

void cas_pool_free(CasPool *pool) {
  cas_network_unref(pool->cascade);
  g_free(pool->weights);
  g_free(pool->steps);
  g_free(pool->slopes);
  g_free(pool->correlations);
  g_free(pool->energies);
  g_free(pool);
}

CasGroup cas_pool_group(const CasPool *pool) {
  return (CasGroup){.first_node = pool->fan_in - 1,
                    .n_units = pool->n_candidates,
                    .n_sources = pool->fan_in - 1,
                    .activation = pool->activation,
                    .memory = pool->memory};
}

int cas_pool_n_weights(const CasPool *pool) {
  return pool->n_candidates * cas_group_stride(cas_pool_group(pool));
}

float cas_pool_output_weight(const CasPool *pool, int candidate, int output) {
  return cas_output_weight(pool->fits_residuals,
                           pool->correlations[candidate * pool->cascade->n_outputs + output],
                           pool->energies[candidate]);
}

float cas_pool_score(const CasPool *pool, int candidate) {
  int n_outputs = pool->cascade->n_outputs;
  float score = 0;
  for (int o = 0; o < n_outputs; o++)
    score +=
        cas_pool_output_weight(pool, candidate, o) * pool->correlations[candidate * n_outputs + o];
  return isfinite(score) ? score : 0;
}

int cas_pool_best(const CasPool *pool) {
  int best = 0;
  for (int candidate = 1; candidate < pool->n_candidates; candidate++)
    if (cas_pool_score(pool, candidate) > cas_pool_score(pool, best))
      best = candidate;
  return best;
}

double cas_pool_residual_scale(const CasPool *pool, double squares, double n_rows) {
  if (pool->fits_residuals)
    return 1;
  double size = pool->is_standardised ? sqrt(squares * n_rows) : squares;
  return squares > CAS_NEGLIGIBLE_ERROR ? 1 / size : 0;
}

gboolean cas_pool_is_new(const CasPool *pool) {
  return pool->phase.deadline == 0;
}
