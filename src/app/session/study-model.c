#include "app/session/study-model.h"

#include "app/session/background.h"
#include "app/session/playback.h"
#include "app/session/study-work.h"
#include "core/error.h"
#include "study/study-runner.h"

#define POLL_MILLISECONDS 250
#define RACE_POLL_MILLISECONDS 80

struct _CasStudyModel {
  GObject parent;
  CasMessages *messages;
  CasStudy *study;
  CasReplay *replay;
  CasStudyRunner *runner;
  guint versions[CAS_MAX_RACERS]; /* of the racers' runs that the replay has */
  CasStudyWork *work;             /* on a thread, or NULL */
  gboolean is_closed;
  char *activity;
  double fraction;
  GPtrArray *playbacks; /* that the study was made of, if it was */
  CasJob *jobs;         /* one for each of those */
};

G_DEFINE_FINAL_TYPE(CasStudyModel, cas_study_model, G_TYPE_OBJECT)

const CasStudy *cas_study_model_get_study(CasStudyModel *self) {
  return self->study;
}

CasReplay *cas_study_model_get_replay(CasStudyModel *self) {
  return self->replay;
}

gboolean cas_study_model_is_busy(CasStudyModel *self) {
  return self->runner || self->work;
}

gboolean cas_study_model_is_running(CasStudyModel *self) {
  return self->runner != NULL;
}

const char *cas_study_model_get_activity(CasStudyModel *self) {
  return self->activity;
}

double cas_study_model_get_fraction(CasStudyModel *self) {
  return self->work ? g_atomic_int_get(&self->work->progress) / 1000.0 : self->fraction;
}

/* Takes the study. */
static void adopt(CasStudyModel *self, CasStudy *study, CasRace *race) {
  g_clear_pointer(&self->study, cas_study_unref);
  self->study = study;
  g_ptr_array_set_size(self->playbacks, 0);
  cas_replay_begin(self->replay, race);
  if (study)
    g_signal_emit_by_name(self, "adopted");
}

void cas_study_model_forget(CasStudyModel *self) {
  adopt(self, NULL, NULL);
  g_signal_emit_by_name(self, "changed");
}

static void tell_of_end(CasStudyModel *self, const CasStudyProgress *progress) {
  if (progress->error)
    cas_messages_error(self->messages, _("The Study Stopped"), progress->error->message);
  if (progress->notice)
    cas_messages_device_notice(self->messages, progress->notice);
  if (progress->error || progress->n_done == progress->n_jobs)
    cas_messages_job_ended(self->messages, _("The Study Has Ended"),
                           progress->error ? progress->error->message : self->activity);
}

static void follow_race(CasStudyModel *self, gboolean is_live) {
  const CasRace *shown = cas_replay_get_race(self->replay);
  g_autoptr(GPtrArray) newer = g_ptr_array_new_with_free_func((GDestroyNotify)cas_run_unref);
  CasRun *runs[CAS_MAX_RACERS] = {0};
  for (int i = 0; i < shown->n_racers; i++) {
    CasRun *run = cas_study_runner_watch(self->runner, i, &self->versions[i]);
    runs[i] = run ? run : (CasRun *)shown->racers[i].run;
    if (run)
      g_ptr_array_add(newer, run);
  }
  if (newer->len == 0 && is_live && shown->study->n_done == self->study->n_done)
    return;
  g_autoptr(CasRace) race = cas_race_new(self->study, 0, runs, is_live, shown->course);
  cas_replay_update(self->replay, race);
}

/* The only place that frees the runner: before its threads have ended, that would wait for them. */
static gboolean poll_runner(gpointer model) {
  CasStudyModel *self = model;
  CasStudyProgress progress = cas_study_runner_collect(self->runner, self->study, 0);
  g_free(self->activity);
  self->activity =
      self->study->plan->is_race && !progress.activity
          ? g_strdup_printf(_("%d of %d have finished"), progress.n_done, progress.n_jobs)
          : cas_study_runner_describe(&progress);
  self->fraction = (double)progress.n_done / MAX(progress.n_jobs, 1);
  if (cas_replay_get_race(self->replay))
    follow_race(self, !progress.finished);
  if (progress.finished) {
    tell_of_end(self, &progress);
    g_clear_pointer(&self->runner, cas_study_runner_free);
  }
  g_signal_emit_by_name(self, "changed");
  return !progress.finished;
}

