#include "core/error.h"
#include "run/run.h"

#define MIN_SECONDS 2

/* The share of the limit that the algorithm has used; 0 where there is no telling yet. */
static double share_done(const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasEvent *latest = &cas_run_last_frame(run)->event;
  if (setup->algorithm->evolves)
    return latest->population ? (1.0 + latest->population->generation) /
                                    (1 + cas_settings_int(setup->settings, "generations"))
                              : 0;
  double epochs =
      cas_settings_has(setup->settings, "epochs") ? cas_settings_int(setup->settings, "epochs") : 0;
  if (!setup->algorithm->grows)
    return epochs > 0 ? latest->epoch / epochs : 0;
  for (int i = (int)run->history.frames->len - 1; i >= 0; i--) {
    const CasEvent *event = &cas_history_frame(&run->history, i)->event;
    double units = cas_network_hidden_units(event->network);
    /* An epoch costs in proportion to the weights that it trains, which grow with each unit. */
    double start = (1.0 + event->network->n_inputs) * event->network->n_outputs;
    double growth = setup->algorithm->has_candidates
                        ? event->network->n_outputs
                        : event->network->n_inputs + event->network->n_outputs;
    double most = cas_settings_int(setup->settings, "max-hidden");
    if (event->kind == CAS_EVENT_SIZE_TRAINED && units > 0)
      return (1 + units) * (start + growth * units / 2) /
             ((1 + most) * (start + growth * most / 2)) * latest->epoch / MAX(event->epoch, 1);
  }
  return 0;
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
                               cas_settings_int(run->setup->settings, "encoder-epochs")
                         : share_done(run);
  if (run->outcome != CAS_OUTCOME_RUNNING || seconds < MIN_SECONDS || done <= 0)
    return NULL;
  g_autofree char *left = describe_duration(seconds / done - seconds);
  return g_strdup_printf(encoding ? _("about %s left for the encoder") : _("up to %s left"), left);
}
