/* Keeping spare copies of unsaved work, and offering them back after a crash. */
#include "app/background.h"
#include "app/dialogs.h"
#include "app/training-note.h"
#include "app/window-private.h"
#include "core/error.h"
#include "core/file.h"
#include "run/run-file.h"

#include <glib/gstdio.h>

/* The note on a run that has a checkpoint. */
#define TRAINING_FILE "training"
/* Version 1: the path of the study under way. */
#define STUDY_FILE "study-1"
/* A playback's data: the path of its spare copy. */
#define SPARE_KEY "spare"

typedef struct {
  CasRecovery *recovery;
  char *path;
  CasRun *run;
  CasPlayback *playback;
} Spare;

static void free_spare(gpointer data) {
  Spare *spare = data;
  /* The run may have been saved or closed while its copy was being written. */
  if (spare->playback && !g_object_get_data(G_OBJECT(spare->playback), SPARE_KEY))
    g_remove(spare->path);
  cas_recovery_unref(spare->recovery);
  g_free(spare->path);
  g_clear_pointer(&spare->run, cas_run_unref);
  g_clear_object(&spare->playback);
  g_free(spare);
}

static void warn_once(CasWindow *self, const GError *error) {
  if (!error || self->was_warned_of_spares)
    return;
  self->was_warned_of_spares = TRUE;
  cas_window_tell(self, _("Unsaved work would not survive a crash"), error->message);
}

static gboolean write_spare(gpointer data, GError **error) {
  const Spare *spare = data;
  return cas_run_save(spare->run, spare->path, error);
}

static void on_spare_written(GtkWidget *window, G_GNUC_UNUSED gpointer data, const GError *error) {
  warn_once(CAS_WINDOW(window), error);
}

void cas_window_keep_spare(CasWindow *self, CasPlayback *playback) {
  Spare spare = {cas_recovery_ref(self->recovery), cas_recovery_new_run_path(self->recovery),
                 cas_run_ref(cas_playback_get_run(playback)), g_object_ref(playback)};
  g_object_set_data_full(G_OBJECT(playback), SPARE_KEY, g_strdup(spare.path), g_free);
  cas_background_run(self, (CasBackgroundJob){write_spare, on_spare_written,
                                              g_memdup2(&spare, sizeof spare), free_spare});
}

void cas_window_drop_spare(CasPlayback *playback) {
  g_autofree char *path = g_object_steal_data(G_OBJECT(playback), SPARE_KEY);
  if (path)
    g_remove(path);
}

/* With no text, the note is deleted. */
static void put_note(CasWindow *self, const char *name, const char *text, gboolean *is_there) {
  if (*is_there == (text != NULL))
    return;
  *is_there = text != NULL;
  g_autofree char *path = cas_recovery_path(self->recovery, name);
  g_autoptr(GError) error = NULL;
  if (text)
    cas_file_write(path, text, strlen(text), &error);
  else
    g_remove(path);
  warn_once(self, error);
}

void cas_window_note_jobs(CasWindow *self) {
  /* A recovered note stays until the next run starts. */
  if (self->training_note)
    put_note(self, TRAINING_FILE,
             self->training && cas_playback_has_checkpoint(self->training) ? self->training_note
                                                                           : NULL,
             &self->has_noted_training);
  const CasStudy *study = cas_compare_page_get_study(self->compare_page);
  put_note(self, STUDY_FILE, cas_compare_page_is_running(self->compare_page) ? study->folder : NULL,
           &self->has_noted_study);
}

static char *read_note(CasRecovery *recovery, const char *name) {
  g_autofree char *path = cas_recovery_path(recovery, name);
  char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  return text;
}

/* One that cannot be read is moved to where no discarding reaches it. */
static gboolean read_spare(Spare *spare, GError **error) {
  g_autoptr(GError) failure = NULL;
  spare->run = cas_run_load(spare->path, &failure);
  if (spare->run)
    return TRUE;
  g_autofree char *name = g_path_get_basename(spare->path);
  g_autofree char *folder = g_path_get_dirname(spare->path);
  g_autofree char *root = g_path_get_dirname(folder);
  g_autofree char *aside = g_build_filename(root, name, NULL);
  g_autofree char *shown = g_filename_display_name(root);
  g_rename(spare->path, aside);
  return cas_fail(error, CAS_ERROR_RUN_FILE, _("%s\nThe file is kept in “%s”."), failure->message,
                  shown);
}

static gboolean read_spares(gpointer data, GError **error) {
  GPtrArray *spares = data;
  for (guint i = 0; i < spares->len; i++)
    read_spare(spares->pdata[i], *error ? NULL : error);
  return !*error;
}

static void on_spares_read(GtkWidget *window, gpointer data, const GError *error) {
  const GPtrArray *spares = data;
  for (guint i = 0; i < spares->len; i++) {
    const Spare *spare = spares->pdata[i];
    if (!spare->run)
      continue;
    g_autoptr(CasPlayback) playback = cas_playback_new_saved(spare->run);
    cas_playback_set_saved(playback, FALSE);
    g_object_set_data_full(G_OBJECT(playback), SPARE_KEY, g_strdup(spare->path), g_free);
    cas_window_add_run(CAS_WINDOW(window), playback);
  }
  if (error)
    cas_show_error(GTK_WINDOW(window), _("A Run Could Not Be Recovered"), error->message);
}

