#include "tests/compute/variants.h"

#include "compute/cpu/blas.h"
#include "compute/opencl/matrices.h"
#include "compute/opencl/opencl.h"
#include "compute/wide/wide.h"
#include "tests/support/support.h"

static void add_test(const char *group, const char *name, GTestDataFunc test, CasVariant variant) {
  static const char *const manners[CAS_N_PATHS][2] = {{"narrow", "narrow-sliced"},
                                                      {"wide", "wide-streamed"}};
  const CasPasses *set = variant.instruction_set;
  g_autofree char *path = g_strdup_printf("/%s/%s/%s%s%s/%s", group, set ? "cpu" : "opencl",
                                          manners[variant.path][variant.is_divided], set ? "-" : "",
                                          set ? set->name : "", name);
  g_test_add_data_func_full(path, g_memdup2(&variant, sizeof variant), test, g_free);
}

void cas_add_variant_tests(const char *group, const char *name, GTestDataFunc test) {
  for (int path = 0; path < CAS_N_PATHS; path++) {
    for (int i = 0; cas_cpu_instruction_set(i); i++)
      add_test(group, name, test, (CasVariant){path, cas_cpu_instruction_set(i), FALSE});
    for (int is_divided = 0; is_divided <= 1; is_divided++)
      add_test(group, name, test, (CasVariant){path, NULL, is_divided});
  }
  add_test(group, name, test, (CasVariant){CAS_PATH_WIDE, cas_cpu_instruction_set(0), TRUE});
}

int cas_test_opencl_index(void) {
  const char *named = g_getenv("CASCADE_LAB_OPENCL_DEVICE");
  return named ? (int)g_ascii_strtoll(named, NULL, 10) : 0;
}

gboolean cas_test_is_simulated(void) {
  return g_getenv("CASCADE_LAB_SMALL_CASES") != NULL;
}

static CasBackend *open_wide(const CasVariant *variant, const CasDataset *data, GError **error) {
  CasMatrixDevice *device =
      variant->instruction_set
          ? cas_blas_device_new(variant->instruction_set->rows, 2, error)
          : cas_opencl_device_new(cas_test_opencl_index(), CAS_PRODUCTS_OWN, error);
  if (!device)
    return NULL;
  device->chunk_rows = MAX(50, data->parts[CAS_TRAIN].n_rows / 3);
  if (variant->is_divided) {
    /* Room for a few small buffers, and a staging block that fills within a pass. */
    device->room = 400;
    device->largest_block = 40000;
  }
  return cas_wide_backend_new(data, device, error);
}

CasBackend *cas_variant_open(const CasVariant *variant, const CasDataset *data) {
  if (!variant->instruction_set && !cas_test_has_opencl())
    return NULL;
  g_autoptr(GError) error = NULL;
  CasBackend *backend = NULL;
  if (variant->path == CAS_PATH_WIDE)
    backend = open_wide(variant, data, &error);
  else if (variant->instruction_set)
    backend = cas_cpu_backend_new(data, variant->instruction_set, 2);
  else
    backend = cas_opencl_backend_new(data, cas_test_opencl_index(),
                                     variant->is_divided ? 0 : G_MAXDOUBLE, &error);
  g_assert_no_error(error);
  return backend;
}
