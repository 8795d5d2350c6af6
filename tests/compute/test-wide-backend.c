/* The wide backend against the double-precision reference, resident and streamed. */
#include "compute/cpu/blas.h"
#include "compute/cpu/cpu.h"
#include "compute/opencl/matrices.h"
#include "compute/wide/wide.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#define BATCH 32
#define SEED 5

typedef struct {
  const char *name;
  gboolean opencl;
  gboolean streamed;
} Variant;

static const Variant variants[] = {{"cpu/resident", FALSE, FALSE},
                                   {"cpu/streamed", FALSE, TRUE},
                                   {"opencl/resident", TRUE, FALSE},
                                   {"opencl/streamed", TRUE, TRUE}};

static int opencl_index(void) {
  const char *named = g_getenv("CASCADE_LAB_OPENCL_DEVICE");
  return named ? (int)g_ascii_strtoll(named, NULL, 10) : 0;
}

static CasBackend *open_on(CasMatrixDevice *device, const CasDataset *data) {
  g_assert_nonnull(device);
  g_autoptr(GError) error = NULL;
  CasBackend *backend = cas_wide_backend_new(data, device, &error);
  g_assert_no_error(error);
  return backend;
}

static CasBackend *open_variant(const Variant *variant, const CasDataset *data) {
  g_autoptr(GError) error = NULL;
  CasMatrixDevice *device = variant->opencl
                                ? cas_opencl_device_new(opencl_index(), CAS_PRODUCTS_OWN, &error)
                                : cas_blas_device_new(cas_cpu_instruction_set(0)->rows, 2, &error);
  g_assert_no_error(error);
  device->chunk_rows = 50;
  if (variant->streamed) {
    /* Room for a few small shelves, and a passage that fills within a pass. */
    device->room = 1000;
    device->largest_block = 40000;
  }
  return open_on(device, data);
}

/* The simulator is slow, and the passage adds no kernel, so it streams only the smallest. */
static const CasCase *case_at(const Variant *variant, int index) {
  if (variant->opencl && !cas_test_has_opencl())
    return NULL;
  gboolean simulated = g_getenv("CASCADE_LAB_SMALL_CASES") != NULL;
  if (simulated && variant->streamed)
    return index == 0 ? cas_case_at(2) : NULL;
  return cas_case_at(simulated && index >= 2 ? index + 2 : index);
}

static void assert_close(const float *got, const double *wanted, int count, double share) {
  double largest = 1e-3;
  for (int i = 0; i < count; i++)
    largest = fmax(largest, fabs(wanted[i]));
  for (int i = 0; i < count; i++)
    g_assert_cmpfloat_with_epsilon(got[i], wanted[i], share * largest);
}

static CasNetwork *with_block(const CasNetwork *cascade, CasActivation activation) {
  int fan_in = cas_cascade_fan_in(cascade);
  int count = 5 * MAX(fan_in, cascade->n_outputs);
  g_autofree float *weights = g_new0(float, count);
  CasRandom random = cas_random_new(SEED, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, weights, count, 1 / sqrt(fan_in));
  return cas_cascade_grow_block(cascade, 5, cas_cascade_fan_in(cascade), activation, weights,
                                weights);
}

static CasNetwork *network_of(const CasCase *shape) {
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  return shape->layered || shape->n_hidden == 0 ? g_steal_pointer(&network)
                                                : with_block(network, shape->hidden);
}

static void assert_measures(const CasMeasures *measures, const CasNetwork *network,
                            const CasCase *shape, const CasDataset *data, CasPart first_part) {
  g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
  for (int part = first_part; part < CAS_N_PARTS; part++) {
    CasReferenceResult wanted =
        cas_reference_pass(network, weights, &shape->objective, &data->parts[part], NULL, NULL);
    g_assert_cmpfloat_with_epsilon(measures->parts[part].loss, wanted.loss,
                                   1e-4 * (1 + wanted.loss));
    g_assert_cmpfloat_with_epsilon(measures->parts[part].wrong, wanted.wrong, 1.5);
    g_assert_cmpfloat_with_epsilon(measures->parts[part].misses, wanted.misses, 1.5);
  }
}

