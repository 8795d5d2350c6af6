#pragma once

/* The wide backend: training as matrix products, written once for the CPU and OpenCL. It does
 * every plan on groups over ranges, and borrows the data set's rows where it can. */

#include "compute/matrix-device.h"

/* Takes the device, even on failure. */
CasBackend *cas_wide_backend_new(const CasDataset *data, CasMatrixDevice *device, GError **error);

/* The bytes that the backend allocates on a device that shares the host's memory. */
double cas_wide_memory(const CasDataset *data, const CasWorkSize *size, int chunk_rows);
