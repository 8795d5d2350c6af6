#include "devices/devices.h"

#include "compute/cpu/cpu.h"
#include "compute/opencl/opencl.h"
#include "core/error.h"
#include "devices/advice.h"
#include "devices/device-checks.h"
#include "devices/failsafe.h"
#include "devices/probe.h"
#include "devices/race.h"

static void free_device(gpointer data) {
  CasDevice *device = data;
  g_free(device->id);
  g_free(device->name);
  g_free(device->driver);
  g_free(device->rejection);
  g_free(device);
}

static gboolean check_all(GPtrArray *devices, CasCheckPolicy policy,
                          const CasDeviceWatcher *watcher, GError **error) {
  GError *stop = NULL;
  for (guint i = 0; i < devices->len; i++)
    for (int path = 0; !stop && path < CAS_N_PATHS; path++)
      cas_device_passes_check(devices->pdata[i], path, policy, watcher, &stop);
  if (stop)
    g_propagate_error(error, stop);
  return !stop;
}

static GPtrArray *list_unchecked(GError **opencl_error) {
  GPtrArray *devices = g_ptr_array_new_with_free_func(free_device);
  CasDevice cpu = {.id = g_strdup("cpu"), .name = cas_cpu_name(cas_cpu_instruction_set(0))};
  g_ptr_array_add(devices, g_memdup2(&cpu, sizeof cpu));
  cas_probe_list(devices, opencl_error);
  return devices;
}

GPtrArray *cas_devices_list(GError **opencl_error) {
  GPtrArray *devices = list_unchecked(opencl_error);
  check_all(devices, CAS_CHECK_NEVER, NULL, NULL);
  return devices;
}

gboolean cas_devices_check(GPtrArray *devices, gboolean again, const CasDeviceWatcher *watcher,
                           GError **error) {
  g_autoptr(GPtrArray) fresh = list_unchecked(NULL);
  for (guint i = 0; again && i < devices->len; i++) {
    gpointer rejected_before = devices->pdata[i];
    devices->pdata[i] = fresh->pdata[i];
    fresh->pdata[i] = rejected_before;
  }
  return check_all(devices, again ? CAS_CHECK_AGAIN : CAS_CHECK_IF_UNKNOWN, watcher, error);
}

char *cas_devices_advice(const GPtrArray *devices) {
  for (guint i = 0; i < devices->len; i++)
    if (((const CasDevice *)devices->pdata[i])->is_gpu)
      return NULL;
  return cas_advise_on_gpus(CAS_PCI_DEVICES);
}

gboolean cas_device_id_check(const char *id, GError **error) {
  static const char *const names[] = {"auto", "cpu", "opencl", NULL};
  return g_strv_contains(names, id) || cas_opencl_index(id) >= 0 ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("The device must be auto, cpu, opencl or opencl:N, not “%s”."), id);
}

static gboolean is_stop(const GError *error) {
  return g_error_matches(error, CAS_ERROR, CAS_ERROR_STOPPED);
}

/* The job as an OpenCL device takes it. */
static CasDeviceJob for_opencl(const CasDeviceJob *job) {
  CasDeviceJob own = *job;
  if (job->path == CAS_PATH_NARROW && job->n_weights > CAS_OPENCL_MAX_NARROW_WEIGHTS)
    own.path = CAS_PATH_WIDE;
  return own;
}

static gboolean is_usable(CasDevice *device, const CasDeviceJob *job, GError **error) {
  if (cas_device_passes_check(device, job->path, CAS_CHECK_IF_UNKNOWN, &job->watcher, error))
    return TRUE;
  return device->rejection && cas_fail(error, CAS_ERROR_DEVICE, _("%s cannot be used: %s."),
                                       device->name, device->rejection);
}

/* The first usable GPU, or else the first usable device, or else the first, for its rejection. */
static CasDevice *choose_opencl(const GPtrArray *devices, const CasDeviceJob *job) {
  for (int needs_gpu = 1; needs_gpu >= 0; needs_gpu--)
    for (guint i = 1; i < devices->len; i++) {
      CasDevice *device = devices->pdata[i];
      if (device->is_gpu >= needs_gpu && (is_usable(device, job, NULL) || !device->rejection))
        return device;
    }
  return devices->pdata[1];
}

static CasBackend *open_checked(const CasDevice *device, const CasDeviceJob *job, GError **error) {
  return cas_device_open_tuned(device->id, &device->tunings[job->path], job->path, job->data,
                               job->threads, error);
}

