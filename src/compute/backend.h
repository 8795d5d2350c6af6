#pragma once

#include "compute/work.h"
#include "core/dataset.h"

/* A device with a data set loaded on it, for one thread at a time. Its kind changes the speed and
 * nothing else: it does the work that it is given, or refuses it by name before it starts. */
typedef struct CasBackend CasBackend;

/* The sets of kernels: for whole epochs of small networks, for matrix products, and for groups of
 * any kind. */
typedef enum { CAS_PATH_NARROW, CAS_PATH_WIDE, CAS_PATH_GENERAL, CAS_N_PATHS } CasPath;

/* Untranslated names, in the order of CasPath. */
extern const char *const cas_path_ids[CAS_N_PATHS];

typedef enum {
  CAS_STATUS_FAILED = 0, /* refused (CAS_ERROR_USAGE), or the device failed; the error is set */
  CAS_STATUS_DONE,
  CAS_STATUS_STOPPED, /* by poll_cancel; the work is as its last whole pass left it */
} CasStatus;

/* What a backend may lack, as bits. */
typedef enum {
  CAS_ABILITY_MINI_BATCHES = 1,
  CAS_ABILITY_LOSS_CANDIDATES = 2,
  CAS_ABILITY_PROJECTION = 4,
  CAS_ABILITY_ANY_GROUPS = 8, /* listed sources, ties, memories, and one target a sequence */
} CasAbility;

#define CAS_GENERAL_LACKS                                                                          \
  (CAS_ABILITY_MINI_BATCHES | CAS_ABILITY_LOSS_CANDIDATES | CAS_ABILITY_PROJECTION)
#define CAS_NARROW_LACKS (CAS_GENERAL_LACKS | CAS_ABILITY_ANY_GROUPS)
#define CAS_WIDE_LACKS CAS_ABILITY_ANY_GROUPS

/* These get only work that has passed the checks, and return FALSE if the device fails. */
typedef struct {
  gboolean (*fit)(CasBackend *backend, CasFit *const *fits, int n_fits, int passes, GError **error);
  gboolean (*search)(CasBackend *backend, CasPool *pool, int passes, GError **error);
  /* Computes one group's values for every row and caches them as that group's nodes. */
  gboolean (*freeze)(CasBackend *backend, const CasNetwork *network, int group, GError **error);
  void (*free)(CasBackend *backend);
  int max_passes;       /* a call's share of epochs, at most ... */
  double work_per_call; /* ... and in weights x rows, so that a call stays short */
  unsigned lacks;       /* CasAbility */
  gboolean (*project)(CasBackend *backend, const CasNetwork *network, CasPart part, float *sums,
                      GError **error);
} CasBackendClass;

typedef struct {
  guint64 launches;
  guint64 work_groups;
  guint64 blocking_reads;
  guint64 data_uploads;
} CasDeviceTraffic;

struct CasBackend {
  const CasBackendClass *class;
  const CasDataset *data; /* borrowed */
  char *id;               /* "cpu" or "opencl:N" */
  char *name;
  char *notice; /* why `auto` passed a device over or gave it up, for the user; or NULL */
  char *reason; /* why `auto` chose it; or NULL */
  int threads;  /* that the host may use, as it was opened with; 0 for one a processor */
  CasDeviceTraffic traffic;
  CasNetwork *cached; /* its first `cached_groups` groups are in the cache */
  int cached_groups;

  /* Called now and then during a call, on the caller's thread. It may block. Once it has returned
   * FALSE, this call and all later ones stop early. A narrow backend always makes one pass. */
  gboolean (*poll_cancel)(gpointer data);
  gpointer poll_data;
  gboolean interrupted;
};

/* Advances independent fits by up to `passes` passes over the rows each; finished ones are left
 * alone. Fits with frozen groups must agree on them. */
CasStatus cas_backend_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                          GError **error);

/* Advances a candidate pool. A backend holds the residuals of one pool at a time. */
CasStatus cas_backend_search(CasBackend *backend, CasPool *pool, int passes, GError **error);

/* Fills `sums` (rows x outputs) with the sums of the network's outputs, which must be one group. */
CasStatus cas_backend_project(CasBackend *backend, const CasNetwork *network, CasPart part,
                              float *sums, GError **error);

/* For the backends: asks poll_cancel, and returns whether to go on. */
gboolean cas_backend_goes_on(CasBackend *backend);

/* The most that will be asked of a backend, for an estimate of its memory. */
typedef struct {
  double n_weights; /* of one network, or of a pool if that has more */
  int n_hidden;     /* frozen ones included */
  int n_frozen;
  int n_candidates; /* 0 if there are no pools */
  int batch_size;
  int n_fits;  /* in one call */
  int threads; /* 0 for one a processor */
} CasWorkSize;

/* How many passes to ask for at a time when `n_weights` weights are being trained. */
int cas_backend_passes_per_call(const CasBackend *backend, int n_weights);

void cas_backend_free(CasBackend *backend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasBackend, cas_backend_free)
