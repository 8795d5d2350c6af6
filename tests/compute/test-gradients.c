/* The reference's gradients against finite differences. test-backends.c holds the backends to it.
 */
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#define NUDGE 1e-6
#define PROBES 40

static void test_network(void) {
  for (int c = 0; cas_case_at(c); c++) {
    const CasCase *shape = cas_case_at(c);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasNetwork) network = cas_case_network(shape);
    /* Flat spots bend the gradient on purpose. */
    CasObjective exact = {.loss = shape->objective.loss};
    g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
    g_autofree double *gradient = g_new0(double, network->n_weights);
    cas_reference_pass(network, weights, &exact, data->parts, gradient, NULL);
    for (int w = 0; w < network->n_weights; w += network->n_weights / PROBES + 1) {
      weights[w] += NUDGE;
      double above =
          cas_reference_pass(network, weights, &exact, data->parts, NULL, NULL).objective;
      weights[w] -= 2 * NUDGE;
      double below =
          cas_reference_pass(network, weights, &exact, data->parts, NULL, NULL).objective;
      weights[w] += NUDGE;
      g_assert_cmpfloat_with_epsilon(gradient[w], (above - below) / (2 * NUDGE),
                                     1e-5 * (1 + fabs(gradient[w])));
    }
  }
}

static void test_candidate(void) {
  for (int c = 0; cas_case_at(c); c++) {
    const CasCase *shape = cas_case_at(c);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasPool) pool = cas_case_pool(shape, &(CasPlan){.objective = shape->objective});
    g_autofree double *weights = cas_reference_widen(pool->weights, pool->fan_in);
    g_autofree double *gradient = g_new0(double, pool->fan_in);
    g_autofree double *correlations = g_new0(double, shape->n_outputs);
    cas_reference_score(pool, weights, data->parts, correlations, gradient);
    for (int w = 0; w < pool->fan_in; w += pool->fan_in / PROBES + 1) {
      weights[w] += NUDGE;
      double above = cas_reference_score(pool, weights, data->parts, correlations, NULL);
      weights[w] -= 2 * NUDGE;
      double below = cas_reference_score(pool, weights, data->parts, correlations, NULL);
      weights[w] += NUDGE;
      g_assert_cmpfloat_with_epsilon(gradient[w], (above - below) / (2 * NUDGE), 1e-7);
    }
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/gradients/network", test_network);
  g_test_add_func("/gradients/candidate", test_candidate);
  return g_test_run();
}