static void test_one_batch(gconstpointer variant) {
  for (int i = 0; case_at(variant, i); i++) {
    const CasCase *shape = case_at(variant, i);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasNetwork) network = network_of(shape);
    g_autoptr(CasBackend) backend = open_variant(variant, data);
    g_autofree double *weights = cas_reference_widen(network->weights, network->n_weights);
    g_autofree double *gradient = g_new0(double, network->n_weights);
    cas_reference_pass(network, weights, &shape->objective, data->parts, gradient, NULL);
    CasPlan plan = {shape->objective, {.kind = CAS_OPTIMIZER_MEASURE}, .rule = {.max_epochs = 9}};
    int most_frozen = shape->layered ? 0 : network->n_groups - 1;
    for (int frozen = 0; frozen <= most_frozen; frozen += MAX(most_frozen - 1, 1)) {
      g_autoptr(CasFit) fit = cas_fit_new(network, frozen, &plan);
      g_assert_true(cas_backend_fit(backend, &fit, 1, 1, NULL));
      int first = cas_fit_first_weight(fit);
      assert_close(fit->slopes + first, gradient + first, network->n_weights - first, 2e-4);
      assert_measures(cas_fit_last_measures(fit), network, shape, data, CAS_TRAIN);
    }
  }
}

/* The fit's first epoch, a row at a time. */
static double *follow_epoch(const CasFit *fit, const CasDataset *data) {
  const CasNetwork *network = fit->network;
  const CasRows *rows = &data->parts[CAS_TRAIN];
  g_autofree int *order = g_new0(int, rows->n_rows);
  for (int row = 0; row < rows->n_rows; row++)
    order[row] = row;
  CasRandom random = cas_random_new(SEED, CAS_STREAM_TRAINING);
  cas_random_shuffle(&random, order, rows->n_rows);
  double *weights = cas_reference_widen(network->weights, network->n_weights);
  g_autofree CasWeight *states = g_new0(CasWeight, network->n_weights);
  int n_batches = (rows->n_rows + BATCH - 1) / BATCH;
  for (int batch = 0; batch < n_batches; batch++) {
    g_autofree double *gradient = g_new0(double, network->n_weights);
    int count = MIN(BATCH, rows->n_rows - batch * BATCH);
    for (int i = 0; i < count; i++) {
      gsize row = order[batch * BATCH + i];
      CasRows one = {1, rows->inputs + row * data->n_inputs,
                     rows->targets ? rows->targets + row * data->n_outputs : NULL,
                     .labels = rows->labels ? rows->labels + row : NULL};
      cas_reference_pass(network, weights, &fit->plan.objective, &one, gradient, NULL);
    }
    for (int w = cas_fit_first_weight(fit); w < network->n_weights; w++) {
      CasOptimizer optimizer = fit->plan.optimizer;
      cas_optimizer_advance(&optimizer, batch);
      optimizer.annealed_decay = fit->plan.optimizer.annealed_decay;
      optimizer.rate *= (fit->rates ? fit->rates[w] : 1) *
                        (1 - (float)(fit->batching.fades * batch) / (float)n_batches);
      states[w].value = (float)weights[w];
      cas_update_weight(optimizer, &states[w], (float)(gradient[w] * rows->n_rows / count));
      weights[w] = states[w].value;
    }
  }
  return weights;
}

static void assert_epoch(CasBackend *backend, const CasCase *shape, gboolean adam) {
  g_autoptr(CasNetwork) network = network_of(shape);
  CasPlan plan = {shape->objective,
                  {CAS_OPTIMIZER_SGD, 0.05f / (float)shape->n_rows[CAS_TRAIN], .decay = 0.5f},
                  .rule = {.max_epochs = 1}};
  if (adam)
    plan.optimizer = (CasOptimizer){CAS_OPTIMIZER_ADAM, 0.01f, .annealed_decay = 0.3f};
  g_autoptr(CasFit) fit =
      cas_fit_new(network, adam || shape->layered ? 0 : network->n_groups - 1, &plan);
  fit->batching = (CasBatching){BATCH, SEED, .fades = adam};
  fit->rates = adam ? g_new(float, network->n_weights) : NULL;
  for (int w = 0; adam && w < network->n_weights; w++)
    fit->rates[w] = 1 / (float)(1 + w % 3);
  g_autofree double *wanted = follow_epoch(fit, backend->data);
  g_assert_true(cas_backend_fit(backend, &fit, 1, 1, NULL));
  g_assert_true(fit->phase.finished);
  g_assert_false(cas_test_same_network(network, fit->network));
  assert_close(fit->network->weights, wanted, network->n_weights, 3e-4);
  assert_measures(cas_fit_last_measures(fit), fit->network, shape, backend->data, CAS_VALIDATION);
}

