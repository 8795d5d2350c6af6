#include "app/session/study-model.h"

#include "app/session/background.h"
#include "app/session/playback.h"
#include "app/session/study-work.h"
#include "core/error.h"
#include "study/study-runner.h"

#define POLL_MILLISECONDS 250

struct _CasStudyModel {
  GObject parent;
  CasMessages *messages;
  CasStudy *study;
  CasStudyRunner *runner;
  gboolean is_preparing;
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

gboolean cas_study_model_is_busy(CasStudyModel *self) {
  return self->runner || self->is_preparing;
}

gboolean cas_study_model_is_running(CasStudyModel *self) {
  return self->runner != NULL;
}

const char *cas_study_model_get_activity(CasStudyModel *self) {
  return self->activity;
}

double cas_study_model_get_fraction(CasStudyModel *self) {
  return self->fraction;
}

/* Takes the study. */
static void adopt(CasStudyModel *self, CasStudy *study) {
  g_clear_pointer(&self->study, cas_study_unref);
  self->study = study;
  g_ptr_array_set_size(self->playbacks, 0);
}

static void tell_of_end(CasStudyModel *self, const CasStudyProgress *progress) {
  if (progress->error)
    cas_messages_error(self->messages, _("The Study Stopped"), progress->error->message);
  else if (progress->n_done < progress->n_jobs)
    cas_messages_note(self->messages, _("Stopped. The same comparison will go on from here."));
  if (progress->notice)
    cas_messages_device_notice(self->messages, progress->notice);
  if (progress->error || progress->n_done == progress->n_jobs)
    cas_messages_job_ended(self->messages, _("The Study Has Ended"),
                           progress->error ? progress->error->message : self->activity);
}

/* The only place that frees the runner: before its threads have ended, that would wait for them. */
static gboolean poll_runner(gpointer model) {
  CasStudyModel *self = model;
  CasStudyProgress progress = cas_study_runner_collect(self->runner, self->study, 0);
  g_free(self->activity);
  self->activity = cas_study_runner_describe(&progress);
  self->fraction = (double)progress.n_done / MAX(progress.n_jobs, 1);
  if (progress.finished) {
    tell_of_end(self, &progress);
    g_clear_pointer(&self->runner, cas_study_runner_free);
  }
  g_signal_emit_by_name(self, "changed");
  return !progress.finished;
}

static void on_worked(gpointer model, gpointer data, const GError *error) {
  CasStudyModel *self = model;
  CasStudyWork *work = data;
  self->is_preparing = FALSE;
  if (error) {
    cas_messages_error(self->messages, work->failure_heading, error->message);
  } else if (work->report) {
    g_autofree char *place = g_filename_display_name(work->report);
    cas_messages_note(self->messages, _("Wrote the report to %s"), place);
  } else {
    adopt(self, g_steal_pointer(&work->study));
    if (work->plan && !self->is_closed) {
      self->runner = cas_study_runner_start(self->study, (CasStudyOptions){0});
      g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, POLL_MILLISECONDS, poll_runner,
                         g_object_ref(self), g_object_unref);
    }
  }
  g_signal_emit_by_name(self, "changed");
}

static void begin(CasStudyModel *self, gboolean (*run)(gpointer, GError **), CasStudyWork work,
                  const char *activity) {
  self->is_preparing = TRUE;
  g_free(self->activity);
  self->activity = g_strdup(activity);
  self->fraction = 0;
  cas_background_run(
      self, (CasBackgroundJob){run, on_worked, g_memdup2(&work, sizeof work), cas_study_work_free});
  g_signal_emit_by_name(self, "changed");
}

void cas_study_model_start(CasStudyModel *self, CasStudyPlan *plan, CasDataChoices *choices,
                           CasProblem *problem) {
  begin(self, cas_study_work_plan,
        (CasStudyWork){_("The Study Could Not Start"), .choices = choices,
                       .problem = cas_problem_ref(problem), .plan = plan},
        _("Preparing"));
}

void cas_study_model_start_gedeon(CasStudyModel *self, const char *proben1_folder) {
  begin(self, cas_study_work_gedeon,
        (CasStudyWork){_("The Study Could Not Start"), .path = g_strdup(proben1_folder)},
        _("Preparing"));
}

void cas_study_model_write_report(CasStudyModel *self, const char *parent_folder) {
  begin(self, cas_study_work_report,
        (CasStudyWork){_("The Report Could Not Be Written"), g_strdup(parent_folder),
                       .study = cas_study_copy(self->study)},
        _("Writing the report"));
}

void cas_study_model_open(CasStudyModel *self, const char *folder) {
  if (cas_study_model_is_busy(self))
    cas_messages_note(self->messages, _("A study is under way. Stop it first."));
  else
    begin(self, cas_study_work_open,
          (CasStudyWork){_("The Study Could Not Be Opened"), .path = g_strdup(folder)},
          _("Reading the study"));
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
  adopt(self, study);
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
    cas_messages_error(self->messages, work->failure_heading, error->message);
  else
    g_signal_emit_by_name(self, "run-opened", playback);
}

void cas_study_model_open_run(CasStudyModel *self, CasJob job) {
  for (guint i = 0; i < self->playbacks->len; i++)
    if (memcmp(&self->jobs[i], &job, sizeof job) == 0)
      g_signal_emit_by_name(self, "run-opened", self->playbacks->pdata[i]);
  if (!self->study->folder)
    return;
  CasStudyWork work = {_("The Run Could Not Be Opened"), g_strdup(self->study->folder), .job = job};
  cas_background_run(self, (CasBackgroundJob){cas_study_work_read_run, on_run_read,
                                              g_memdup2(&work, sizeof work), cas_study_work_free});
}

void cas_study_model_stop(CasStudyModel *self) {
  if (self->runner)
    cas_study_runner_stop(self->runner);
}

void cas_study_model_close(CasStudyModel *self) {
  self->is_closed = TRUE;
  cas_study_model_stop(self);
}

static void finalize(GObject *object) {
  CasStudyModel *self = CAS_STUDY_MODEL(object);
  g_object_unref(self->messages);
  g_clear_pointer(&self->study, cas_study_unref);
  g_free(self->activity);
  g_ptr_array_unref(self->playbacks);
  g_free(self->jobs);
  G_OBJECT_CLASS(cas_study_model_parent_class)->finalize(object);
}

static void cas_study_model_class_init(CasStudyModelClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("run-opened", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, cas_playback_get_type());
}

static void cas_study_model_init(CasStudyModel *self) {
  self->playbacks = g_ptr_array_new_with_free_func(g_object_unref);
}

CasStudyModel *cas_study_model_new(CasMessages *messages) {
  CasStudyModel *self = g_object_new(cas_study_model_get_type(), NULL);
  self->messages = g_object_ref(messages);
  return self;
}
