/* What the backends promise besides the arithmetic, which test-conformance.c checks. */
#include "compute/cpu/blas.h"
#include "compute/opencl/matrices.h"
#include "compute/wide/wide.h"
#include "devices/devices.h"
#include "devices/race.h"
#include "tests/compute/variants.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#include <malloc.h>

static void advance(CasBackend *backend, CasFit *const *fits, int n_fits, int passes) {
  g_autoptr(GError) error = NULL;
  CasStatus status = cas_backend_fit(backend, fits, n_fits, passes, &error);
  g_assert_no_error(error);
  g_assert_cmpint(status, ==, CAS_STATUS_DONE);
}

static CasFit *new_fit(const CasCase *shape, CasOptimizerKind kind) {
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  CasPlan plan = {
      shape->objective, {kind, 0.01f, 1e-4f, .annealed_decay = 0.01f}, .rule = {.max_epochs = 7}};
  return cas_fit_new(network, 0, &plan);
}

/* Neither the division into calls nor the company of other fits may change a digit. */
static void check_calls(CasBackend *backend, const CasCase *shape) {
  CasCase smaller = *shape;
  smaller.n_hidden = 1;
  g_autoptr(CasFit) alone = new_fit(shape, CAS_OPTIMIZER_QUICKPROP);
  g_autoptr(CasFit) first = new_fit(&smaller, CAS_OPTIMIZER_RPROP);
  g_autoptr(CasFit) second = new_fit(shape, CAS_OPTIMIZER_QUICKPROP);
  while (!alone->phase.finished)
    advance(backend, &alone, 1, 3);
  advance(backend, (CasFit *[]){first, second}, 2, 10);
  g_assert_true(cas_test_same_network(alone->network, second->network));
  g_assert_cmpint(second->phase.epoch, ==, 7);
  g_assert_cmpint(second->checks->len, ==, 3);
}

static void check_divergence(CasBackend *backend, const CasCase *shape) {
  CasCase unbounded = *shape;
  unbounded.output = CAS_ACTIVATION_LINEAR;
  unbounded.objective.loss = CAS_LOSS_SQUARED;
  g_autoptr(CasFit) fit = new_fit(&unbounded, CAS_OPTIMIZER_QUICKPROP);
  g_autoptr(CasNetwork) start = cas_network_copy(fit->network);
  fit->plan.optimizer.rate = 1e6f;
  advance(backend, &fit, 1, 5);
  g_assert_cmpint(fit->phase.end, ==, CAS_END_DIVERGED);
  g_autoptr(CasNetwork) best = cas_fit_best_network(fit);
  g_assert_true(cas_test_same_network(best, start));
}

/* An L1 penalty leaves exact zeros, and only where a weight has a share of it. */
static void check_sparsity(CasBackend *backend, const CasCase *shape, int batch_size) {
  for (int kind = CAS_OPTIMIZER_SGD; kind <= CAS_OPTIMIZER_SPARSE; kind++) {
    g_autoptr(CasFit) fit = new_fit(shape, kind);
    fit->plan.optimizer.sparsity = 1000;
    fit->plan.rule.max_epochs = 15;
    fit->batching.size = batch_size;
    fit->penalties = g_new(float, fit->network->n_weights);
    for (int w = 0; w < fit->network->n_weights; w++)
      fit->penalties[w] = (float)(w % 2);
    advance(backend, &fit, 1, 16);
    int n_kept = 0;
    for (int w = 0; w < fit->network->n_weights; w++) {
      g_assert_true(w % 2 == 0 || fit->network->weights[w] == 0);
      n_kept += fit->network->weights[w] != 0;
    }
    g_assert_cmpint(n_kept, >, fit->network->n_weights / 3);
  }
}

