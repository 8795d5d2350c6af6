#include "study/study-runner.h"

#include "core/error.h"
#include "run/runner.h"
#include "study/folder.h"

#define STOP_CHECK_MICROSECONDS 50000
/* Enough for a replay, and little enough that saving does not take longer than training. */
#define PLAIN_FRAMES_KEPT 60
/* A small network keeps one work-group busy, so a GPU is given several at a time. */
#define MIN_OPENCL_THREADS 8

typedef struct {
  CasJob job;
  CasTrial *trial; /* NULL when a thread has ended */
  double seconds;  /* that it took to run; 0 if it was read */
  GError *error;
} Message;

struct CasStudyRunner {
  CasStudyPlan *plan;
  char *folder;
  GArray *jobs;
  int next_job;
  int stopping;
  int threads_a_run;
  CasEncoderCache *encoders;
  GAsyncQueue *messages;
  char *notice; /* set once, atomically */

  /* The owner's. */
  GPtrArray *threads;
  int n_working;
  int n_done;
  GArray *paces; /* Pace, by data set and entrant */
  GError *error;
};

typedef struct {
  int left;
  int timed;
  double seconds;
} Pace;

static void thin_replay(CasRun *run) {
  GPtrArray *frames = run->history.frames;
  int stride = (int)frames->len / PLAIN_FRAMES_KEPT + 1;
  for (int index = (int)frames->len - 2; index > 0; index--)
    if (index % stride != 0 && !cas_frame_is_structural(frames->pdata[index]) &&
        cas_history_frame(&run->history, index + 1)->event.kind != CAS_EVENT_UNIT_ADDED)
      g_ptr_array_remove_index(frames, index);
}

/* NULL if it was stopped, or if its result could not be written. */
static CasTrial *run_job(CasStudyRunner *self, CasJob job, GError **error) {
  const CasStudyData *data = cas_plan_data(self->plan, job.dataset);
  const CasEntrant *entrant = cas_plan_entrant(self->plan, job.entrant);
  g_autoptr(CasSettings) settings = cas_entrant_settings(entrant, data->task, NULL);
  g_autoptr(CasSplit) split = cas_plan_split(self->plan, job.dataset, job.trial);
  CasExperiment experiment = {.problem = data->problem,
                              .algorithm = entrant->algorithm,
                              .preset = entrant->preset,
                              .settings = settings,
                              .seed = cas_plan_seed(self->plan, job.dataset, job.trial),
                              .device = self->plan->device,
                              .threads = self->threads_a_run,
                              .split = split,
                              .encoders = self->encoders,
                              .split_note = data->split,
                              .split_by = data->split_by};
  g_autoptr(CasRunner) runner = cas_runner_start(&experiment, FALSE);
  while (!cas_runner_wait(runner, STOP_CHECK_MICROSECONDS))
    if (g_atomic_int_get(&self->stopping))
      cas_runner_stop(runner);

  char *notice = g_strdup(cas_runner_notice(runner, 0));
  if (!g_atomic_pointer_compare_and_exchange(&self->notice, NULL, notice))
    g_free(notice);
  const GError *failure = cas_runner_error(runner);
  g_autoptr(CasRun) run = failure ? NULL : cas_runner_snapshot(runner);
  if ((run && run->outcome == CAS_OUTCOME_STOPPED) ||
      g_error_matches(failure, CAS_ERROR, CAS_ERROR_STOPPED))
    return NULL;
  if (run)
    thin_replay(run);
  if (self->folder &&
      !cas_study_write_result(self->folder, job, run, failure ? failure->message : NULL, error))
    return NULL;
  return failure ? cas_trial_new_failed(failure->message) : cas_trial_new(run);
}

static gpointer work(gpointer data) {
  CasStudyRunner *self = data;
  Message message = {0};
  while (!g_atomic_int_get(&self->stopping)) {
    int index = g_atomic_int_add(&self->next_job, 1);
    if (index >= (int)self->jobs->len)
      break;
    message = (Message){.job = g_array_index(self->jobs, CasJob, index)};
    if (self->folder && !cas_study_job_erred(self->folder, message.job))
      message.trial = cas_study_read_trial(self->folder, message.job);
    if (!message.trial) {
      gint64 start = g_get_monotonic_time();
      message.trial = run_job(self, message.job, &message.error);
      message.seconds = (double)(g_get_monotonic_time() - start + 1) / G_USEC_PER_SEC;
    }
    if (message.trial)
      g_async_queue_push(self->messages, g_memdup2(&message, sizeof message));
    else
      cas_study_runner_stop(self);
  }
  g_async_queue_push(self->messages, g_memdup2(&(Message){.error = message.error}, sizeof message));
  return NULL;
}

static void free_message(gpointer data) {
  Message *message = data;
  g_clear_pointer(&message->trial, cas_trial_unref);
  g_clear_error(&message->error);
  g_free(message);
}

static Pace *pace_of(const CasStudyRunner *self, CasJob job) {
  return &g_array_index(self->paces, Pace, job.dataset * self->plan->entrants->len + job.entrant);
}

