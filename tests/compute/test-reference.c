/* The reference against finite differences, and prediction against the reference.
 * test-conformance.c holds the backends to it. */
#include "network/measures.h"
#include "network/metrics.h"
#include "tests/compute/draw.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#define NUDGE 1e-6
#define PROBES 12
#define SEEDS 30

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
               {"softmax", -2},
               {"silu", -0.23840584f},
               {"tanh", -0.96402758f}};
  for (int i = 0; i < (int)G_N_ELEMENTS(known); i++) {
    float value = -2;
    g_assert_cmpint(cas_activation_find(known[i].id), ==, i);
    cas_activation_apply(i, &value, 1);
    g_assert_cmpfloat_with_epsilon(value, known[i].at_minus_two, 1e-7);
    g_assert_cmpint(g_strv_contains(cas_hidden_activation_ids, known[i].id), ==,
                    i != CAS_ACTIVATION_SOFTMAX);
  }
}

/* Nudges a weight, and all that are tied to it. */
static void nudge(const CasNetwork *network, double *weights, int weight, double amount) {
  for (int w = weight; w < network->n_weights; w++)
    weights[w] += (network->ties ? network->ties[w] : w) == weight ? amount : 0;
}

/* Flat spots bend the gradient on purpose, so there are none. */
static void check_network(const CasNetwork *network, CasLoss loss, const CasDataset *data) {
  CasObjective exact = {.loss = loss};
  g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
  g_autofree double *gradient = g_new0(double, network->n_weights);
  cas_reference_objective(network, weights, &exact, data, gradient);
  for (int w = 0; w < network->n_weights; w += network->n_weights / PROBES + 1) {
    if (!cas_network_has_weight(network, w))
      continue;
    nudge(network, weights, w, NUDGE);
    double above = cas_reference_objective(network, weights, &exact, data, NULL);
    nudge(network, weights, w, -2 * NUDGE);
    double below = cas_reference_objective(network, weights, &exact, data, NULL);
    nudge(network, weights, w, NUDGE);
    g_assert_cmpfloat_with_epsilon(gradient[w], (above - below) / (2 * NUDGE),
                                   1e-5 * (1 + fabs(gradient[w])));
  }
}

static void test_network(void) {
  for (int c = 0; cas_case_at(c); c++) {
    g_autoptr(CasDataset) data = cas_case_data(cas_case_at(c));
    g_autoptr(CasNetwork) network = cas_case_network(cas_case_at(c));
    check_network(network, cas_case_at(c)->objective.loss, data);
  }
}

static void check_candidate(const CasPool *pool, const CasDataset *data, double tolerance) {
  int count = cas_group_stride(cas_pool_group(pool));
  g_autofree double *weights = cas_reference_widen(pool->weights, count);
  g_autofree double *gradient = g_new0(double, count);
  cas_reference_score(pool, weights, data, gradient);
  /* The last is any loop's. */
  for (int w = count - 1; w >= 0; w -= count / PROBES + 1) {
    weights[w] += NUDGE;
    double above = cas_reference_score(pool, weights, data, NULL);
    weights[w] -= 2 * NUDGE;
    double below = cas_reference_score(pool, weights, data, NULL);
    weights[w] += NUDGE;
    g_assert_cmpfloat_with_epsilon(gradient[w] * (1 + pool->fits_residuals),
                                   (above - below) / (2 * NUDGE),
                                   tolerance * (1 + fabs(gradient[w])));
  }
}

static void test_candidate(gconstpointer fits_residuals) {
  for (int c = 0; cas_case_at(c); c++) {
    const CasCase *shape = cas_case_at(c);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasPool) pool = cas_case_pool(shape, &(CasPlan){.objective = shape->objective});
    pool->fits_residuals = GPOINTER_TO_INT(fits_residuals);
    check_candidate(pool, data, 1e-7);
  }
}

/* Prediction, through the measures that are taken from it. */
static void check_measures(CasNetwork *network, const CasDataset *data) {
  CasPlan plan = {.objective = {CAS_LOSS_SQUARED, .tolerance = 0.4f}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  cas_reference_fit(fit, data, 0);
  CasMeasures measures = cas_network_measure(network, data, plan.objective, 2);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasTally expected = cas_fit_last_measures(fit)->parts[part];
    g_assert_cmpfloat_with_epsilon(measures.parts[part].loss, expected.loss,
                                   1e-4 * expected.loss + 1e-9);
  }
}

/* Loops, means, listed sources and ties. Only smooth losses have differences to go by. */
static void test_any_groups(void) {
  for (int index = CAS_N_DRAWN_TABLES; index < CAS_N_DRAWN_DATASETS; index++) {
    g_autoptr(CasDataset) data = cas_draw_dataset(index);
    for (int seed = 0; seed < (index == CAS_N_DRAWN_DATASETS - 1 ? 4 : SEEDS); seed++) {
      g_auto(CasDrawn) work = cas_draw_work(seed, data);
      g_test_message("Data set %d, seed %d:%s", index, seed, work.words->str);
      if (work.pool) {
        check_candidate(work.pool, data, 1e-5);
        continue;
      }
      gboolean is_entropy = work.fits[0]->plan.objective.loss == CAS_LOSS_CROSS_ENTROPY;
      check_network(work.fits[0]->network, is_entropy ? CAS_LOSS_CROSS_ENTROPY : CAS_LOSS_SQUARED,
                    data);
      check_measures(work.fits[0]->network, data);
    }
  }
}

static void test_predict(void) {
  for (int c = 0; cas_case_at(c); c++) {
    g_autoptr(CasDataset) data = cas_case_data(cas_case_at(c));
    g_autoptr(CasNetwork) network = cas_case_network(cas_case_at(c));
    g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
    double expected = cas_reference_objective(network, weights, &(CasObjective){0}, data, NULL);
    g_autofree double *errors = cas_test_squared_errors(network, data->parts);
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
  g_test_add_func("/reference/any-groups", test_any_groups);
  g_test_add_func("/reference/predict", test_predict);
  return g_test_run();
}
