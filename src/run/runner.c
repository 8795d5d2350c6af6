#include "run/runner.h"

#include "core/parallel.h"
#include "forecast/forecaster.h"
#include "run/recorder.h"
#include "run/worker.h"

#define CHECKPOINT_SECONDS 60

static void clear_runner(gpointer data) {
  CasRunner *runner = data;
  cas_setup_unref(runner->setup);
  g_clear_pointer(&runner->split, cas_split_free);
  g_clear_pointer(&runner->series, cas_series_set_unref);
  g_clear_pointer(&runner->forecaster, cas_forecaster_unref);
  g_clear_pointer(&runner->unsettled, cas_settings_free);
  g_free(runner->shown_groups);
  g_free(runner->device);
  g_clear_pointer(&runner->encoders, cas_encoder_cache_unref);
  g_free(runner->checkpoint);
  g_clear_pointer(&runner->resume_from, g_bytes_unref);
  g_mutex_clear(&runner->lock);
  g_cond_clear(&runner->changed);
  cas_run_unref(runner->run);
  g_clear_error(&runner->error);
  g_clear_error(&runner->checkpoint_error);
  g_ptr_array_unref(runner->notices);
  g_free(runner->activity);
}

static gpointer work(gpointer data) {
  CasRunner *runner = data;
  GError *error = NULL;
  cas_runner_work(runner, &error);

  g_mutex_lock(&runner->lock);
  runner->error = error;
  runner->state.done = TRUE;
  runner->state.paused = FALSE;
  runner->state.version++;
  g_cond_broadcast(&runner->changed);
  g_mutex_unlock(&runner->lock);
  g_atomic_rc_box_release_full(runner, clear_runner);
  return NULL;
}

/* The worker may outlive its caller's interest, so it borrows nothing. */
static CasSplit *share_split(const CasSplit *split) {
  CasSplit *shared = g_memdup2(split, sizeof *split);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_array_ref(shared->rows[part]);
  return shared;
}

static void record_series(CasSetup *setup, const CasSeriesSet *series, int horizon) {
  setup->data_name = g_strdup(series->name);
  setup->horizon = horizon;
  setup->question = cas_series_describe(series);
  setup->target_guessed = series->target_guessed;
  setup->split = g_strdup(_("The score comes from rolling origins, in the order of time."));
  setup->split_by = CAS_SPLIT_TIME;
}

static CasSetup *new_setup(const CasExperiment *experiment) {
  CasSetup *setup = cas_setup_new();
  setup->algorithm = experiment->algorithm;
  setup->preset = g_strdup(experiment->preset);
  setup->command = g_strdup(experiment->command);
  setup->settings = cas_settings_copy(experiment->settings);
  setup->seed = experiment->seed;
  if (experiment->series) {
    record_series(setup, experiment->series, experiment->horizon);
    return setup;
  }
  setup->data_name = g_strdup(experiment->problem->table->name);
  cas_record_question(setup, experiment->problem);
  if (experiment->split_note) {
    g_free(setup->split);
    setup->split = g_strdup(experiment->split_note);
    setup->split_by = experiment->split_by;
  }
  return setup;
}

CasRunner *cas_runner_start(const CasExperiment *experiment, gboolean stepping) {
  CasSetup *setup = new_setup(experiment);
  CasRunner *runner = g_atomic_rc_box_new0(CasRunner);
  if (experiment->series)
    runner->series = cas_series_set_ref(experiment->series);
  else
    runner->problem = cas_problem_ref(experiment->problem);
  runner->setup = setup;
  runner->device = g_strdup(experiment->device);
  runner->threads = experiment->threads;
  runner->n_runs = experiment->n_runs;
  runner->uses_up_table = experiment->uses_up_table;
  runner->split = experiment->split ? share_split(experiment->split) : NULL;
  runner->encoders = experiment->encoders ? cas_encoder_cache_ref(experiment->encoders) : NULL;
  runner->checkpoint = experiment->series ? NULL : g_strdup(experiment->checkpoints);
  double interval =
      experiment->checkpoint_seconds > 0 ? experiment->checkpoint_seconds : CHECKPOINT_SECONDS;
  runner->checkpoint_interval = (gint64)(interval * G_USEC_PER_SEC);
  runner->run = cas_run_new(cas_setup_ref(setup));
  runner->stepping = stepping;
  runner->notices = g_ptr_array_new_with_free_func(g_free);
  g_mutex_init(&runner->lock);
  g_cond_init(&runner->changed);
  g_thread_unref(g_thread_new("training", work, g_atomic_rc_box_acquire(runner)));
  return runner;
}

void cas_runner_free(CasRunner *runner) {
  cas_runner_stop(runner);
  g_atomic_rc_box_release_full(runner, clear_runner);
}

static void steer(CasRunner *runner, gboolean paused, gboolean stepping) {
  CAS_LOCK_SCOPE(&runner->lock);
  runner->state.paused = paused && !runner->state.done;
  runner->stepping = stepping;
  g_cond_broadcast(&runner->changed);
}

void cas_runner_pause(CasRunner *runner) {
  steer(runner, TRUE, FALSE);
}

void cas_runner_resume(CasRunner *runner) {
  steer(runner, FALSE, FALSE);
}

void cas_runner_step(CasRunner *runner) {
  steer(runner, FALSE, TRUE);
}

void cas_runner_set_stride(CasRunner *runner, CasStride stride) {
  CAS_LOCK_SCOPE(&runner->lock);
  runner->stride = stride;
}

void cas_runner_stop(CasRunner *runner) {
  CAS_LOCK_SCOPE(&runner->lock);
  runner->stopping = TRUE;
  g_cond_broadcast(&runner->changed);
}

CasRunnerState cas_runner_state(CasRunner *runner) {
  CAS_LOCK_SCOPE(&runner->lock);
  return runner->state;
}

CasRun *cas_runner_snapshot(CasRunner *runner) {
  CAS_LOCK_SCOPE(&runner->lock);
  return runner->run->history.frames->len > 0 ? cas_run_copy(runner->run) : NULL;
}

gboolean cas_runner_wait(CasRunner *runner, gint64 microseconds) {
  gint64 deadline = microseconds < 0 ? G_MAXINT64 : g_get_monotonic_time() + microseconds;
  CAS_LOCK_SCOPE(&runner->lock);
  while (!runner->state.done)
    if (!g_cond_wait_until(&runner->changed, &runner->lock, deadline))
      break;
  return runner->state.done;
}

const GError *cas_runner_error(CasRunner *runner) {
  CAS_LOCK_SCOPE(&runner->lock);
  return runner->error;
}

const GError *cas_runner_checkpoint_error(CasRunner *runner) {
  CAS_LOCK_SCOPE(&runner->lock);
  return runner->checkpoint_error;
}

const char *cas_runner_notice(CasRunner *runner, guint index) {
  CAS_LOCK_SCOPE(&runner->lock);
  return index < runner->notices->len ? runner->notices->pdata[index] : NULL;
}

char *cas_runner_activity(CasRunner *runner) {
  CAS_LOCK_SCOPE(&runner->lock);
  return g_strdup(runner->activity);
}

CasRun *cas_run_experiment(const CasExperiment *experiment, GError **error) {
  g_autoptr(CasRunner) runner = cas_runner_start(experiment, FALSE);
  cas_runner_wait(runner, -1);
  if (!cas_runner_error(runner))
    return cas_runner_snapshot(runner);
  g_propagate_error(error, g_error_copy(cas_runner_error(runner)));
  return NULL;
}
