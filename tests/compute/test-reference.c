/* The reference against finite differences, and prediction against the reference.
 * test-conformance.c holds the backends to it. */
#include "network/metrics.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#define NUDGE 1e-6
#define PROBES 12

/* The reference takes these formulas from the table, so they are pinned here. */
static void test_activations(void) {
  static const struct {
    const char *id;
    float at_minus_two;
  } known[] = {{"sigmoid", -0.38079708f},
               {"gaussian", 0.13533528f},
               {"softsign", -0.66666667f},
               {"logistic", 0.11920292f},
               {"linear", -2},
               {"softmax", -2}};
  for (int i = 0; i < (int)G_N_ELEMENTS(known); i++) {
    float value = -2;
    g_assert_cmpint(cas_activation_find(known[i].id), ==, i);
    cas_activation_apply(i, &value, 1);
    g_assert_cmpfloat_with_epsilon(value, known[i].at_minus_two, 1e-7);
    g_assert_cmpint(g_strv_contains(cas_hidden_activation_ids, known[i].id), ==,
                    i != CAS_ACTIVATION_SOFTMAX);
  }
}

static void test_network(void) {
  for (int c = 0; cas_case_at(c); c++) {
    const CasCase *shape = cas_case_at(c);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasNetwork) network = cas_case_network(shape);
    /* Flat spots bend the gradient on purpose. */
    CasObjective exact = {.loss = shape->objective.loss};
    g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
    g_autofree double *gradient = g_new0(double, network->n_weights);
    cas_reference_objective(network, weights, &exact, data->parts, gradient);
    for (int w = 0; w < network->n_weights; w += network->n_weights / PROBES + 1) {
      weights[w] += NUDGE;
      double above = cas_reference_objective(network, weights, &exact, data->parts, NULL);
      weights[w] -= 2 * NUDGE;
      double below = cas_reference_objective(network, weights, &exact, data->parts, NULL);
      weights[w] += NUDGE;
      g_assert_cmpfloat_with_epsilon(gradient[w], (above - below) / (2 * NUDGE),
                                     1e-5 * (1 + fabs(gradient[w])));
    }
  }
}

static void test_candidate(gconstpointer fits_residuals) {
  for (int c = 0; cas_case_at(c); c++) {
    const CasCase *shape = cas_case_at(c);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasPool) pool = cas_case_pool(shape, &(CasPlan){.objective = shape->objective});
    pool->fits_residuals = GPOINTER_TO_INT(fits_residuals);
    g_autofree double *weights = cas_reference_widen(pool->weights, pool->fan_in);
    g_autofree double *gradient = g_new0(double, pool->fan_in);
    cas_reference_score(pool, weights, data->parts, gradient);
    for (int w = 0; w < pool->fan_in; w += pool->fan_in / PROBES + 1) {
      weights[w] += NUDGE;
      double above = cas_reference_score(pool, weights, data->parts, NULL);
      weights[w] -= 2 * NUDGE;
      double below = cas_reference_score(pool, weights, data->parts, NULL);
      weights[w] += NUDGE;
      g_assert_cmpfloat_with_epsilon(gradient[w] * (1 + pool->fits_residuals),
                                     (above - below) / (2 * NUDGE), 1e-7 * (1 + fabs(gradient[w])));
    }
  }
}

static void test_predict(void) {
  for (int c = 0; cas_case_at(c); c++) {
    g_autoptr(CasDataset) data = cas_case_data(cas_case_at(c));
    g_autoptr(CasNetwork) network = cas_case_network(cas_case_at(c));
    g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
    double expected =
        cas_reference_objective(network, weights, &(CasObjective){0}, data->parts, NULL);
    g_autofree double *errors = cas_squared_errors(network, data->parts);
    double total = 0;
    for (int o = 0; o < network->n_outputs; o++)
      total += errors[o] / 2;
    g_assert_cmpfloat_with_epsilon(total, expected, 3e-5 * expected);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/reference/activations", test_activations);
  g_test_add_func("/reference/network", test_network);
  g_test_add_data_func("/reference/candidate", GINT_TO_POINTER(FALSE), test_candidate);
  g_test_add_data_func("/reference/cascade2", GINT_TO_POINTER(TRUE), test_candidate);
  g_test_add_func("/reference/predict", test_predict);
  return g_test_run();
}
