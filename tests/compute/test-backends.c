#include "compute/cpu/cpu.h"
#include "compute/devices.h"
#include "network/metrics.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#define TOLERANCE 3e-5
#define NUDGE 1e-5

static void assert_close(const float *actual, const double *expected, int count, double sign) {
  double scale = 1e-3;
  for (int i = 0; i < count; i++)
    scale = fmax(scale, fabs(expected[i]));
  for (int i = 0; i < count; i++)
    g_assert_cmpfloat_with_epsilon(sign * actual[i], expected[i], TOLERANCE * scale);
}

static void advance(CasBackend *backend, CasFit *const *fits, int n_fits, int passes) {
  g_autoptr(GError) error = NULL;
  cas_backend_fit(backend, fits, n_fits, passes, &error);
  g_assert_no_error(error);
}

static void assert_measures(const CasCase *shape, const CasDataset *data, const CasNetwork *network,
                            const CasMeasures *measures) {
  g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasReferenceResult expected =
        cas_reference_pass(network, weights, &shape->objective, &data->parts[part], NULL, NULL);
    assert_close(&measures->parts[part].loss, &expected.loss, 1, 1);
    g_assert_cmpfloat(measures->parts[part].misses, ==, expected.misses);
    if (data->task == CAS_TASK_CLASSIFICATION)
      g_assert_cmpfloat(measures->parts[part].wrong, ==, expected.wrong);
  }
}

/* After one RPROP epoch without decay, the remembered slopes are the gradient. */
static void check_first_epoch(CasBackend *backend, const CasCase *shape, const CasNetwork *network,
                              int frozen_groups) {
  CasPlan plan = {shape->objective, {.rate = 0.125f}, .rule = {.max_epochs = 10}};
  g_autoptr(CasFit) fit = cas_fit_new(network, frozen_groups, &plan);
  advance(backend, &fit, 1, 1);
  assert_measures(shape, backend->data, network, cas_fit_last_measures(fit));

  g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
  g_autofree double *gradient = g_new0(double, network->n_weights);
  cas_reference_pass(network, weights, &shape->objective, backend->data->parts, gradient, NULL);
  int first = cas_fit_first_weight(fit);
  assert_close(fit->slopes + first, gradient + first, network->n_weights - first, 1);
  for (int w = 0; w < network->n_weights; w++)
    g_assert_cmpfloat(fit->network->weights[w], ==,
                      network->weights[w] - (w < first ? 0 : 0.125f * cas_sign(fit->slopes[w])));
}

static void test_gradient(gconstpointer variant) {
  for (int c = 0; cas_case_at(c); c++) {
    g_autoptr(CasDataset) data = cas_case_data(cas_case_at(c));
    g_autoptr(CasNetwork) network = cas_case_network(cas_case_at(c));
    g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
    if (!backend)
      return;
    check_first_epoch(backend, cas_case_at(c), network, 0);
    check_first_epoch(backend, cas_case_at(c), network, network->n_groups / 2);
    check_first_epoch(backend, cas_case_at(c), network, network->n_groups - 1);
    /* A changed weight must not be served from the cache of frozen units. */
    network->weights[0] += 0.5f;
    check_first_epoch(backend, cas_case_at(c), network, network->n_groups - 1);
  }
}

static void test_candidates(gconstpointer variant) {
  for (int c = 0; cas_case_at(c); c++) {
    const CasCase *shape = cas_case_at(c);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
    if (!backend)
      return;
    CasPlan plan = {shape->objective, {.rate = 0.1f}, .rule = {.max_epochs = 1}};
    g_autoptr(CasPool) pool = cas_case_pool(shape, &plan);
    g_autofree double *weights =
        cas_reference_widen(pool->weights, pool->n_candidates * pool->fan_in);
    g_assert_true(cas_backend_search(backend, pool, 2, NULL));
    for (gsize k = 0; k < (gsize)pool->n_candidates; k++) {
      g_autofree double *gradient = g_new0(double, pool->fan_in);
      g_autofree double *correlations = g_new0(double, shape->n_outputs);
      cas_reference_score(pool, weights + k * pool->fan_in, data->parts, correlations, gradient);
      assert_close(pool->correlations + k * shape->n_outputs, correlations, shape->n_outputs, 1);
      assert_close(pool->slopes + k * pool->fan_in, gradient, pool->fan_in, -1);
    }
    g_assert_true(cas_backend_search(backend, pool, 3, NULL));
    g_assert_true(pool->phase.finished);
    g_assert_cmpint(pool->phase.epoch, ==, 1);
  }
}