static void check_annealing(CasBackend *backend, const CasCase *shape) {
  g_autoptr(CasFit) fit = new_fit(shape, CAS_OPTIMIZER_ANNEAL);
  fit->plan.optimizer.rate = 0.5f;
  fit->plan.rule.max_epochs = 100;
  advance(backend, &fit, 1, 101);
  float loss = cas_fit_last_measures(fit)->parts[CAS_TRAIN].loss;
  g_assert_cmpfloat(loss, <, 0.95 * fit->phase.first_loss);
  g_assert_cmpfloat(loss, ==, fit->phase.reference);
}

/* The sums of any part, and the classes that a check notes, are those of a prediction. */
static void check_projection(CasBackend *backend, const CasCase *shape) {
  const CasRows *rows = &backend->data->parts[CAS_TEST];
  g_autoptr(CasFit) fit = new_fit(shape, CAS_OPTIMIZER_ADAM);
  fit->batching.size = 20;
  advance(backend, &fit, 1, 7);
  gsize n_outputs = shape->n_outputs;
  g_autofree float *sums = g_new0(float, rows->n_rows *n_outputs);
  g_autofree float *wanted = g_new0(float, rows->n_rows *n_outputs);
  g_assert_true(cas_backend_project(backend, fit->network, CAS_TEST, sums, NULL));
  fit->network->groups[fit->network->n_groups - 1].activation = CAS_ACTIVATION_LINEAR;
  cas_network_predict(fit->network, rows->inputs, rows->n_rows, wanted);
  for (gsize i = 0; i < rows->n_rows * n_outputs; i++)
    g_assert_cmpfloat_with_epsilon(sums[i], wanted[i], 1e-5);
  for (int row = 0; row < rows->n_rows; row++)
    g_assert_cmpint(g_array_index(fit->network->classes, int, row), ==,
                    cas_class_of(wanted + row * n_outputs, shape->n_outputs));
}

static void test_promises(gconstpointer data) {
  const CasVariant *variant = data;
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) rows = cas_case_data(shape);
  g_autoptr(CasBackend) backend = cas_variant_open(variant, rows);
  if (!backend)
    return;
  check_calls(backend, shape);
  check_divergence(backend, shape);
  check_sparsity(backend, shape, variant->path == CAS_PATH_WIDE ? 50 : 0);
  check_annealing(backend, shape);
  if (variant->path == CAS_PATH_WIDE)
    check_projection(backend, shape);
}

static void assert_refused(CasStatus status, GError **error, const char *name) {
  g_assert_cmpint(status, ==, CAS_STATUS_FAILED);
  g_assert_error(*error, CAS_ERROR, CAS_ERROR_USAGE);
  cas_assert_contains((*error)->message, name);
  g_clear_error(error);
}

/* Three groups on seven inputs, the last three units being the outputs. */
typedef struct {
  const char *name;
  int n_units[3];
  CasActivation activations[3];
  CasPlan plan;
  int frozen_groups, batch_size;
} Malformed;

#define SOFTMAX CAS_ACTIVATION_SOFTMAX
static const Malformed malformed[] = {
    {"annealing in mini", {1, 1, 3}, .plan.optimizer.kind = CAS_OPTIMIZER_ANNEAL, .batch_size = 9},
    {"cross-entropy on outputs in", {1, 1, 2}, .plan.objective.loss = CAS_LOSS_CROSS_ENTROPY},
    {"cross-entropy without", {1, 1, 3}, .plan.objective.loss = CAS_LOSS_CROSS_ENTROPY},
    {"softmax anywhere but", {1, 2, 3}, .activations = {0, SOFTMAX}},
    {"softmax anywhere but", {1, 1, 2}, .activations = {0, 0, SOFTMAX}},
    {"softmax without", {1, 1, 3}, .activations = {0, 0, SOFTMAX}},
    {"both hidden and output", .n_units = {1, 1, 4}},
    {"frozen outputs", {1, 1, 2}, .frozen_groups = 2},
    {"L1 penalty", {1, 1, 3}, .plan.optimizer.sparsity = 1},
    {"held fold", {1, 1, 3}, .plan.held_fold = 1},
    {"held fold", {1, 1, 3}, .plan = {.learns_validation = TRUE, .held_fold = 1, .held_rows = 5}},
};