static void take_study(CasStudyModel *self, CasStudyWork *work) {
  const CasStudyPlan *plan = work->study->plan;
  if (self->is_closed)
    return;
  if (work->is_to_run) {
    self->runner = cas_study_runner_start(work->study, (CasStudyOptions){0});
    self->fraction = 0;
    memset(self->versions, 0, sizeof self->versions);
    g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE,
                       plan->is_race ? RACE_POLL_MILLISECONDS : POLL_MILLISECONDS, poll_runner,
                       g_object_ref(self), g_object_unref);
  }
  if (work->is_to_run && plan->is_race)
    work->race = cas_race_new(work->study, 0, (CasRun *[CAS_MAX_RACERS]){0}, TRUE,
                              cas_race_usual_course(plan));
  adopt(self, g_steal_pointer(&work->study), work->race);
  if (self->runner && g_cancellable_is_cancelled(work->cancellable))
    cas_study_runner_stop(self->runner);
}

static void hand_over_data(CasStudyModel *self, CasStudyWork *work) {
  if (!self->is_closed)
    g_signal_emit_by_name(self, "data-found", work->source, &work->job);
}

static void hand_over_file(CasStudyModel *self, CasStudyWork *work) {
  if (!self->is_closed)
    g_signal_emit_by_name(self, "data-read", work->source);
}

static void tell_of_saving(CasStudyModel *self, CasStudyWork *work) {
  cas_messages_saved(self->messages, work->path, NULL);
}

/* A kind of work. */
typedef struct {
  gboolean (*run)(gpointer work, GError **error);
  void (*succeeded)(CasStudyModel *self, CasStudyWork *work);
  const char *activity, *failure; /* untranslated */
} Task;

static void on_worked(gpointer model, gpointer data, const GError *error) {
  CasStudyModel *self = model;
  CasStudyWork *work = data;
  const Task *task = work->task;
  self->work = NULL;
  if (!error)
    task->succeeded(self, work);
  else if (!g_cancellable_is_cancelled(work->cancellable))
    cas_messages_error(self->messages, _(task->failure), error->message);
  g_signal_emit_by_name(self, "changed");
}

static void begin(CasStudyModel *self, const Task *task, CasStudyWork draft) {
  CasStudyWork *work = g_memdup2(&draft, sizeof draft);
  if (cas_study_model_is_busy(self)) {
    cas_messages_note(self->messages, _("A study is under way. Stop it first."));
    cas_study_work_free(work);
    return;
  }
  work->task = task;
  work->cancellable = g_cancellable_new();
  self->work = work;
  g_free(self->activity);
  self->activity = g_strdup(_(task->activity));
  cas_background_run(self, (CasBackgroundJob){task->run, on_worked, work, cas_study_work_free});
  g_signal_emit_by_name(self, "changed");
}

void cas_study_model_start(CasStudyModel *self, CasStudyRequest *request) {
  static const Task task = {cas_study_work_plan, take_study, N_("Preparing"),
                            N_("The Study Could Not Start")};
  begin(self, &task, (CasStudyWork){.request = request});
}

void cas_study_model_start_gedeon(CasStudyModel *self, const char *proben1_folder) {
  static const Task task = {cas_study_work_gedeon, take_study, N_("Preparing"),
                            N_("The Study Could Not Start")};
  begin(self, &task, (CasStudyWork){.path = g_strdup(proben1_folder)});
}

void cas_study_model_open(CasStudyModel *self, const char *folder) {
  static const Task task = {cas_study_work_open, take_study, N_("Reading the study"),
                            N_("The Study Could Not Be Opened")};
  begin(self, &task, (CasStudyWork){.path = g_strdup(folder)});
}

void cas_study_model_resume(CasStudyModel *self, CasStudySource *open) {
  static const Task task = {cas_study_work_resume, take_study, N_("Reading the data"),
                            N_("The Study Cannot Go On")};
  begin(self, &task, (CasStudyWork){.path = g_strdup(self->study->folder), .source = open});
}

void cas_study_model_read_data(CasStudyModel *self, const char *path) {
  static const Task task = {cas_study_work_read_data, hand_over_file, N_("Reading the data"),
                            N_("The Data Was Not Added")};
  begin(self, &task, (CasStudyWork){.path = g_strdup(path)});
}

void cas_study_model_find_data(CasStudyModel *self, CasJob job, CasStudySource *open) {
  static const Task task = {cas_study_work_find_data, hand_over_data, N_("Reading the data"),
                            N_("The Study’s Data Was Not Found")};
  begin(self, &task,
        (CasStudyWork){.source = open, .study = cas_study_copy(self->study), .job = job});
}

void cas_study_model_add_outside(CasStudyModel *self, const char *path) {
  static const Task task = {cas_study_work_add_outside, take_study, N_("Reading the results"),
                            N_("The Results Were Not Added")};
  begin(self, &task, (CasStudyWork){.path = g_strdup(path), .study = cas_study_copy(self->study)});
}

