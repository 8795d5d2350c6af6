#include "core/error.h"
#include "run/run.h"

#define MIN_SECONDS 2

double cas_run_share_done(const CasRun *run) {
  const CasEvent *last_size = NULL;
  for (int i = (int)run->history.frames->len - 1; i >= 0 && !last_size; i--)
    if (cas_history_frame(&run->history, i)->event.kind == CAS_EVENT_SIZE_TRAINED)
      last_size = &cas_history_frame(&run->history, i)->event;
  return run->setup->algorithm->progress(cas_settings_values(run->setup->settings),
                                         &cas_run_last_frame(run)->event, last_size);
}

static char *describe_duration(double seconds) {
  int minutes = (int)MIN(round(seconds / 60), G_MAXINT);
  if (seconds < 55)
    return g_strdup_printf(_("%d s"), 5 * (int)MAX(ceil(seconds / 5), 1));
  if (minutes < 60)
    return g_strdup_printf(_("%d min"), minutes);
  return g_strdup_printf(_("%d h %d min"), minutes / 60, minutes % 60);
}

char *cas_run_describe_time_left(const CasRun *run) {
  gboolean encoding = cas_run_last_frame(run)->event.kind == CAS_EVENT_ENCODING;
  double seconds = encoding ? run->seconds : run->seconds - run->encoder_seconds;
  double done = encoding ? (double)run->reconstruction->len /
                               cas_settings_common(run->setup->settings)->encoder_epochs
                         : cas_run_share_done(run);
  if (run->outcome != CAS_OUTCOME_RUNNING || seconds < MIN_SECONDS || done <= 0)
    return NULL;
  g_autofree char *left = describe_duration(seconds / done - seconds);
  return g_strdup_printf(encoding ? _("about %s left for the encoder") : _("up to %s left"), left);
}
