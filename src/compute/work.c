#include "compute/work.h"

#include <string.h>

static float *first_steps(const CasOptimizer *optimizer, int count) {
  gboolean has_steps = optimizer->kind == CAS_OPTIMIZER_RPROP ||
                       optimizer->kind == CAS_OPTIMIZER_SARPROP ||
                       optimizer->kind == CAS_OPTIMIZER_SPARSE;
  float *steps = g_new(float, count);
  for (int i = 0; i < count; i++)
    steps[i] = has_steps ? optimizer->rate : 0;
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

CasPool *cas_pool_new(const CasNetwork *cascade, int n_candidates, int fan_in,
                      CasActivation activation, const CasPlan *plan) {

  int n_weights = n_candidates * fan_in;
  CasPool *pool = g_new(CasPool, 1);
  *pool = (CasPool){
      .cascade = cas_network_copy(cascade),
      .activation = activation,
      .n_candidates = n_candidates,
      .fan_in = fan_in,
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

void cas_pool_free(CasPool *pool) {
  cas_network_unref(pool->cascade);
  g_free(pool->weights);
  g_free(pool->steps);
  g_free(pool->slopes);
  g_free(pool->correlations);
  g_free(pool->energies);
  g_free(pool);
}

float cas_pool_pull(const CasPool *pool, int candidate, int output) {
  return cas_candidate_pull(pool->fits_residuals,
                            pool->correlations[candidate * pool->cascade->n_outputs + output],
                            pool->energies[candidate]);
}

float cas_pool_score(const CasPool *pool, int candidate) {
  int n_outputs = pool->cascade->n_outputs;
  float score = 0;
  for (int o = 0; o < n_outputs; o++)
    score += cas_pool_pull(pool, candidate, o) * pool->correlations[candidate * n_outputs + o];
  return isfinite(score) ? score : 0;
}

int cas_pool_best(const CasPool *pool) {
  int best = 0;
  for (int candidate = 1; candidate < pool->n_candidates; candidate++)
    if (cas_pool_score(pool, candidate) > cas_pool_score(pool, best))
      best = candidate;
  return best;
}

gboolean cas_pool_is_new(const CasPool *pool) {
  return pool->phase.deadline == 0;
}
