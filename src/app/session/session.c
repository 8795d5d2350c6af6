#include "app/session/session.h"

#include "app/session/background.h"
#include "app/session/data-command.h"
#include "app/session/training-note.h"
#include "core/error.h"
#include "data/samples.h"
#include "run/choice.h"
#include "run/run-file.h"
#include "run/suitability.h"
#include "study/folder.h"

/* For a worker that hangs in a driver. */
#define WORKER_PATIENCE_SECONDS 10

/* With sigmoids, Casper often gives up on a curve of several waves. */
#define SETTING_FOR_CURVES "activation=gaussian"

enum { PAGE = 1, SHOWN_RUN, TRAINING, INTERRUPTED };

struct _CasSession {
  GObject parent;
  CasDataModel *data;
  CasMethod *method;
  CasStudyModel *study;
  CasMessages *messages;
  CasSpares *spares;
  GListStore *runs;

  const char *page; /* interned */
  CasPlayback *shown_run, *training;
  gboolean is_interrupted;

  GCancellable *opening; /* while it is not known what a source is */
  char *training_note;   /* of the latest run that was started */
  gboolean is_restoring; /* the data being opened comes with recovered runs and settings */
  char *drawing;         /* the file being opened, if it is to be trained on at once */
  gboolean is_closed;
  guint patience; /* a timer that holds the application, once closed */
};

G_DEFINE_FINAL_TYPE(CasSession, cas_session, G_TYPE_OBJECT)

CasDataModel *cas_session_get_data(CasSession *self) {
  return self->data;
}

CasMethod *cas_session_get_method(CasSession *self) {
  return self->method;
}

CasStudyModel *cas_session_get_study(CasSession *self) {
  return self->study;
}

CasMessages *cas_session_get_messages(CasSession *self) {
  return self->messages;
}

GListModel *cas_session_get_runs(CasSession *self) {
  return G_LIST_MODEL(self->runs);
}

const char *cas_session_get_page(CasSession *self) {
  return self->page;
}

CasPlayback *cas_session_get_shown_run(CasSession *self) {
  return self->shown_run;
}

CasPlayback *cas_session_get_training(CasSession *self) {
  return self->training;
}

gboolean cas_session_is_interrupted(CasSession *self) {
  return self->is_interrupted;
}

void cas_session_set_page(CasSession *self, const char *name) {
  if (g_strcmp0(name, self->page) == 0)
    return;
  self->page = g_intern_string(name);
  g_object_notify(G_OBJECT(self), "page");
}

void cas_session_set_shown_run(CasSession *self, CasPlayback *playback) {
  if (g_set_object(&self->shown_run, playback))
    g_object_notify(G_OBJECT(self), "shown-run");
}

static void set_training(CasSession *self, CasPlayback *playback) {
  if (g_set_object(&self->training, playback))
    g_object_notify(G_OBJECT(self), "training");
}

static void set_interrupted(CasSession *self, gboolean interrupted) {
  if (interrupted == self->is_interrupted)
    return;
  self->is_interrupted = interrupted;
  g_object_notify(G_OBJECT(self), "interrupted");
}

static gboolean has_workers(CasSession *self) {
  return self->training || cas_study_model_is_running(self->study);
}

static void update(CasSession *self) {
  if (self->is_closed) {
    if (!has_workers(self))
      g_clear_handle_id(&self->patience, g_source_remove);
    return;
  }
  gboolean can_resume = self->training && cas_playback_has_checkpoint(self->training);
  /* A recovered note stays until the next run starts. */
  if (self->training_note)
    cas_spares_note(self->spares, CAS_NOTE_TRAINING, can_resume ? self->training_note : NULL);
  cas_spares_note(self->spares, CAS_NOTE_STUDY,
                  cas_study_model_is_running(self->study)
                      ? cas_study_model_get_study(self->study)->folder
                      : NULL);
  g_signal_emit_by_name(self, "changed");
}

