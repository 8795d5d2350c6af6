#include "compute/opencl/queue.h"

#include "compute/opencl/program.h"
#include "core/error.h"

/* Makes the call unless something has failed, and remembers its failure. */
#define CALL(queue, name, ...)                                                                     \
  ((queue)->failure || cas_cl_check((queue)->cl->name(__VA_ARGS__), "cl" #name, &(queue)->failure))

CasClQueue *cas_cl_queue_new(CasClContext *context, CasPath path, const CasClShape *shape,
                             const char *const *names) {
  CasClQueue *queue = g_new(CasClQueue, 1);
  *queue = (CasClQueue){context, .cl = &context->cl};
  cl_int status = CL_SUCCESS;
  queue->commands = queue->cl->CreateCommandQueue(context->context, context->device, 0, &status);
  if (!cas_cl_check(status, "clCreateCommandQueue", &queue->failure))
    return queue;
  queue->program = cas_cl_program(context, path, shape, &queue->failure);
  for (int k = 0; names[k]; k++)
    cas_cl_queue_add_kernel(queue, names[k]);
  return queue;
}

int cas_cl_queue_add_kernel(CasClQueue *queue, const char *name) {
  if (!queue->failure) {
    cl_int status = CL_SUCCESS;
    queue->kernels[queue->n_kernels] = queue->cl->CreateKernel(queue->program, name, &status);
    cas_cl_check(status, "clCreateKernel", &queue->failure);
  }
  return queue->n_kernels++;
}

void cas_cl_queue_free(CasClQueue *queue) {
  for (int k = 0; k < CAS_CL_MAX_KERNELS; k++)
    g_clear_pointer(&queue->kernels[k], queue->cl->ReleaseKernel);
  g_clear_pointer(&queue->commands, queue->cl->ReleaseCommandQueue);
  g_clear_error(&queue->failure);
  g_free(queue);
}

cl_mem cas_cl_queue_new_buffer(CasClQueue *queue, gsize size) {
  if (queue->failure)
    return NULL;
  if (size > queue->context->max_buffer_size) {
    g_autofree char *needed = g_format_size(size);
    g_autofree char *allowed = g_format_size(queue->context->max_buffer_size);
    cas_error_set(&queue->failure, CAS_ERROR_DEVICE,
                  _("This job needs a buffer of %s, and the OpenCL device allows %s."), needed,
                  allowed);
    return NULL;
  }
  cl_int status = CL_SUCCESS;
  cl_mem buffer =
      queue->cl->CreateBuffer(queue->context->context, CL_MEM_READ_WRITE, size, NULL, &status);
  return cas_cl_check(status, "clCreateBuffer", &queue->failure) ? buffer : NULL;
}

/* A driver may put off finding the memory until a buffer is first used, so it is written at once.
 */
cl_mem cas_cl_queue_try_buffer(CasClQueue *queue, gsize size, const void *bytes) {
  if (queue->failure || !cas_cl_queue_wait(queue, NULL))
    return NULL;
  static const float zero = 0;
  cl_mem buffer = cas_cl_queue_new_buffer(queue, size);
  cas_cl_queue_write(queue, buffer, 0, bytes ? bytes : &zero, bytes ? size : sizeof zero);
  if (!cas_cl_queue_wait(queue, NULL))
    g_clear_pointer(&buffer, queue->cl->ReleaseMemObject);
  g_clear_error(&queue->failure);
  return buffer;
}

void cas_cl_queue_reserve(CasClQueue *queue, CasClBuffer *buffer, gsize size) {
  if (size <= buffer->size)
    return;
  cas_cl_queue_release(queue, buffer);
  /* Networks grow a unit at a time, so leave room for the next few. */
  size = MAX(size, MIN(size + size / 4, queue->context->max_buffer_size));
  buffer->memory = cas_cl_queue_new_buffer(queue, size);
  buffer->size = buffer->memory ? size : 0;
}

void cas_cl_queue_release(CasClQueue *queue, CasClBuffer *buffer) {
  g_clear_pointer(&buffer->memory, queue->cl->ReleaseMemObject);
  buffer->size = 0;
}

void cas_cl_queue_write(CasClQueue *queue, cl_mem to, gsize at, const void *bytes, gsize size) {
  (void)CALL(queue, EnqueueWriteBuffer, queue->commands, to, CL_FALSE, at, size, bytes, 0, NULL,
             NULL);
}

void cas_cl_queue_read(CasClQueue *queue, cl_mem from, gsize at, void *bytes, gsize size) {
  (void)CALL(queue, EnqueueReadBuffer, queue->commands, from, CL_FALSE, at, size, bytes, 0, NULL,
             NULL);
}

void cas_cl_queue_copy(CasClQueue *queue, cl_mem to, gsize to_at, cl_mem from, gsize from_at,
                       gsize size) {
  if (size > 0)
    (void)CALL(queue, EnqueueCopyBuffer, queue->commands, from, to, from_at, to_at, size, 0, NULL,
               NULL);
}

void cas_cl_pass(CasClCall *call, gsize size, const void *value) {
  (void)CALL(call->queue, SetKernelArg, call->queue->kernels[call->kernel], call->n_arguments++,
             size, value);
}

void cas_cl_launch(const CasClCall *call, int items, gsize across, gsize down) {
  CasClQueue *queue = call->queue;
  const size_t global[] = {across * items, down};
  const size_t local[] = {items, 1};
  queue->traffic.launches++;
  queue->traffic.work_groups += across * down;
  (void)CALL(queue, EnqueueNDRangeKernel, queue->commands, queue->kernels[call->kernel], 2, NULL,
             global, local, 0, NULL, NULL);
}

gboolean cas_cl_queue_wait(CasClQueue *queue, GError **error) {
  queue->traffic.blocking_reads++;
  /* Even after a failure: earlier commands may still be using the host's memory. */
  cl_int status = queue->commands ? queue->cl->Finish(queue->commands) : CL_SUCCESS;
  if (!queue->failure)
    cas_cl_check(status, "clFinish", &queue->failure);
  if (queue->failure)
    g_propagate_error(error, g_error_copy(queue->failure));
  return !queue->failure;
}
