/* An OpenCL driver that misbehaves as STAND_IN_FAULT says, and otherwise lends PoCL's device out as
 * a GPU. The loader finds every call through a table at the start of each object, so the stand-in
 * points PoCL's objects at a copy of that table with some entries replaced.
 *
 *   crash-listing, hang-listing, exit-listing   as it is loaded
 *   chatter                                     prints on stdout
 *   crash-launch, hang-launch                   at the first kernel
 *   miscompute                                  every float read back is 2% too large
 *   fail-after=N                                every launch after the Nth gives an error
 *   refuse-size=N                               a buffer of exactly N bytes is refused
 *
 * Each process that loads it appends its id to the file STAND_IN_LOG, and to STAND_IN_CALLS a line
 * for each context, build and launch. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <glib/gprintf.h>
#include <gmodule.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define NAME "Stand-in"

static const cl_icd_dispatch *real;
static cl_icd_dispatch own;

static gboolean has_fault(const char *name) {
  return g_strcmp0(g_getenv("STAND_IN_FAULT"), name) == 0;
}

static void misbehave(const char *crash, const char *hang) {
  if (has_fault(crash)) {
    /* Not through a handler that a sanitizer has installed. */
    (void)signal(SIGSEGV, SIG_DFL);
    (void)raise(SIGSEGV);
  }
  while (has_fault(hang))
    pause();
}

static void G_GNUC_PRINTF(2, 3) note(const char *variable, const char *format, ...) {
  FILE *log = g_getenv(variable) ? fopen(g_getenv(variable), "a") : NULL;
  if (!log)
    return;
  va_list arguments;
  va_start(arguments, format);
  (void)g_vfprintf(log, format, arguments);
  va_end(arguments);
  (void)fclose(log);
}

/* The N of a fault that is NAME=N, or -1. */
static gint64 fault_number(const char *prefix) {
  const char *fault = g_getenv("STAND_IN_FAULT");
  return fault && g_str_has_prefix(fault, prefix)
             ? g_ascii_strtoll(fault + strlen(prefix), NULL, 10)
             : -1;
}

static void *adopt(void *object) {
  if (object)
    *(cl_icd_dispatch **)object = &own;
  return object;
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count) {
  cl_int status = real->clGetDeviceIDs(platform, type, MIN(room, 1), devices, count);
  if (status == CL_SUCCESS && devices)
    adopt(devices[0]);
  return status;
}

static cl_int get_device_info(cl_device_id device, cl_device_info what, size_t room, void *value,
                              size_t *size) {
  cl_int status = real->clGetDeviceInfo(device, what, room, value, size);
  if (what == CL_DEVICE_NAME && value)
    g_strlcpy(value, NAME, room);
  if (what == CL_DEVICE_TYPE && value)
    *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  return status;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint n_devices,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status) {
  note("STAND_IN_CALLS", "context\n");
  return adopt(real->clCreateContext(properties, n_devices, devices, notify, data, status));
}

static cl_program from_source(cl_context context, cl_uint count, const char **texts,
                              const size_t *lengths, cl_int *status) {
  note("STAND_IN_CALLS", "source\n");
  return real->clCreateProgramWithSource(context, count, texts, lengths, status);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *lengths, const unsigned char **binaries,
                              cl_int *statuses, cl_int *status) {
  note("STAND_IN_CALLS", "binary\n");
  return real->clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses,
                                         status);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *bytes,
                            cl_int *status) {
  if ((gint64)size != fault_number("refuse-size="))
    return real->clCreateBuffer(context, flags, size, bytes, status);
  note("STAND_IN_CALLS", "refused\n");
  *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status) {
  return adopt(real->clCreateCommandQueue(context, device, properties, status));
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint n_awaited, const cl_event *awaited, cl_event *event) {
  static int launches;
  misbehave("crash-launch", "hang-launch");
  note("STAND_IN_CALLS", "launch %zu\n", global[0] / local[0] * global[1]);
  if (fault_number("fail-after=") >= 0 &&
      g_atomic_int_add(&launches, 1) >= fault_number("fail-after="))
    return CL_OUT_OF_RESOURCES;
  return real->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, n_awaited,
                                      awaited, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, G_GNUC_UNUSED cl_bool blocks,
                          size_t offset, size_t size, void *bytes, cl_uint n_awaited,
                          const cl_event *awaited, cl_event *event) {
  cl_int status = real->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, bytes, n_awaited,
                                            awaited, event);
  /* Integers of everyday size are no normal floats, so they stay as they are. */
  float *values = bytes;
  for (size_t i = 0; has_fault("miscompute") && i < size / sizeof(float); i++)
    if (isnormal(values[i]))
      values[i] *= 1.02f;
  return status;
}

static void *real_function(const char *name) {
  GModule *pocl = g_module_open("libpocl.so.2", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  void *(*find)(const char *) = NULL;
  return pocl && g_module_symbol(pocl, "clGetExtensionFunctionAddress", (gpointer *)&find)
             ? find(name)
             : NULL;
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  clIcdGetPlatformIDsKHR_fn get = real_function("clIcdGetPlatformIDsKHR");
  cl_int status = get ? get(room, platforms, count) : CL_PLATFORM_NOT_FOUND_KHR;
  if (status != CL_SUCCESS || !platforms || real)
    return status;
  real = *(cl_icd_dispatch **)platforms[0];
  own = *real;
  own.clGetDeviceIDs = get_device_ids;
  own.clGetDeviceInfo = get_device_info;
  own.clCreateContext = create_context;
  own.clCreateProgramWithSource = from_source;
  own.clCreateProgramWithBinary = from_binary;
  own.clCreateBuffer = create_buffer;
  own.clCreateCommandQueue = create_queue;
  own.clEnqueueNDRangeKernel = launch;
  own.clEnqueueReadBuffer = read_buffer;
  adopt(platforms[0]);
  return status;
}

void *clGetExtensionFunctionAddress(const char *func_name) {
  return g_str_equal(func_name, "clIcdGetPlatformIDsKHR") ? (void *)get_platform_ids
                                                          : real_function(func_name);
}

__attribute__((constructor)) static void on_loaded(void) {
  note("STAND_IN_LOG", "%d\n", getpid());
  if (has_fault("chatter") && puts("Starting up") >= 0)
    (void)fflush(stdout);
  misbehave("crash-listing", "hang-listing");
  if (has_fault("exit-listing"))
    _exit(7);
}
