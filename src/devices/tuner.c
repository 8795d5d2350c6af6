#include "devices/tuner.h"

#include "core/error.h"
#include "devices/probe.h"

/* No further shape is begun after this long. */
#define SEARCH_SECONDS 15
/* Shapes of a kind are passed over once one is this many times slower than the best ... */
#define HOPELESS 3
/* ... and all are, once this many have failed and none has passed. */
#define MAX_FAILURES 3

gboolean cas_tuner_is_on(void) {
  return g_strcmp0(g_getenv("CASCADE_LAB_TUNING"), "off") != 0;
}

gboolean cas_tune(const CasDevice *device, CasPath path, const CasDeviceWatcher *watcher,
                  CasClTuning *winner, GError **error) {
  g_autofree const CasClShape **shapes = cas_cl_shapes_for(path, &device->traits);
  int n_shapes = 0;
  while (shapes[n_shapes])
    n_shapes++;
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(GError) first_failure = NULL;
  gboolean is_hopeless[2] = {FALSE, FALSE};
  double record = 0;
  for (int i = 0; i < n_shapes; i++) {
    if (record > 0 ? !cas_tuner_is_on() || g_timer_elapsed(timer, NULL) > SEARCH_SECONDS
                   : i >= MAX_FAILURES)
      break;
    if (is_hopeless[shapes[i]->is_staged])
      continue;
    g_autofree char *activity =
        g_strdup_printf(_("Tuning the kernels for %s, once: shape %d of at most %d"), device->name,
                        i + 1, n_shapes);
    g_autoptr(GError) failure = NULL;
    CasClTuning tuning = {.shape = shapes[i]};
    double merit =
        cas_probe_try(device, path, &tuning, cas_tuner_is_on(), watcher, activity, &failure);
    if (g_error_matches(failure, CAS_ERROR, CAS_ERROR_STOPPED) ||
        (g_error_matches(failure, CAS_ERROR, CAS_ERROR_DRIVER) && record == 0)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return FALSE;
    }
    if (!first_failure)
      first_failure = g_steal_pointer(&failure);
    is_hopeless[shapes[i]->is_staged] =
        merit > 0 && HOPELESS * merit < record && shapes[i]->is_staged != winner->shape->is_staged;
    *winner = merit > record ? tuning : *winner;
    record = MAX(record, merit);
  }
  if (record == 0)
    g_propagate_error(error, g_steal_pointer(&first_failure));
  return record > 0;
}
