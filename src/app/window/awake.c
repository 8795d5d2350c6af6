#include "app/window/awake.h"

#include "app/session/preferences.h"
#include "core/error.h"

#define USUAL_LONG_SECONDS 10

struct _CasAwake {
  GObject parent;
  GtkWindow *window;
  guint timer;
  guint cookie; /* 0 where the desktop has no way to stay awake */
  gboolean is_inhibiting;
  gboolean is_long;
};

G_DEFINE_FINAL_TYPE(CasAwake, cas_awake, G_TYPE_OBJECT)

static gboolean on_long(gpointer awake) {
  CasAwake *self = awake;
  GtkApplication *application = gtk_window_get_application(self->window);
  self->timer = 0;
  self->is_long = self->is_inhibiting = TRUE;
  if (application)
    self->cookie =
        gtk_application_inhibit(application, self->window, GTK_APPLICATION_INHIBIT_SUSPEND,
                                _("Networks are being trained"));
  return G_SOURCE_REMOVE;
}

static void rest(CasAwake *self) {
  g_clear_handle_id(&self->timer, g_source_remove);
  if (self->cookie)
    gtk_application_uninhibit(GTK_APPLICATION(g_application_get_default()), self->cookie);
  self->cookie = 0;
  self->is_inhibiting = FALSE;
}

static void on_changed(CasAwake *self, CasSession *session) {
  gboolean studies = cas_study_model_is_running(cas_session_get_study(session));
  CasPlayback *training = cas_session_get_training(session);
  if (!studies && !training)
    self->is_long = FALSE;
  if (!studies && (!training || cas_playback_is_paused(training))) {
    rest(self);
  } else if (!self->timer && !self->is_inhibiting) {
    guint seconds = USUAL_LONG_SECONDS;
    cas_preferences_get("long-job-seconds", "u", &seconds);
    self->timer = g_timeout_add(1000 * seconds, on_long, self);
  }
}

static void on_job_ended(CasAwake *self, const char *title, const char *summary) {
  if (!self->is_long)
    return;
  g_autoptr(GNotification) notification = g_notification_new(title);
  /* Some desktops read the body as markup and others do not, so it is given none. */
  g_autofree char *plain = g_strdelimit(g_utf8_make_valid(summary, -1), "<>&", ' ');
  g_notification_set_body(notification, plain);
  g_application_send_notification(g_application_get_default(), "job", notification);
}

static void dispose(GObject *object) {
  rest(CAS_AWAKE(object));
  G_OBJECT_CLASS(cas_awake_parent_class)->dispose(object);
}

static void cas_awake_class_init(CasAwakeClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
}

static void cas_awake_init(G_GNUC_UNUSED CasAwake *self) {}

CasAwake *cas_awake_new(GtkWindow *window, CasSession *session) {
  CasAwake *self = g_object_new(cas_awake_get_type(), NULL);
  self->window = window;
  g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(cas_session_get_messages(session), "job-ended", G_CALLBACK(on_job_ended),
                          self, G_CONNECT_SWAPPED);
  return self;
}
