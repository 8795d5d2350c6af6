#include "compute/devices.h"

#include "compute/cpu/blas.h"
#include "compute/cpu/cpu.h"
#include "compute/opencl/api.h"
#include "compute/opencl/matrices.h"
#include "compute/opencl/opencl.h"
#include "compute/wide/wide.h"
#include "core/error.h"
#include "network/cascade.h"

#define OPENCL_PREFIX "opencl:"
#define TRIAL_HIDDEN_UNITS 8
#define TRIAL_PASSES 5
#define TRIAL_BATCH 128
#define TRIAL_ROWS (8 * TRIAL_BATCH)

/* Weights x rows of an epoch below which the CPU has finished before a driver has compiled. */
#define MIN_GPU_WORK 1e7

static void free_device(gpointer data) {
  CasDevice *device = data;
  g_free(device->id);
  g_free(device->name);
  g_free(device->rejection);
  g_free(device);
}

static void add_device(GPtrArray *devices, CasDevice device) {
  g_ptr_array_add(devices, g_memdup2(&device, sizeof device));
}

GPtrArray *cas_devices_list(GError **opencl_error) {
  GPtrArray *devices = g_ptr_array_new_with_free_func(free_device);
  add_device(devices,
             (CasDevice){.id = g_strdup("cpu"), .name = cas_cpu_name(cas_cpu_instruction_set(0))});
  CasClApi cl;
  g_autoptr(GArray) found =
      cas_cl_load(&cl, opencl_error) ? cas_cl_list_devices(&cl, opencl_error) : NULL;
  for (guint i = 0; found && i < found->len; i++) {
    const CasClDevice *device = &g_array_index(found, CasClDevice, i);
    add_device(devices, (CasDevice){g_strdup_printf(OPENCL_PREFIX "%u", i),
                                    g_strdup_printf("OpenCL (%s)", device->name), device->is_gpu,
                                    g_strdup(device->rejection)});
  }
  return devices;
}

/* N of "opencl:N", or -1. */
static int opencl_index(const char *id) {
  guint64 index = 0;
  if (g_str_has_prefix(id, OPENCL_PREFIX) &&
      g_ascii_string_to_unsigned(id + sizeof OPENCL_PREFIX - 1, 10, 0, G_MAXINT, &index, NULL))
    return (int)index;
  return -1;
}

gboolean cas_device_id_check(const char *id, GError **error) {
  static const char *const names[] = {"auto", "cpu", "opencl", NULL};
  return g_strv_contains(names, id) || opencl_index(id) >= 0 ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("The device must be auto, cpu, opencl or opencl:N, not “%s”."), id);
}

static CasNetwork *trial_network(const CasDataset *data) {
  CasNetwork *network = cas_cascade_new(data->n_inputs, data->n_outputs, CAS_ACTIVATION_LOGISTIC);
  g_autofree float *zeros = g_new0(float, data->n_inputs + data->n_outputs + TRIAL_HIDDEN_UNITS);
  for (int unit = 0; unit < TRIAL_HIDDEN_UNITS; unit++) {
    g_autoptr(CasNetwork) smaller = network;
    network = cas_cascade_grow(smaller, CAS_ACTIVATION_SIGMOID, zeros, zeros);
  }
  return network;
}