/* The score against the reference, and the slopes against its finite differences. */
static void test_cascade2(gconstpointer variant) {
  for (int c = 0; cas_case_at(c) && c < 5; c++) {
    const CasCase *shape = cas_case_at(c);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
    if (!backend)
      return;
    CasPlan plan = {shape->objective, {.rate = 0.1f}, .rule = {.max_epochs = 1}};
    g_autoptr(CasPool) pool = cas_case_pool(shape, &plan);
    pool->fits_residuals = TRUE;
    g_autofree double *weights = cas_reference_widen(pool->weights, pool->fan_in);
    g_autofree double *gradient = g_new0(double, pool->fan_in);
    for (int w = 0; w < pool->fan_in; w++)
      for (int side = -1; side <= 1; side += 2) {
        weights[w] = pool->weights[w] + side * NUDGE;
        gradient[w] += side * cas_reference_error_removed(pool, weights, data->parts) / (2 * NUDGE);
        weights[w] = pool->weights[w];
      }
    g_assert_true(cas_backend_search(backend, pool, 2, NULL));
    double expected = cas_reference_error_removed(pool, weights, data->parts);
    assert_close((float[]){cas_pool_score(pool, 0)}, &expected, 1, 1);
    assert_close(pool->slopes, gradient, pool->fan_in, -2);
  }
}

/* The held fold is measured as the validation rows, and all other rows are learnt from. */
static void test_held_fold(gconstpointer variant) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
  g_autofree double *gradient = g_new0(double, network->n_weights);
  CasPlan plan = {shape->objective,
                  {.kind = CAS_OPTIMIZER_MEASURE},
                  {.max_epochs = 1},
                  .learns_validation = TRUE,
                  .held_fold = 2};
  double held_loss = 0;
  for (CasRows *rows = data->parts; rows <= data->parts + CAS_VALIDATION; rows++)
    for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
      rows->folds[row] = 1 + row % CAS_N_FOLDS;
      gboolean is_held = rows->folds[row] == plan.held_fold;
      CasRows one = {1, rows->inputs + row * data->n_inputs, .labels = rows->labels + row};
      double loss = cas_reference_pass(network, weights, &plan.objective, &one,
                                       is_held ? NULL : gradient, NULL)
                        .loss;
      held_loss += is_held ? loss : 0;
      plan.held_rows += is_held;
    }
  held_loss /= plan.held_rows;
  g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  if (!backend)
    return;
  advance(backend, &fit, 1, 2);
  assert_close(fit->slopes, gradient, network->n_weights, 1);
  assert_close(&cas_fit_last_measures(fit)->parts[CAS_VALIDATION].loss, &held_loss, 1, 1);
}

/* Each weight feels its own share of the penalty. */
static void test_penalties(gconstpointer variant) {
  const CasCase *shape = cas_case_at(1);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
  CasPlan plan = {
      shape->objective, {CAS_OPTIMIZER_SPARSE, 0.1f, .sparsity = 100}, .rule = {.max_epochs = 15}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  fit->penalties = g_new(float, network->n_weights);
  for (int w = 0; w < network->n_weights; w++)
    fit->penalties[w] = (float)(w % 2);
  if (!backend)
    return;
  advance(backend, &fit, 1, 16);
  int n_unpenalised = 0;
  for (int w = 0; w < network->n_weights; w++) {
    g_assert_true(w % 2 == 0 || fit->network->weights[w] == 0);
    n_unpenalised += fit->network->weights[w] != 0;
  }
  g_assert_cmpint(n_unpenalised, >, network->n_weights / 4);
}

static CasFit *new_fit(const CasCase *shape, const CasNetwork *network, CasOptimizerKind kind) {
  CasPlan plan = {
      shape->objective, {kind, 0.01f, 1e-4f, .annealed_decay = 0.01f}, .rule = {.max_epochs = 7}};
  return cas_fit_new(network, 0, &plan);
}

/* Neither the division into calls nor the company of other fits may change a result. */
static void test_batches(gconstpointer variant) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  CasCase smaller = *shape;
  smaller.n_hidden = 1;
  g_autoptr(CasNetwork) other = cas_case_network(&smaller);
  g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
  if (!backend)
    return;
  g_autoptr(CasFit) alone = new_fit(shape, network, CAS_OPTIMIZER_QUICKPROP);
  g_autoptr(CasFit) first = new_fit(shape, other, CAS_OPTIMIZER_RPROP);
  g_autoptr(CasFit) second = new_fit(shape, network, CAS_OPTIMIZER_QUICKPROP);
  while (!alone->phase.finished)
    advance(backend, &alone, 1, 3);
  advance(backend, (CasFit *[]){first, second}, 2, 10);

  g_assert_true(cas_test_same_network(alone->network, second->network));
  g_assert_cmpint(second->phase.epoch, ==, 7);
  g_assert_cmpint(second->checks->len, ==, 3);
  assert_measures(shape, data, first->network, cas_fit_last_measures(first));
  g_autoptr(CasNetwork) best = cas_fit_best_network(second);
  assert_measures(shape, data, best, cas_fit_best_measures(second));
}

