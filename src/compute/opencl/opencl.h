#pragma once

/* The narrow backend on an OpenCL device. */

#include "compute/opencl/shapes.h"

/* Above this many weights, one tile of rows could pass the time budget of a launch. */
#define CAS_OPENCL_MAX_NARROW_WEIGHTS 50000

/* For device `index` of cas_cl_list_devices(). `tuning` may be NULL. */
CasBackend *cas_opencl_backend_new(const CasDataset *data, int index, const CasClTuning *tuning,
                                   GError **error);
