#pragma once

/* The general backend: training in one batch for networks with listed sources, ties and memories,
 * and for sequences. It is written once for the CPU and OpenCL. */

#include "compute/column-device.h"

/* Takes the device. */
CasBackend *cas_general_backend_new(const CasDataset *data, CasColumnDevice *device);

/* The bytes of its programs and their sums. */
double cas_general_memory(const CasWorkSize *size);