static void test_mini_batches(gconstpointer variant) {
  for (int i = 0; case_at(variant, i); i++) {
    g_autoptr(CasDataset) data = cas_case_data(case_at(variant, i));
    g_autoptr(CasBackend) backend = open_variant(variant, data);
    assert_epoch(backend, case_at(variant, i), FALSE);
    assert_epoch(backend, case_at(variant, i), TRUE);
  }
}

/* The covariance of the first candidate with the rows' losses, over their deviation. */
static double covary_with_loss(const CasPool *pool, const CasDataset *data) {
  const CasNetwork *cascade = pool->cascade;
  g_autoptr(CasNetwork) unit = cas_network_new(cascade->n_inputs, 1);
  for (int g = 0; g < cascade->n_groups; g++)
    cas_network_add_group(unit, 1, pool->activation, 0, unit->n_nodes);
  int first = unit->n_weights - pool->fan_in;
  for (int w = 0; w < unit->n_weights; w++)
    unit->weights[w] = w < first ? cascade->weights[w] : pool->weights[w - first];
  g_autofree double *weights = cas_reference_widen(cascade->weights, cascade->n_weights);
  const CasRows *rows = &data->parts[CAS_TRAIN];
  double means[4] = {0}; /* of v, e, v e and e e */
  for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
    CasRows one = {1, rows->inputs + row * data->n_inputs, .labels = rows->labels + row};
    float value = 0;
    cas_network_predict(unit, one.inputs, 1, &value);
    double loss =
        cas_reference_pass(cascade, weights, &pool->plan.objective, &one, NULL, NULL).loss;
    const double terms[] = {value, loss, value * loss, loss * loss};
    for (int i = 0; i < 4; i++)
      means[i] += terms[i] / rows->n_rows;
  }
  return (means[2] - means[0] * means[1]) / sqrt(means[3] - means[1] * means[1]);
}

static void test_candidates(gconstpointer variant) {
  for (int i = 0; case_at(variant, i); i++) {
    const CasCase *shape = case_at(variant, i);
    g_autoptr(CasDataset) data = cas_case_data(shape);
    g_autoptr(CasBackend) backend = open_variant(variant, data);
    CasPlan plan = {shape->objective, {.kind = CAS_OPTIMIZER_MEASURE}, .rule = {.max_epochs = 9}};
    g_autoptr(CasPool) pool = cas_case_pool(shape, &plan);
    g_assert_true(cas_backend_search(backend, pool, 2, NULL));
    for (gsize c = 0; c < (gsize)pool->n_candidates; c++) {
      g_autofree double *weights =
          cas_reference_widen(pool->weights + c * pool->fan_in, pool->fan_in);
      g_autofree double *correlations = g_new0(double, shape->n_outputs);
      g_autofree double *slopes = g_new0(double, pool->fan_in);
      cas_reference_score(pool, weights, data->parts, correlations, slopes);
      for (int w = 0; w < pool->fan_in; w++)
        slopes[w] = -slopes[w];
      assert_close(pool->correlations + c * shape->n_outputs, correlations, shape->n_outputs, 1e-3);
      assert_close(pool->slopes + c * pool->fan_in, slopes, pool->fan_in, 1e-3);
    }
    if (shape->objective.loss != CAS_LOSS_CROSS_ENTROPY)
      continue;
    g_autoptr(CasPool) by_loss = cas_case_pool(shape, &plan);
    by_loss->correlates_loss = by_loss->is_standardised = TRUE;
    g_assert_true(cas_backend_search(backend, by_loss, 1, NULL));
    g_assert_cmpfloat_with_epsilon(cas_pool_score(by_loss, 0),
                                   fabs(covary_with_loss(by_loss, data)), 1e-4);
  }
}

/* Large enough that products are cut into pieces, and take the large tiles. */
static const CasCase broad = {{300, 40, 40},
                              330,
                              350,
                              333,
                              CAS_ACTIVATION_SIGMOID,
                              CAS_ACTIVATION_SOFTMAX,
                              {CAS_LOSS_CROSS_ENTROPY, .tolerance = 0.4f},
                              TRUE};

