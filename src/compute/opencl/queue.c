#include "compute/opencl/queue.h"

#include "core/error.h"
#include "kernels-resource.h"

/* A processor runs a work-group's items in turn, so a short tile keeps it in its L1 cache. */
#define CPU_LOCAL_SIZE 32

gboolean cas_cl_queue_check(CasClQueue *queue, cl_int status, const char *call) {
  return !queue->failure && cas_cl_check(status, call, &queue->failure);
}

static char *read_source(const char *const *files) {
  GString *source = g_string_new(NULL);
  for (gsize i = 0; files[i]; i++) {
    g_autofree char *path = g_strconcat("/kernels/", files[i], NULL);
    g_autoptr(GBytes) text = g_resource_lookup_data(cas_kernels_get_resource(), path, 0, NULL);
    g_string_append_printf(source, "#line 1 \"%s\"\n%s", files[i],
                           (const char *)g_bytes_get_data(text, NULL));
  }
  return g_string_free(source, FALSE);
}

static void build_program(CasClQueue *queue, cl_device_id device, const CasClProgram *program) {
  g_autofree char *source = read_source(program->files);
  g_autofree char *options =
      g_strconcat("-cl-std=CL1.2 -cl-denorms-are-zero ", program->options, NULL);
  cl_int status = CL_SUCCESS;
  queue->program =
      queue->cl.CreateProgramWithSource(queue->context, 1, (const char **)&source, NULL, &status);
  if (!cas_cl_queue_check(queue, status, "clCreateProgramWithSource"))
    return;
  status = queue->cl.BuildProgram(queue->program, 1, &device, options, NULL, NULL);
  if (status != CL_BUILD_PROGRAM_FAILURE) {
    cas_cl_queue_check(queue, status, "clBuildProgram");
    return;
  }
  size_t size = 0;
  queue->cl.GetProgramBuildInfo(queue->program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree char *log = g_malloc0(size + 1);
  queue->cl.GetProgramBuildInfo(queue->program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  g_autofree char *text = g_utf8_make_valid(log, -1);
  cas_error_set(&queue->failure, CAS_ERROR_DEVICE,
                _("The OpenCL driver could not compile the kernels:\n%s"), text);
}

gsize cas_cl_queue_most_items(CasClQueue *queue, const CasClDevice *device, int kernel) {
  size_t limit = 1;
  cas_cl_queue_check(queue,
                     queue->cl.GetKernelWorkGroupInfo(queue->kernels[kernel], device->id,
                                                      CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                                      &limit, NULL),
                     "clGetKernelWorkGroupInfo");
  return limit;
}

static void create_kernels(CasClQueue *queue, const CasClDevice *device, const char *const *names) {
  for (int k = 0; names[k] && !queue->failure; k++) {
    cl_int status = CL_SUCCESS;
    queue->kernels[k] = queue->cl.CreateKernel(queue->program, names[k], &status);
    gsize limit = cas_cl_queue_check(queue, status, "clCreateKernel")
                      ? cas_cl_queue_most_items(queue, device, k)
                      : 1;
    queue->local_size = MIN(queue->local_size, limit);
  }
}

CasClQueue *cas_cl_queue_new_for(const CasClApi *cl, const CasClDevice *device,
                                 CasDeviceTraffic *traffic, const CasClProgram *program) {
  CasClQueue *queue = g_new(CasClQueue, 1);
  *queue = (CasClQueue){.cl = *cl,
                        .traffic = traffic,
                        .compute_units = 1,
                        .local_size = device->is_gpu ? CAS_MAX_LOCAL_SIZE : CPU_LOCAL_SIZE};
  cl->GetDeviceInfo(device->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof queue->compute_units,
                    &queue->compute_units, NULL);
  cl->GetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof queue->max_buffer_size,
                    &queue->max_buffer_size, NULL);

  cl_int status = CL_SUCCESS;
  queue->context = cl->CreateContext(NULL, 1, &device->id, NULL, NULL, &status);
  if (cas_cl_queue_check(queue, status, "clCreateContext"))
    queue->commands = cl->CreateCommandQueue(queue->context, device->id, 0, &status);
  if (cas_cl_queue_check(queue, status, "clCreateCommandQueue"))
    build_program(queue, device->id, program);
  create_kernels(queue, device, program->kernels);
  return queue;
}

CasClQueue *cas_cl_queue_new(const CasClApi *cl, const CasClDevice *device,
                             CasDeviceTraffic *traffic) {
  static const char *const files[] = {"activations.h", "topology.h",  "objective.h", "optimizer.h",
                                      "stopping.h",    "annealing.h", "scoring.h",   "launch.h",
                                      "tile.cl",       "fit.cl",      "search.cl",   NULL};
  static const char *const names[CAS_N_KERNELS + 1] = {
      "fit_epochs",    "fit_pass", "fit_update",     "search_epochs",      "search_pass",
      "search_update", "freeze",   "find_residuals", "normalise_residuals"};
  CasClQueue *queue = cas_cl_queue_new_for(cl, device, traffic, &(CasClProgram){files, names, ""});
  for (int buffer = 0; buffer < CAS_N_BUFFERS; buffer++)
    cas_cl_queue_reserve(queue, buffer, sizeof(cl_float4), 0);
  return queue;
}

void cas_cl_queue_free(CasClQueue *queue) {
  for (int buffer = 0; buffer < CAS_N_BUFFERS; buffer++)
    g_clear_pointer(&queue->buffers[buffer], queue->cl.ReleaseMemObject);
  for (int k = 0; k < CAS_N_KERNELS; k++)
    g_clear_pointer(&queue->kernels[k], queue->cl.ReleaseKernel);
  g_clear_pointer(&queue->program, queue->cl.ReleaseProgram);
  g_clear_pointer(&queue->commands, queue->cl.ReleaseCommandQueue);
  g_clear_pointer(&queue->context, queue->cl.ReleaseContext);
  g_clear_error(&queue->failure);
  g_free(queue);
}

cl_mem cas_cl_queue_new_buffer(CasClQueue *queue, gsize size, const void *bytes) {
  if (queue->failure)
    return NULL;
  if (size > queue->max_buffer_size) {
    g_autofree char *needed = g_format_size(size);
    g_autofree char *allowed = g_format_size(queue->max_buffer_size);
    cas_error_set(&queue->failure, CAS_ERROR_DEVICE,
                  _("This job needs a buffer of %s, and the OpenCL device allows %s."), needed,
                  allowed);
    return NULL;
  }
  cl_int status = CL_SUCCESS;
  cl_mem buffer = queue->cl.CreateBuffer(
      queue->context, bytes ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE, size,
      (void *)bytes, &status);
  return cas_cl_queue_check(queue, status, "clCreateBuffer") ? buffer : NULL;
}

void cas_cl_queue_reserve(CasClQueue *queue, CasBuffer buffer, gsize size, gsize kept) {
  if (size <= queue->sizes[buffer])
    return;
  /* Networks grow a unit at a time, so leave room for the next few. */
  size = MAX(size, MIN(size + size / 4, queue->max_buffer_size));
  cl_mem grown = cas_cl_queue_new_buffer(queue, size, NULL);
  if (!grown)
    return;
  if (kept > 0)
    cas_cl_queue_check(queue,
                       queue->cl.EnqueueCopyBuffer(queue->commands, queue->buffers[buffer], grown,
                                                   0, 0, kept, 0, NULL, NULL),
                       "clEnqueueCopyBuffer");
  g_clear_pointer(&queue->buffers[buffer], queue->cl.ReleaseMemObject);
  queue->buffers[buffer] = grown;
  queue->sizes[buffer] = size;
}

void cas_cl_queue_write(CasClQueue *queue, CasBuffer buffer, const void *bytes, gsize size) {
  cas_cl_queue_reserve(queue, buffer, size, 0);
  if (!queue->failure)
    cas_cl_queue_check(queue,
                       queue->cl.EnqueueWriteBuffer(queue->commands, queue->buffers[buffer],
                                                    CL_FALSE, 0, size, bytes, 0, NULL, NULL),
                       "clEnqueueWriteBuffer");
}

void cas_cl_queue_read(CasClQueue *queue, CasBuffer buffer, void *bytes, gsize size) {
  if (!queue->failure && size > 0)
    cas_cl_queue_check(queue,
                       queue->cl.EnqueueReadBuffer(queue->commands, queue->buffers[buffer],
                                                   CL_FALSE, 0, size, bytes, 0, NULL, NULL),
                       "clEnqueueReadBuffer");
}

static void set_argument(CasClQueue *queue, CasKernel kernel, cl_uint index, gsize size,
                         const void *value) {
  if (!queue->failure)
    cas_cl_queue_check(queue, queue->cl.SetKernelArg(queue->kernels[kernel], index, size, value),
                       "clSetKernelArg");
}

void cas_cl_queue_bind(CasClQueue *queue, CasKernel kernel, const CasLayout *layout, int passes) {
  set_argument(queue, kernel, 0, sizeof *layout, layout);
  for (int buffer = 0; buffer < CAS_N_BUFFERS; buffer++)
    set_argument(queue, kernel, 1 + buffer, sizeof(cl_mem), &queue->buffers[buffer]);
  set_argument(queue, kernel, 1 + CAS_N_BUFFERS, sizeof passes, &passes);
}

void cas_cl_queue_launch(CasClQueue *queue, CasKernel kernel, int n_work_groups) {
  size_t global_size = n_work_groups * queue->local_size;
  queue->traffic->launches++;
  if (!queue->failure)
    cas_cl_queue_check(queue,
                       queue->cl.EnqueueNDRangeKernel(queue->commands, queue->kernels[kernel], 1,
                                                      NULL, &global_size, &queue->local_size, 0,
                                                      NULL, NULL),
                       "clEnqueueNDRangeKernel");
}

gboolean cas_cl_queue_wait(CasClQueue *queue, GError **error) {
  queue->traffic->blocking_reads++;
  /* Even after a failure: earlier commands may still be using the host's memory. */
  if (queue->commands)
    cas_cl_queue_check(queue, queue->cl.Finish(queue->commands), "clFinish");
  if (queue->failure)
    g_propagate_error(error, g_error_copy(queue->failure));
  return !queue->failure;
}
