/* What a runner's thread does: encode the rows, compress them if asked, train, and record. */
#include "run/worker.h"
#include "algorithms/encoder.h"
#include "algorithms/objective.h"
#include "core/parallel.h"
#include "data/sequences.h"
#include "devices/devices.h"
#include "run/checkpoint.h"
#include "run/choice.h"
#include "run/fingerprint.h"
#include "run/memory.h"
#include "run/recorder.h"
#include "run/scoring.h"
#include "run/suitability.h"

#include <glib/gstdio.h>

static void on_checked(gpointer data, int epoch, int hidden_units, const CasMeasures *measures) {
  CasRunner *runner = data;
  CAS_LOCK_SCOPE(&runner->lock);
  cas_history_add_point(&runner->run->history, &(CasPoint){epoch, hidden_units, *measures});
}

void cas_runner_touch(CasRunner *runner) {
  runner->run->seconds = (double)(g_get_monotonic_time() - runner->started_at) / G_USEC_PER_SEC;
  runner->state.version++;
}

/* With the lock held, as is the next. */
static void publish(CasRunner *runner, CasFrame *frame) {
  cas_history_add_frame(&runner->run->history, frame);
  cas_runner_touch(runner);
  frame->seconds = runner->run->seconds;
}

static gboolean wait_out_pause(CasRunner *runner) {
  gint64 paused_at = g_get_monotonic_time();
  while (runner->state.paused && !runner->stopping)
    g_cond_wait(&runner->changed, &runner->lock);
  runner->started_at += g_get_monotonic_time() - paused_at;
  return !runner->stopping;
}

gboolean cas_runner_poll_cancel(gpointer runner) {
  CAS_LOCK_SCOPE(&((CasRunner *)runner)->lock);
  return wait_out_pause(runner);
}

static gboolean on_event(gpointer data, const CasEvent *event) {
  CasRunner *runner = data;
  cas_runner_forward_notices(runner, runner->trainer->backend);
  CasFrame *frame =
      cas_record_frame(runner->setup, runner->data, event, runner->trainer->out_of_fold);
  CAS_LOCK_SCOPE(&runner->lock);
  const CasEvent *previous =
      runner->run->history.frames->len > 0 ? &cas_run_last_frame(runner->run)->event : NULL;
  gboolean ends_step = runner->stepping && cas_event_ends_step(event, previous, runner->stride);
  publish(runner, frame);
  if (ends_step) {
    runner->stepping = FALSE;
    runner->state.paused = TRUE;
  }
  return wait_out_pause(runner);
}

static gboolean wants_each_epoch(gpointer data) {
  CasRunner *runner = data;
  CAS_LOCK_SCOPE(&runner->lock);
  return runner->stepping && runner->stride == CAS_STRIDE_EPOCH;
}

/* A checkpoint that cannot be written is reported, but is no reason to give up the run. */
static void save_checkpoint(gpointer data, const CasResumeState *state) {
  CasRunner *runner = data;
  if (g_get_monotonic_time() < runner->checkpoint_due)
    return;
  g_autoptr(GBytes) bytes = cas_resume_state_pack(state);
  g_autoptr(GError) error = NULL;
  gboolean saved = cas_checkpoint_save(runner->checkpoint, runner->run, bytes, &error);
  runner->checkpoint_due = g_get_monotonic_time() + runner->checkpoint_interval;
  CAS_LOCK_SCOPE(&runner->lock);
  runner->state.checkpoints += saved;
  runner->state.version++;
  if (!runner->checkpoint_error)
    runner->checkpoint_error = g_steal_pointer(&error);
}

static void restart_clock(gpointer data) {
  CasRunner *runner = data;
  runner->started_at = g_get_monotonic_time() - (gint64)(runner->run->seconds * G_USEC_PER_SEC);
}

gboolean cas_runner_set_activity(gpointer data, const char *activity) {
  CasRunner *runner = data;
  CAS_LOCK_SCOPE(&runner->lock);
  g_free(runner->activity);
  runner->activity = g_strdup(activity);
  runner->state.version++;
  return !runner->stopping;
}

/* Tuning is no part of the run's time. */
static CasBackend *open_device(CasRunner *runner, const char *id, CasDeviceJob job,
                               GError **error) {
  gint64 start = g_get_monotonic_time();
  job.threads = runner->threads;
  job.n_runs = runner->n_runs;
  job.watcher = (CasDeviceWatcher){cas_runner_set_activity, runner};
  CasBackend *backend = cas_device_open(id, &job, error);
  if (backend && !g_str_equal(backend->id, "cpu"))
    runner->started_at += g_get_monotonic_time() - start;
  return backend;
}

CasBackend *cas_runner_open_backend(gpointer data, const CasDataset *rows, CasPath path,
                                    GError **error) {
  CasRunner *runner = data;
  return open_device(runner, runner->run->setup->device_id, (CasDeviceJob){path, .data = rows},
                     error);
}

