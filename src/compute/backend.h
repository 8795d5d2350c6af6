#pragma once

#include "compute/work.h"
#include "core/dataset.h"

/* A device with a data set loaded on it. Algorithms never ask which kind they have. */
typedef struct CasBackend CasBackend;

typedef struct {
  gboolean (*fit)(CasBackend *backend, CasFit *const *fits, int n_fits, int passes, GError **error);
  gboolean (*search)(CasBackend *backend, CasPool *pool, int passes, GError **error);
  /* Computes one group's values for every row and caches them as that group's nodes. */
  gboolean (*freeze)(CasBackend *backend, const CasNetwork *network, int group, GError **error);
  void (*free)(CasBackend *backend);
  int max_passes;       /* a call's share of epochs, at most ... */
  double work_per_call; /* ... and in weights x rows, so that a call stays short */
  /* As cas_wide_project(); NULL in the narrow backends. */
  gboolean (*project)(CasBackend *backend, const CasNetwork *network, CasPart part, float *sums,
                      GError **error);
} CasBackendClass;

typedef struct {
  guint64 launches;
  guint64 blocking_reads;
  guint64 data_uploads;
} CasDeviceTraffic;

struct CasBackend {
  const CasBackendClass *class;
  const CasDataset *data; /* borrowed */
  char *id;               /* "cpu" or "opencl:N" */
  char *name;
  char *notice; /* why `auto` passed a device over or gave it up, for the user; or NULL */
  CasDeviceTraffic traffic;
  CasNetwork *cached; /* its first `cached_groups` groups are in the cache */
  int cached_groups;

  /* Where a pass is long, this is called now and then within it. It may block. If it returns FALSE
   * the backend is interrupted: this call and all later ones return without finishing a pass. */
  gboolean (*pulse)(gpointer data);
  gpointer pulse_data;
  gboolean interrupted;
};

/* Advances independent fits by up to `passes` passes over the rows each; finished ones are left
 * alone. Fits with frozen groups must agree on them. */
gboolean cas_backend_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                         GError **error);

/* Advances a candidate pool. A backend holds the residuals of one pool at a time. */
gboolean cas_backend_search(CasBackend *backend, CasPool *pool, int passes, GError **error);

/* How many passes to ask for at a time when `n_weights` weights are being trained. */
int cas_backend_passes_per_call(const CasBackend *backend, int n_weights);

void cas_backend_free(CasBackend *backend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasBackend, cas_backend_free)