static gint64 time_trial(CasBackend *backend, int batch_size) {
  g_autoptr(CasNetwork) network = trial_network(backend->data);
  CasPlan plan = {.optimizer = {.rate = 0.1f}, .rule = {.max_epochs = G_MAXINT}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  fit->batching.size = batch_size;
  if (batch_size > 0) {
    fit->plan.optimizer.kind = CAS_OPTIMIZER_SGD;
    fit->plan.optimizer.rate = 0;
    fit->frozen_groups = network->n_groups - 1;
  }
  /* Drivers finish compiling, and caches fill, during the first pass. */
  if (!cas_backend_fit(backend, &fit, 1, 1, NULL))
    return G_MAXINT64;
  gint64 start = g_get_monotonic_time();
  if (!cas_backend_fit(backend, &fit, 1, TRIAL_PASSES, NULL))
    return G_MAXINT64;
  return g_get_monotonic_time() - start;
}

CasBackend *cas_device_race(CasBackend *holder, CasBackend *challenger) {
  gboolean overtaken = time_trial(challenger, 0) < time_trial(holder, 0);
  cas_backend_free(overtaken ? holder : challenger);
  return overtaken ? challenger : holder;
}

static CasBackend *open_opencl(const CasDataset *data, const char *id, GError **error) {
  return cas_opencl_backend_new(data, opencl_index(id), CAS_OPENCL_WORK_GROUP_LIMIT, error);
}

static CasBackend *open_fastest(const CasDataset *data, int threads) {
  CasBackend *fastest = cas_cpu_backend_new(data, cas_cpu_instruction_set(0), threads);
  g_autoptr(CasNetwork) typical = trial_network(data);
  if ((double)typical->n_weights * data->parts[CAS_TRAIN].n_rows < MIN_GPU_WORK)
    return fastest;
  g_autoptr(GPtrArray) devices = cas_devices_list(NULL);
  for (guint i = 0; i < devices->len; i++) {
    const CasDevice *device = devices->pdata[i];
    CasBackend *gpu = device->is_gpu ? open_opencl(data, device->id, NULL) : NULL;
    if (gpu)
      fastest = cas_device_race(fastest, gpu);
  }
  return fastest;
}

static int choose_opencl(void) {
  g_autoptr(GPtrArray) devices = cas_devices_list(NULL);
  const CasDevice *choice = NULL;
  for (guint i = 1; i < devices->len; i++) {
    const CasDevice *device = devices->pdata[i];
    if (!device->rejection && (!choice || (device->is_gpu && !choice->is_gpu)))
      choice = device;
  }
  /* Where nothing is usable, opening the first device gives the reason. */
  return choice ? opencl_index(choice->id) : 0;
}

CasBackend *cas_device_open(const char *id, const CasDataset *data, int threads, GError **error) {
  if (!cas_device_id_check(id, error))
    return NULL;
  if (g_str_equal(id, "auto"))
    return open_fastest(data, threads);
  if (g_str_equal(id, "cpu"))
    return cas_cpu_backend_new(data, cas_cpu_instruction_set(0), threads);
  if (g_str_equal(id, "opencl"))
    return cas_opencl_backend_new(data, choose_opencl(), CAS_OPENCL_WORK_GROUP_LIMIT, error);
  return open_opencl(data, id, error);
}

CasMatrixDevice *cas_matrix_device_open(const char *id, int threads, GError **error) {
  if (g_str_equal(id, "cpu"))
    return cas_blas_device_new(threads, error);
  return cas_opencl_device_new(g_str_equal(id, "opencl") ? choose_opencl() : opencl_index(id),
                               CAS_PRODUCTS_FASTEST, error);
}

static CasBackend *open_wide(const char *id, const CasDataset *data, int threads, GError **error) {
  CasMatrixDevice *device = cas_matrix_device_open(id, threads, error);
  return device ? cas_wide_backend_new(data, device, error) : NULL;
}

/* A few batches tell the devices apart, and spare the losers an upload of all rows. */
static gint64 time_wide_trial(const char *id, const CasDataset *data, int threads) {
  CasDataset few = {data->task, data->n_inputs, data->n_outputs, {data->parts[CAS_TRAIN]}};
  few.parts[CAS_TRAIN].n_rows = MIN(few.parts[CAS_TRAIN].n_rows, TRIAL_ROWS);
  g_autoptr(CasBackend) backend = open_wide(id, &few, threads, NULL);
  return backend ? time_trial(backend, TRIAL_BATCH) : G_MAXINT64;
}

static char *choose_fastest_wide(const CasDataset *data, int threads) {
  if ((double)data->parts[CAS_TRAIN].n_rows * data->n_inputs * data->n_outputs < MIN_GPU_WORK)
    return g_strdup("cpu");
  g_autoptr(GPtrArray) devices = cas_devices_list(NULL);
  const CasDevice *fastest = devices->pdata[0];
  gint64 record = -1;
  for (guint i = 1; i < devices->len; i++) {
    const CasDevice *device = devices->pdata[i];
    if (!device->is_gpu)
      continue;
    record = record < 0 ? time_wide_trial(fastest->id, data, threads) : record;
    gint64 time = time_wide_trial(device->id, data, threads);
    fastest = time < record ? device : fastest;
    record = MIN(record, time);
  }
  return g_strdup(fastest->id);
}

CasBackend *cas_device_open_wide(const char *id, const CasDataset *data, int threads,
                                 GError **error) {
  if (!cas_device_id_check(id, error))
    return NULL;
  g_autofree char *chosen =
      g_str_equal(id, "auto") ? choose_fastest_wide(data, threads) : g_strdup(id);
  return open_wide(chosen, data, threads, error);
}
