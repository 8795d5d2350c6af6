#include "compute/opencl/api.h"

#include "core/error.h"
#include "core/parallel.h"

#include <gmodule.h>

#define LIBRARY "libOpenCL.so.1"
#define MAX_PLATFORMS 16
#define MAX_DEVICES 64

gboolean cas_cl_load(CasClApi *cl, GError **error) {
#define CAS_CL_ENTRY(name) {"cl" #name, (gpointer *)&cl->name},
  const struct {
    const char *name;
    gpointer *slot;
  } entries[] = {CAS_CL_FUNCTIONS(CAS_CL_ENTRY)};

  GModule *library = g_module_open(LIBRARY, G_MODULE_BIND_LAZY);
  if (!library)
    return cas_fail(error, CAS_ERROR_DEVICE, _("OpenCL is not installed: %s"), g_module_error());
  g_module_make_resident(library);

  /* Looked up in the whole program, so that tools that preload an OpenCL (Oclgrind) take effect. */
  GModule *program = g_module_open(NULL, G_MODULE_BIND_LAZY);
  for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
    if (!g_module_symbol(program, entries[i].name, entries[i].slot))
      return cas_fail(error, CAS_ERROR_DEVICE, _("The OpenCL library has no function %s."),
                      entries[i].name);
  return TRUE;
}

gboolean cas_cl_check(cl_int status, const char *call, GError **error) {
  switch (status) {
  case CL_SUCCESS:
    return TRUE;
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_RESOURCES:
  case CL_OUT_OF_HOST_MEMORY:
    return cas_fail(error, CAS_ERROR_DEVICE,
                    _("The OpenCL device ran out of memory or resources (%s gave error %d)."), call,
                    status);
  default:
    return cas_fail(error, CAS_ERROR_DEVICE, _("The OpenCL device failed: %s gave error %d."), call,
                    status);
  }
}

static char *device_text(const CasClApi *cl, cl_device_id device, cl_device_info what) {
  char text[1024] = "";
  cl->GetDeviceInfo(device, what, sizeof text - 1, text, NULL);
  return g_strstrip(g_utf8_make_valid(text, -1));
}

static gboolean device_flag(const CasClApi *cl, cl_device_id device, cl_device_info what) {
  cl_bool flag = CL_FALSE;
  cl->GetDeviceInfo(device, what, sizeof flag, &flag, NULL);
  return flag != CL_FALSE;
}

static char *find_rejection(const CasClApi *cl, cl_device_id device) {
  if (!device_flag(cl, device, CL_DEVICE_AVAILABLE))
    return g_strdup(_("its driver reports it as unavailable"));
  if (!device_flag(cl, device, CL_DEVICE_COMPILER_AVAILABLE))
    return g_strdup(_("its driver has no compiler"));
  if (device_flag(cl, device, CL_DEVICE_ENDIAN_LITTLE) != (G_BYTE_ORDER == G_LITTLE_ENDIAN))
    return g_strdup(_("its byte order is not this computer’s"));
  g_autofree char *version = device_text(cl, device, CL_DEVICE_VERSION);
  if (g_str_has_prefix(version, "OpenCL 1.0") || g_str_has_prefix(version, "OpenCL 1.1"))
    return g_strdup_printf(_("it offers %s, and OpenCL 1.2 is needed"), version);
  return NULL;
}

static CasClTraits traits_of(const CasClApi *cl, cl_device_id device) {
  cl_uint width = 1;
  size_t items = 1;
  cl_ulong bytes = 0;
  cl_device_local_mem_type type = CL_GLOBAL;
  cl->GetDeviceInfo(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof width, &width, NULL);
  cl->GetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof items, &items, NULL);
  cl->GetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
  cl->GetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_TYPE, sizeof type, &type, NULL);
  return (CasClTraits){(int)width, (int)MIN(items, G_MAXINT), (int)MIN(bytes, G_MAXINT),
                       type == CL_LOCAL};
}

static void clear_device(gpointer data) {
  CasClDevice *device = data;
  g_free(device->name);
  g_free(device->driver);
  g_free(device->rejection);
}

static void add_platform(const CasClApi *cl, cl_platform_id platform, GArray *devices) {
  cl_device_id ids[MAX_DEVICES];
  cl_uint count = 0;
  if (cl->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
    return;
  for (cl_uint i = 0; i < MIN(count, MAX_DEVICES); i++) {
    cl_device_type type = 0;
    cl->GetDeviceInfo(ids[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
    CasClDevice device = {ids[i],
                          device_text(cl, ids[i], CL_DEVICE_NAME),
                          device_text(cl, ids[i], CL_DRIVER_VERSION),
                          (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU),
                          find_rejection(cl, ids[i]),
                          traits_of(cl, ids[i])};
    g_array_append_val(devices, device);
  }
}

GArray *cas_cl_list_devices(const CasClApi *cl, GError **error) {
  /* Drivers start up inside these calls, which the window and a worker may reach together. */
  static GMutex start_up;
  CAS_LOCK_SCOPE(&start_up);

  g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(CasClDevice));
  g_array_set_clear_func(devices, clear_device);
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  if (cl->GetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || count == 0) {
    cas_error_set(error, CAS_ERROR_DEVICE,
                  _("No OpenCL driver is installed. Install your GPU’s driver, or PoCL."));
    return NULL;
  }
  for (cl_uint i = 0; i < MIN(count, MAX_PLATFORMS); i++)
    add_platform(cl, platforms[i], devices);
  if (devices->len == 0) {
    cas_error_set(error, CAS_ERROR_DEVICE, _("The installed OpenCL drivers offer no device."));
    return NULL;
  }
  return g_steal_pointer(&devices);
}

const CasClDevice *cas_cl_usable_device(const GArray *devices, int index, GError **error) {
  if (index >= (int)devices->len) {
    cas_error_set(error, CAS_ERROR_DEVICE,
                  _("There is no device opencl:%d; the last one is opencl:%u."), index,
                  devices->len - 1);
    return NULL;
  }
  const CasClDevice *device = &g_array_index(devices, CasClDevice, index);
  if (device->rejection) {
    cas_error_set(error, CAS_ERROR_DEVICE, _("%s cannot be used: %s."), device->name,
                  device->rejection);
    return NULL;
  }
  return device;
}
