#pragma once

/* Every way in which a backend can run. */

#include "compute/cpu/cpu.h"
#include "compute/matrix-device.h"
#include "compute/opencl/shapes.h"

typedef struct {
  CasPath path;
  const CasPasses *instruction_set; /* NULL on OpenCL */
  gboolean
      is_divided; /* narrow: spread over work-groups; wide: streamed; general: in many launches */
  gboolean is_staged; /* the OpenCL kernels have a shape for GPUs */
} CasVariant;

/* Adds "/GROUP/{cpu,opencl}/VARIANT/NAME" for each variant, which the test gets as its data. */
void cas_add_variant_tests(const char *group, const char *name, GTestDataFunc test);

/* NULL, with the test marked as skipped, if there is no OpenCL device. */
CasBackend *cas_variant_open(const CasVariant *variant, const CasDataset *data);

/* The likeliest shape of that kind for the tests' OpenCL device. */
const CasClShape *cas_test_shape(CasPath path, gboolean is_staged);

/* The OpenCL device that the tests use: CASCADE_LAB_OPENCL_DEVICE, or the first. */
int cas_test_opencl_index(void);

/* Whether CASCADE_LAB_SMALL_CASES asks for no more than a simulator can run. */
gboolean cas_test_is_simulated(void);
