/* A round's jobs are a list, from which each thread takes the next. Between rounds no thread runs.
 */
#include "study/study-runner.h"

#include "core/parallel.h"
#include "study/estimate.h"
#include "study/folder.h"
#include "study/job.h"
#include "study/racers.h"
#include "study/standings.h"

#define KEPT_BLOCK_BYTES ((gsize)4 << 20)

typedef struct {
  CasJob job;
  CasTrial *trial;
  double seconds; /* that it took to run; 0 if it was read */
} Result;

typedef struct {
  GError *error; /* or NULL */
} Ending;

struct CasStudyRunner {
  CasStudyPlan *plan;
  char *folder;
  CasStudyOptions options;
  CasEncoderCache *encoders;
  CasRacers *racers; /* in a race */
  int stopping;
  char *notice; /* set once, atomically */
  int is_on_opencl;
  GMutex lock;
  char *activity; /* of the device, under the lock */
  /* Nobody waits for a result, so that a short run wakes no other thread. */
  GAsyncQueue *results;
  GAsyncQueue *endings; /* one from each thread */

  /* Of the round. */
  GArray *jobs;
  int next_job;
  int threads_a_run;
  gboolean reads_winners; /* after the last one, their runs are read in full */

  /* The owner's. */
  GPtrArray *threads;
  int round;
  gboolean has_filled;
  char *shown_activity;
  int n_working;
  int n_done, n_jobs;
  GArray *paces; /* Pace, by data set and entrant */
  GError *error;
};

typedef struct {
  int left;
  int timed;
  double seconds;
} Pace;

static gboolean keeps_briefly(const CasStudyRunner *self) {
  return cas_plan_kind(self->plan) == CAS_STUDY_SWEEP && !self->reads_winners;
}

/* Only the run that is tuning the device has an activity. Returns whether this one has. */
static gboolean pass_activity_on(CasStudyRunner *self, CasRunner *runner, gboolean had_one) {
  char *activity = cas_runner_activity(runner);
  if (!activity && !had_one)
    return FALSE;
  CAS_LOCK_SCOPE(&self->lock);
  g_free(self->activity);
  self->activity = activity;
  return activity != NULL;
}

/* The run, if it leaves one to keep. */
static CasRun *see_through(CasStudyRunner *self, CasJob job, CasRunner *runner) {
  if (self->racers)
    cas_racers_enter(self->racers, job.entrant, runner);
  gboolean has_activity = FALSE;
  while (!cas_runner_wait(runner, CAS_TURN_MICROSECONDS)) {
    has_activity = pass_activity_on(self, runner, has_activity);
    if (g_atomic_int_get(&self->stopping))
      cas_runner_stop(runner);
    else if (self->racers)
      cas_racers_take_turns(self->racers);
  }
  pass_activity_on(self, runner, has_activity);

  char *notice = g_strdup(cas_runner_notice(runner, 0));
  if (!g_atomic_pointer_compare_and_exchange(&self->notice, NULL, notice))
    g_free(notice);
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  if (run && g_str_has_prefix(run->setup->device_id, "opencl"))
    g_atomic_int_set(&self->is_on_opencl, TRUE);
  if (self->racers)
    cas_racers_leave(self->racers, job.entrant, run);
  if (cas_runner_error(runner) || !run || (run->outcome == CAS_OUTCOME_STOPPED && !self->racers))
    return NULL;
  return cas_job_record(self->plan, run);
}

/* NULL if it was stopped, or if its result could not be written. */
static CasTrial *run_job(CasStudyRunner *self, CasJob job, GError **error) {
  g_autoptr(CasSplit) split = cas_plan_job_split(self->plan, job);
  g_autoptr(CasRunner) runner =
      cas_job_start(self->plan, job, split, self->threads_a_run, self->encoders);
  g_autoptr(CasRun) run = see_through(self, job, runner);
  const GError *failure = cas_runner_error(runner);
  if (!run && (!failure || g_error_matches(failure, CAS_ERROR, CAS_ERROR_STOPPED)))
    return NULL;
  if (self->folder &&
      !cas_study_write_result(self->folder, job, run, run ? NULL : failure->message, error))
    return NULL;
  if (!run)
    return cas_trial_new_failed(failure->message);
  return cas_job_trial(job, run, keeps_briefly(self));
}

static CasTrial *read_job(CasStudyRunner *self, CasJob job) {
  g_autoptr(CasRun) run = self->folder ? cas_study_read_run(self->folder, job, NULL) : NULL;
  if (!run)
    return NULL;
  if (self->racers)
    cas_racers_leave(self->racers, job.entrant, run);
  return cas_job_trial(job, run, keeps_briefly(self));
}

