#include "app/session/download.h"

#include "app/session/background.h"
#include "app/session/data-choices.h"
#include "core/error.h"
#include "pretrained/fetch.h"

struct _CasDownload {
  GObject parent;
  const CasPretrained *pretrained;
  GCancellable *running; /* until the thread has returned */
  int progress;
  char *failure;
};

G_DEFINE_FINAL_TYPE(CasDownload, cas_download, G_TYPE_OBJECT)

CasDownload *cas_download_of(const CasPretrained *pretrained) {
  GObject *application = G_OBJECT(g_application_get_default());
  CasDownload *self = g_object_get_data(application, pretrained->checksum);
  if (!self) {
    self = g_object_new(cas_download_get_type(), NULL);
    self->pretrained = pretrained;
    g_object_set_data_full(application, pretrained->checksum, self, g_object_unref);
  }
  return self;
}

static gboolean fetch(gpointer download, GError **error) {
  CasDownload *self = download;
  return cas_pretrained_fetch(self->pretrained, cas_store_progress, &self->progress, self->running,
                              error);
}

static void on_done(gpointer download, G_GNUC_UNUSED gpointer data, const GError *error) {
  CasDownload *self = download;
  if (error && !g_cancellable_is_cancelled(self->running))
    self->failure = g_strdup(error->message);
  g_clear_object(&self->running);
  if (!error)
    g_signal_emit_by_name(self, "fetched");
  g_signal_emit_by_name(self, "changed");
}

void cas_download_start(CasDownload *self) {
  if (self->running)
    return;
  self->running = g_cancellable_new();
  self->progress = 0;
  g_clear_pointer(&self->failure, g_free);
  cas_background_run(self, (CasBackgroundJob){fetch, on_done, g_object_ref(self), g_object_unref});
  g_signal_emit_by_name(self, "changed");
}

void cas_download_stop(CasDownload *self) {
  g_cancellable_cancel(self->running);
}

const int *cas_download_get_progress(CasDownload *self) {
  return self->running ? &self->progress : NULL;
}

const char *cas_download_get_failure(CasDownload *self) {
  return self->failure;
}

const CasPretrained *cas_weights_to_download(const CasPictureFormat *format, const GError *error) {
  const CasPretrained *pretrained =
      format && format->features ? cas_pretrained_find(format->features) : NULL;
  return pretrained && (g_error_matches(error, CAS_ERROR, CAS_ERROR_WEIGHTS) ||
                        !cas_pretrained_is_there(pretrained))
             ? pretrained
             : NULL;
}

static void finalize(GObject *object) {
  g_free(CAS_DOWNLOAD(object)->failure);
  G_OBJECT_CLASS(cas_download_parent_class)->finalize(object);
}

static void cas_download_class_init(CasDownloadClass *class) {
  static const char *const signals[] = {"changed", "fetched"};
  G_OBJECT_CLASS(class)->finalize = finalize;
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_new(signals[i], G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void cas_download_init(G_GNUC_UNUSED CasDownload *self) {}
