#include "app/compare/estimate-line.h"

#include "app/session/background.h"
#include "app/session/data-model.h"
#include "core/error.h"
#include "study/estimate.h"

#define PAUSE_MILLISECONDS 350

typedef struct {
  CasStudyRequest *request;
  GCancellable *cancellable;
  CasEstimate estimate;
} Job;

struct _CasEstimateLine {
  AdwBin parent;
  GtkLabel *label;
  CasStudyRequest *waiting; /* for the timer */
  guint timer;
  GCancellable *cancellable; /* of the job whose answer is wanted */
  gboolean objects;
};

G_DEFINE_FINAL_TYPE(CasEstimateLine, cas_estimate_line, ADW_TYPE_BIN)

static void drop_estimate(CasEstimateLine *self) {
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_pointer(&self->waiting, cas_study_request_free);
  g_cancellable_cancel(self->cancellable);
  g_clear_object(&self->cancellable);
}

static void say(CasEstimateLine *self, const char *text, gboolean objects) {
  g_autofree char *plain = cas_without_options(text ? text : "");
  drop_estimate(self);
  self->objects = objects;
  gtk_label_set_text(self->label, plain);
  gtk_widget_set_css_classes(GTK_WIDGET(self->label),
                             (const char *[]){objects ? "error" : "dim-label", NULL});
  gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
}

void cas_estimate_line_object(CasEstimateLine *self, const char *objection) {
  say(self, objection, objection != NULL);
}

gboolean cas_estimate_line_objects(CasEstimateLine *self) {
  return self->objects;
}

static gboolean work(gpointer data, GError **error) {
  Job *job = data;
  if (!cas_study_request_complete(job->request, error))
    return FALSE;
  job->estimate = cas_study_estimate(job->request->plan, 0, job->cancellable);
  return TRUE;
}

static void on_estimated(gpointer line, gpointer data, const GError *error) {
  const Job *job = data;
  if (g_cancellable_is_cancelled(job->cancellable))
    return;
  g_autofree char *text = error ? g_strdup(error->message) : cas_estimate_describe(&job->estimate);
  say(line, text, error != NULL);
  if (error)
    g_signal_emit_by_name(line, "refused");
}

static void free_job(gpointer data) {
  Job *job = data;
  cas_study_request_free(job->request);
  g_object_unref(job->cancellable);
  g_free(job);
}

static gboolean on_paused(gpointer line) {
  CasEstimateLine *self = line;
  self->timer = 0;
  self->cancellable = g_cancellable_new();
  Job job = {g_steal_pointer(&self->waiting), .cancellable = g_object_ref(self->cancellable)};
  cas_background_run(self,
                     (CasBackgroundJob){work, on_estimated, g_memdup2(&job, sizeof job), free_job});
  return G_SOURCE_REMOVE;
}

void cas_estimate_line_estimate(CasEstimateLine *self, CasStudyRequest *request) {
  say(self, _("Estimating the time…"), FALSE);
  self->waiting = request;
  self->timer = g_timeout_add(PAUSE_MILLISECONDS, on_paused, self);
}

static void dispose(GObject *object) {
  drop_estimate(CAS_ESTIMATE_LINE(object));
  G_OBJECT_CLASS(cas_estimate_line_parent_class)->dispose(object);
}

static void cas_estimate_line_class_init(CasEstimateLineClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("refused", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void cas_estimate_line_init(CasEstimateLine *self) {
  self->label = g_object_new(GTK_TYPE_LABEL, "name", "estimate_text", "wrap", TRUE, "wrap-mode",
                             PANGO_WRAP_WORD_CHAR, "max-width-chars", 10, "xalign", 0.0, NULL);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->label));
}
