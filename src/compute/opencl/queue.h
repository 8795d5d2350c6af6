#pragma once

/* One OpenCL device with the kernels built for it. The first failure is remembered and turns the
 * calls after it into no-ops, so a sequence needs one check, at cas_cl_queue_wait(). */

#include "compute/backend.h"
#include "compute/opencl/api.h"
#include "kernels/launch.h"

/* An epochs, a pass and an update kernel follow one another. */
typedef enum {
  CAS_KERNEL_FIT_EPOCHS,
  CAS_KERNEL_FIT_PASS,
  CAS_KERNEL_FIT_UPDATE,
  CAS_KERNEL_SEARCH_EPOCHS,
  CAS_KERNEL_SEARCH_PASS,
  CAS_KERNEL_SEARCH_UPDATE,
  CAS_KERNEL_FREEZE,
  CAS_KERNEL_FIND_RESIDUALS,
  CAS_KERNEL_NORMALISE_RESIDUALS,
  CAS_N_KERNELS,
} CasKernel;

/* In the order of the kernels' parameters. */
typedef enum {
  CAS_BUFFER_TASKS,
  CAS_BUFFER_GROUPS,
  CAS_BUFFER_VALUES,
  CAS_BUFFER_NODES,
  CAS_BUFFER_TARGETS,
  CAS_BUFFER_RESIDUALS,
  CAS_BUFFER_SCRATCH,
  CAS_BUFFER_SUMS,
  CAS_BUFFER_CHECKS,
  CAS_N_BUFFERS,
} CasBuffer;

typedef struct {
  CasClApi cl;
  cl_context context;
  cl_command_queue commands;
  cl_program program;
  cl_kernel kernels[CAS_N_KERNELS];
  cl_mem buffers[CAS_N_BUFFERS];
  gsize sizes[CAS_N_BUFFERS];
  gsize local_size;
  cl_uint compute_units;
  cl_ulong max_buffer_size;
  CasDeviceTraffic *traffic;
  GError *failure;
} CasClQueue;

typedef struct {
  const char *const *files; /* in kernels/; NULL-terminated, as are the kernels' names */
  const char *const *kernels;
  const char *options;
} CasClProgram;

/* A failure to set up is reported by the first wait. The second has the narrow kernels. */
CasClQueue *cas_cl_queue_new_for(const CasClApi *cl, const CasClDevice *device,
                                 CasDeviceTraffic *traffic, const CasClProgram *program);
CasClQueue *cas_cl_queue_new(const CasClApi *cl, const CasClDevice *device,
                             CasDeviceTraffic *traffic);
void cas_cl_queue_free(CasClQueue *queue);

/* Remembers a status that is the first failure. Returns whether all is well so far. */
gboolean cas_cl_queue_check(CasClQueue *queue, cl_int status, const char *call);

/* The largest work-group that a kernel can have. */
gsize cas_cl_queue_most_items(CasClQueue *queue, const CasClDevice *device, int kernel);

/* With `bytes`, a read-only copy of them. NULL on failure. */
cl_mem cas_cl_queue_new_buffer(CasClQueue *queue, gsize size, const void *bytes);

/* Grows a buffer to at least `size` bytes, keeping its first `kept` bytes. */
void cas_cl_queue_reserve(CasClQueue *queue, CasBuffer buffer, gsize size, gsize kept);

/* Neither blocks: the host's memory must stay in place until the next wait. */
void cas_cl_queue_write(CasClQueue *queue, CasBuffer buffer, const void *bytes, gsize size);
void cas_cl_queue_read(CasClQueue *queue, CasBuffer buffer, void *bytes, gsize size);

void cas_cl_queue_bind(CasClQueue *queue, CasKernel kernel, const CasLayout *layout, int passes);
void cas_cl_queue_launch(CasClQueue *queue, CasKernel kernel, int n_work_groups);

gboolean cas_cl_queue_wait(CasClQueue *queue, GError **error);
