#include "tests/compute/variants.h"

#include "compute/cpu/blas.h"
#include "compute/cpu/tracks.h"
#include "compute/general/general.h"
#include "compute/opencl/columns.h"
#include "compute/opencl/context.h"
#include "compute/opencl/matrices.h"
#include "compute/opencl/opencl.h"
#include "compute/wide/wide.h"
#include "tests/support/support.h"

static void add_test(const char *group, const char *name, GTestDataFunc test, CasVariant variant) {
  static const char *const manners[CAS_N_PATHS][2] = {
      {"narrow", "narrow-spread"}, {"wide", "wide-streamed"}, {"general", "general-cut"}};
  const CasPasses *set = variant.instruction_set;
  g_autofree char *path = g_strdup_printf("/%s/%s/%s-%s/%s", group, set ? "cpu" : "opencl",
                                          manners[variant.path][variant.is_divided],
                                          set                 ? set->name
                                          : variant.is_staged ? "staged"
                                                              : "direct",
                                          name);
  g_test_add_data_func_full(path, g_memdup2(&variant, sizeof variant), test, g_free);
}

void cas_add_variant_tests(const char *group, const char *name, GTestDataFunc test) {
  for (int path = 0; path < CAS_N_PATHS; path++) {
    for (int i = 0; cas_cpu_instruction_set(i); i++)
      add_test(group, name, test, (CasVariant){path, cas_cpu_instruction_set(i), FALSE, FALSE});
    for (int manner = 0; manner < 4; manner++)
      add_test(group, name, test, (CasVariant){path, NULL, manner % 2, manner / 2});
  }
  add_test(group, name, test, (CasVariant){CAS_PATH_WIDE, cas_cpu_instruction_set(0), TRUE, FALSE});
}

int cas_test_opencl_index(void) {
  const char *named = g_getenv("CASCADE_LAB_OPENCL_DEVICE");
  return named ? (int)g_ascii_strtoll(named, NULL, 10) : 0;
}

gboolean cas_test_is_simulated(void) {
  return g_getenv("CASCADE_LAB_SMALL_CASES") != NULL;
}

/* Only a device with local memory of its own is fast on large
 * work-groups. */
const CasClShape *cas_test_shape(CasPath path, gboolean is_staged) {
  CasClTraits traits = cas_cl_context_get(cas_test_opencl_index(), NULL)->traits;
  if (!traits.has_local_memory || cas_test_is_simulated())
    traits.max_items = 16;
  traits.has_local_memory = is_staged;
  g_autofree const CasClShape **shapes = cas_cl_shapes_for(path, &traits);
  return shapes[0];
}

static gpointer refuse_rows(G_GNUC_UNUSED CasMatrixDevice *device, G_GNUC_UNUSED gsize count,
                            G_GNUC_UNUSED const float *values) {
  return NULL;
}

static CasBackend *open_wide(const CasVariant *variant, const CasDataset *data, GError **error) {
  /* A low speed cuts every product into several launches. */
  CasMatrixDevice *device =
      variant->instruction_set
          ? cas_blas_device_new(variant->instruction_set->rows, 2, error)
          : cas_opencl_device_new(cas_test_opencl_index(),
                                  &(CasClTuning){cas_test_shape(variant->path, variant->is_staged),
                                                 .speed = variant->is_divided ? 2e7 : 0},
                                  error);
  if (!device)
    return NULL;
  device->chunk_rows = MAX(50, data->parts[CAS_TRAIN].n_rows / 3);
  if (variant->is_divided) {
    static CasMatrixDeviceClass streaming;
    streaming = *device->class;
    streaming.reserve_rows = refuse_rows;
    device->class = &streaming;
    /* A staging block that fills within a pass. */
    device->largest_block = 40000;
  }
  return cas_wide_backend_new(data, device, error);
}

static CasBackend *open_narrow(const CasVariant *variant, const CasDataset *data, GError **error) {
  if (variant->instruction_set)
    return cas_cpu_backend_new(data, variant->instruction_set, 2);
  CasClTuning tuning =
      cas_cl_forced_tuning(cas_test_shape(variant->path, variant->is_staged), variant->is_divided);
  return cas_opencl_backend_new(data, cas_test_opencl_index(), &tuning, error);
}

static CasBackend *open_general(const CasVariant *variant, const CasDataset *data, GError **error) {
  CasColumnDevice *device = NULL;
  if (variant->instruction_set) {
    device = cas_tracks_device_new(data, variant->instruction_set, 2);
  } else {
    /* A low speed cuts the steps, the rows and the units into several launches. */
    const CasClShape *shape = cas_test_shape(variant->path, variant->is_staged);
    double speed =
        (data->sequences ? 2e3 : 2e4) * (data->parts[CAS_TRAIN].n_rows + 4 * shape->row_items);
    CasClTuning tuning = {shape, .speed = variant->is_divided ? speed : 0};
    device = cas_opencl_columns_new(data, cas_test_opencl_index(), &tuning, error);
  }
  return device ? cas_general_backend_new(data, device) : NULL;
}

CasBackend *cas_variant_open(const CasVariant *variant, const CasDataset *data) {
  if (!variant->instruction_set && !cas_test_has_opencl())
    return NULL;
  g_autoptr(GError) error = NULL;
  CasBackend *backend = (variant->path == CAS_PATH_WIDE     ? open_wide
                         : variant->path == CAS_PATH_NARROW ? open_narrow
                                                            : open_general)(variant, data, &error);
  g_assert_no_error(error);
  return backend;
}
