#include "devices/timing.h"

#include "compute/opencl/context.h"
#include "compute/opencl/schedule.h"
#include "core/random.h"

/* A timing is the best of some laps that each take at least this long. */
#define LAP_SECONDS 0.02
#define LAPS 3
#define MAX_PASSES 100

#define NARROW_ROWS 4096
#define NARROW_INPUTS 24
#define NARROW_UNITS 16
#define NARROW_OUTPUTS 4
#define FITS_A_UNIT 4
#define WIDE_SIDE 1024
#define BATCH_SIZE 128
#define MAX_WIDE_ROWS 8192

static double time_call(CasBackend *backend, const GPtrArray *fits, int passes, GError **error) {
  gint64 start = g_get_monotonic_time();
  if (!cas_backend_fit(backend, (CasFit **)fits->pdata, (int)fits->len, passes, error))
    return INFINITY;
  return (double)(g_get_monotonic_time() - start + 1) / G_USEC_PER_SEC;
}

double cas_time_epoch(CasBackend *backend, const CasNetwork *network, int n_fits, int batch_size,
                      GError **error) {
  gboolean is_softmax = network->groups[network->n_groups - 1].activation == CAS_ACTIVATION_SOFTMAX;
  CasPlan plan = {{.loss = is_softmax ? CAS_LOSS_CROSS_ENTROPY : CAS_LOSS_SQUARED},
                  {batch_size > 0 ? CAS_OPTIMIZER_SGD : CAS_OPTIMIZER_RPROP, .rate = 1e-6f},
                  .rule = {.max_epochs = G_MAXINT}};
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (int i = 0; i < n_fits; i++) {
    CasFit *fit = cas_fit_new(network, 0, &plan);
    fit->batching = (CasBatching){batch_size, .is_unchecked = TRUE};
    fit->is_left_alone = TRUE;
    g_ptr_array_add(fits, fit);
  }
  /* Drivers finish compiling, and caches fill, during the first pass. */
  if (isinf(time_call(backend, fits, 1, error)))
    return INFINITY;
  double best = INFINITY;
  for (int lap = 0, passes = 1; lap < LAPS;) {
    double seconds = time_call(backend, fits, passes, error);
    if (isinf(seconds))
      return INFINITY;
    best = fmin(best, seconds / passes);
    if (seconds < LAP_SECONDS && passes < MAX_PASSES)
      passes = MIN(4 * passes, MAX_PASSES);
    else
      lap += seconds > 10 * LAP_SECONDS ? LAPS : 1;
  }
  return best;
}

/* Sets `work` to the multiply-adds of one network's epoch. */
static double time_made_up(const char *id, const CasClTuning *tuning, CasPath path, int n_rows,
                           int n_fits, double *work, GError **error) {
  gboolean is_wide = path == CAS_PATH_WIDE;
  int n_inputs = is_wide ? WIDE_SIDE : NARROW_INPUTS;
  int n_outputs = is_wide ? WIDE_SIDE : NARROW_OUTPUTS;
  g_autoptr(CasDataset) data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, n_inputs, n_outputs, (int[]){n_rows, 0, 0}, error);
  if (!data)
    return INFINITY;
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, data->parts->inputs, n_rows * n_inputs, 1);
  for (int row = 0; row < n_rows; row++)
    data->parts->labels[row] = cas_random_below(&random, n_outputs);
  g_autoptr(CasNetwork) network = cas_network_new(n_inputs, n_outputs);
  if (!is_wide)
    cas_network_add_group(network, NARROW_UNITS, CAS_ACTIVATION_SIGMOID, 0, n_inputs);
  cas_network_add_group(network, n_outputs, CAS_ACTIVATION_SOFTMAX, is_wide ? 0 : n_inputs,
                        is_wide ? n_inputs : NARROW_UNITS);
  cas_random_fill(&random, network->weights, network->n_weights, 0.1);
  *work = n_rows * (is_wide ? 2.0 * network->n_weights
                            : cas_row_work(network->n_weights, network->n_nodes - n_inputs));
  g_autoptr(CasBackend) backend = cas_device_open_tuned(id, tuning, path, data, 0, error);
  return backend ? cas_time_epoch(backend, network, n_fits, is_wide ? BATCH_SIZE : 0, error)
                 : INFINITY;
}

/* Wide rows grow until an epoch is long enough to time, so that a slow shape is soon over. */
double cas_time_work(const char *id, const CasClTuning *tuning, CasPath path, int n_fits,
                     GError **error) {
  double work = 0;
  for (int n_rows = path == CAS_PATH_WIDE ? BATCH_SIZE : NARROW_ROWS;; n_rows *= 8) {
    double seconds = time_made_up(id, tuning, path, n_rows, n_fits, &work, error);
    if (path != CAS_PATH_WIDE || seconds >= LAP_SECONDS || n_rows >= MAX_WIDE_ROWS)
      return n_fits * work / seconds;
  }
}

double cas_time_shape(const char *id, CasPath path, CasClTuning *tuning, GError **error) {
  const CasClContext *context = cas_cl_context_get(cas_opencl_index(id), error);
  if (!context)
    return 0;
  if (path != CAS_PATH_NARROW) {
    CasClTuning unbounded = cas_cl_forced_tuning(tuning->shape, FALSE);
    tuning->speed = cas_time_work(id, &unbounded, path, 1, error);
    tuning->group_speed = tuning->speed / context->compute_units;
    return tuning->speed;
  }
  CasClTuning whole = cas_cl_forced_tuning(tuning->shape, FALSE);
  CasClTuning spread = cas_cl_forced_tuning(tuning->shape, TRUE);
  if (!(tuning->group_speed = cas_time_work(id, &whole, path, 1, error)) ||
      !(tuning->speed =
            cas_time_work(id, &whole, path, FITS_A_UNIT * context->compute_units, error)))
    return 0;
  /* An epoch of one row is three launches, and next to no work. */
  double work = 0;
  tuning->launch_seconds = time_made_up(id, &spread, path, 1, 1, &work, error) / 3;
  /* One network alone counts as much as many together. */
  return isinf(tuning->launch_seconds)
             ? 0
             : sqrt(tuning->speed * cas_time_work(id, tuning, path, 1, error));
}