static void test_refusals(gconstpointer path) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasBackend) backend =
      cas_device_open_unchecked("cpu", GPOINTER_TO_INT(path), data, 1, NULL);
  GError *error = NULL;
  for (const Malformed *bad = malformed; bad < malformed + G_N_ELEMENTS(malformed); bad++) {
    g_autoptr(CasNetwork) network = cas_network_new(data->n_inputs, data->n_outputs);
    for (int g = 0; g < 3; g++)
      cas_network_add_group(network, bad->n_units[g], bad->activations[g], 0, network->n_nodes);
    g_autoptr(CasFit) fit = cas_fit_new(network, bad->frozen_groups, &bad->plan);
    fit->batching.size = bad->batch_size;
    assert_refused(cas_backend_fit(backend, &fit, 1, 1, &error), &error, bad->name);
    g_autoptr(CasPool) pool = cas_pool_new(network, 1, 2, CAS_ACTIVATION_SIGMOID, &bad->plan);
    assert_refused(cas_backend_search(backend, pool, 1, &error), &error, "");
  }
  g_autoptr(CasFit) one = new_fit(shape, CAS_OPTIMIZER_RPROP);
  g_autoptr(CasFit) other = new_fit(shape, CAS_OPTIMIZER_RPROP);
  one->frozen_groups = other->frozen_groups = 1;
  other->network->weights[0]++;
  assert_refused(cas_backend_fit(backend, (CasFit *[]){one, other}, 2, 1, &error), &error,
                 "differ in their frozen");
  if (GPOINTER_TO_INT(path) != CAS_PATH_WIDE)
    assert_refused(cas_backend_project(backend, one->network, CAS_TEST, NULL, &error), &error,
                   "projection");
}

static gboolean count_down(gpointer left) {
  return --*(int *)left > 0;
}

/* The wide backend stops within its first pass, and the others between passes. */
static void test_stopping(gconstpointer path) {
  gboolean is_wide = GPOINTER_TO_INT(path) == CAS_PATH_WIDE;
  const CasCase *shape = cas_case_at(4);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasBackend) backend =
      cas_device_open_unchecked("cpu", GPOINTER_TO_INT(path), data, 1, NULL);
  int polls_left = 3;
  backend->poll_cancel = count_down;
  backend->poll_data = &polls_left;
  g_autoptr(CasFit) fit = new_fit(shape, CAS_OPTIMIZER_SGD);
  g_autoptr(CasNetwork) start = cas_network_copy(fit->network);
  fit->batching.size = is_wide ? 4 : 0;
  g_assert_cmpint(cas_backend_fit(backend, &fit, 1, 9, NULL), ==, CAS_STATUS_STOPPED);
  g_assert_cmpint(polls_left, ==, 0);
  g_assert_cmpint(fit->phase.epoch, ==, is_wide ? 0 : 3);
  g_assert_cmpint(cas_test_same_network(start, fit->network), ==, is_wide);
  g_autoptr(CasPool) pool = cas_case_pool(shape, &fit->plan);
  g_assert_cmpint(cas_backend_search(backend, pool, 9, NULL), ==, CAS_STATUS_STOPPED);
  g_assert_cmpint(pool->phase.epoch, ==, 0);
}