static gpointer work(gpointer data) {
  CasStudyRunner *self = data;
  Ending *ending = g_new0(Ending, 1);
  while (!g_atomic_int_get(&self->stopping)) {
    int index = g_atomic_int_add(&self->next_job, 1);
    if (index >= (int)self->jobs->len)
      break;
    Result result = {.job = g_array_index(self->jobs, CasJob, index)};
    result.trial = read_job(self, result.job);
    if (!result.trial) {
      gint64 start = g_get_monotonic_time();
      result.trial = run_job(self, result.job, &ending->error);
      result.seconds = (double)(g_get_monotonic_time() - start + 1) / G_USEC_PER_SEC;
    }
    if (result.trial)
      g_async_queue_push(self->results, g_memdup2(&result, sizeof result));
    else
      cas_study_runner_stop(self);
  }
  g_async_queue_push(self->endings, ending);
  return NULL;
}

static void free_result(gpointer data) {
  cas_trial_unref(((Result *)data)->trial);
  g_free(data);
}

static void free_ending(gpointer data) {
  g_clear_error(&((Ending *)data)->error);
  g_free(data);
}

static void join(gpointer thread) {
  g_thread_join(thread);
}

static Pace *pace_of(const CasStudyRunner *self, CasJob job) {
  return &g_array_index(self->paces, Pace, job.dataset * self->plan->entrants->len + job.entrant);
}

