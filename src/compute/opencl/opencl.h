#pragma once

#include "compute/backend.h"

/* Weights x rows of an epoch that one work-group takes alone. Larger epochs are sliced. */
#define CAS_OPENCL_WORK_GROUP_LIMIT 4e6

/* Builds the kernels for device `index` of cas_cl_list_devices() and uploads the data. */
CasBackend *cas_opencl_backend_new(const CasDataset *data, int index, double work_group_limit,
                                   GError **error);
