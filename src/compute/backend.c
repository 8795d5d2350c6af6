#include "compute/backend.h"

#include <string.h>

static gboolean same_group(const CasNetwork *a, const CasNetwork *b, int index) {
  const CasGroup *group = &a->groups[index];
  gsize n_weights = (gsize)group->n_units * (1 + group->n_sources);
  return memcmp(group, &b->groups[index], sizeof *group) == 0 &&
         memcmp((const void *)(a->weights + group->first_weight),
                (const void *)(b->weights + group->first_weight), n_weights * sizeof(float)) == 0;
}

/* Brings the cache of frozen units up to date, computing only the groups that it lacks. */
static gboolean cache_groups(CasBackend *backend, const CasNetwork *network, int n_groups,
                             GError **error) {
  int valid = 0;
  while (valid < MIN(n_groups, backend->cached_groups) &&
         same_group(network, backend->cached, valid))
    valid++;
  if (valid == n_groups)
    return TRUE;

  g_clear_pointer(&backend->cached, cas_network_unref);
  backend->cached = cas_network_copy(network);
  for (backend->cached_groups = valid; backend->cached_groups < n_groups; backend->cached_groups++)
    if (!backend->class->freeze(backend, network, backend->cached_groups, error))
      return FALSE;
  return TRUE;
}

gboolean cas_backend_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                         GError **error) {
  for (int i = 0; i < n_fits; i++)
    if (!cache_groups(backend, fits[i]->network, fits[i]->frozen_groups, error))
      return FALSE;
  return backend->class->fit(backend, fits, n_fits, passes, error);
}

gboolean cas_backend_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  return cache_groups(backend, pool->cascade, pool->cascade->n_groups - 1, error) &&
         backend->class->search(backend, pool, passes, error);
}

int cas_backend_passes_per_call(const CasBackend *backend, int n_weights) {
  double work = (double)n_weights * backend->data->parts[CAS_TRAIN].n_rows;
  return (int)CLAMP(backend->class->work_per_call / work, 1, backend->class->max_passes);
}

void cas_backend_free(CasBackend *backend) {
  g_clear_pointer(&backend->cached, cas_network_unref);
  g_free(backend->id);
  g_free(backend->name);
  g_free(backend->notice);
  backend->class->free(backend);
}