static void test_divergence(gconstpointer variant) {
  const CasCase *shape = cas_case_at(0);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
  if (!backend)
    return;
  CasPlan plan = {
      shape->objective, {CAS_OPTIMIZER_QUICKPROP, .rate = 1e6f}, .rule = {.max_epochs = 20}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  advance(backend, &fit, 1, 5);
  g_assert_cmpint(fit->phase.end, ==, CAS_END_DIVERGED);
  g_autoptr(CasNetwork) best = cas_fit_best_network(fit);
  g_assert_true(cas_test_same_network(best, network));
}

/* Absent connections stay absent under every kind of update, and the others move. */
static void test_masks(gconstpointer variant) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
  cas_network_add_mask(network);
  for (int w = 0; w < network->n_weights; w++)
    network->mask[w] |= w % 3 != 0;
  cas_network_apply_mask(network);
  for (int kind = 0; backend && kind <= CAS_OPTIMIZER_ANNEAL; kind++) {
    g_autoptr(CasFit) fit = new_fit(shape, network, kind);
    advance(backend, &fit, 1, 10);
    g_assert_false(cas_test_same_network(network, fit->network));
    for (int w = 0; w < network->n_weights; w++)
      g_assert_true(network->mask[w] || fit->network->weights[w] == 0);
    assert_measures(shape, data, fit->network, cas_fit_last_measures(fit));
  }
}

static void test_annealing(gconstpointer variant) {
  const CasCase *shape = cas_case_at(1);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
  CasPlan plan = {
      shape->objective, {CAS_OPTIMIZER_ANNEAL, 0.5f, .seed = 7}, .rule = {.max_epochs = 100}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  if (!backend)
    return;
  advance(backend, &fit, 1, 101);
  float loss = cas_fit_last_measures(fit)->parts[CAS_TRAIN].loss;
  g_assert_cmpfloat(loss, <, 0.7 * fit->phase.first_loss);
  g_assert_cmpfloat(loss, ==, fit->phase.reference);
}

/* Row by row, the absolute error's gradient and its square; and a gradient over two parts. */
static void test_measuring(gconstpointer variant) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autoptr(CasBackend) backend = cas_variant_open(variant, data);
  g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
  for (int squares = 0; backend && squares <= 1; squares++) {
    CasPlan plan = {{CAS_LOSS_ABSOLUTE, .squares_gradients = squares},
                    {.kind = CAS_OPTIMIZER_MEASURE},
                    {.max_epochs = 1},
                    .learns_validation = TRUE};
    g_autofree double *expected = g_new0(double, network->n_weights);
    for (const CasRows *rows = data->parts; rows <= data->parts + CAS_VALIDATION; rows++)
      for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
        g_autofree double *gradient = g_new0(double, network->n_weights);
        CasRows one = {.n_rows = 1,
                       .inputs = rows->inputs + row * data->n_inputs,
                       .labels = rows->labels + row};
        cas_reference_pass(network, weights, &plan.objective, &one, gradient, NULL);
        for (int w = 0; w < network->n_weights; w++)
          expected[w] += pow(gradient[w], 1 + squares);
      }
    g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
    advance(backend, &fit, 1, 2);
    assert_close(fit->slopes, expected, network->n_weights, 1);
    g_assert_true(cas_test_same_network(network, fit->network));
  }
}

