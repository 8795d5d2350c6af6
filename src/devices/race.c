#include "devices/race.h"

#include "core/error.h"
#include "core/parallel.h"
#include "devices/timing.h"

#define TRIAL_UNITS 8
#define TRIAL_BATCH 128
/* Weights x rows x networks of a trial's epoch at most, which spares the losers a long upload. */
#define MAX_TRIAL_WORK 3e9
#define MAX_TRIAL_FITS 32

/* Weights x rows x runs of an epoch. */
#define MIN_GPU_WORK 1e7

static CasNetwork *trial_network(const CasDataset *data, CasPath path) {
  CasNetwork *network = cas_network_new(data->n_inputs, data->n_outputs);
  CasGroup hidden = {
      .n_units = TRIAL_UNITS, .n_sources = data->n_inputs, .activation = CAS_ACTIVATION_SIGMOID};
  if (path == CAS_PATH_GENERAL && data->sequences != CAS_SEQUENCES_NONE)
    hidden.memory = CAS_MEMORY_LOOP;
  cas_network_add(network, hidden, NULL);
  cas_network_add_group(network, data->n_outputs, CAS_ACTIVATION_LOGISTIC, 0, network->n_nodes);
  return network;
}

gboolean cas_is_worth_a_race(const CasDeviceJob *job) {
  const CasDataset *data = job->data;
  double n_weights = (data->n_inputs + 1.0) * (data->n_outputs + TRIAL_UNITS);
  return n_weights * data->parts[CAS_TRAIN].n_rows * CLAMP(job->n_runs, 1, MAX_TRIAL_FITS) >=
         MIN_GPU_WORK;
}

/* Narrow runs share their launches on a GPU, and the CPU's cores otherwise. */
static double time_trial(const CasDevice *gpu, const CasDeviceJob *job, CasPath path) {
  const CasDataset *data = job->data;
  g_autoptr(CasNetwork) network = trial_network(data, path);
  int n_fits = job->path == CAS_PATH_NARROW ? CLAMP(job->n_runs, 1, MAX_TRIAL_FITS) : 1;
  CasDataset few = *data;
  few.parts[CAS_VALIDATION] = few.parts[CAS_TEST] = (CasRows){0};
  int *n_rows = &few.parts[CAS_TRAIN].n_rows;
  *n_rows = (int)MIN(*n_rows, TRIAL_BATCH + MAX_TRIAL_WORK / network->n_weights / n_fits);
  g_autoptr(CasBackend) backend =
      cas_device_open_tuned(gpu ? gpu->id : "cpu", gpu ? &gpu->tunings[path] : NULL, path, &few,
                            job->n_runs > 1 ? 0 : job->threads, NULL);
  int batch_size = job->path == CAS_PATH_WIDE ? TRIAL_BATCH : 0;
  return backend ? cas_time_epoch(backend, network, n_fits, batch_size, NULL) : INFINITY;
}

typedef struct {
  char *id;     /* of the fastest GPU */
  double speed; /* over the CPU's */
} Result;

static Result *run_race(const GPtrArray *gpus, const CasDeviceJob *job, CasPath gpu_path) {
  double cpu_seconds = time_trial(NULL, job, job->path);
  const CasDevice *best = gpus->pdata[0];
  double record = 0;
  for (guint i = 0; i < gpus->len; i++) {
    double speed = cpu_seconds / time_trial(gpus->pdata[i], job, gpu_path);
    best = speed > record ? gpus->pdata[i] : best;
    record = speed > record ? speed : record;
  }
  return g_memdup2(&(Result){g_strdup(best->id), record}, sizeof(Result));
}

const CasDevice *cas_race(const GPtrArray *gpus, const CasDeviceJob *job, CasPath gpu_path,
                          char **reason) {
  static GMutex lock;
  static GHashTable *results;
  CAS_LOCK_SCOPE(&lock);
  if (!results)
    results = g_hash_table_new(g_str_hash, g_str_equal);
  const CasDataset *data = job->data;
  g_autofree char *shape =
      g_strdup_printf("%d %d %d %u %u %u %u", job->path, gpu_path, data->sequences,
                      g_bit_storage(job->n_runs), g_bit_storage(data->parts[CAS_TRAIN].n_rows),
                      g_bit_storage(data->n_inputs), g_bit_storage(data->n_outputs));
  Result *result = g_hash_table_lookup(results, shape);
  if (!result)
    g_hash_table_insert(results, g_strdup(shape), result = run_race(gpus, job, gpu_path));
  const CasDevice *gpu = gpus->pdata[0];
  for (guint i = 0; i < gpus->len; i++)
    gpu = g_str_equal(((CasDevice *)gpus->pdata[i])->id, result->id) ? gpus->pdata[i] : gpu;
  *reason = result->speed > 0
                ? g_strdup_printf(_("In a trial on this job’s rows, %s had %.2f times the speed of "
                                    "the CPU."),
                                  gpu->name, result->speed)
                : g_strdup_printf(_("%s failed in a trial on this job’s rows."), gpu->name);
  return result->speed > 1 && g_str_equal(gpu->id, result->id) ? gpu : NULL;
}
