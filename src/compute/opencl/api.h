#pragma once

/* OpenCL is loaded when first asked for, so the program starts, and trains on the CPU, on a
 * machine that has no OpenCL library. */

#define CL_TARGET_OPENCL_VERSION 120
#include "compute/opencl/shapes.h"

#include <CL/cl.h>

#define CAS_CL_FUNCTIONS(X)                                                                        \
  X(GetPlatformIDs)                                                                                \
  X(GetDeviceIDs)                                                                                  \
  X(GetDeviceInfo)                                                                                 \
  X(CreateContext)                                                                                 \
  X(CreateCommandQueue)                                                                            \
  X(ReleaseCommandQueue)                                                                           \
  X(CreateProgramWithSource)                                                                       \
  X(CreateProgramWithBinary)                                                                       \
  X(GetProgramInfo)                                                                                \
  X(BuildProgram)                                                                                  \
  X(GetProgramBuildInfo)                                                                           \
  X(ReleaseProgram)                                                                                \
  X(CreateKernel)                                                                                  \
  X(SetKernelArg)                                                                                  \
  X(ReleaseKernel)                                                                                 \
  X(CreateBuffer)                                                                                  \
  X(ReleaseMemObject)                                                                              \
  X(EnqueueWriteBuffer)                                                                            \
  X(EnqueueReadBuffer)                                                                             \
  X(EnqueueCopyBuffer)                                                                             \
  X(EnqueueNDRangeKernel)                                                                          \
  X(Finish)

#define CAS_CL_MEMBER(name) __typeof__(cl##name) *(name);
typedef struct {
  CAS_CL_FUNCTIONS(CAS_CL_MEMBER)
} CasClApi;

gboolean cas_cl_load(CasClApi *cl, GError **error);

/* Whether `status` is success. If not, the error names the call and the status. */
gboolean cas_cl_check(cl_int status, const char *call, GError **error);

typedef struct {
  cl_device_id id;
  char *name;
  char *driver; /* its version */
  gboolean is_gpu;
  char *rejection; /* why it cannot be used, or NULL */
  CasClTraits traits;
} CasClDevice;

/* CasClDevice, for all platforms in order. Fails, saying why, if there is none. */
GArray *cas_cl_list_devices(const CasClApi *cl, GError **error);

/* One of that list. Fails, saying why, if it is absent or cannot be used. */
const CasClDevice *cas_cl_usable_device(const GArray *devices, int index, GError **error);