/* A long phase records fewer checks, but always its best and its last, with their test rows. */
static void test_thinned_checks(void) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasBackend) backend = cas_device_open_unchecked("cpu", CAS_PATH_NARROW, data, 1, NULL);
  g_autoptr(CasFit) fit = new_fit(shape, CAS_OPTIMIZER_RPROP);
  fit->plan.rule.max_epochs = 1003;
  advance(backend, &fit, 1, 1004);
  g_assert_cmpint(fit->checks->len, <, 1000 / CAS_CHECK_EVERY / 2);
  g_autoptr(CasNetwork) best = cas_fit_best_network(fit);
  const CasNetwork *networks[] = {best, fit->network};
  const CasMeasures *measures[] = {cas_fit_best_measures(fit), cas_fit_last_measures(fit)};
  for (int i = 0; i < 2; i++) {
    g_autoptr(CasFit) again =
        cas_fit_new(networks[i], 0, &(CasPlan){.objective = shape->objective});
    advance(backend, &again, 1, 1);
    g_assert_cmpfloat(measures[i]->parts[CAS_TEST].loss, ==,
                      cas_fit_last_measures(again)->parts[CAS_TEST].loss);
  }
}

static void test_threads(gconstpointer path) {
  CasCase shape = *cas_case_at(2);
  shape.n_rows[CAS_TRAIN] = 20000;
  shape.n_inputs = 60;
  g_autoptr(CasDataset) data = cas_case_data(&shape);
  g_autoptr(CasBackend) one =
      cas_device_open_unchecked("cpu", GPOINTER_TO_INT(path), data, 1, NULL);
  g_autoptr(CasBackend) three =
      cas_device_open_unchecked("cpu", GPOINTER_TO_INT(path), data, 3, NULL);
  CasFit *fits[4];
  for (int i = 0; i < 4; i++)
    fits[i] = new_fit(&shape, CAS_OPTIMIZER_QUICKPROP);
  advance(one, fits, 1, 10);
  advance(three, fits + 1, 1, 10);
  advance(three, fits + 2, 2, 10);
  for (int i = 3; i >= 0; i--) {
    g_assert_true(cas_test_same_network(fits[0]->network, fits[i]->network));
    cas_fit_free(fits[i]);
  }
}

/* Large enough that products are cut into pieces, and take the large tiles. */
static const CasCase broad = {{300, 40, 40},
                              330,
                              350,
                              333,
                              CAS_ACTIVATION_SIGMOID,
                              SOFTMAX,
                              {CAS_LOSS_CROSS_ENTROPY, .tolerance = 0.4f},
                              TRUE};

/* Without a device, the reference trains it. */
static CasNetwork *train_broad(CasMatrixDevice *device, gboolean has_factors) {
  CasCase shape = broad;
  if (cas_test_is_simulated())
    shape = (CasCase){{35, 1, 1}, 19, 33, 18, broad.hidden, broad.output, broad.objective, TRUE};
  g_autoptr(CasDataset) data = cas_case_data(&shape);
  g_autoptr(CasFit) fit = new_fit(&shape, CAS_OPTIMIZER_SGD);
  fit->plan.optimizer = (CasOptimizer){CAS_OPTIMIZER_SGD, 1e-3f, .decay = 1};
  fit->plan.rule.max_epochs = 1;
  fit->batching.size = 200;
  fit->rates = has_factors ? g_new(float, fit->network->n_weights) : NULL;
  for (int w = 0; has_factors && w < fit->network->n_weights; w++)
    fit->rates[w] = (float)(w % 7) / 4;
  g_autoptr(CasBackend) backend = device ? cas_wide_backend_new(data, device, NULL) : NULL;
  if (backend)
    advance(backend, &fit, 1, 1);
  else
    cas_reference_fit(fit, data, 0);
  return cas_network_ref(fit->network);
}

static CasMatrixDevice *new_blas(int threads) {
  CasMatrixDevice *device = cas_blas_device_new(cas_cpu_instruction_set(0)->rows, threads, NULL);
  g_assert_nonnull(device);
  return device;
}

static void assert_close(const CasNetwork *got, const CasNetwork *wanted) {
  for (int w = 0; w < wanted->n_weights; w++)
    g_assert_cmpfloat_with_epsilon(got->weights[w], wanted->weights[w], 2e-6);
}

