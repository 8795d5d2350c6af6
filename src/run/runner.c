#include "run/runner.h"

#include "algorithms/shared.h"
#include "compute/devices.h"
#include "core/parallel.h"
#include "run/recorder.h"

struct CasRunner {
  /* The worker's own. */
  CasProblem *problem;
  CasSetup *setup;
  const CasSplit *split;
  char *device;
  int threads;
  const CasDataset *data;
  gint64 started_at; /* moved on by every pause */

  /* Under the lock. */
  GMutex lock;
  GCond changed;
  CasRun *run;
  CasRunnerState state;
  gboolean stepping;
  gboolean stopping;
  GError *error;
};

static void clear_runner(gpointer data) {
  CasRunner *runner = data;
  cas_problem_unref(runner->problem);
  g_free(runner->device);
  g_mutex_clear(&runner->lock);
  g_cond_clear(&runner->changed);
  cas_run_unref(runner->run);
  g_clear_error(&runner->error);
}

static void on_checked(gpointer data, int epoch, int hidden_units, const CasMeasures *measures) {
  CasRunner *runner = data;
  CAS_LOCK_SCOPE(&runner->lock);
  cas_history_add_point(&runner->run->history, &(CasPoint){epoch, hidden_units, *measures});
}

/* With the lock held. */
static void publish(CasRunner *runner, CasFrame *frame) {
  cas_history_add_frame(&runner->run->history, frame);
  runner->run->seconds = (double)(g_get_monotonic_time() - runner->started_at) / G_USEC_PER_SEC;
  frame->seconds = runner->run->seconds;
  runner->state.version++;
}

static gboolean on_event(gpointer data, const CasEvent *event) {
  CasRunner *runner = data;
  CasFrame *frame = cas_record_frame(runner->setup, runner->data, event);
  CAS_LOCK_SCOPE(&runner->lock);
  publish(runner, frame);
  if (runner->stepping && cas_event_ends_step(event)) {
    runner->stepping = FALSE;
    runner->state.paused = TRUE;
  }
  gint64 paused_at = g_get_monotonic_time();
  while (runner->state.paused && !runner->stopping)
    g_cond_wait(&runner->changed, &runner->lock);
  runner->started_at += g_get_monotonic_time() - paused_at;
  return !runner->stopping;
}

static void record_result(CasRunner *runner, const CasTrainer *trainer) {
  CasNetwork *kept = trainer->best.network;
  CasEvent event = {.kind = CAS_EVENT_FINISHED,
                    .epoch = trainer->epoch,
                    .network = kept,
                    .frozen_groups =
                        runner->setup->algorithm->has_candidates ? kept->n_groups - 1 : 0,
                    .measures = trainer->best.measures,
                    .population = trainer->population};
  CasFrame *frame = cas_record_frame(runner->setup, runner->data, &event);
  double rmse[CAS_N_PARTS] = {0};
  for (int part = 0; runner->data->task == CAS_TASK_REGRESSION && part < CAS_N_PARTS; part++)
    rmse[part] = cas_record_rmse(runner->setup, &runner->data->parts[part], kept);

  CAS_LOCK_SCOPE(&runner->lock);
  publish(runner, frame);
  memcpy(runner->run->rmse, rmse, sizeof rmse);
  runner->run->outcome = trainer->outcome;
  runner->state.traffic = trainer->backend->traffic;
}

static gboolean train(CasRunner *runner, CasBackend *backend, GError **error) {
  CasSetup *setup = runner->setup;
  g_auto(CasTrainer) trainer;
  cas_trainer_init(&trainer, backend, setup->settings, setup->seed,
                   &(CasObserver){on_checked, on_event, runner});
  setup->device_id = g_strdup(backend->id);
  setup->device_name = g_strdup(backend->name);
  setup->cross_entropy = cas_choose_objective(&trainer, 0).loss == CAS_LOSS_CROSS_ENTROPY;
  runner->started_at = g_get_monotonic_time();
  setup->algorithm->train(&trainer);

  if (trainer.best.network)
    record_result(runner, &trainer);
  if (trainer.error) {
    g_propagate_error(error, g_steal_pointer(&trainer.error));
    return FALSE;
  }
  return trainer.best.network ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("Training diverged at once: the data’s values are too large. Use standard "
                    "scaling."));
}

static gboolean prepare_and_train(CasRunner *runner, GError **error) {
  CasSetup *setup = runner->setup;
  g_autoptr(CasSplit) seeded = runner->split ? NULL : cas_split_new(runner->problem, setup->seed);
  const CasSplit *split = runner->split ? runner->split : seeded;
  g_autoptr(CasDataset) data =
      cas_encode(runner->problem, split, cas_settings_is(setup->settings, "scaling", "standard"),
                 &setup->encoding, error);
  if (!data)
    return FALSE;
  runner->data = data;
  cas_record_data(setup, data);
  if (setup->algorithm->complete)
    setup->algorithm->complete(setup->settings, data);
  g_autoptr(CasBackend) backend = cas_device_open(runner->device, data, runner->threads, error);
  return backend && train(runner, backend, error);
}

static gpointer work(gpointer data) {
  CasRunner *runner = data;
  GError *error = NULL;
  prepare_and_train(runner, &error);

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

CasRunner *cas_runner_start(const CasExperiment *experiment, gboolean stepping) {
  CasSetup *setup = cas_setup_new();
  setup->data_name = g_strdup(experiment->problem->table->name);
  setup->algorithm = experiment->algorithm;
  setup->preset = g_strdup(experiment->preset);
  setup->settings = cas_settings_copy(experiment->settings);
  setup->seed = experiment->seed;

  CasRunner *runner = g_atomic_rc_box_new0(CasRunner);
  runner->problem = cas_problem_ref(experiment->problem);
  runner->setup = setup;
  runner->device = g_strdup(experiment->device);
  runner->threads = experiment->threads;
  runner->split = experiment->split;
  runner->run = cas_run_new(setup);
  runner->stepping = stepping;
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

CasRun *cas_run_experiment(const CasExperiment *experiment, GError **error) {
  g_autoptr(CasRunner) runner = cas_runner_start(experiment, FALSE);
  cas_runner_wait(runner, -1);
  if (!cas_runner_error(runner))
    return cas_runner_snapshot(runner);
  g_propagate_error(error, g_error_copy(cas_runner_error(runner)));
  return NULL;
}