/* Dealt by trial and entrant together, so that every shard gets its share of the slow ones. */
static GArray *jobs_of_shard(const CasStudy *study, CasStudyOptions options) {
  const CasStudyPlan *plan = study->plan;
  g_autoptr(GArray) all = cas_study_round(study, 0);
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

static void start_threads(CasStudyRunner *self, int wanted) {
  for (; (int)self->threads->len < MIN(wanted, (int)self->jobs->len); self->n_working++)
    g_ptr_array_add(self->threads, g_thread_new("study", work, self));
}

/* With `auto`, that shows only once a run has ended there. */
static void fill_opencl_device(CasStudyRunner *self) {
  if (self->racers || self->has_filled || !g_atomic_int_get(&self->is_on_opencl))
    return;
  self->has_filled = TRUE;
  start_threads(self, cas_job_opencl_threads(self->plan));
}

/* Takes the jobs. */
static void start_round(CasStudyRunner *self, GArray *jobs) {
  g_ptr_array_set_size(self->threads, 0);
  g_clear_pointer(&self->jobs, g_array_unref);
  self->jobs = jobs;
  self->next_job = 0;
  for (guint i = 0; !self->reads_winners && i < jobs->len; i++)
    pace_of(self, g_array_index(jobs, CasJob, i))->left++;
  int threads = self->racers ? (int)jobs->len : cas_job_threads(self->options.threads);
  self->threads_a_run = threads / CLAMP((int)jobs->len, 1, MAX(threads, 1));
  self->has_filled = FALSE;
  start_threads(self, threads);
  fill_opencl_device(self);
}

static void go_on(CasStudyRunner *self, CasStudy *study) {
  gboolean is_stopped = g_atomic_int_get(&self->stopping);
  GArray *jobs = is_stopped ? NULL : cas_study_round(study, ++self->round);
  if (!jobs) {
    cas_sweep_choose(study);
    self->reads_winners = TRUE;
    jobs = self->folder && study->winners ? cas_sweep_winning_jobs(study) : NULL;
  }
  if (jobs)
    start_round(self, jobs);
}

/* A processor is left for the window that shows the race. */
static int count_lanes(const CasStudyPlan *plan, int threads) {
  if (g_str_has_prefix(plan->device, "opencl"))
    return 1;
  return threads > 0 ? threads : MAX((int)g_get_num_processors() - 1, 1);
}

/* Otherwise glibc hands each small run's memory back to the kernel, and faults it in again for the
 * next, under a lock that all threads share. It keeps twice the largest block that it has freed. */
static void keep_freed_memory(void) {
  g_free(g_try_malloc(KEPT_BLOCK_BYTES));
}

CasStudyRunner *cas_study_runner_start(const CasStudy *study, CasStudyOptions options) {
  CasStudyPlan *plan = study->plan;
  CasStudyRunner *self = g_new(CasStudyRunner, 1);
  *self =
      (CasStudyRunner){cas_study_plan_ref(plan),
                       g_strdup(study->folder),
                       options,
                       cas_encoder_cache_new(),
                       plan->is_race ? cas_racers_new(count_lanes(plan, options.threads)) : NULL,
                       .is_on_opencl = g_str_has_prefix(plan->device, "opencl"),
                       .results = g_async_queue_new_full(free_result),
                       .endings = g_async_queue_new_full(free_ending),
                       .threads = g_ptr_array_new_with_free_func(join),
                       .paces = g_array_new(FALSE, TRUE, sizeof(Pace))};
  g_mutex_init(&self->lock);
  g_array_set_size(self->paces, plan->datasets->len * plan->entrants->len);
  keep_freed_memory();
  start_round(self, jobs_of_shard(study, options));
  self->n_jobs = plan->halves ? study->n_jobs : (int)self->jobs->len;
  return self;
}

void cas_study_runner_stop(CasStudyRunner *self) {
  g_atomic_int_set(&self->stopping, TRUE);
}

void cas_study_runner_free(CasStudyRunner *self) {
  cas_study_runner_stop(self);
  g_ptr_array_unref(self->threads);
  g_async_queue_unref(self->results);
  g_async_queue_unref(self->endings);
  g_array_unref(self->jobs);
  g_array_unref(self->paces);
  g_clear_error(&self->error);
  g_clear_pointer(&self->racers, cas_racers_free);
  cas_study_plan_unref(self->plan);
  cas_encoder_cache_unref(self->encoders);
  g_free(self->folder);
  g_free(self->notice);
  g_mutex_clear(&self->lock);
  g_free(self->activity);
  g_free(self->shown_activity);
  g_free(self);
}

CasRun *cas_study_runner_watch(CasStudyRunner *self, int entrant, guint *version) {
  return self->racers ? cas_racers_watch(self->racers, entrant, version) : NULL;
}

/* Each kind of job at its own pace. Those that have none yet, and later rounds, go at the mean. */
static double estimate_seconds_left(const CasStudyRunner *self) {
  const Pace *paces = (const Pace *)self->paces->data;
  Pace all = {.left = self->n_jobs - self->n_done};
  double seconds = 0;
  for (const Pace *pace = paces; pace < paces + self->paces->len; pace++)
    if (pace->timed > 0) {
      seconds += pace->left * pace->seconds / pace->timed;
      all = (Pace){all.left - pace->left, all.timed + pace->timed, all.seconds + pace->seconds};
    }
  if (all.timed == 0 || self->racers)
    return NAN;
  return (seconds + all.left * all.seconds / all.timed) / MAX(self->threads->len, 1);
}

static void take_results(CasStudyRunner *self, CasStudy *study) {
  for (Result *result = NULL; (result = g_async_queue_timeout_pop(self->results, 0));
       free_result(result)) {
    cas_study_set_trial(study, result->job, result->trial);
    if (self->reads_winners)
      continue;
    Pace *pace = pace_of(self, result->job);
    *pace = (Pace){pace->left - 1, pace->timed + (result->seconds > 0),
                   pace->seconds + result->seconds};
    self->n_done++;
  }
}

CasStudyProgress cas_study_runner_collect(CasStudyRunner *self, CasStudy *study,
                                          gint64 microseconds) {
  for (; self->n_working > 0; microseconds = 0) {
    Ending *ending = g_async_queue_timeout_pop(self->endings, microseconds);
    if (!ending)
      break;
    self->n_working--;
    if (!self->error)
      self->error = g_steal_pointer(&ending->error);
    free_ending(ending);
  }
  take_results(self, study);
  if (self->n_working == 0 && !self->reads_winners)
    go_on(self, study);
  else if (self->n_working > 0)
    fill_opencl_device(self);
  CAS_LOCK_SCOPE(&self->lock);
  g_free(self->shown_activity);
  self->shown_activity = g_strdup(self->activity);
  return (CasStudyProgress){self->n_done,         self->n_jobs, estimate_seconds_left(self),
                            self->n_working == 0, self->error,  g_atomic_pointer_get(&self->notice),
                            self->shown_activity};
}

char *cas_study_runner_describe(const CasStudyProgress *progress) {
  if (progress->activity)
    return g_strdup(progress->activity);
  if (progress->finished || isnan(progress->seconds_left))
    return g_strdup_printf(_("%d of %d runs"), progress->n_done, progress->n_jobs);
  g_autofree char *left = cas_describe_seconds(progress->seconds_left);
  return g_strdup_printf(_("%d of %d runs, about %s left"), progress->n_done, progress->n_jobs,
                         left);
}
