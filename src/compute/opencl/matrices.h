#pragma once

#include "compute/matrix-device.h"

/* Who computes the large products that have nothing fused into them. */
typedef enum {
  CAS_PRODUCTS_FASTEST, /* on a GPU with CLBlast installed, whichever wins a race at each shape */
  CAS_PRODUCTS_OWN,
  CAS_PRODUCTS_RACED,   /* a race on any device */
  CAS_PRODUCTS_CLBLAST, /* fails if it is not installed */
} CasProducts;

/* Builds the wide path's kernels for device `index` of cas_cl_list_devices(). */
CasMatrixDevice *cas_opencl_device_new(int index, CasProducts products, GError **error);
