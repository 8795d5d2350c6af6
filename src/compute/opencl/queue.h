#pragma once

/* A command queue with kernels of its own, for one thread at a time. The first failure is
 * remembered and turns the calls after it into no-ops, so a sequence needs one check, at
 * cas_cl_queue_wait(). */

#include "compute/opencl/context.h"

#define CAS_CL_MAX_KERNELS 8

typedef struct {
  CasClContext *context;
  const CasClApi *cl;
  cl_command_queue commands;
  cl_program program;
  cl_kernel kernels[CAS_CL_MAX_KERNELS];
  int n_kernels;
  CasDeviceTraffic traffic;
  GError *failure;
} CasClQueue;

/* `names` end with NULL. A failure to set up is reported by the first wait. */
CasClQueue *cas_cl_queue_new(CasClContext *context, CasPath path, const CasClShape *shape,
                             const char *const *names);
void cas_cl_queue_free(CasClQueue *queue);

/* One more of the same program. Returns its number. */
int cas_cl_queue_add_kernel(CasClQueue *queue, const char *name);

/* NULL on failure. */
cl_mem cas_cl_queue_new_buffer(CasClQueue *queue, gsize size);

/* One that holds the bytes, if there are any, and surely has its memory. NULL where the device
 * refuses it, which is no failure of the queue. */
cl_mem cas_cl_queue_try_buffer(CasClQueue *queue, gsize size, const void *bytes);

/* A buffer that grows as needed. */
typedef struct {
  cl_mem memory;
  gsize size;
} CasClBuffer;

/* Its contents are lost when it grows. */
void cas_cl_queue_reserve(CasClQueue *queue, CasClBuffer *buffer, gsize size);
void cas_cl_queue_release(CasClQueue *queue, CasClBuffer *buffer);

/* In bytes. None blocks: the host's memory must stay in place until the next wait. */
void cas_cl_queue_write(CasClQueue *queue, cl_mem to, gsize at, const void *bytes, gsize size);
void cas_cl_queue_read(CasClQueue *queue, cl_mem from, gsize at, void *bytes, gsize size);
void cas_cl_queue_copy(CasClQueue *queue, cl_mem to, gsize to_at, cl_mem from, gsize from_at,
                       gsize size);

/* A kernel that is being given its arguments, in order. */
typedef struct {
  CasClQueue *queue;
  int kernel;
  cl_uint n_arguments;
} CasClCall;

void cas_cl_pass(CasClCall *call, gsize size, const void *value);

/* Launches across x down work-groups of that many items. */
void cas_cl_launch(const CasClCall *call, int items, gsize across, gsize down);

gboolean cas_cl_queue_wait(CasClQueue *queue, GError **error);