static CasNetwork *train_broad(CasMatrixDevice *device, const CasCase *shape, int kind) {
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autoptr(CasBackend) backend = open_on(device, data);
  CasPlan plan = {shape->objective, {kind, .rate = 1e-3f}, .rule = {.max_epochs = 1}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  fit->batching = (CasBatching){200, .seed = SEED};
  g_assert_true(cas_backend_fit(backend, &fit, 1, 1, NULL));
  g_assert_true(fit->phase.finished);
  return cas_network_ref(fit->network);
}

static void test_threads_change_nothing(void) {
  for (int kind = CAS_OPTIMIZER_SGD; kind <= CAS_OPTIMIZER_ADAM; kind++) {
    g_autoptr(CasNetwork) alone =
        train_broad(cas_blas_device_new(cas_cpu_instruction_set(0)->rows, 1, NULL), &broad, kind);
    g_autoptr(CasNetwork) shared =
        train_broad(cas_blas_device_new(cas_cpu_instruction_set(0)->rows, 5, NULL), &broad, kind);
    g_assert_true(cas_test_same_network(alone, shared));
  }
}

static void test_broad_products(gconstpointer products) {
  if (!cas_test_has_opencl())
    return;
  CasCase shape = broad;
  if (g_getenv("CASCADE_LAB_SMALL_CASES"))
    shape = (CasCase){{35, 1, 1}, 19, 33, 18, broad.hidden, broad.output, broad.objective, TRUE};
  CasMatrixDevice *device = cas_opencl_device_new(opencl_index(), GPOINTER_TO_INT(products), NULL);
  if (!device && GPOINTER_TO_INT(products) == CAS_PRODUCTS_CLBLAST) {
    g_test_skip("CLBlast is not installed");
    return;
  }
  g_autoptr(CasNetwork) got = train_broad(device, &shape, CAS_OPTIMIZER_SGD);
  g_autoptr(CasNetwork) cpu = train_broad(
      cas_blas_device_new(cas_cpu_instruction_set(0)->rows, 2, NULL), &shape, CAS_OPTIMIZER_SGD);
  g_autofree double *wanted = cas_reference_widen(cpu->weights, cpu->n_weights);
  assert_close(got->weights, wanted, got->n_weights, 1e-5);
}

static gboolean count_down(gpointer left) {
  return --*(int *)left > 0;
}

static void test_an_epoch_can_be_cut_short(void) {
  const CasCase *shape = cas_case_at(4);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  g_autoptr(CasNetwork) network = cas_case_network(shape);
  g_autoptr(CasBackend) backend = open_variant(variants, data);
  int pulses_left = 3;
  backend->pulse = count_down;
  backend->pulse_data = &pulses_left;
  CasPlan plan = {shape->objective, {CAS_OPTIMIZER_SGD, .rate = 1e-3f}, .rule = {.max_epochs = 9}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  fit->batching.size = 4;
  g_assert_true(cas_backend_fit(backend, &fit, 1, 9, NULL));
  g_assert_true(backend->interrupted);
  g_assert_cmpint(pulses_left, ==, 0);
  g_assert_cmpint(fit->phase.epoch, ==, 0);
  g_assert_true(cas_test_same_network(network, fit->network));
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    GTestDataFunc run;
  } checks[] = {{"one-batch", test_one_batch},
                {"mini-batches", test_mini_batches},
                {"candidates", test_candidates}};
  cas_test_init(&argc, &argv);
  for (gsize v = 0; v < G_N_ELEMENTS(variants); v++)
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
      g_autofree char *path = g_strdup_printf("/wide/%s/%s", variants[v].name, checks[i].name);
      g_test_add_data_func(path, &variants[v], checks[i].run);
    }
  g_test_add_func("/wide/cpu/threads-change-nothing", test_threads_change_nothing);
  g_test_add_func("/wide/cpu/an-epoch-can-be-cut-short", test_an_epoch_can_be_cut_short);
  g_test_add_data_func("/wide/opencl/broad", GINT_TO_POINTER(CAS_PRODUCTS_OWN),
                       test_broad_products);
  g_test_add_data_func("/wide/clblast/forced", GINT_TO_POINTER(CAS_PRODUCTS_CLBLAST),
                       test_broad_products);
  g_test_add_data_func("/wide/clblast/raced", GINT_TO_POINTER(CAS_PRODUCTS_RACED),
                       test_broad_products);
  return g_test_run();
}
