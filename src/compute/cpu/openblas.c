/* OpenBLAS's own threads would let their number change results, and each build is kept from them
 * in its own way. The pthread build has one setting for the process, and the OpenMP build one for
 * each calling thread. The serial build has no threads, but no locks either, so callers that meet
 * get a copy each, loaded into a namespace of its own. */
#define _GNU_SOURCE
#include "compute/cpu/openblas.h"

#include "core/error.h"
#include "core/parallel.h"

#include <dlfcn.h>

#define LIBRARY "libopenblas.so.0"

/* Each takes some of the loader's room for thread-local data, which drivers may need later. */
#define MAX_COPIES 7

/* Measured on Debian's builds. Every thread that is inside has a buffer, as has each of its own. */
#define CODE_BYTES (48 << 20)
#define BUFFER_BYTES (129 << 20)

struct CasOpenblas {
  CasBlasCalls calls;
  const char *core;
  void (*set_openmp_threads)(int count); /* in the OpenMP build */
  GAsyncQueue *idle_copies;              /* CasBlasCalls, in the serial build */
  int n_copies;                          /* tried so far, besides the first */
};

static GMutex loading;
static CasOpenblas the_library;

static gboolean find_calls(void *handle, CasBlasCalls *calls) {
  return handle && (calls->sgemm = dlsym(handle, "cblas_sgemm")) &&
         (calls->sgemv = dlsym(handle, "cblas_sgemv"));
}

static gboolean load(CasOpenblas *library) {
  __typeof__(openblas_get_parallel) *get_parallel = NULL;
  __typeof__(openblas_set_num_threads) *set_threads = NULL;
  __typeof__(openblas_get_corename) *get_core = NULL;
  void *handle = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  if (!find_calls(handle, &library->calls) ||
      !(get_parallel = dlsym(handle, "openblas_get_parallel")) ||
      !(set_threads = dlsym(handle, "openblas_set_num_threads")) ||
      !(get_core = dlsym(handle, "openblas_get_corename")))
    return FALSE;
  if (get_parallel() == OPENBLAS_OPENMP &&
      !(library->set_openmp_threads = dlsym(handle, "omp_set_num_threads")))
    return FALSE;
  if (get_parallel() == OPENBLAS_SEQUENTIAL) {
    library->idle_copies = g_async_queue_new();
    g_async_queue_push(library->idle_copies, &library->calls);
  }
  set_threads(1);
  library->core = get_core();
  return TRUE;
}

CasOpenblas *cas_openblas_get(GError **error) {
  CAS_LOCK_SCOPE(&loading);
  if (the_library.core || load(&the_library))
    return &the_library;
  cas_error_set(error, CAS_ERROR_DEVICE,
                _("Large data and mini-batches need OpenBLAS, which cannot be loaded: %s"),
                dlerror());
  return NULL;
}

const char *cas_openblas_core(const CasOpenblas *library) {
  return library->core;
}

/* NULL if there can be no more. */
static CasBlasCalls *load_copy(CasOpenblas *library) {
  CAS_LOCK_SCOPE(&loading);
  if (library->n_copies == MAX_COPIES)
    return NULL;
  library->n_copies++;
  CasBlasCalls calls;
  gboolean loads = find_calls(dlmopen(LM_ID_NEWLM, LIBRARY, RTLD_LAZY | RTLD_LOCAL), &calls);
  return loads ? g_memdup2(&calls, sizeof calls) : NULL;
}

const CasBlasCalls *cas_openblas_enter(CasOpenblas *library) {
  if (library->set_openmp_threads)
    library->set_openmp_threads(1);
  if (!library->idle_copies)
    return &library->calls;
  CasBlasCalls *copy = g_async_queue_try_pop(library->idle_copies);
  copy = copy ? copy : load_copy(library);
  return copy ? copy : g_async_queue_pop(library->idle_copies);
}

void cas_openblas_leave(CasOpenblas *library, const CasBlasCalls *calls) {
  if (library->idle_copies)
    g_async_queue_push_front(library->idle_copies, (gpointer)calls);
}

/* Which build it is shows only once it is loaded, so this allows for the greediest. */
double cas_openblas_address_space(int n_callers, double stack_bytes) {
  CAS_LOCK_SCOPE(&loading);
  double own_threads = (g_get_num_processors() - 1) * (BUFFER_BYTES + stack_bytes);
  return (double)n_callers * (CODE_BYTES + BUFFER_BYTES) + (the_library.core ? 0 : own_threads);
}