void cas_runner_init_trainer(CasRunner *runner, CasTrainer *trainer, CasBackend *backend,
                             CasObserver observer) {
  observer.data = runner;
  observer.poll_cancel = cas_runner_poll_cancel;
  observer.open_backend = cas_runner_open_backend;
  observer.can_resume = runner->checkpoint ? save_checkpoint : NULL;
  observer.caught_up = restart_clock;
  cas_trainer_init(trainer, backend, runner->setup->settings, runner->setup->seed, &observer);
  trainer->resume_from = g_steal_pointer(&runner->resume_from);
  runner->trainer = trainer;
}

CasBackend *cas_runner_open_device(CasRunner *runner, const CasDataset *data, CasNeeds needs,
                                   int batch_size, GError **error) {
  CasPath path = cas_choose_path(data, needs, batch_size);
  if (!cas_memory_check(cas_memory_for(data, needs, batch_size, runner->threads), error))
    return NULL;
  return open_device(runner, runner->device,
                     (CasDeviceJob){path, data, .n_weights = needs.n_weights}, error);
}

void cas_runner_publish_setup(CasRunner *runner, const CasBackend *backend) {
  CasSetup *shown = cas_setup_copy(runner->setup);
  shown->device_id = g_strdup(backend->id);
  shown->device_name = g_strdup(backend->name);
  shown->device_reason = g_strdup(backend->reason);
  CAS_LOCK_SCOPE(&runner->lock);
  cas_setup_unref(runner->run->setup);
  runner->run->setup = shown;
}

void cas_runner_forward_notices(CasRunner *runner, const CasBackend *backend) {
  if (!backend->notice)
    return;
  if (!g_str_equal(backend->name, runner->run->setup->device_name))
    cas_runner_publish_setup(runner, backend);
  CAS_LOCK_SCOPE(&runner->lock);
  if (!g_ptr_array_find_with_equal_func(runner->notices, backend->notice, g_str_equal, NULL))
    g_ptr_array_add(runner->notices, g_strdup(backend->notice));
}

/* Ends a run, whose time is set, with the trainer's best network. */
static void finish(const CasRunner *runner, const CasTrainer *trainer, CasRun *run) {
  CasNetwork *kept = trainer->best.network;
  CasEvent event = {.kind = CAS_EVENT_FINISHED,
                    .epoch = trainer->epoch,
                    .network = kept,
                    .frozen_groups = trainer->frozen_groups > 0 ? kept->n_groups - 1 : 0,
                    .measures = trainer->best.measures,
                    .population = trainer->population};
  CasFrame *frame = cas_record_frame(runner->setup, runner->data, &event, trainer->out_of_fold);
  frame->seconds = run->seconds;
  run->outcome = trainer->outcome;
  cas_history_add_frame(&run->history, frame);
  cas_score_run(run, trainer, runner->shown_groups);
}

/* Every point is scored now, so that choosing one later needs no data. */
static void record_frontier(const CasRunner *runner, const CasTrainer *trainer, CasRun *run) {
  run->frontier = cas_frontier_ref(trainer->frontier);
  run->results = g_ptr_array_new_with_free_func((GDestroyNotify)cas_run_unref);
  for (int i = 0; i < cas_frontier_length(run->frontier); i++) {
    const CasFrontierPoint *point = cas_frontier_point(run->frontier, i);
    if (point->trained.network == trainer->best.network) {
      run->chosen_point = i;
      g_ptr_array_add(run->results, cas_run_result(run));
      continue;
    }
    CasTrainer with_point = *trainer;
    with_point.best = point->trained;
    with_point.out_of_fold = point->out_of_fold;
    CasRun *result = cas_run_new(cas_setup_ref(run->setup));
    result->seconds = run->seconds;
    finish(runner, &with_point, result);
    g_ptr_array_add(run->results, result);
  }
}

static void record_result(CasRunner *runner, CasTrainer *trainer) {
  cas_runner_forward_notices(runner, trainer->backend);
  /* Scoring can take a while, so it is done on a copy, without the lock. */
  CasRun *run = cas_run_copy(runner->run);
  run->seconds = (double)(g_get_monotonic_time() - runner->started_at) / G_USEC_PER_SEC;
  finish(runner, trainer, run);
  if (runner->series) {
    cas_runner_forecast(runner, run);
    run->seconds = (double)(g_get_monotonic_time() - runner->started_at) / G_USEC_PER_SEC;
  } else if (trainer->frontier) {
    record_frontier(runner, trainer, run);
  }

  CAS_LOCK_SCOPE(&runner->lock);
  cas_run_unref(runner->run);
  runner->run = run;
  runner->state.version++;
  runner->state.traffic = trainer->backend->traffic;
}

