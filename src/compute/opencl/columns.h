#pragma once

/* The general path's device on OpenCL. */

#include "compute/column-device.h"
#include "compute/opencl/shapes.h"

/* For device `index` of cas_cl_list_devices(). `tuning` may be NULL. */
CasColumnDevice *cas_opencl_columns_new(const CasDataset *data, int index,
                                        const CasClTuning *tuning, GError **error);