static void test_wide_threads(void) {
  for (int has_factors = 0; has_factors <= 1; has_factors++) {
    g_autoptr(CasNetwork) alone = train_broad(new_blas(1), has_factors);
    g_autoptr(CasNetwork) shared = train_broad(new_blas(5), has_factors);
    g_assert_true(cas_test_same_network(alone, shared));
    g_autoptr(CasNetwork) wanted = has_factors ? train_broad(NULL, TRUE) : NULL;
    if (wanted)
      assert_close(shared, wanted);
  }
}

/* With the depth split, as where a device has many compute units, or with the largest tiles. */
static void test_products(gconstpointer manner) {
  if (!cas_test_has_opencl())
    return;
  CasClShape shape = *cas_test_shape(CAS_PATH_WIDE, GPOINTER_TO_INT(manner) / 2);
  shape.fill = GPOINTER_TO_INT(manner) % 2 * 1000;
  CasMatrixDevice *device =
      cas_opencl_device_new(cas_test_opencl_index(), &(CasClTuning){.shape = &shape}, NULL);
  g_assert_nonnull(device);
  g_autoptr(CasNetwork) got = train_broad(device, FALSE);
  g_autoptr(CasNetwork) wanted = train_broad(new_blas(2), FALSE);
  assert_close(got, wanted);
}

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
#define allocated_bytes __sanitizer_get_current_allocated_bytes
#else
static size_t allocated_bytes(void) {
  return mallinfo2().uordblks + mallinfo2().hblkhd;
}
#endif

static gboolean note_peak(gpointer peak) {
  *(size_t *)peak = MAX(*(size_t *)peak, allocated_bytes());
  return TRUE;
}

/* The estimate covers what is taken, without being much more. */
static void test_memory(gconstpointer path) {
  static const int sizes[][4] = {{30000, 8, 4, 2}, {300, 2000, 40, 30}};
  cas_matrix_device_free(new_blas(1));
  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    CasCase shape = *cas_case_at(2);
    shape.n_rows[CAS_TRAIN] = sizes[i][0];
    shape.n_inputs = sizes[i][1];
    shape.n_hidden = sizes[i][2];
    shape.n_outputs = sizes[i][3];
    g_autoptr(CasDataset) data = cas_case_data(&shape);
    g_autoptr(CasFit) fit = new_fit(&shape, CAS_OPTIMIZER_ADAM);
    g_autoptr(CasPool) pool = cas_case_pool(&shape, &fit->plan);
    fit->batching.size = GPOINTER_TO_INT(path) == CAS_PATH_WIDE ? 200 : 0;
    CasWorkSize size = {fit->network->n_weights,
                        shape.n_hidden,
                        shape.n_hidden,
                        pool->n_candidates,
                        fit->batching.size,
                        1,
                        1};
    size_t before = allocated_bytes();
    size_t peak = before;
    g_autoptr(CasBackend) backend =
        cas_device_open_unchecked("cpu", GPOINTER_TO_INT(path), data, 1, NULL);
    backend->poll_cancel = note_peak;
    backend->poll_data = &peak;
    g_assert_true(cas_backend_search(backend, pool, 2, NULL));
    advance(backend, &fit, 1, 2);
    double share = (double)(peak - before) / cas_backend_memory(GPOINTER_TO_INT(path), data, &size);
    g_test_message("It took %.2f of the estimate", share);
    g_assert_cmpfloat(share, <=, 1);
    g_assert_cmpfloat(share, >, 0.5);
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
  g_assert_cmpint(traffic.data_uploads, ==, 1);
  g_assert_cmpint(traffic.launches, <=, 25);
  g_assert_cmpint(traffic.blocking_reads, <=, 25);
}

/* A fit whose state stays on the device ends like one that is sent each time, whatever comes
 * between its calls. */
