/* Opening, saving and exporting, each on a thread that owns its input. */
#include "app/dialogs.h"
#include "app/sources.h"
#include "app/window-private.h"
#include "core/error.h"
#include "figures/export.h"
#include "run/run-file.h"

typedef struct {
  char *path;
  gboolean is_data;
  CasRun *run;
  const CasFigure *figure; /* to export; otherwise the run is saved */
  CasScene scene;
} Job;

typedef struct {
  Job *job;
  CasPlayback *playback;
} Writing;

static void clear_job(gpointer data) {
  Job *job = data;
  g_free(job->path);
  g_clear_pointer(&job->run, cas_run_unref);
}

static void release_job(gpointer job) {
  g_atomic_rc_box_release_full(job, clear_job);
}

static void finish(GTask *task, GError *error) {
  if (error)
    g_task_return_error(task, error);
  else
    g_task_return_boolean(task, TRUE);
}

static void read_file(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                      G_GNUC_UNUSED GCancellable *cancellable) {
  Job *job = data;
  GError *error = NULL;
  if (cas_is_run_file(job->path))
    job->run = cas_run_load(job->path, &error);
  else
    job->is_data = TRUE;
  finish(task, error);
}

static void on_read(GObject *window, GAsyncResult *result, G_GNUC_UNUSED gpointer data) {
  CasWindow *self = CAS_WINDOW(window);
  const Job *job = g_task_get_task_data(G_TASK(result));
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  if (self->closing || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object(&self->loading);
  if (error) {
    cas_show_error(GTK_WINDOW(self), _("The File Could Not Be Opened"), error->message);
  } else if (job->is_data) {
    cas_data_model_open(self->data, job->path);
  } else {
    g_autoptr(CasPlayback) playback = cas_playback_new_saved(job->run);
    cas_method_panel_adopt(self->method_panel, job->run->setup);
    cas_window_add_run(self, playback);
    cas_sources_remember(job->path);
  }
  cas_window_update(self);
}

void cas_window_open(CasWindow *self, const char *source) {
  g_cancellable_cancel(self->loading);
  g_clear_object(&self->loading);
  self->loading = g_cancellable_new();
  cas_data_model_cancel(self->data);
  Job *job = g_atomic_rc_box_new0(Job);
  job->path = g_strdup(source);
  g_autoptr(GTask) task = g_task_new(self, self->loading, on_read, NULL);
  g_task_set_task_data(task, job, release_job);
  g_task_run_in_thread(task, read_file);
  cas_window_update(self);
}

static void write_file(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                       G_GNUC_UNUSED GCancellable *cancellable) {
  const Job *job = data;
  GError *error = NULL;
  if (job->figure)
    cas_figure_export(job->figure, &job->scene, job->path, &error);
  else
    cas_run_save(job->run, job->path, &error);
  finish(task, error);
}

static void on_written(GObject *window, GAsyncResult *result, gpointer data) {
  CasWindow *self = CAS_WINDOW(window);
  g_autoptr(CasPlayback) playback = data;
  const Job *job = g_task_get_task_data(G_TASK(result));
  g_autoptr(GError) error = NULL;
  g_application_release(g_application_get_default());
  if (!g_task_propagate_boolean(G_TASK(result), &error)) {
    cas_show_error(self->closing ? NULL : GTK_WINDOW(self), _("Nothing Was Saved"), error->message);
    return;
  }
  if (!job->figure) {
    cas_playback_mark_saved(playback);
    cas_sources_remember(job->path);
  }
  g_autofree char *name = g_filename_display_basename(job->path);
  g_autofree char *text = g_strdup_printf(_("Saved “%s”"), name);
  if (!self->closing)
    cas_window_toast(self, text);
}

static void on_name_chosen(GtkWindow *window, const char *path, gpointer data) {
  const Writing *writing = data;
  writing->job->path = g_strdup(path);
  g_autoptr(GTask) task = g_task_new(window, NULL, on_written, g_object_ref(writing->playback));
  g_task_set_task_data(task, g_atomic_rc_box_acquire(writing->job), release_job);
  g_application_hold(g_application_get_default());
  g_task_run_in_thread(task, write_file);
}

static void free_writing(gpointer data) {
  Writing *writing = data;
  release_job(writing->job);
  g_object_unref(writing->playback);
  g_free(writing);
}

/* What is written is what was on screen when the user asked, though the replay moves on. */
static void ask_and_write(CasWindow *self, const CasFigure *figure, const char *title,
                          const CasFileType *types, int n_types) {
  Job *job = g_atomic_rc_box_new0(Job);
  job->run = cas_run_ref(cas_playback_get_run(self->shown));
  job->figure = figure;
  job->scene = cas_train_page_get_scene(self->train_page);
  job->scene.arrival = 1;
  Writing writing = {job, g_object_ref(self->shown)};
  g_autofree char *stem = g_strjoin("-", job->run->setup->data_name, job->run->setup->algorithm->id,
                                    figure ? figure->id : NULL, NULL);
  cas_ask_file_to_save(GTK_WINDOW(self), title, stem, types, n_types, on_name_chosen,
                       g_memdup2(&writing, sizeof writing), free_writing);
}

void cas_window_save_run(CasWindow *self) {
  const CasFileType type = {_("Saved runs"), CAS_RUN_EXTENSION};
  ask_and_write(self, NULL, _("Save Run"), &type, 1);
}

void cas_window_export_figure(CasWindow *self, const CasFigure *figure) {
  const CasFileType types[] = {
      {_("SVG drawing"), ".svg"}, {_("PDF document"), ".pdf"}, {_("PNG image"), ".png"}};
  ask_and_write(self, figure, _("Export Figure as SVG, PDF or PNG"), types, G_N_ELEMENTS(types));
}
