/* A long job keeps the machine awake, and its end is announced on the desktop. */
#include "app/preferences.h"
#include "app/window-private.h"
#include "core/error.h"

#define USUAL_LONG_SECONDS 10

static gboolean on_long(gpointer window) {
  CasWindow *self = window;
  GtkApplication *application = gtk_window_get_application(window);
  self->awake.timer = 0;
  self->awake.is_long = self->awake.is_inhibiting = TRUE;
  if (application)
    self->awake.cookie = gtk_application_inhibit(
        application, window, GTK_APPLICATION_INHIBIT_SUSPEND, _("Networks are being trained"));
  return G_SOURCE_REMOVE;
}

void cas_window_rest(CasWindow *self) {
  g_clear_handle_id(&self->awake.timer, g_source_remove);
  if (self->awake.cookie)
    gtk_application_uninhibit(GTK_APPLICATION(g_application_get_default()), self->awake.cookie);
  self->awake.cookie = 0;
  self->awake.is_inhibiting = FALSE;
}

void cas_window_watch_jobs(CasWindow *self) {
  gboolean studies = cas_compare_page_is_running(self->compare_page);
  if (!studies && !self->training)
    self->awake.is_long = FALSE;
  if (!studies && (!self->training || cas_playback_is_paused(self->training))) {
    cas_window_rest(self);
  } else if (!self->awake.timer && !self->awake.is_inhibiting) {
    guint seconds = USUAL_LONG_SECONDS;
    cas_preferences_get("long-job-seconds", "u", &seconds);
    self->awake.timer = g_timeout_add(1000 * seconds, on_long, self);
  }
}

void cas_window_announce(CasWindow *self, const char *title, const char *body) {
  if (!self->awake.is_long)
    return;
  g_autoptr(GNotification) notification = g_notification_new(title);
  /* Some desktops read the body as markup and others do not, so it is given none. */
  g_autofree char *plain = g_strdelimit(g_utf8_make_valid(body, -1), "<>&", ' ');
  g_notification_set_body(notification, plain);
  g_application_send_notification(g_application_get_default(), "job", notification);
}
