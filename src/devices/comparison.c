#include "devices/comparison.h"

#include "core/error.h"
#include "core/random.h"

/* Awkward sizes, which fill no vector and no tile. */
#define N_INPUTS 13
#define N_OUTPUTS 3
#define N_HIDDEN 3
#define N_CANDIDATES 5
#define BATCH_SIZE 50
#define EPOCHS 3
/* Of the largest value compared. Sums in another order stay a hundred times below this. */
#define TOLERANCE 1e-3

static CasDataset *new_data(CasRandom *random) {
  CasDataset *data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, N_INPUTS, N_OUTPUTS, (int[]){331, 67, 0}, NULL);
  for (CasRows *rows = data->parts; rows < data->parts + CAS_N_PARTS; rows++) {
    cas_random_fill(random, rows->inputs, rows->n_rows * N_INPUTS, 1);
    for (int row = 0; row < rows->n_rows; row++)
      rows->labels[row] = cas_class_of(rows->inputs + (gsize)row * N_INPUTS, N_OUTPUTS);
  }
  return data;
}

static CasNetwork *new_cascade(CasRandom *random) {
  CasNetwork *cascade = cas_network_new(N_INPUTS, N_OUTPUTS);
  for (int unit = 0; unit < N_HIDDEN; unit++)
    cas_network_add_group(cascade, 1, CAS_ACTIVATION_SIGMOID, 0, cascade->n_nodes);
  cas_network_add_group(cascade, N_OUTPUTS, CAS_ACTIVATION_LOGISTIC, 0, cascade->n_nodes);
  cas_random_fill(random, cascade->weights, cascade->n_weights, 0.5);
  return cascade;
}

typedef struct {
  CasFit *fit;
  CasPool *pool;
} Results;

static void clear_results(Results *results) {
  g_clear_pointer(&results->fit, cas_fit_free);
  g_clear_pointer(&results->pool, cas_pool_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, clear_results)

/* Plain descent, since rules that go by a gradient's sign would magnify rounding. */
static gboolean work_on(const char *id, CasPath path, Results *results, GError **error) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(CasDataset) data = new_data(&random);
  g_autoptr(CasNetwork) cascade = new_cascade(&random);
  CasPlan plan = {.optimizer = {CAS_OPTIMIZER_SGD, .rate = 0.01f}, .rule = {.max_epochs = EPOCHS}};
  CasFit *fit = results->fit = cas_fit_new(cascade, 1, &plan);
  fit->batching.size = path == CAS_PATH_WIDE ? BATCH_SIZE : 0;
  CasPool *pool = results->pool = cas_pool_new(cascade, N_CANDIDATES, cas_cascade_fan_in(cascade),
                                               CAS_ACTIVATION_SIGMOID, &plan);
  cas_random_fill(&random, pool->weights, N_CANDIDATES * pool->fan_in, 0.5);
  g_autoptr(CasBackend) backend = cas_device_open_unchecked(id, path, data, 1, error);
  return backend && cas_backend_fit(backend, &fit, 1, EPOCHS + 1, error) &&
         cas_backend_search(backend, pool, 2, error);
}

static gboolean agree(const float *expected, const float *actual, int count) {
  float largest = 0;
  for (int i = 0; i < count; i++)
    largest = MAX(largest, fabsf(expected[i]));
  gboolean close = TRUE;
  for (int i = 0; i < count; i++)
    close &= fabsf(actual[i] - expected[i]) <= TOLERANCE * largest;
  return close;
}

static gboolean same_results(const Results *cpu, const Results *device) {
  const CasNetwork *network = cpu->fit->network;
  return device->fit->checks->len == cpu->fit->checks->len &&
         agree(&cas_fit_last_measures(cpu->fit)->parts[CAS_VALIDATION].loss,
               &cas_fit_last_measures(device->fit)->parts[CAS_VALIDATION].loss, 1) &&
         agree(network->weights, device->fit->network->weights, network->n_weights) &&
         agree(cpu->pool->weights, device->pool->weights, N_CANDIDATES * cpu->pool->fan_in) &&
         agree(cpu->pool->correlations, device->pool->correlations, N_CANDIDATES * N_OUTPUTS);
}

gboolean cas_device_compare(const char *id, CasPath path, GError **error) {
  g_auto(Results) cpu = {0};
  g_auto(Results) device = {0};
  return work_on("cpu", path, &cpu, error) && work_on(id, path, &device, error) &&
         (same_results(&cpu, &device) ||
          cas_fail(error, CAS_ERROR_DEVICE, _("its results differ from the CPU’s")));
}
