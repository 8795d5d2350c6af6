#include "devices/comparison.h"

#include "core/error.h"
#include "core/random.h"

/* Awkward sizes, which fill no vector and no tile. The narrow rows take several tiles, and the wide
 * products both sizes of tile and several splits. */
typedef struct {
  int n_rows, n_inputs, n_outputs, n_siblings, batch_size;
} Sizes;

static const Sizes sizes[CAS_N_PATHS] = {
    {1131, 13, 3, 6, 0}, {331, 291, 71, 69, 283}, {1131, 13, 3, 6, 0}};

#define N_HIDDEN 3
#define N_CANDIDATES 5
#define MAX_STEPS 9
#define EPOCHS 2
/* Of the largest value compared. Sums in another order stay a hundred times below this. */
#define TOLERANCE 1e-3

static void cut_into_sequences(CasRandom *random, CasRows *rows) {
  rows->starts = g_new0(guint8, rows->n_rows + 1);
  for (int row = 0; row < rows->n_rows; row += 1 + cas_random_below(random, MAX_STEPS))
    rows->starts[row] = 1;
}

static CasDataset *new_data(CasRandom *random, CasPath path) {
  const Sizes *size = &sizes[path];
  CasDataset *data = cas_dataset_new(CAS_TASK_CLASSIFICATION, size->n_inputs, size->n_outputs,
                                     (int[]){size->n_rows, 67, 0}, NULL);
  for (CasRows *rows = data->parts; rows < data->parts + CAS_N_PARTS; rows++) {
    cas_random_fill(random, rows->inputs, rows->n_rows * size->n_inputs, 1);
    for (int row = 0; row < rows->n_rows; row++)
      rows->labels[row] = cas_class_of(rows->inputs + (gsize)row * size->n_inputs, size->n_outputs);
    if (path == CAS_PATH_GENERAL)
      cut_into_sequences(random, rows);
  }
  data->sequences = path == CAS_PATH_GENERAL ? CAS_SEQUENCES_WHOLE : CAS_SEQUENCES_NONE;
  return data;
}

/* The general path gets loops and means. */
static CasNetwork *new_cascade(CasRandom *random, CasPath path) {
  const Sizes *size = &sizes[path];
  gboolean remembers = path == CAS_PATH_GENERAL;
  CasNetwork *cascade = cas_network_new(size->n_inputs, size->n_outputs);
  for (int group = 1; group <= N_HIDDEN; group++)
    cas_network_add(cascade,
                    (CasGroup){.n_units = group == N_HIDDEN ? size->n_siblings : 1,
                               .n_sources = cascade->n_nodes,
                               .activation = CAS_ACTIVATION_SIGMOID,
                               .memory = remembers ? CAS_MEMORY_LOOP : CAS_MEMORY_NONE},
                    NULL);
  cas_network_add_group(cascade, size->n_outputs, CAS_ACTIVATION_SOFTMAX, 0, cascade->n_nodes);
  cascade->groups[N_HIDDEN].memory = remembers ? CAS_MEMORY_MEAN : CAS_MEMORY_NONE;
  cas_random_fill(random, cascade->weights, cascade->n_weights, 1 / sqrt(size->n_inputs));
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

/* Rules that go by a gradient's sign would magnify rounding, so the pool descends plainly, and Adam
 * starts with a large mean square. */
static gboolean work_on(const char *id, const CasClTuning *tuning, CasPath path, Results *results,
                        GError **error) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(CasDataset) data = new_data(&random, path);
  g_autoptr(CasNetwork) cascade = new_cascade(&random, path);
  CasPlan plan = {{.loss = CAS_LOSS_CROSS_ENTROPY},
                  {CAS_OPTIMIZER_SGD, .rate = 0.01f},
                  .rule = {.max_epochs = EPOCHS}};
  CasPool *pool = results->pool = (path == CAS_PATH_GENERAL ? cas_pool_new_looped : cas_pool_new)(
      cascade, N_CANDIDATES, cas_cascade_fan_in(cascade), CAS_ACTIVATION_SIGMOID, &plan);
  cas_random_fill(&random, pool->weights, cas_pool_n_weights(pool), 0.1);
  plan.optimizer = (CasOptimizer){CAS_OPTIMIZER_ADAM, .rate = 0.1f};
  CasFit *fit = results->fit = cas_fit_new(cascade, 1, &plan);
  fit->batching.size = sizes[path].batch_size;
  for (int w = 0; w < cascade->n_weights; w++)
    fit->steps[w] = 1;
  g_autoptr(CasBackend) backend = cas_device_open_tuned(id, tuning, path, data, 1, error);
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
         agree(cpu->pool->weights, device->pool->weights, cas_pool_n_weights(cpu->pool)) &&
         agree(cpu->pool->correlations, device->pool->correlations,
               N_CANDIDATES * network->n_outputs);
}

gboolean cas_device_compare(const char *id, CasPath path, const CasClShape *shape, GError **error) {
  g_auto(Results) cpu = {0};
  gboolean works = work_on("cpu", NULL, path, &cpu, error);
  for (int spreads = 0; works && spreads <= 1; spreads++) {
    g_auto(Results) device = {0};
    CasClShape forced = *shape;
    forced.fill = spreads ? G_MAXINT16 : 0;
    CasClTuning tuning = cas_cl_forced_tuning(&forced, spreads);
    works = work_on(id, &tuning, path, &device, error) &&
            (same_results(&cpu, &device) ||
             cas_fail(error, CAS_ERROR_DEVICE, _("its results differ from the CPU’s")));
  }
  return works;
}
