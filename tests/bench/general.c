/* The general kernels' epochs, on made-up sheets and sequences, and on a table beside the narrow
 * ones: general [DEVICE] */
#include "devices/devices.h"
#include "tests/bench/bench.h"

#include <time.h>

#define SECONDS 0.5
#define CLASSES 10

static CasDataset *new_data(CasRandom *random, int n_inputs, int n_sequences, int most_steps) {
  g_autoptr(GByteArray) starts = g_byte_array_new();
  for (int i = 0; i < n_sequences; i++)
    for (int step = 0,
             count = most_steps - cas_random_below(random, most_steps / 2 + most_steps % 2);
         step < count; step++)
      g_byte_array_append(starts, &(guint8){step == 0}, 1);
  int n_rows = (int)starts->len;
  CasDataset *data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, n_inputs, CLASSES, (int[]){n_rows, 0, 0}, NULL);
  cas_random_fill(random, data->parts->inputs, n_rows * n_inputs, 1);
  for (int row = 0; row < n_rows; row++)
    data->parts->labels[row] = cas_random_below(random, CLASSES);
  if (most_steps > 1) {
    data->sequences = CAS_SEQUENCES_WHOLE;
    data->parts->starts = g_memdup2(starts->data, n_rows);
  }
  return data;
}

/* Four groups that read patches of the inputs, or else all nodes before them. */
static CasNetwork *new_network(CasRandom *random, const CasDataset *data, int width, int patch) {
  CasNetwork *network = cas_network_new(data->n_inputs, CLASSES);
  gboolean has_steps = data->sequences != CAS_SEQUENCES_NONE;
  g_autofree int *sources = g_new(int, (gsize)width *patch);
  for (int i = 0; i < width * patch; i++)
    sources[i] = (i / patch * data->n_inputs / width + i % patch) % data->n_inputs;
  for (int g = 0; g < 4; g++)
    cas_network_add(network,
                    (CasGroup){.n_units = width,
                               patch ? CAS_LISTED : 0,
                               patch ? patch : network->n_nodes,
                               .activation = CAS_ACTIVATION_TANH,
                               .memory = has_steps ? CAS_MEMORY_LOOP : CAS_MEMORY_NONE},
                    sources);
  int first = patch ? data->n_inputs : 0;
  cas_network_add(network,
                  (CasGroup){.n_units = CLASSES,
                             first,
                             network->n_nodes - first,
                             .activation = CAS_ACTIVATION_SOFTMAX,
                             .memory = has_steps ? CAS_MEMORY_MEAN : CAS_MEMORY_NONE},
                  NULL);
  cas_random_fill(random, network->weights, network->n_weights, 0.1);
  return network;
}

typedef struct {
  const char *name;
  CasPath path;
  int n_inputs, n_sequences, most_steps, width, patch;
} Job;

static void time_job(const Job *job, const char *device) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(CasDataset) data = new_data(&random, job->n_inputs, job->n_sequences, job->most_steps);
  g_autoptr(CasNetwork) network = new_network(&random, data, job->width, job->patch);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasBackend) backend =
      cas_device_open(device, &(CasDeviceJob){job->path, data, .threads = 1}, &error);
  cas_bench_check(error);
  CasPlan plan = {{.loss = CAS_LOSS_CROSS_ENTROPY},
                  {.rate = 0.001f, .decay = 1},
                  .rule = {.max_epochs = G_MAXINT}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  cas_backend_fit(backend, &fit, 1, 1, &error);
  cas_bench_check(error);
  gint64 start = g_get_monotonic_time();
  clock_t before = clock();
  while (cas_bench_seconds_since(start) < SECONDS && !fit->phase.finished) {
    cas_backend_fit(backend, &fit, 1, cas_backend_passes_per_call(backend, network->n_weights),
                    &error);
    cas_bench_check(error);
  }
  int epochs = fit->phase.epoch - 1;
  double spent = (double)(clock() - before) / CLOCKS_PER_SEC / epochs;
  g_print("%-24s %-8s %7d %8d %9.3f %9.3f %9.1f %9.1f\n", job->name, cas_path_ids[job->path],
          data->parts->n_rows, network->n_weights, 1e3 * cas_bench_seconds_since(start) / epochs,
          1e3 * spent, 1e-9 * network->n_weights * data->parts->n_rows / spent,
          (double)backend->traffic.launches / fit->phase.epoch);
}

int main(int argc, char **argv) {
  static const Job jobs[] = {
      {"Sheets", CAS_PATH_GENERAL, 1024, 400, 1, 28, 56},
      {"Sheets, many pictures", CAS_PATH_GENERAL, 1024, 20000, 1, 28, 56},
      {"Short sequences", CAS_PATH_GENERAL, 12, 220, 24, 4, 0},
      {"Long sequences", CAS_PATH_GENERAL, 6, 32, 100, 4, 0},
      {"Eight sequences", CAS_PATH_GENERAL, 6, 8, 2000, 4, 0},
      {"Many long sequences", CAS_PATH_GENERAL, 6, 64, 2000, 4, 0},
      {"One sequence", CAS_PATH_GENERAL, 6, 1, 20000, 4, 0},
      {"Table", CAS_PATH_GENERAL, 12, 4000, 1, 4, 0},
      {"Table", CAS_PATH_NARROW, 12, 4000, 1, 4, 0},
  };
  g_print("%-24s %-8s %7s %8s %9s %9s %9s %9s\n", "An epoch of", "Kernels", "Rows", "Weights", "ms",
          "CPU ms", "GW rows/s", "Launches");
  for (gsize i = 0; i < G_N_ELEMENTS(jobs); i++)
    time_job(&jobs[i], argc > 1 ? argv[1] : "cpu");
  return EXIT_SUCCESS;
}