/* Dealt by trial and entrant together, so that every shard gets its share of the slow ones. */
static GArray *jobs_of_shard(const CasStudyPlan *plan, CasStudyOptions options) {
  g_autoptr(GArray) all = cas_plan_jobs(plan);
  GArray *jobs = g_array_new(FALSE, FALSE, sizeof(CasJob));
  int n_shards = MAX(options.n_shards, 1);
  for (const CasJob *job = (CasJob *)all->data; job < (CasJob *)all->data + all->len; job++) {
    int number = (job->dataset * (int)plan->entrants->len + job->entrant) *
                     cas_plan_trials(plan, job->dataset) +
                 job->trial;
    if ((number + 1) % n_shards == options.shard % n_shards)
      g_array_append_vals(jobs, job, 1);
  }
  return jobs;
}

CasStudyRunner *cas_study_runner_start(const CasStudy *study, CasStudyOptions options) {
  CasStudyRunner *self = g_new(CasStudyRunner, 1);
  *self = (CasStudyRunner){cas_study_plan_ref(study->plan),
                           g_strdup(study->folder),
                           jobs_of_shard(study->plan, options),
                           .encoders = cas_encoder_cache_new(),
                           .messages = g_async_queue_new_full(free_message),
                           .threads = g_ptr_array_new(),
                           .paces = g_array_new(FALSE, TRUE, sizeof(Pace))};
  g_array_set_size(self->paces, study->plan->datasets->len * study->plan->entrants->len);
  for (guint i = 0; i < self->jobs->len; i++)
    pace_of(self, g_array_index(self->jobs, CasJob, i))->left++;

  int threads = options.threads > 0 ? options.threads : (int)g_get_num_processors();
  if (options.threads == 0 && g_str_has_prefix(study->plan->device, "opencl"))
    threads = MAX(threads, MIN_OPENCL_THREADS);
  self->n_working = MIN(threads, (int)self->jobs->len);
  self->threads_a_run = threads / MAX(self->n_working, 1);
  for (int i = 0; i < self->n_working; i++)
    g_ptr_array_add(self->threads, g_thread_new("study", work, self));
  return self;
}

void cas_study_runner_stop(CasStudyRunner *self) {
  g_atomic_int_set(&self->stopping, TRUE);
}

void cas_study_runner_free(CasStudyRunner *self) {
  cas_study_runner_stop(self);
  for (guint i = 0; i < self->threads->len; i++)
    g_thread_join(self->threads->pdata[i]);
  g_ptr_array_unref(self->threads);
  g_async_queue_unref(self->messages);
  g_array_unref(self->jobs);
  g_array_unref(self->paces);
  g_clear_error(&self->error);
  cas_study_plan_unref(self->plan);
  cas_encoder_cache_unref(self->encoders);
  g_free(self->folder);
  g_free(self->notice);
  g_free(self);
}

/* Each kind of job at its own pace, or until it has one, at the mean of all. */
static double estimate_seconds_left(const CasStudyRunner *self) {
  const Pace *paces = (const Pace *)self->paces->data;
  Pace all = {0};
  for (guint i = 0; i < self->paces->len; i++) {
    all.timed += paces[i].timed;
    all.seconds += paces[i].seconds;
  }
  double seconds = 0;
  for (guint i = 0; all.timed > 0 && i < self->paces->len; i++)
    seconds += paces[i].left *
               (paces[i].timed > 0 ? paces[i].seconds / paces[i].timed : all.seconds / all.timed);
  return all.timed > 0 ? seconds / self->threads->len : NAN;
}

CasStudyProgress cas_study_runner_collect(CasStudyRunner *self, CasStudy *study,
                                          gint64 microseconds) {
  for (; self->n_working > 0; microseconds = 0) {
    Message *message = g_async_queue_timeout_pop(self->messages, microseconds);
    if (!message)
      break;
    if (message->trial) {
      Pace *pace = pace_of(self, message->job);
      *pace = (Pace){pace->left - 1, pace->timed + (message->seconds > 0),
                     pace->seconds + message->seconds};
      cas_study_set_trial(study, message->job, message->trial);
      self->n_done++;
    } else {
      self->n_working--;
    }
    if (!self->error)
      self->error = g_steal_pointer(&message->error);
    free_message(message);
  }
  return (CasStudyProgress){
      self->n_done,         (int)self->jobs->len, estimate_seconds_left(self),
      self->n_working == 0, self->error,          g_atomic_pointer_get(&self->notice)};
}

char *cas_study_runner_describe(const CasStudyProgress *progress) {
  double left = progress->seconds_left;
  if (progress->finished || isnan(left))
    return g_strdup_printf(_("%d of %d runs"), progress->n_done, progress->n_jobs);
  return g_strdup_printf(left < 90 ? _("%d of %d runs, about %.0f s left")
                                   : _("%d of %d runs, about %.0f min left"),
                         progress->n_done, progress->n_jobs, left < 90 ? ceil(left) : left / 60);
}
