#include "app/train/run-row.h"

#include "app/session/playback.h"
#include "core/error.h"

static char *describe(CasPlayback *playback) {
  const CasRun *run = cas_playback_get_result(playback);
  if (!run)
    return g_strdup(cas_playback_is_paused(playback) ? _("Paused") : _("Training…"));
  const CasFrame *result = cas_run_last_frame(run);
  int units = cas_network_hidden_units(result->event.network);
  g_autofree char *score = cas_run_describe_score(run, result);
  if (run->forecast)
    return g_steal_pointer(&score);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s · %d unit", "%s · %d units", units),
                         score, units);
}

static void refresh(AdwActionRow *row, CasPlayback *playback) {
  g_autofree char *summary = describe(playback);
  if (g_strcmp0(summary, adw_action_row_get_subtitle(row)) == 0)
    return;
  adw_action_row_set_subtitle(row, summary);
  const CasRun *run = cas_playback_get_run(playback);
  if (!run)
    return;
  const CasSetup *setup = run->setup;
  g_autofree char *details = g_strdup_printf(
      _("Preset: %s\nSeed: %lld\n%s, %.2f s"), setup->preset ? setup->preset : _("none"),
      (long long)setup->seed, setup->device_name, run->seconds);
  gtk_widget_set_tooltip_text(GTK_WIDGET(row), details);
}

GtkWidget *cas_run_row_new(gpointer playback, G_GNUC_UNUSED gpointer unused) {
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 1,
                                "subtitle-lines", 2, NULL);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), cas_playback_get_title(playback));
  g_signal_connect_object(playback, "changed", G_CALLBACK(refresh), row, G_CONNECT_SWAPPED);
  refresh(ADW_ACTION_ROW(row), playback);
  return row;
}
