#pragma once

/* One device, and its backends. These functions load its driver into this process with no
 * precaution, so programs go through devices.h. */

#include "compute/matrix-device.h"

#define CAS_OPENCL_PREFIX "opencl:"

typedef struct {
  char *id; /* what --device takes */
  char *name;
  char *driver; /* its version; NULL for the CPU */
  gboolean is_gpu;
  char *rejection; /* why it cannot be used, or NULL */
} CasDevice;

/* N of "opencl:N", or -1. */
int cas_opencl_index(const char *id);

/* `id` is cpu or opencl:N. */
CasBackend *cas_device_open_unchecked(const char *id, CasPath path, const CasDataset *data,
                                      int threads, GError **error);
CasMatrixDevice *cas_matrix_device_open_unchecked(const char *id, int threads, GError **error);

/* The most bytes that a backend on the CPU takes, besides the data set and the caller's fits and
 * pools. Where the address space is limited, that includes what threads and OpenBLAS reserve and
 * mostly leave untouched. On OpenCL most of it lies on the device, and the driver adds its own. */
double cas_backend_memory(CasPath path, const CasDataset *data, const CasWorkSize *size);