static void show_run(CasSession *self, CasPlayback *playback) {
  if (self->is_closed)
    return;
  if (!g_list_store_find(self->runs, playback, NULL)) {
    g_signal_connect_object(playback, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    cas_playback_number_among(playback, G_LIST_MODEL(self->runs));
    g_list_store_insert(self->runs, 0, playback);
  }
  cas_session_set_shown_run(self, playback);
  cas_session_set_page(self, "train");
}

/* `heir` is shown in its place. */
static void remove_at(CasSession *self, guint position, CasPlayback *heir) {
  g_autoptr(CasPlayback) playback = g_list_model_get_item(G_LIST_MODEL(self->runs), position);
  g_signal_handlers_disconnect_by_func(playback, update, self);
  if (playback == self->shown_run)
    cas_session_set_shown_run(self, heir);
  g_list_store_remove(self->runs, position);
  update(self);
}

void cas_session_remove_run(CasSession *self, CasPlayback *playback) {
  GListModel *runs = G_LIST_MODEL(self->runs);
  guint position = 0;
  if (playback == self->training || !g_list_store_find(self->runs, playback, &position))
    return;
  cas_spares_drop(self->spares, cas_playback_get_run(playback));
  g_autoptr(CasPlayback) heir = g_list_model_get_item(runs, position + 1);
  if (!heir && position > 0)
    heir = g_list_model_get_item(runs, position - 1);
  remove_at(self, position, heir);
}

void cas_session_change_model(CasSession *self, CasPlayback *playback, CasRun *run) {
  CasRun *result = playback == self->training ? NULL : cas_playback_get_result(playback);
  if (!result)
    return;
  cas_spares_keep(self->spares, run);
  cas_spares_drop(self->spares, result);
  cas_playback_replace_result(playback, run);
}

void cas_session_choose_size(CasSession *self, CasPlayback *playback, int point) {
  CasRun *result = playback == self->training ? NULL : cas_playback_get_result(playback);
  if (!result || !result->frontier || point < 0 || point >= cas_frontier_length(result->frontier))
    return;
  if (point != result->chosen_point) {
    g_autoptr(CasRun) chosen = cas_run_choose(result, point);
    cas_session_change_model(self, playback, chosen);
  }
  cas_playback_go_to_end(playback);
}

/* Whoever stopped a run knows of it. */
static void tell_of_end(CasSession *self, CasPlayback *playback) {
  const CasRun *run = cas_playback_get_run(playback);
  const GError *error = cas_playback_get_error(playback);
  if (error && !g_error_matches(error, CAS_ERROR, CAS_ERROR_STOPPED))
    cas_messages_job_ended(self->messages, _("Training Failed"), error->message);
  if (error) {
    cas_messages_error(self->messages, _("Training Failed"), error->message);
  } else if (run->outcome != CAS_OUTCOME_STOPPED) {
    g_autofree char *score = cas_run_describe_score(run, cas_run_last_frame(run));
    g_autofree char *summary = g_strjoin(" · ", cas_playback_get_title(playback), score, NULL);
    cas_messages_job_ended(self->messages, _("Training Has Ended"), summary);
    if (run->outcome == CAS_OUTCOME_DIVERGED)
      cas_messages_error(self->messages, _("Training Diverged"),
                         cas_outcome_describe(run->outcome));
  }
}

static void on_training_ended(CasSession *self, CasPlayback *playback) {
  CasRun *result = cas_playback_get_result(playback);
  guint position = 0;
  if (result && !self->is_closed)
    cas_spares_keep(self->spares, result);
  tell_of_end(self, playback);
  set_training(self, NULL);
  if (!result && g_list_store_find(self->runs, playback, &position))
    remove_at(self, position, NULL);
}

gboolean cas_session_can_train(CasSession *self) {
  return (cas_data_model_get_problem(self->data) || cas_data_model_get_series(self->data)) &&
         !self->training && !self->opening;
}

void cas_session_train(CasSession *self, gboolean stepping) {
  g_autoptr(GError) error = NULL;
  const CasDataChoices *choices = cas_data_model_get_state(self->data)->choices;
  CasExperiment experiment = {.problem = cas_data_model_get_problem(self->data),
                              .series = cas_data_model_get_series(self->data),
                              .horizon = MAX(choices->horizon, 0)};
  g_autoptr(CasSettings) settings = cas_method_read(self->method, &experiment, &error);
  if (!settings) {
    cas_messages_error(self->messages, _("Check the Settings"), error->message);
    return;
  }
  g_autofree char *command = cas_training_command(choices, &experiment);
  experiment.command = command;
  set_interrupted(self, FALSE);
  g_free(self->training_note);
  self->training_note = cas_training_note_new(choices, &experiment);
  g_autoptr(CasPlayback) playback = cas_playback_new_training(&experiment, stepping);
  g_signal_connect_object(playback, "ended", G_CALLBACK(on_training_ended), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(playback, "notice", G_CALLBACK(cas_messages_device_notice),
                          self->messages, G_CONNECT_SWAPPED);
  set_training(self, playback);
  show_run(self, playback);
}

/* A file being read or written on a thread. */
typedef struct {
  char *path;
  CasRun *run;
  gboolean is_study;
  GCancellable *wanted; /* cancelled when something else is opened */
  CasPlayback *playback;
} FileJob;

static void free_file_job(gpointer data) {
  FileJob *job = data;
  g_free(job->path);
  g_clear_pointer(&job->run, cas_run_unref);
  g_clear_object(&job->wanted);
  g_clear_object(&job->playback);
  g_free(job);
}

static gboolean read_file(gpointer data, GError **error) {
  FileJob *job = data;
  job->is_study = cas_is_study_folder(job->path);
  if (!cas_is_run_file(job->path))
    return TRUE;
  job->run = cas_run_load(job->path, error);
  return job->run != NULL;
}

static void open_run(CasSession *self, CasRun *run) {
  const CasSetup *setup = run->setup;
  CasExperiment experiment = {NULL, setup->algorithm, setup->preset, setup->settings,
                              .seed = setup->seed};
  cas_method_adopt(self->method, &experiment, setup->encoding->task);
  g_autoptr(CasPlayback) playback = cas_playback_new_saved(run);
  show_run(self, playback);
}

static void open_study(CasSession *self, const char *folder) {
  cas_study_model_open(self->study, folder);
  cas_session_set_page(self, "compare");
}

static void on_read(gpointer session, gpointer data, const GError *error) {
  CasSession *self = session;
  const FileJob *job = data;
  if (g_cancellable_is_cancelled(job->wanted))
    return;
  g_clear_object(&self->opening);
  if (error)
    cas_messages_error(self->messages, _("The File Could Not Be Opened"), error->message);
  else if (job->run)
    open_run(self, job->run);
  else if (job->is_study)
    open_study(self, job->path);
  else
    cas_data_model_open(self->data, job->path);
  if (job->run || job->is_study)
    g_signal_emit_by_name(self, "file-used", job->path);
  update(self);
}

void cas_session_open(CasSession *self, const char *source) {
  g_cancellable_cancel(self->opening);
  g_clear_object(&self->opening);
  g_clear_pointer(&self->drawing, g_free);
  self->opening = g_cancellable_new();
  cas_data_model_cancel(self->data);
  FileJob job = {g_strdup(source), .wanted = g_object_ref(self->opening)};
  cas_background_run(
      self, (CasBackgroundJob){read_file, on_read, g_memdup2(&job, sizeof job), free_file_job});
  update(self);
}

void cas_session_train_on_drawing(CasSession *self, CasDataChoices *choices) {
  g_cancellable_cancel(self->opening);
  g_clear_object(&self->opening);
  g_free(self->drawing);
  self->drawing = g_strdup(choices->source);
  choices->for_preset = cas_method_get_preset(self->method) != NULL;
  cas_data_model_open_with(self->data, choices);
}

gboolean cas_session_is_opening(CasSession *self) {
  return self->opening || cas_data_model_is_busy(self->data);
}

static gboolean write_run(gpointer data, GError **error) {
  const FileJob *job = data;
  return cas_run_save(job->run, job->path, error);
}

static void on_written(gpointer session, gpointer data, const GError *error) {
  CasSession *self = session;
  const FileJob *job = data;
  cas_messages_saved(self->messages, job->path, error);
  if (error)
    return;
  /* Another size may have been chosen meanwhile. */
  if (job->run == cas_playback_get_run(job->playback))
    cas_playback_set_saved(job->playback, TRUE);
  cas_spares_drop(self->spares, job->run);
  g_signal_emit_by_name(self, "file-used", job->path);
}

void cas_session_save_run(CasSession *self, CasPlayback *playback, const char *path) {
  FileJob job = {g_strdup(path), cas_run_ref(cas_playback_get_run(playback)),
                 .playback = g_object_ref(playback)};
  cas_background_run(
      self, (CasBackgroundJob){write_run, on_written, g_memdup2(&job, sizeof job), free_file_job});
}

/* A preset is a paper's protocol, so its rows are split at random whatever they suggest. */
static void follow_preset(CasSession *self) {
  const CasProblem *problem = cas_data_model_get_problem(self->data);
  gboolean has_preset = cas_method_get_preset(self->method) != NULL;
  if (!problem || has_preset == cas_data_model_get_state(self->data)->choices->for_preset ||
      (has_preset && !problem->split_guessed))
    return;
  cas_data_model_edit(self->data)->for_preset = has_preset;
  cas_data_model_apply(self->data, FALSE);
}

static const CasAlgorithm *usual_algorithm(const CasDataState *state, gboolean is_drawing) {
  gboolean for_watching = is_drawing || g_str_has_prefix(state->choices->source, CAS_SAMPLE_PREFIX);
  return state->draft ? cas_algorithm_for(state->draft, NULL, for_watching)
                      : cas_algorithm_default(for_watching);
}

static void on_data_changed(CasSession *self) {
  const CasDataState *state = cas_data_model_get_state(self->data);
  const CasProblem *problem = cas_data_model_get_problem(self->data);
  if (problem || cas_data_model_get_series(self->data)) {
    const CasAlgorithm *usual = usual_algorithm(state, FALSE);
    gboolean gains_sequences =
        usual->takes == CAS_TAKES_SEQUENCES && !cas_method_offers(self->method, usual);
    cas_method_set_task(self->method, state->draft->task);
    cas_method_limit(self->method, problem, usual);
    if (gains_sequences && !self->is_restoring)
      cas_method_suggest(self->method, usual, NULL);
  }
  follow_preset(self);
  update(self);
}

static void on_data_opened(CasSession *self) {
  const CasDataState *state = cas_data_model_get_state(self->data);
  gboolean is_sample = g_str_has_prefix(state->choices->source, CAS_SAMPLE_PREFIX);
  g_autofree char *drawing = g_steal_pointer(&self->drawing);
  gboolean is_drawing = g_strcmp0(drawing, state->choices->source) == 0 && !self->is_closed;
  gboolean is_curve = is_drawing && state->choices->task == CAS_TASK_REGRESSION;
  gboolean needs_a_look = !state->draft || cas_data_state_misread(state) >= 0 ||
                          (cas_is_pasted(state->choices->source) && !self->is_restoring);
  cas_session_set_page(self, needs_a_look ? "data" : "train");
  if (!self->is_restoring) {
    cas_session_set_shown_run(self, NULL);
    cas_method_suggest(self->method, usual_algorithm(state, is_drawing),
                       is_curve ? SETTING_FOR_CURVES : NULL);
  }
  self->is_restoring = FALSE;
  if (!is_sample)
    g_signal_emit_by_name(self, "file-used", state->choices->source);
  if (is_drawing && cas_session_can_train(self))
    cas_session_train(self, FALSE);
}

static void on_data_refused(CasSession *self) {
  self->is_restoring = FALSE;
}

static void on_recovered(CasSession *self, CasRun *run) {
  g_autoptr(CasPlayback) playback = cas_playback_new_saved(run);
  cas_playback_set_saved(playback, FALSE);
  show_run(self, playback);
}

/* An interrupted run is not started unasked: it may be what crashed. */
void cas_session_restore(CasSession *self, const CasLeftover *leftover) {
  const char *training = leftover->notes[CAS_NOTE_TRAINING];
  g_autoptr(GError) error = NULL;
  cas_spares_adopt(self->spares, leftover);
  self->is_restoring =
      training && cas_training_note_apply(training, self->data, self->method, &error);
  set_interrupted(self, self->is_restoring);
  if (error)
    cas_messages_error(self->messages, _("A Run Could Not Be Recovered"), error->message);
  if (leftover->notes[CAS_NOTE_STUDY])
    open_study(self, leftover->notes[CAS_NOTE_STUDY]);
}

static gboolean lose_patience(gpointer session) {
  CAS_SESSION(session)->patience = 0;
  return G_SOURCE_REMOVE;
}

static void let_go(gpointer session) {
  g_object_unref(session);
  g_application_release(g_application_get_default());
}

void cas_session_close(CasSession *self) {
  if (self->is_closed)
    return;
  self->is_closed = TRUE;
  cas_messages_mute(self->messages);
  g_cancellable_cancel(self->opening);
  cas_data_model_cancel(self->data);
  cas_study_model_close(self->study);
  if (self->training)
    cas_playback_stop(self->training);
  if (!has_workers(self))
    return;
  g_application_hold(g_application_get_default());
  self->patience = g_timeout_add_seconds_full(G_PRIORITY_DEFAULT, WORKER_PATIENCE_SECONDS,
                                              lose_patience, g_object_ref(self), let_go);
}

void cas_session_discard(CasSession *self) {
  if (!self->is_closed)
    cas_spares_discard(self->spares);
  cas_session_close(self);
}

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec) {
  CasSession *self = CAS_SESSION(object);
  if (id == PAGE)
    g_value_set_string(value, self->page);
  else if (id == INTERRUPTED)
    g_value_set_boolean(value, self->is_interrupted);
  else
    g_value_set_object(value, id == TRAINING ? self->training : self->shown_run);
}

static void set_property(GObject *object, guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  if (id == PAGE)
    cas_session_set_page(CAS_SESSION(object), g_value_get_string(value));
  else
    cas_session_set_shown_run(CAS_SESSION(object), g_value_get_object(value));
}

static void finalize(GObject *object) {
  CasSession *self = CAS_SESSION(object);
  g_object_unref(self->data);
  g_object_unref(self->method);
  g_object_unref(self->study);
  g_object_unref(self->messages);
  g_object_unref(self->spares);
  g_object_unref(self->runs);
  g_clear_object(&self->shown_run);
  g_clear_object(&self->training);
  g_clear_object(&self->opening);
  g_free(self->training_note);
  g_free(self->drawing);
  G_OBJECT_CLASS(cas_session_parent_class)->finalize(object);
}

static void cas_session_class_init(CasSessionClass *class) {
  GObjectClass *object = G_OBJECT_CLASS(class);
  const GParamFlags writable = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY;
  object->get_property = get_property;
  object->set_property = set_property;
  object->finalize = finalize;
  GParamSpec *properties[] = {
      [PAGE] = g_param_spec_string("page", NULL, NULL, NULL, writable),
      [SHOWN_RUN] = g_param_spec_object("shown-run", NULL, NULL, cas_playback_get_type(), writable),
      [TRAINING] =
          g_param_spec_object("training", NULL, NULL, cas_playback_get_type(), G_PARAM_READABLE),
      [INTERRUPTED] = g_param_spec_boolean("interrupted", NULL, NULL, FALSE, G_PARAM_READABLE),
  };
  g_object_class_install_properties(object, G_N_ELEMENTS(properties), properties);
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("file-used", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void cas_session_init(CasSession *self) {
  self->messages = g_object_new(cas_messages_get_type(), NULL);
  self->data = g_object_new(cas_data_model_get_type(), NULL);
  self->method = g_object_new(cas_method_get_type(), NULL);
  self->study = cas_study_model_new(self->messages);
  self->spares = cas_spares_new(self->messages);
  self->runs = g_list_store_new(cas_playback_get_type());
  g_signal_connect(self, "notify", G_CALLBACK(update), NULL);
  g_object_connect(self->data, "swapped-object-signal::busy", update, self,
                   "swapped-object-signal::changed", on_data_changed, self,
                   "swapped-object-signal::opened", on_data_opened, self,
                   "swapped-object-signal::refused", on_data_refused, self, NULL);
  g_signal_connect_object(self->method, "changed", G_CALLBACK(follow_preset), self,
                          G_CONNECT_SWAPPED);
  g_object_connect(self->study, "swapped-object-signal::changed", update, self,
                   "swapped-object-signal::run-opened", show_run, self, NULL);
  g_signal_connect_object(self->spares, "recovered", G_CALLBACK(on_recovered), self,
                          G_CONNECT_SWAPPED);
}
