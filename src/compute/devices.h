#pragma once

#include "compute/matrix-device.h"

typedef struct {
  char *id; /* what --device takes */
  char *name;
  gboolean is_gpu;
  char *rejection; /* why it cannot be used, or NULL */
} CasDevice;

/* CasDevice: the CPU, then the OpenCL devices. If there are none of those, `opencl_error` says
 * why. This loads the drivers, which can take seconds. */
GPtrArray *cas_devices_list(GError **opencl_error);

/* Whether `id` is auto, cpu, opencl or opencl:N. Loads no driver. */
gboolean cas_device_id_check(const char *id, GError **error);

/* Loads the data onto the named device, or fails with the reason. `opencl` is the first usable
 * GPU, or else the first usable OpenCL device. `auto` is the CPU unless the job is large and a GPU
 * proves faster on it. `threads` of 0 means one a processor. */
CasBackend *cas_device_open(const char *id, const CasDataset *data, int threads, GError **error);

/* The same with the wide backend, which takes mini-batches and does not copy the data on the CPU.
 */
CasBackend *cas_device_open_wide(const char *id, const CasDataset *data, int threads,
                                 GError **error);

/* `id` is valid, and not auto. */
CasMatrixDevice *cas_matrix_device_open(const char *id, int threads, GError **error);

/* Times a few epochs of a typical cascade on both, frees the slower and returns the other.
 * A challenger that fails loses. */
CasBackend *cas_device_race(CasBackend *holder, CasBackend *challenger);