/* It is not started unasked: it may be what crashed. */
static void restore_training(CasWindow *self, const char *note) {
  g_autoptr(GError) error = NULL;
  self->has_noted_training = TRUE;
  if (!cas_training_note_apply(note, self->data, self->method_panel, &error)) {
    cas_show_error(GTK_WINDOW(self), _("A Run Could Not Be Recovered"), error->message);
    return;
  }
  self->is_restoring = TRUE;
  AdwToast *toast = adw_toast_new(_("The interrupted run can go on from its last checkpoint"));
  g_object_set(toast, "button-label", _("_Resume"), "action-name", "win.train", "timeout", 0, NULL);
  g_set_weak_pointer(&self->resume_toast, toast);
  adw_toast_overlay_add_toast(self->toasts, toast);
}

/* The window is a fresh one, and takes the folder for its own. */
static void restore(CasWindow *self, CasRecovery *recovery) {
  cas_recovery_discard(self->recovery);
  cas_recovery_unref(self->recovery);
  self->recovery = cas_recovery_ref(recovery);
  g_autoptr(GPtrArray) paths = cas_recovery_runs(recovery);
  GPtrArray *spares = g_ptr_array_new_with_free_func(free_spare);
  for (guint i = 0; i < paths->len; i++) {
    Spare spare = {cas_recovery_ref(recovery), .path = g_strdup(paths->pdata[i])};
    g_ptr_array_add(spares, g_memdup2(&spare, sizeof spare));
  }
  cas_background_run(self, (CasBackgroundJob){read_spares, on_spares_read, spares,
                                              (GDestroyNotify)g_ptr_array_unref});
  g_autofree char *training = read_note(recovery, TRAINING_FILE);
  g_autofree char *study = read_note(recovery, STUDY_FILE);
  if (training)
    restore_training(self, training);
  self->has_noted_study = study != NULL;
  if (study) {
    cas_compare_page_open(self->compare_page, study);
    cas_window_show_view(self, "compare");
  }
}

static gboolean is_fresh(CasWindow *self) {
  return !self->loading && !cas_data_model_is_busy(self->data) &&
         g_str_equal(gtk_stack_get_visible_child_name(self->pages), "welcome");
}

static void on_recover(GtkWindow *window) {
  CasWindow *self = CAS_WINDOW(window);
  for (guint i = 0; self->abandoned && i < self->abandoned->len; i++) {
    CasWindow *home =
        i == 0 && is_fresh(self) ? self : cas_window_new(gtk_window_get_application(window));
    gtk_window_present(GTK_WINDOW(home));
    restore(home, self->abandoned->pdata[i]);
  }
  g_clear_pointer(&self->abandoned, g_ptr_array_unref);
}

static void on_discard(GtkWindow *window) {
  CasWindow *self = CAS_WINDOW(window);
  for (guint i = 0; self->abandoned && i < self->abandoned->len; i++)
    cas_recovery_discard(self->abandoned->pdata[i]);
  g_clear_pointer(&self->abandoned, g_ptr_array_unref);
}

/* Adds a line for each thing in the folder, and says whether there is any. */
static gboolean describe(CasRecovery *recovery, GString *text) {
  g_autoptr(GPtrArray) runs = cas_recovery_runs(recovery);
  g_autofree char *training = read_note(recovery, TRAINING_FILE);
  g_autofree char *study = read_note(recovery, STUDY_FILE);
  if (runs->len > 0)
    g_string_append_printf(
        g_string_append_c(text, '\n'),
        g_dngettext(GETTEXT_PACKAGE, "%u finished run", "%u finished runs", runs->len), runs->len);
  if (training)
    g_string_append_printf(text, "\n%s", _("The last checkpoint of a run under way"));
  if (study)
    g_string_append_printf(text, "\n%s", _("The finished part of a study"));
  return runs->len > 0 || training || study;
}

static gboolean offer(GtkWidget *window, G_GNUC_UNUSED GdkFrameClock *clock,
                      G_GNUC_UNUSED gpointer data) {
  CasWindow *self = CAS_WINDOW(window);
  g_autoptr(GString) text = g_string_new(_("An earlier session left work that was not saved:"));
  g_string_append_c(text, '\n');
  g_autoptr(GPtrArray) abandoned = cas_recovery_claim_abandoned();
  for (int i = (int)abandoned->len - 1; i >= 0; i--)
    if (!describe(abandoned->pdata[i], text)) {
      cas_recovery_discard(abandoned->pdata[i]);
      g_ptr_array_remove_index(abandoned, i);
    }
  if (abandoned->len == 0)
    return G_SOURCE_REMOVE;
  self->abandoned = g_steal_pointer(&abandoned);
  cas_ask_to_recover(GTK_WINDOW(self), text->str, on_recover, on_discard);
  return G_SOURCE_REMOVE;
}

/* At the first frame, when there is a window for the question to be centred on. */
void cas_window_offer_recovery(CasWindow *self) {
  gtk_widget_add_tick_callback(GTK_WIDGET(self), offer, NULL, NULL);
}
