#include "devices/device.h"

#include "compute/cpu/blas.h"
#include "compute/cpu/cpu.h"
#include "compute/cpu/openblas.h"
#include "compute/cpu/tracks.h"
#include "compute/general/general.h"
#include "compute/opencl/columns.h"
#include "compute/opencl/matrices.h"
#include "compute/opencl/opencl.h"
#include "compute/wide/wide.h"

#include <sys/resource.h>

/* What glibc reserves for a thread: a heap, and a stack where `ulimit -s` gives no size. */
#define THREAD_HEAP_BYTES (64 << 20)
#define THREAD_STACK_BYTES (2 << 20)

int cas_opencl_index(const char *id) {
  guint64 index = 0;
  if (g_str_has_prefix(id, CAS_OPENCL_PREFIX) &&
      g_ascii_string_to_unsigned(id + sizeof CAS_OPENCL_PREFIX - 1, 10, 0, G_MAXINT, &index, NULL))
    return (int)index;
  return -1;
}

static CasBackend *new_backend(const char *id, const CasClTuning *tuning, CasPath path,
                               const CasDataset *data, int threads, GError **error) {
  int index = cas_opencl_index(id);
  const CasPasses *passes = cas_cpu_instruction_set(0);
  if (path == CAS_PATH_NARROW)
    return index < 0 ? cas_cpu_backend_new(data, passes, threads)
                     : cas_opencl_backend_new(data, index, tuning, error);
  if (path == CAS_PATH_GENERAL) {
    CasColumnDevice *columns = index < 0 ? cas_tracks_device_new(data, passes, threads)
                                         : cas_opencl_columns_new(data, index, tuning, error);
    return columns ? cas_general_backend_new(data, columns) : NULL;
  }
  CasMatrixDevice *device = index < 0 ? cas_blas_device_new(passes->rows, threads, error)
                                      : cas_opencl_device_new(index, tuning, error);
  return device ? cas_wide_backend_new(data, device, error) : NULL;
}

CasBackend *cas_device_open_tuned(const char *id, const CasClTuning *tuning, CasPath path,
                                  const CasDataset *data, int threads, GError **error) {
  CasBackend *backend = new_backend(id, tuning, path, data, threads, error);
  if (backend)
    backend->threads = threads;
  return backend;
}

/* 0 if there is none. */
static double limit_on(int resource) {
  struct rlimit limit;
  gboolean is_set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return is_set ? (double)limit.rlim_cur : 0;
}

double cas_backend_memory(CasPath path, const CasDataset *data, const CasWorkSize *size) {
  int threads = size->threads > 0 ? size->threads : (int)g_get_num_processors();
  gboolean is_wide = path == CAS_PATH_WIDE;
  if (is_wide)
    threads = MIN(threads, CAS_BLAS_MAX_THREADS);
  double bytes = is_wide ? cas_wide_memory(data, size, CAS_BLAS_CHUNK_ROWS)
                 : path == CAS_PATH_NARROW
                     ? cas_cpu_memory(data, size, &threads)
                     : cas_general_memory(size) + cas_tracks_memory(data, size, &threads);
  if (limit_on(RLIMIT_AS) == 0)
    return bytes;
  double stack = MAX(limit_on(RLIMIT_STACK), THREAD_STACK_BYTES);
  return bytes + (threads - 1) * (stack + THREAD_HEAP_BYTES) +
         (is_wide ? cas_openblas_address_space(threads, stack) : 0);
}