static void test_resident(void) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasBackend) backend = cas_device_open_unchecked("cpu", CAS_PATH_WIDE, data, 1, NULL);
  g_autoptr(CasFit) sent = new_fit(shape, CAS_OPTIMIZER_ADAM);
  g_autoptr(CasFit) kept = new_fit(shape, CAS_OPTIMIZER_ADAM);
  g_autoptr(CasFit) other = new_fit(shape, CAS_OPTIMIZER_RPROP);
  sent->batching.size = kept->batching.size = other->batching.size = 20;
  kept->is_left_alone = TRUE;
  advance(backend, &sent, 1, 7);
  advance(backend, &kept, 1, 2);
  advance(backend, &kept, 1, 1);
  advance(backend, &other, 1, 3);
  advance(backend, &kept, 1, 2);
  /* The host's copy is only a copy. */
  kept->slopes[0] = NAN;
  advance(backend, &kept, 1, 2);
  g_assert_true(cas_test_same_network(sent->network, kept->network));
}

/* A GPU that fails loses the race, which says so. */
static void test_race(void) {
  g_autoptr(CasDataset) data = cas_case_data(cas_case_at(2));
  CasDeviceJob job = {CAS_PATH_NARROW, data, .threads = 1};
  g_autoptr(CasBackend) backend = cas_device_open("auto", &job, NULL);
  g_assert_cmpstr(backend->id, ==, "cpu");
  cas_assert_contains(backend->reason, "too small");
  g_autoptr(GPtrArray) gpus = g_ptr_array_new();
  g_ptr_array_add(gpus, &(CasDevice){"opencl:99", .name = "Absent"});
  g_autofree char *reason = NULL;
  g_assert_null(cas_race(gpus, &job, job.path, &reason));
  cas_assert_contains(reason, "Absent failed");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  cas_add_variant_tests("backends", "promises", test_promises);
  g_test_add_data_func("/backends/narrow/refusals", GINT_TO_POINTER(CAS_PATH_NARROW),
                       test_refusals);
  g_test_add_data_func("/backends/narrow/stopping", GINT_TO_POINTER(CAS_PATH_NARROW),
                       test_stopping);
  g_test_add_data_func("/backends/narrow/memory", GINT_TO_POINTER(CAS_PATH_NARROW), test_memory);
  g_test_add_func("/backends/narrow/thinned-checks", test_thinned_checks);
  g_test_add_data_func("/backends/narrow/threads", GINT_TO_POINTER(CAS_PATH_NARROW), test_threads);
  g_test_add_data_func("/backends/general/refusals", GINT_TO_POINTER(CAS_PATH_GENERAL),
                       test_refusals);
  g_test_add_data_func("/backends/general/stopping", GINT_TO_POINTER(CAS_PATH_GENERAL),
                       test_stopping);
  g_test_add_data_func("/backends/general/memory", GINT_TO_POINTER(CAS_PATH_GENERAL), test_memory);
  g_test_add_data_func("/backends/general/threads", GINT_TO_POINTER(CAS_PATH_GENERAL),
                       test_threads);
  g_test_add_data_func("/backends/wide/refusals", GINT_TO_POINTER(CAS_PATH_WIDE), test_refusals);
  g_test_add_data_func("/backends/wide/stopping", GINT_TO_POINTER(CAS_PATH_WIDE), test_stopping);
  g_test_add_data_func("/backends/wide/memory", GINT_TO_POINTER(CAS_PATH_WIDE), test_memory);
  g_test_add_func("/backends/wide/threads", test_wide_threads);
  g_test_add_func("/backends/wide/resident", test_resident);
  g_test_add_data_func("/backends/products/direct", GINT_TO_POINTER(0), test_products);
  g_test_add_data_func("/backends/products/direct-split", GINT_TO_POINTER(1), test_products);
  g_test_add_data_func("/backends/products/staged", GINT_TO_POINTER(2), test_products);
  g_test_add_data_func("/backends/products/staged-split", GINT_TO_POINTER(3), test_products);
  g_test_add_func("/backends/traffic", test_traffic);
  g_test_add_func("/backends/race", test_race);
  return g_test_run();
}