void cas_study_model_save(CasStudyModel *self, CasStudySaving what, const char *path) {
  static const Task tasks[] = {
      {cas_study_work_report, tell_of_saving, N_("Writing the report"), N_("Nothing Was Saved")},
      {cas_study_work_report_folder, tell_of_saving, N_("Writing the report"),
       N_("Nothing Was Saved")},
      {cas_study_work_splits, tell_of_saving, N_("Writing the splits"), N_("Nothing Was Saved")},
      {cas_study_work_animation, tell_of_saving, N_("Drawing the animation"),
       N_("Nothing Was Saved")}};
  CasRace *race = cas_replay_get_race(self->replay);
  if (!self->study || (what == CAS_SAVE_ANIMATION && !race))
    return;
  begin(self, &tasks[what],
        (CasStudyWork){.path = g_strdup(path),
                       .study = cas_study_copy(self->study),
                       .race = race ? cas_race_ref(race) : NULL});
}

void cas_study_model_compare_runs(CasStudyModel *self, GListModel *playbacks) {
  g_autoptr(GPtrArray) finished = g_ptr_array_new_with_free_func(g_object_unref);
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  for (int i = (int)g_list_model_get_n_items(playbacks) - 1; i >= 0; i--) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(playbacks, i);
    if (cas_playback_get_result(playback)) {
      g_ptr_array_add(runs, cas_playback_get_result(playback));
      g_ptr_array_add(finished, g_steal_pointer(&playback));
    }
  }
  g_autoptr(GError) error = NULL;
  g_autofree CasJob *jobs = g_new0(CasJob, runs->len + 1);
  CasStudy *study = runs->len > 0 ? cas_study_of_runs((const CasRun *const *)runs->pdata,
                                                      (int)runs->len, jobs, &error)
                                  : NULL;
  if (!study) {
    cas_messages_error(self->messages, _("Nothing to Compare"),
                       error ? error->message : _("No run has finished yet."));
    return;
  }
  adopt(self, study, NULL);
  g_ptr_array_extend_and_steal(self->playbacks, g_steal_pointer(&finished));
  g_free(self->jobs);
  self->jobs = g_steal_pointer(&jobs);
  g_signal_emit_by_name(self, "changed");
}

static void on_run_read(gpointer model, gpointer data, const GError *error) {
  CasStudyModel *self = model;
  const CasStudyWork *work = data;
  g_autoptr(CasPlayback) playback = error ? NULL : cas_playback_new_saved(work->run);
  if (error)
    cas_messages_error(self->messages, _("The Run Could Not Be Opened"), error->message);
  else
    g_signal_emit_by_name(self, "run-opened", playback);
}

void cas_study_model_open_run(CasStudyModel *self, CasJob job) {
  const CasRace *race = cas_replay_get_race(self->replay);
  const CasRun *raced = race ? race->racers[job.entrant].run : NULL;
  for (guint i = 0; i < self->playbacks->len; i++)
    if (memcmp(&self->jobs[i], &job, sizeof job) == 0)
      g_signal_emit_by_name(self, "run-opened", self->playbacks->pdata[i]);
  if (raced && raced->outcome != CAS_OUTCOME_RUNNING) {
    on_run_read(self, &(CasStudyWork){.run = (CasRun *)raced}, NULL);
  } else if (self->study->folder) {
    CasStudyWork work = {.path = g_strdup(self->study->folder), .job = job};
    cas_background_run(self,
                       (CasBackgroundJob){cas_study_work_read_run, on_run_read,
                                          g_memdup2(&work, sizeof work), cas_study_work_free});
  }
}

void cas_study_model_stop(CasStudyModel *self) {
  if (self->work)
    g_cancellable_cancel(self->work->cancellable);
  if (self->runner)
    cas_study_runner_stop(self->runner);
  if (self->runner && cas_replay_get_race(self->replay))
    cas_replay_go_to_end(self->replay);
}

/* A file that was asked for is still written. */
void cas_study_model_close(CasStudyModel *self) {
  self->is_closed = TRUE;
  if (!self->work || ((const Task *)self->work->task)->succeeded != tell_of_saving)
    cas_study_model_stop(self);
}

static void finalize(GObject *object) {
  CasStudyModel *self = CAS_STUDY_MODEL(object);
  g_object_unref(self->messages);
  g_clear_pointer(&self->study, cas_study_unref);
  g_object_unref(self->replay);
  g_free(self->activity);
  g_ptr_array_unref(self->playbacks);
  g_free(self->jobs);
  G_OBJECT_CLASS(cas_study_model_parent_class)->finalize(object);
}

static void cas_study_model_class_init(CasStudyModelClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("adopted", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("data-read", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new("data-found", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
  g_signal_new("run-opened", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, cas_playback_get_type());
}

static void cas_study_model_init(CasStudyModel *self) {
  self->replay = g_object_new(cas_replay_get_type(), NULL);
  self->playbacks = g_ptr_array_new_with_free_func(g_object_unref);
}

CasStudyModel *cas_study_model_new(CasMessages *messages) {
  CasStudyModel *self = g_object_new(cas_study_model_get_type(), NULL);
  self->messages = g_object_ref(messages);
  return self;
}
