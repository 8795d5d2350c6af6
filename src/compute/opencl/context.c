#include "compute/opencl/context.h"

#include "core/parallel.h"

/* The rest is for weights, batches and whatever else uses the device. */
#define SHARE_FOR_ROWS 0.6

/* Those of a slow GPU's compute unit. */
#define LOW_GROUP_SPEED 2e9
#define USUAL_LAUNCH_SECONDS 2e-5

static CasClContext *new_context(int index, GError **error) {
  CasClApi cl;
  g_autoptr(GArray) devices = cas_cl_load(&cl, error) ? cas_cl_list_devices(&cl, error) : NULL;
  const CasClDevice *device = devices ? cas_cl_usable_device(devices, index, error) : NULL;
  if (!device)
    return NULL;
  cl_int status = CL_SUCCESS;
  cl_context made = cl.CreateContext(NULL, 1, &device->id, NULL, NULL, &status);
  if (!cas_cl_check(status, "clCreateContext", error))
    return NULL;
  cl_uint units = 1;
  cl_ulong largest = 0;
  cl_ulong memory = 0;
  cl.GetDeviceInfo(device->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
  cl.GetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
  cl.GetDeviceInfo(device->id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
  CasClContext *context = g_new(CasClContext, 1);
  *context = (CasClContext){cl,
                            device->id,
                            made,
                            g_strdup_printf("opencl:%d", index),
                            g_strdup_printf("OpenCL (%s)", device->name),
                            g_strdup(device->driver),
                            device->traits,
                            (int)MAX(units, 1),
                            largest,
                            .programs = g_hash_table_new(g_str_hash, g_str_equal),
                            .room = (gsize)(SHARE_FOR_ROWS * (double)memory)};
  g_mutex_init(&context->lock);
  return context;
}

CasClContext *cas_cl_context_get(int index, GError **error) {
  static GMutex lock;
  static GHashTable *contexts;
  CAS_LOCK_SCOPE(&lock);
  if (!contexts)
    contexts = g_hash_table_new(NULL, NULL);
  CasClContext *context = g_hash_table_lookup(contexts, GINT_TO_POINTER(index));
  if (!context && (context = new_context(index, error)))
    g_hash_table_insert(contexts, GINT_TO_POINTER(index), context);
  return context;
}

CasClTuning cas_cl_context_tuning(const CasClContext *context, CasPath path,
                                  const CasClTuning *tuning) {
  CasClTuning whole = tuning ? *tuning : (CasClTuning){0};
  g_autofree const CasClShape **shapes = cas_cl_shapes_for(path, &context->traits);
  whole.shape = whole.shape ? whole.shape : shapes[0];
  if (whole.speed > 0)
    return whole;
  return (CasClTuning){whole.shape, LOW_GROUP_SPEED * context->compute_units, LOW_GROUP_SPEED,
                       USUAL_LAUNCH_SECONDS};
}

gboolean cas_cl_context_claim(CasClContext *context, gssize bytes) {
  CAS_LOCK_SCOPE(&context->lock);
  gboolean fits = bytes <= (gssize)context->room;
  context->room -= fits ? bytes : 0;
  return fits;
}
