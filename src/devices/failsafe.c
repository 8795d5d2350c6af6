#include "devices/failsafe.h"

#include "core/error.h"

typedef struct {
  CasBackend base;
  CasBackendClass class; /* its own, since the size of a call follows the acting backend's */
  CasBackend *acting;
  CasPath path;
  int threads;
  gboolean lacks_residuals;
} Failsafe;

static gboolean pass_poll_on(gpointer data) {
  CasBackend *backend = data;
  return !backend->poll_cancel || backend->poll_cancel(backend->poll_data);
}

static void appoint(Failsafe *self, CasBackend *acting) {
  self->acting = acting;
  acting->poll_cancel = pass_poll_on;
  acting->poll_data = self;
  self->class.max_passes = acting->class->max_passes;
  self->class.work_per_call = acting->class->work_per_call;
  self->class.lacks = acting->class->lacks;
  g_free(self->base.id);
  self->base.id = g_strdup(acting->id);
}

static gboolean hand_over(Failsafe *self, const GError *failure) {
  CasBackend *base = &self->base;
  CasBackend *cpu =
      g_error_matches(failure, CAS_ERROR, CAS_ERROR_DEVICE) && !g_str_equal(base->id, "cpu")
          ? cas_device_open_unchecked("cpu", self->path, base->data, self->threads, NULL)
          : NULL;
  if (!cpu)
    return FALSE;
  g_autofree char *failed = base->name;
  base->name = g_strdup_printf(_("%s, after %s failed"), cpu->name, failed);
  g_free(base->notice);
  base->notice =
      g_strdup_printf(_("%s failed, so training goes on on the CPU. %s"), failed, failure->message);
  cas_backend_free(self->acting);
  appoint(self, cpu);
  self->lacks_residuals = TRUE;
  return TRUE;
}

/* Ends an attempt, and says whether to make another. If so, `failure` is clear again. */
static gboolean retries(Failsafe *self, GError **failure) {
  self->base.interrupted = self->acting->interrupted;
  self->base.traffic = self->acting->traffic;
  if (!*failure || !hand_over(self, *failure))
    return FALSE;
  g_clear_error(failure);
  return TRUE;
}

static gboolean conclude(GError *failure, GError **error) {
  if (failure)
    g_propagate_error(error, failure);
  return !failure;
}

static gboolean failsafe_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                             GError **error) {
  Failsafe *self = (Failsafe *)backend;
  GError *failure = NULL;
  do
    cas_backend_fit(self->acting, fits, n_fits, passes, &failure);
  while (retries(self, &failure));
  return conclude(failure, error);
}

/* A pool's residuals are computed at its first pass, and stay on the device. */
static gboolean restore_residuals(Failsafe *self, const CasPool *pool, GError **error) {
  if (!self->lacks_residuals)
    return TRUE;
  self->lacks_residuals = FALSE;
  g_autoptr(CasPool) twin =
      cas_pool_new(pool->cascade, 1, pool->fan_in, pool->activation, &pool->plan);
  twin->fits_residuals = pool->fits_residuals;
  twin->correlates_loss = pool->correlates_loss;
  twin->is_standardised = pool->is_standardised;
  return cas_backend_search(self->acting, twin, 1, error) != CAS_STATUS_FAILED;
}

static gboolean failsafe_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  Failsafe *self = (Failsafe *)backend;
  GError *failure = NULL;
  do {
    if (restore_residuals(self, pool, &failure))
      cas_backend_search(self->acting, pool, passes, &failure);
  } while (retries(self, &failure));
  return conclude(failure, error);
}

static gboolean failsafe_project(CasBackend *backend, const CasNetwork *network, CasPart part,
                                 float *sums, GError **error) {
  Failsafe *self = (Failsafe *)backend;
  GError *failure = NULL;
  do
    cas_backend_project(self->acting, network, part, sums, &failure);
  while (retries(self, &failure));
  return conclude(failure, error);
}

/* The acting backend keeps its own cache. */
static gboolean failsafe_freeze(G_GNUC_UNUSED CasBackend *backend,
                                G_GNUC_UNUSED const CasNetwork *network, G_GNUC_UNUSED int group,
                                G_GNUC_UNUSED GError **error) {
  return TRUE;
}

static void failsafe_free(CasBackend *backend) {
  cas_backend_free(((Failsafe *)backend)->acting);
  g_free(backend);
}

CasBackend *cas_failsafe_backend_new(CasBackend *first, CasPath path, int threads) {
  Failsafe *self = g_new(Failsafe, 1);
  *self = (Failsafe){
      .base = {&self->class, first->data, .name = g_strdup(first->name),
               .reason = g_strdup(first->reason)},
      .class = {failsafe_fit, failsafe_search, failsafe_freeze, failsafe_free,
                .project = failsafe_project},
      .path = path,
      .threads = threads,
  };
  appoint(self, first);
  return &self->base;
}
