#include "app/session/spares.h"

#include "app/session/background.h"
#include "core/error.h"
#include "core/file.h"
#include "run/run-file.h"

#include <glib/gstdio.h>

static const char *const note_files[CAS_N_NOTES] = {"training", "study-1"};

struct _CasSpares {
  GObject parent;
  CasMessages *messages;
  GQueue jobs; /* the first is under way */
  gboolean is_noted[CAS_N_NOTES];
  gboolean has_warned;

  /* Only the job under way touches these. */
  CasRecovery *folder;
  GHashTable *paths; /* a CasRun's address -> its copy */
};

G_DEFINE_FINAL_TYPE(CasSpares, cas_spares, G_TYPE_OBJECT)

typedef struct {
  gboolean (*work)(gpointer job, GError **error);
  CasSpares *spares;
  CasRun *run;
  CasNote note;
  char *text;
  CasRecovery *adopted;
  GPtrArray *recovered; /* CasRun */
} Job;

static void free_job(gpointer data) {
  Job *job = data;
  g_clear_pointer(&job->run, cas_run_unref);
  g_free(job->text);
  g_clear_pointer(&job->recovered, g_ptr_array_unref);
  g_free(job);
}

static void on_done(gpointer spares, gpointer data, const GError *error);

static void start_first(CasSpares *self) {
  Job *job = g_queue_peek_head(&self->jobs);
  if (job)
    cas_background_run(self, (CasBackgroundJob){job->work, on_done, job, free_job});
}

static void on_done(gpointer spares, gpointer data, const GError *error) {
  CasSpares *self = spares;
  const Job *job = data;
  g_queue_pop_head(&self->jobs);
  start_first(self);
  for (guint i = 0; job->recovered && i < job->recovered->len; i++)
    g_signal_emit_by_name(self, "recovered", job->recovered->pdata[i]);
  if (error && job->recovered) {
    cas_messages_error(self->messages, _("A Run Could Not Be Recovered"), error->message);
  } else if (error && !self->has_warned) {
    self->has_warned = TRUE;
    cas_messages_warn(self->messages, _("Unsaved work would not survive a crash"), error->message);
  }
}

static void enqueue(CasSpares *self, Job job) {
  job.spares = self;
  g_queue_push_tail(&self->jobs, g_memdup2(&job, sizeof job));
  if (self->jobs.length == 1)
    start_first(self);
}

/* Forgets a waiting job that has become needless, so that a slow disk builds up no backlog. */
static void withdraw(CasSpares *self, Job like) {
  for (GList *link = g_queue_peek_nth_link(&self->jobs, 1); link; link = link->next) {
    Job *job = link->data;
    if (job->work == like.work && job->run == like.run && job->note == like.note) {
      g_queue_delete_link(&self->jobs, link);
      free_job(job);
      return;
    }
  }
}

static gboolean write_copy(gpointer data, GError **error) {
  const Job *job = data;
  char *path = cas_recovery_new_run_path(job->spares->folder);
  g_hash_table_insert(job->spares->paths, job->run, path);
  return cas_run_save(job->run, path, error);
}

void cas_spares_keep(CasSpares *self, CasRun *run) {
  enqueue(self, (Job){write_copy, .run = cas_run_ref(run)});
}

static gboolean delete_copy(gpointer data, G_GNUC_UNUSED GError **error) {
  const Job *job = data;
  const char *path = g_hash_table_lookup(job->spares->paths, job->run);
  if (path)
    g_remove(path);
  g_hash_table_remove(job->spares->paths, job->run);
  return TRUE;
}

void cas_spares_drop(CasSpares *self, CasRun *run) {
  withdraw(self, (Job){write_copy, .run = run});
  enqueue(self, (Job){delete_copy, .run = cas_run_ref(run)});
}

static gboolean write_note(gpointer data, GError **error) {
  const Job *job = data;
  g_autofree char *path = cas_recovery_path(job->spares->folder, note_files[job->note]);
  if (job->text)
    return cas_file_write(path, job->text, strlen(job->text), error);
  g_remove(path);
  return TRUE;
}

