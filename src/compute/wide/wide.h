#pragma once

/* The backend for mini-batches and large data: training as matrix products, written once for the
 * CPU and OpenCL. It takes cascades and layered networks, without masks. */

#include "compute/matrix-device.h"

/* Takes the device, even on failure. */
CasBackend *cas_wide_backend_new(const CasDataset *data, CasMatrixDevice *device, GError **error);

/* Fills `sums` (rows x outputs) with what the network's outputs are before their activation.
 * Check `interrupted` afterwards. */
gboolean cas_wide_project(CasBackend *backend, const CasNetwork *network, CasPart part, float *sums,
                          GError **error);
