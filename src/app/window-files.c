/* Finding out what a path is, and reading and saving runs, off the main thread. */
#include "app/background.h"
#include "app/dialogs.h"
#include "app/sources.h"
#include "app/window-private.h"
#include "core/error.h"
#include "run/run-file.h"
#include "study/folder.h"

typedef struct {
  char *path;
  CasRun *run;
  gboolean is_study;
  GCancellable *wanted; /* cancelled when something else is opened */
  CasPlayback *playback;
} Job;

static void free_job(gpointer data) {
  Job *job = data;
  g_free(job->path);
  g_clear_pointer(&job->run, cas_run_unref);
  g_clear_object(&job->wanted);
  g_clear_object(&job->playback);
  g_free(job);
}

static gboolean read_file(gpointer data, GError **error) {
  Job *job = data;
  job->is_study = cas_is_study_folder(job->path);
  if (!cas_is_run_file(job->path))
    return TRUE;
  job->run = cas_run_load(job->path, error);
  return job->run != NULL;
}

static void on_read(GtkWidget *window, gpointer data, const GError *error) {
  CasWindow *self = CAS_WINDOW(window);
  const Job *job = data;
  if (g_cancellable_is_cancelled(job->wanted))
    return;
  g_clear_object(&self->loading);
  if (error) {
    cas_show_error(GTK_WINDOW(self), _("The File Could Not Be Opened"), error->message);
  } else if (job->run) {
    g_autoptr(CasPlayback) playback = cas_playback_new_saved(job->run);
    cas_method_panel_adopt(self->method_panel, job->run->setup);
    cas_window_add_run(self, playback);
    cas_sources_remember(job->path);
  } else if (job->is_study) {
    cas_compare_page_open(self->compare_page, job->path);
    cas_window_show_view(self, "compare");
    cas_sources_remember(job->path);
  } else {
    cas_data_model_open(self->data, job->path);
  }
  cas_window_update(self);
}

void cas_window_open(CasWindow *self, const char *source) {
  g_cancellable_cancel(self->loading);
  g_clear_object(&self->loading);
  self->loading = g_cancellable_new();
  cas_data_model_cancel(self->data);
  Job job = {g_strdup(source), .wanted = g_object_ref(self->loading)};
  cas_background_run(self,
                     (CasBackgroundJob){read_file, on_read, g_memdup2(&job, sizeof job), free_job});
  cas_window_update(self);
}

static gboolean write_run(gpointer data, GError **error) {
  const Job *job = data;
  return cas_run_save(job->run, job->path, error);
}

static void on_written(GtkWidget *window, gpointer data, const GError *error) {
  const Job *job = data;
  if (error) {
    cas_show_error(GTK_WINDOW(window), _("Nothing Was Saved"), error->message);
    return;
  }
  cas_playback_set_saved(job->playback, TRUE);
  cas_window_drop_spare(job->playback);
  cas_sources_remember(job->path);
  g_autofree char *name = g_filename_display_basename(job->path);
  g_autofree char *text = g_strdup_printf(_("Saved “%s”"), name);
  cas_window_toast(CAS_WINDOW(window), text);
}

static void on_name_chosen(GtkWindow *window, const char *path, gpointer playback) {
  Job job = {g_strdup(path), cas_run_ref(cas_playback_get_run(playback)),
             .playback = g_object_ref(playback)};
  cas_background_run(
      window, (CasBackgroundJob){write_run, on_written, g_memdup2(&job, sizeof job), free_job});
}

void cas_window_save_run(CasWindow *self) {
  const CasFileType type = {_("Saved runs"), CAS_RUN_EXTENSION};
  const CasSetup *setup = cas_playback_get_run(self->shown)->setup;
  g_autofree char *stem = g_strjoin("-", setup->data_name, setup->algorithm->id, NULL);
  cas_ask_file_to_save(GTK_WINDOW(self), _("Save Run"), stem, &type, 1, on_name_chosen,
                       g_object_ref(self->shown), g_object_unref);
}