void cas_spares_note(CasSpares *self, CasNote note, const char *text) {
  if (self->is_noted[note] == (text != NULL))
    return;
  self->is_noted[note] = text != NULL;
  withdraw(self, (Job){write_note, .note = note});
  enqueue(self, (Job){write_note, .note = note, .text = g_strdup(text)});
}

static gboolean delete_folder(gpointer data, G_GNUC_UNUSED GError **error) {
  CasSpares *self = ((Job *)data)->spares;
  cas_recovery_discard(self->folder);
  g_clear_pointer(&self->folder, cas_recovery_unref);
  return TRUE;
}

void cas_spares_discard(CasSpares *self) {
  enqueue(self, (Job){.work = delete_folder});
}

/* One that cannot be read is moved to where no discarding reaches it. */
static CasRun *read_copy(const char *path, GError **error) {
  g_autoptr(GError) failure = NULL;
  CasRun *run = cas_run_load(path, &failure);
  if (run)
    return run;
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *root = g_path_get_dirname(folder);
  g_autofree char *aside = g_build_filename(root, name, NULL);
  g_autofree char *shown = g_filename_display_name(root);
  g_rename(path, aside);
  cas_error_set(error, CAS_ERROR_RUN_FILE, _("%s\nThe file is kept in “%s”."), failure->message,
                shown);
  return NULL;
}

static gboolean adopt_folder(gpointer data, GError **error) {
  const Job *job = data;
  delete_folder(data, NULL);
  job->spares->folder = job->adopted;
  g_autoptr(GPtrArray) paths = cas_recovery_runs(job->adopted);
  for (guint i = 0; i < paths->len; i++) {
    CasRun *run = read_copy(paths->pdata[i], *error ? NULL : error);
    if (!run)
      continue;
    g_ptr_array_add(job->recovered, run);
    g_hash_table_insert(job->spares->paths, run, g_strdup(paths->pdata[i]));
  }
  return !*error;
}

void cas_spares_adopt(CasSpares *self, const CasLeftover *leftover) {
  for (int note = 0; note < CAS_N_NOTES; note++)
    self->is_noted[note] = leftover->notes[note] != NULL;
  enqueue(self, (Job){adopt_folder, .adopted = cas_recovery_ref(leftover->folder),
                      .recovered = g_ptr_array_new_with_free_func((GDestroyNotify)cas_run_unref)});
}

void cas_leftovers_claim(GPtrArray *leftovers) {
  g_autoptr(GPtrArray) folders = cas_recovery_claim_abandoned();
  for (guint i = 0; i < folders->len; i++) {
    g_autoptr(GPtrArray) runs = cas_recovery_runs(folders->pdata[i]);
    CasLeftover leftover = {.n_runs = runs->len};
    gboolean holds_work = runs->len > 0;
    for (int note = 0; note < CAS_N_NOTES; note++) {
      g_autofree char *path = cas_recovery_path(folders->pdata[i], note_files[note]);
      holds_work |= g_file_get_contents(path, &leftover.notes[note], NULL, NULL);
    }
    if (holds_work) {
      leftover.folder = cas_recovery_ref(folders->pdata[i]);
      g_ptr_array_add(leftovers, g_memdup2(&leftover, sizeof leftover));
    } else {
      cas_recovery_discard(folders->pdata[i]);
    }
  }
}

void cas_leftover_free(gpointer leftover) {
  CasLeftover *self = leftover;
  cas_recovery_unref(self->folder);
  for (int note = 0; note < CAS_N_NOTES; note++)
    g_free(self->notes[note]);
  g_free(self);
}

static void finalize(GObject *object) {
  CasSpares *self = CAS_SPARES(object);
  g_object_unref(self->messages);
  g_clear_pointer(&self->folder, cas_recovery_unref);
  g_hash_table_unref(self->paths);
  G_OBJECT_CLASS(cas_spares_parent_class)->finalize(object);
}

static void cas_spares_class_init(CasSparesClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("recovered", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void cas_spares_init(CasSpares *self) {
  self->folder = cas_recovery_new();
  self->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

CasSpares *cas_spares_new(CasMessages *messages) {
  CasSpares *self = g_object_new(cas_spares_get_type(), NULL);
  self->messages = g_object_ref(messages);
  return self;
}
