#include "devices/devices.h"

#include "compute/cpu/cpu.h"
#include "core/error.h"
#include "devices/device-checks.h"
#include "devices/failsafe.h"
#include "devices/probe.h"
#include "network/cascade.h"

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
  g_free(device->driver);
  g_free(device->rejection);
  g_free(device);
}

static GPtrArray *list_checked(CasCheckPolicy policy, GError **opencl_error) {
  GPtrArray *devices = g_ptr_array_new_with_free_func(free_device);
  CasDevice cpu = {.id = g_strdup("cpu"), .name = cas_cpu_name(cas_cpu_instruction_set(0))};
  g_ptr_array_add(devices, g_memdup2(&cpu, sizeof cpu));
  cas_probe_list(devices, opencl_error);
  for (guint i = 0; i < devices->len; i++)
    for (int path = 0; path < CAS_N_PATHS; path++)
      cas_device_passes_check(devices->pdata[i], path, policy);
  return devices;
}

GPtrArray *cas_devices_list(GError **opencl_error) {
  return list_checked(CAS_CHECK_NEVER, opencl_error);
}

GPtrArray *cas_devices_check(GError **opencl_error) {
  return list_checked(CAS_CHECK_AGAIN, opencl_error);
}

gboolean cas_device_id_check(const char *id, GError **error) {
  static const char *const names[] = {"auto", "cpu", "opencl", NULL};
  return g_strv_contains(names, id) || cas_opencl_index(id) >= 0 ||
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

/* The first usable GPU, or else the first usable device, or else the first, for its rejection. */
static CasDevice *choose_opencl(const GPtrArray *devices, CasPath path) {
  for (int needs_gpu = 1; needs_gpu >= 0; needs_gpu--)
    for (guint i = 1; i < devices->len; i++) {
      CasDevice *device = devices->pdata[i];
      if (device->is_gpu >= needs_gpu &&
          cas_device_passes_check(device, path, CAS_CHECK_IF_UNKNOWN))
        return device;
    }
  return devices->pdata[1];
}

static gboolean is_usable(CasDevice *device, CasPath path, GError **error) {
  return cas_device_passes_check(device, path, CAS_CHECK_IF_UNKNOWN) ||
         cas_fail(error, CAS_ERROR_DEVICE, _("%s cannot be used: %s."), device->name,
                  device->rejection);
}

/* The id of the device that opencl or opencl:N names, once that has passed its check. */
static char *find_usable(const char *id, CasPath path, GError **error) {
  g_autoptr(GPtrArray) devices = cas_devices_list(error);
  int n_found = (int)devices->len - 1;
  int index = cas_opencl_index(id);
  if (n_found > 0 && index >= n_found)
    cas_error_set(error, CAS_ERROR_DEVICE,
                  _("There is no device opencl:%d; the last one is opencl:%u."), index,
                  (guint)n_found - 1);
  if (n_found == 0 || index >= n_found)
    return NULL;
  CasDevice *device = index < 0 ? choose_opencl(devices, path) : devices->pdata[index + 1];
  return is_usable(device, path, error) ? g_strdup(device->id) : NULL;
}

CasMatrixDevice *cas_matrix_device_open(const char *id, int threads, GError **error) {
  g_autofree char *named =
      g_str_equal(id, "opencl") ? find_usable(id, CAS_PATH_WIDE, error) : g_strdup(id);
  return named ? cas_matrix_device_open_unchecked(named, threads, error) : NULL;
}

static CasBackend *open_named(const char *id, CasPath path, const CasDataset *data, int threads,
                              GError **error) {
  if (!cas_device_id_check(id, error))
    return NULL;
  g_autofree char *usable = g_str_equal(id, "cpu") ? g_strdup(id) : find_usable(id, path, error);
  return usable ? cas_device_open_unchecked(usable, path, data, threads, error) : NULL;
}

static gboolean is_worth_a_gpu(const CasDataset *data, CasPath path) {
  double rows = data->parts[CAS_TRAIN].n_rows;
  if (path == CAS_PATH_WIDE)
    return rows * data->n_inputs * data->n_outputs >= MIN_GPU_WORK;
  g_autoptr(CasNetwork) typical = trial_network(data);
  return rows * typical->n_weights >= MIN_GPU_WORK;
}

/* The GPUs that pass their checks. `setback` gets the first reason for passing one over. */
static GPtrArray *list_challengers(CasPath path, GError **setback) {
  g_autoptr(GError) none = NULL;
  GPtrArray *devices = cas_devices_list(&none);
  if (g_error_matches(none, CAS_ERROR, CAS_ERROR_DRIVER))
    g_propagate_error(setback, g_steal_pointer(&none));
  for (int i = (int)devices->len - 1; i >= 0; i--) {
    CasDevice *device = devices->pdata[i];
    if (!device->is_gpu || !is_usable(device, path, *setback ? NULL : setback))
      g_ptr_array_remove_index(devices, i);
  }
  return devices;
}

static CasBackend *open_fastest_narrow(const GPtrArray *gpus, const CasDataset *data, int threads,
                                       GError **setback) {
  CasBackend *fastest = cas_device_open_unchecked("cpu", CAS_PATH_NARROW, data, threads, NULL);
  for (guint i = 0; i < gpus->len; i++) {
    CasBackend *gpu = cas_device_open_unchecked(((CasDevice *)gpus->pdata[i])->id, CAS_PATH_NARROW,
                                                data, threads, *setback ? NULL : setback);
    if (gpu)
      fastest = cas_device_race(fastest, gpu);
  }
  return fastest;
}

/* A few batches tell the devices apart, and spare the losers an upload of all rows. */
static gint64 time_wide_trial(const char *id, const CasDataset *data, int threads) {
  CasDataset few = {data->task, data->n_inputs, data->n_outputs, {data->parts[CAS_TRAIN]}};
  few.parts[CAS_TRAIN].n_rows = MIN(few.parts[CAS_TRAIN].n_rows, TRIAL_ROWS);
  g_autoptr(CasBackend) backend = cas_device_open_unchecked(id, CAS_PATH_WIDE, &few, threads, NULL);
  return backend ? time_trial(backend, TRIAL_BATCH) : G_MAXINT64;
}

/* NULL where the CPU is the fastest. */
static CasBackend *open_fastest_wide(const GPtrArray *gpus, const CasDataset *data, int threads,
                                     GError **setback) {
  const char *fastest = NULL;
  gint64 record = gpus->len > 0 ? time_wide_trial("cpu", data, threads) : 0;
  for (guint i = 0; i < gpus->len; i++) {
    const char *id = ((CasDevice *)gpus->pdata[i])->id;
    gint64 time = time_wide_trial(id, data, threads);
    fastest = time < record ? id : fastest;
    record = MIN(record, time);
  }
  return fastest ? cas_device_open_unchecked(fastest, CAS_PATH_WIDE, data, threads,
                                             *setback ? NULL : setback)
                 : NULL;
}

static CasBackend *open_automatic(CasPath path, const CasDataset *data, int threads,
                                  GError **error) {
  const char *preferred = g_getenv("CASCADE_LAB_PREFERRED_DEVICE");
  g_autoptr(GError) setback = NULL;
  CasBackend *backend = NULL;
  if (preferred && *preferred && !g_str_equal(preferred, "auto")) {
    backend = open_named(preferred, path, data, threads, &setback);
  } else if (is_worth_a_gpu(data, path)) {
    g_autoptr(GPtrArray) gpus = list_challengers(path, &setback);
    backend = (path == CAS_PATH_WIDE ? open_fastest_wide : open_fastest_narrow)(gpus, data, threads,
                                                                                &setback);
  }
  if (!backend)
    backend = cas_device_open_unchecked("cpu", path, data, threads, error);
  if (backend && !g_str_equal(backend->id, "cpu"))
    return cas_failsafe_backend_new(backend, path, threads);
  if (backend && setback)
    backend->notice = g_strdup_printf(_("Training runs on the CPU. %s"), setback->message);
  return backend;
}

CasBackend *cas_device_open(const char *id, CasPath path, const CasDataset *data, int threads,
                            GError **error) {
  return g_str_equal(id, "auto") ? open_automatic(path, data, threads, error)
                                 : open_named(id, path, data, threads, error);
}