/* A list of that one device. */
static GPtrArray *find_opencl(const char *id, const CasDeviceJob *job, char **notice,
                              GError **error) {
  g_autoptr(GError) none = NULL;
  g_autoptr(GPtrArray) devices = cas_devices_list(&none);
  g_autofree char *advice = cas_devices_advice(devices);
  int index = cas_opencl_index(id);
  if (none)
    g_set_error(error, none->domain, none->code, "%s%s%s", none->message, advice ? " " : "",
                advice ? advice : "");
  else if (index + 1 >= (int)devices->len)
    cas_error_set(error, CAS_ERROR_DEVICE,
                  _("There is no device opencl:%d; the last one is opencl:%u."), index,
                  devices->len - 2);
  if (none || index + 1 >= (int)devices->len)
    return NULL;
  CasDevice *device = index < 0 ? choose_opencl(devices, job) : devices->pdata[index + 1];
  if (!is_usable(device, job, error))
    return NULL;
  if (notice && index < 0)
    *notice = g_steal_pointer(&advice);
  for (int i = (int)devices->len - 1; i >= 0; i--)
    if (devices->pdata[i] != device)
      g_ptr_array_remove_index(devices, i);
  return g_steal_pointer(&devices);
}

static CasBackend *open_opencl(const char *id, const CasDeviceJob *job, GError **error) {
  g_autofree char *notice = NULL;
  g_autoptr(GPtrArray) found = find_opencl(id, job, &notice, error);
  CasBackend *backend = found ? open_checked(found->pdata[0], job, error) : NULL;
  if (backend)
    backend->notice = g_steal_pointer(&notice);
  return backend;
}

static CasBackend *open_named(const char *id, const CasDeviceJob *job, GError **error) {
  if (g_str_equal(id, "cpu"))
    return cas_device_open_unchecked(id, job->path, job->data, job->threads, error);
  CasDeviceJob own = for_opencl(job);
  return cas_device_id_check(id, error) ? open_opencl(id, &own, error) : NULL;
}

/* The GPUs that pass their checks. `setback` gets a stop, or the first reason for passing one over.
 */
static GPtrArray *list_challengers(const CasDeviceJob *job, GError **setback) {
  g_autoptr(GError) none = NULL;
  GPtrArray *devices = cas_devices_list(&none);
  g_autofree char *advice = cas_devices_advice(devices);
  if (g_error_matches(none, CAS_ERROR, CAS_ERROR_DRIVER))
    g_propagate_error(setback, g_steal_pointer(&none));
  else if (advice)
    cas_error_set(setback, CAS_ERROR_DEVICE, "%s", advice);
  for (int i = (int)devices->len - 1; i >= 0; i--) {
    CasDevice *device = devices->pdata[i];
    g_autoptr(GError) failure = NULL;
    if (!device->is_gpu || !is_usable(device, job, &failure))
      g_ptr_array_remove_index(devices, i);
    if (failure && (!*setback || is_stop(failure))) {
      g_clear_error(setback);
      *setback = g_steal_pointer(&failure);
    }
  }
  return devices;
}

GPtrArray *cas_devices_meant_by(const char *id, const CasDeviceJob *job, GError **error) {
  if (g_str_equal(id, "auto"))
    return list_challengers(job, error);
  return cas_device_id_check(id, error) ? find_opencl(id, job, NULL, error) : NULL;
}

const char *cas_device_preferred(void) {
  const char *id = g_getenv("CASCADE_LAB_PREFERRED_DEVICE");
  return id && *id && !g_str_equal(id, "auto") ? id : NULL;
}

/* NULL where it is the CPU. */
static CasBackend *open_fastest_gpu(const CasDeviceJob *job, char **reason, GError **setback) {
  if (!cas_is_worth_a_race(job)) {
    *reason = g_strdup(_("The job is too small to repay starting a GPU."));
    return NULL;
  }
  CasDeviceJob own = for_opencl(job);
  g_autoptr(GPtrArray) gpus = list_challengers(&own, setback);
  if (gpus->len == 0 || is_stop(*setback)) {
    *reason = g_strdup(_("There is no GPU that can be used."));
    return NULL;
  }
  const CasDevice *winner = cas_race(gpus, job, own.path, reason);
  return winner ? open_checked(winner, &own, *setback ? NULL : setback) : NULL;
}

static CasBackend *open_automatic(const CasDeviceJob *job, GError **error) {
  const char *preferred = cas_device_preferred();
  g_autoptr(GError) setback = NULL;
  g_autofree char *reason = NULL;
  CasBackend *backend =
      preferred ? open_named(preferred, job, &setback) : open_fastest_gpu(job, &reason, &setback);
  if (is_stop(setback)) {
    g_propagate_error(error, g_steal_pointer(&setback));
    return NULL;
  }
  if (!backend && !(backend = open_named("cpu", job, error)))
    return NULL;
  backend->reason = g_steal_pointer(&reason);
  if (!g_str_equal(backend->id, "cpu"))
    return cas_failsafe_backend_new(backend, job->path, job->threads);
  if (setback)
    backend->notice = g_strdup_printf(_("Training runs on the CPU. %s"), setback->message);
  return backend;
}

CasBackend *cas_device_open(const char *id, const CasDeviceJob *job, GError **error) {
  return g_str_equal(id, "auto") ? open_automatic(job, error) : open_named(id, job, error);
}
