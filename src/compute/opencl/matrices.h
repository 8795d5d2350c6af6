#pragma once

/* The wide path's operations on an OpenCL device. */

#include "compute/matrix-device.h"
#include "compute/opencl/queue.h"

/* For device `index` of cas_cl_list_devices(). `tuning` may be NULL. */
CasMatrixDevice *cas_opencl_device_new(int index, const CasClTuning *tuning, GError **error);

/* For other kernels, which then run in order with its operations. */
CasClQueue *cas_opencl_device_queue(CasMatrixDevice *device);

/* How a product is cut up. Only its splits change the rounding, and the speeds do not move them. */
typedef struct {
  gboolean is_small; /* it takes the small tiles */
  int n_tiles;       /* of all splits */
  int n_splits, split_depth;
  int tiles_a_launch;
  double launch_seconds; /* by the tuning's speeds */
} CasProductCut;

CasProductCut cas_cut_product(const CasClTuning *tuning, int compute_units,
                              const CasProductPlan *plan);