static void test_predict(void) {
  for (int c = 0; cas_case_at(c); c++) {
    g_autoptr(CasDataset) data = cas_case_data(cas_case_at(c));
    g_autoptr(CasNetwork) network = cas_case_network(cas_case_at(c));
    g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
    double expected =
        cas_reference_pass(network, weights, &(CasObjective){0}, data->parts, NULL, NULL).objective;
    g_autofree double *errors = cas_squared_errors(network, data->parts);
    double total = 0;
    for (int o = 0; o < network->n_outputs; o++)
      total += errors[o] / 2;
    g_assert_cmpfloat_with_epsilon(total, expected, TOLERANCE * expected);
  }
}

static void test_threads(void) {
  CasCase shape = *cas_case_at(2);
  shape.n_rows[CAS_TRAIN] = 20000;
  shape.n_inputs = 60;
  g_autoptr(CasDataset) data = cas_case_data(&shape);
  g_autoptr(CasNetwork) network = cas_case_network(&shape);
  g_autoptr(CasBackend) one = cas_cpu_backend_new(data, cas_cpu_instruction_set(0), 1);
  g_autoptr(CasBackend) three = cas_cpu_backend_new(data, cas_cpu_instruction_set(0), 3);
  CasFit *fits[4];
  for (int i = 0; i < 4; i++)
    fits[i] = new_fit(&shape, network, CAS_OPTIMIZER_QUICKPROP);
  advance(one, fits, 1, 10);
  advance(three, fits + 1, 1, 10);
  advance(three, fits + 2, 2, 10);
  for (int i = 3; i >= 0; i--) {
    g_assert_true(cas_test_same_network(fits[0]->network, fits[i]->network));
    cas_fit_free(fits[i]);
  }
}

static void test_traffic(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  if (!cas_test_has_opencl())
    return;
  CasTestPlan plan = {"cascor", .settings = "max-hidden=2 patience=0 candidate-patience=0",
                      .device = "opencl"};
  g_autoptr(CasRunner) runner = cas_test_start(problem, plan, FALSE);
  g_autoptr(CasRun) run = cas_test_finish(runner);
  CasDeviceTraffic traffic = cas_runner_state(runner).traffic;
  g_assert_cmpint(cas_run_last_frame(run)->event.epoch, ==, 1000);
  g_assert_cmpint(traffic.data_uploads, ==, 2);
  g_assert_cmpint(traffic.launches, <=, 25);
  g_assert_cmpint(traffic.blocking_reads, <=, 25);
}

static gboolean break_down(G_GNUC_UNUSED CasBackend *backend, G_GNUC_UNUSED CasFit *const *fits,
                           G_GNUC_UNUSED int n_fits, G_GNUC_UNUSED int passes, GError **error) {
  return cas_fail(error, CAS_ERROR_DEVICE, "broken");
}

static void test_race(void) {
  static const CasBackendClass broken = {break_down, .free = (void (*)(CasBackend *))g_free};
  g_autoptr(CasDataset) data = cas_case_data(cas_case_at(2));
  for (int order = 0; order < 2; order++) {
    CasBackend *cpu = cas_device_open("auto", data, 1, NULL);
    CasBackend *failing = g_memdup2(&(CasBackend){&broken, .data = data}, sizeof(CasBackend));
    g_autoptr(CasBackend) winner =
        order ? cas_device_race(cpu, failing) : cas_device_race(failing, cpu);
    g_assert_cmpstr(winner->id, ==, "cpu");
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  cas_add_backend_test("backends", "gradient", test_gradient);
  cas_add_backend_test("backends", "candidates", test_candidates);
  cas_add_backend_test("backends", "cascade2", test_cascade2);
  cas_add_backend_test("backends", "held-fold", test_held_fold);
  cas_add_backend_test("backends", "penalties", test_penalties);
  cas_add_backend_test("backends", "batches", test_batches);
  cas_add_backend_test("backends", "divergence", test_divergence);
  cas_add_backend_test("backends", "masks", test_masks);
  cas_add_backend_test("backends", "annealing", test_annealing);
  cas_add_backend_test("backends", "measuring", test_measuring);
  g_test_add_func("/backends/predict", test_predict);
  g_test_add_func("/backends/threads", test_threads);
  g_test_add_func("/backends/traffic", test_traffic);
  g_test_add_func("/backends/race", test_race);
  return g_test_run();
}
