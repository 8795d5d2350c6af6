#include "app/session/messages.h"

#include "core/error.h"

struct _CasMessages {
  GObject parent;
  char *device_notice; /* the latest */
  gboolean is_muted;
};

G_DEFINE_FINAL_TYPE(CasMessages, cas_messages, G_TYPE_OBJECT)

static void post(CasMessages *self, const char *kind, const char *first, const char *second) {
  if (!self->is_muted)
    g_signal_emit_by_name(self, kind, first, second);
}

void cas_messages_note(CasMessages *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  post(self, "note", text, NULL);
}

void cas_messages_warn(CasMessages *self, const char *text, const char *details) {
  post(self, "warning", text, details);
}

void cas_messages_error(CasMessages *self, const char *heading, const char *message) {
  post(self, "error", heading, message);
}

void cas_messages_job_ended(CasMessages *self, const char *title, const char *summary) {
  post(self, "job-ended", title, summary);
}

void cas_messages_device_notice(CasMessages *self, const char *notice) {
  /* Every later run would say the same of a device that stays rejected. */
  if (g_strcmp0(notice, self->device_notice) == 0)
    return;
  g_free(self->device_notice);
  self->device_notice = g_strdup(notice);
  cas_messages_warn(self, _("A device failed, so the CPU has taken over"), notice);
}

void cas_messages_saved(CasMessages *self, const char *path, const GError *error) {
  g_autofree char *name = g_filename_display_basename(path);
  if (error)
    cas_messages_error(self, _("Nothing Was Saved"), error->message);
  else
    cas_messages_note(self, _("Saved “%s”"), name);
}

void cas_messages_mute(CasMessages *self) {
  self->is_muted = TRUE;
}

static void finalize(GObject *object) {
  g_free(CAS_MESSAGES(object)->device_notice);
  G_OBJECT_CLASS(cas_messages_parent_class)->finalize(object);
}

static void cas_messages_class_init(CasMessagesClass *class) {
  static const char *const kinds[] = {"note", "warning", "error", "job-ended"};
  G_OBJECT_CLASS(class)->finalize = finalize;
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    g_signal_new(kinds[i], G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
}

static void cas_messages_init(G_GNUC_UNUSED CasMessages *self) {}
