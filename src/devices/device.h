#pragma once

/* One device, and its backends. These functions load its driver into this process with no
 * precaution, so programs go through devices.h. */

#include "compute/matrix-device.h"
#include "compute/opencl/shapes.h"

#define CAS_OPENCL_PREFIX "opencl:"

typedef struct {
  char *id; /* what --device takes */
  char *name;
  char *driver; /* its version; NULL for the CPU */
  gboolean is_gpu;
  char *rejection; /* why it cannot be used, or NULL */
  CasClTraits traits;
  CasClTuning tunings[CAS_N_PATHS]; /* once it has passed its check */
} CasDevice;

/* Who is told what a device is busy with before it can train. */
typedef struct {
  /* Called several times a second, and with NULL at the end. Returns FALSE to stop. May be NULL. */
  gboolean (*report)(gpointer data, const char *activity);
  gpointer data;
} CasDeviceWatcher;

/* What a device is wanted for. */
typedef struct {
  CasPath path;
  const CasDataset *data;
  int threads;      /* 0 for one a processor */
  double n_weights; /* of its largest network, or 0 if that is not known */
  int n_runs;       /* like it, that could run at once; 0 or 1 if it is alone */
  CasDeviceWatcher watcher;
} CasDeviceJob;

/* N of "opencl:N", or -1. */
int cas_opencl_index(const char *id);

/* `id` is cpu or opencl:N. `tuning` may be NULL. */
CasBackend *cas_device_open_tuned(const char *id, const CasClTuning *tuning, CasPath path,
                                  const CasDataset *data, int threads, GError **error);

static inline CasBackend *cas_device_open_unchecked(const char *id, CasPath path,
                                                    const CasDataset *data, int threads,
                                                    GError **error) {
  return cas_device_open_tuned(id, NULL, path, data, threads, error);
}

/* The most bytes that a backend on the CPU takes, besides the data set and the caller's fits and
 * pools. Where the address space is limited, that includes what threads and OpenBLAS reserve and
 * mostly leave untouched. On OpenCL most of it lies on the device, and the driver adds its own. */
double cas_backend_memory(CasPath path, const CasDataset *data, const CasWorkSize *size);