static gboolean explain_no_network(const CasTrainer *trainer, GError **error) {
  if (trainer->outcome == CAS_OUTCOME_STOPPED)
    return cas_fail(error, CAS_ERROR_STOPPED,
                    _("Stopped before any network had been measured, so there is none to keep."));
  if (trainer->settings->scaling != CAS_SCALING_NONE)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Training diverged at once, even with smaller steps. Use smaller first "
                      "weights or a lower rate."));
  return cas_fail(error, CAS_ERROR_DATA,
                  _("Training diverged at once: the data’s values are too large. Use standard "
                    "scaling."));
}

static gboolean train(CasRunner *runner, CasBackend *backend, GError **error) {
  CasSetup *setup = runner->setup;
  g_auto(CasTrainer) trainer;
  cas_runner_init_trainer(
      runner, &trainer, backend,
      (CasObserver){on_checked, on_event, .wants_each_epoch = wants_each_epoch});
  if (runner->run->encoder)
    trainer.fixed_connections = cas_network_connections(runner->run->encoder);
  setup->cross_entropy = cas_choose_objective(&trainer, 0).loss == CAS_LOSS_CROSS_ENTROPY;
  cas_runner_publish_setup(runner, backend);
  cas_runner_forward_notices(runner, backend);
  restart_clock(runner);
  cas_algorithm_run(setup->algorithm, &trainer);

  if (trainer.best.network)
    record_result(runner, &trainer);
  if (runner->checkpoint && trainer.outcome != CAS_OUTCOME_STOPPED &&
      trainer.outcome != CAS_OUTCOME_FAILED)
    g_remove(runner->checkpoint);
  if (trainer.error) {
    g_propagate_error(error, g_steal_pointer(&trainer.error));
    return FALSE;
  }
  return trainer.best.network || explain_no_network(&trainer, error);
}

static void look_for_checkpoint(CasRunner *runner, const CasDataset *data) {
  g_autofree char *folder = runner->checkpoint;
  g_autofree char *fingerprint = cas_fingerprint_run(runner->setup, data);
  runner->checkpoint = cas_checkpoint_path(folder, fingerprint);
  runner->checkpoint_due = g_get_monotonic_time() + runner->checkpoint_interval;
  CasRun *run = cas_checkpoint_load(runner->checkpoint, &runner->resume_from);
  if (!run)
    return;
  CAS_LOCK_SCOPE(&runner->lock);
  cas_run_unref(runner->run);
  runner->run = run;
  runner->state.resumed = TRUE;
  runner->state.version++;
}

typedef struct {
  CasRunner *runner;
  const CasProblem *problem;
  const CasSplit *split;
} Rows;

static gboolean keep_rows(gpointer data, CasEncoding *encoding) {
  const Rows *rows = data;
  CasSetup *setup = rows->runner->setup;
  for (CasPart part = 0; part < CAS_N_PARTS; part++)
    setup->kept[part] =
        cas_kept_rows_sample(rows->problem, rows->split, part, encoding, setup->seed);
  return rows->runner->uses_up_table;
}

/* Lets go of the table, which is as large as the result, in case nothing else holds it. */
static CasDataset *encode_rows(CasRunner *runner, GError **error) {
  CasSetup *setup = runner->setup;
  g_autoptr(CasProblem) problem = g_steal_pointer(&runner->problem);
  if (!cas_algorithm_suits(setup->algorithm, problem, error))
    return NULL;
  g_autoptr(CasSplit) seeded = runner->split ? NULL : cas_split_new(problem, setup->seed);
  const CasSplit *split = runner->split ? runner->split : seeded;
  g_autoptr(CasSplit) with_steps = problem->steps && setup->algorithm->takes == CAS_TAKES_SEQUENCES
                                       ? cas_split_with_all_steps(problem, split)
                                       : NULL;
  split = with_steps ? with_steps : split;
  runner->shown_groups = cas_shown_groups(problem, split);
  return cas_encode_and_release(problem, split, cas_settings_common(setup->settings)->scaling,
                                keep_rows, &(Rows){runner, problem, split}, &setup->encoding,
                                error);
}

gboolean cas_runner_work(CasRunner *runner, GError **error) {
  CasSetup *setup = runner->setup;
  g_autoptr(CasDataset) data =
      runner->series ? cas_runner_lag_rows(runner, error) : encode_rows(runner, error);
  if (!data || !cas_algorithm_check_size(setup->settings, data, error))
    return FALSE;
  cas_record_data(setup, data);
  if (runner->checkpoint)
    look_for_checkpoint(runner, data);
  if (cas_encoder_code_size(setup->settings) > 0) {
    restart_clock(runner);
    g_autoptr(CasDataset) plain = data;
    data = cas_runner_compress(runner, plain, error);
    if (!data)
      return FALSE;
  }
  runner->data = data;
  if (!cas_runner_try_rival(runner, data, error))
    return FALSE;
  setup->algorithm->complete(setup->settings, data);
  g_autoptr(CasBackend) backend = cas_runner_open_device(
      runner, data, setup->algorithm->needs(cas_settings_values(setup->settings), data),
      cas_settings_common(setup->settings)->batch_size, error);
  return backend && train(runner, backend, error);
}
