#pragma once

#include "run/encoder-cache.h"
#include "run/run.h"
#include "run/runner-state.h"

/* Everything that decides a run. */
typedef struct {
  CasProblem *problem;
  const CasAlgorithm *algorithm;
  const char *preset; /* for the record: `settings` already has it applied */
  const CasSettings *settings;
  guint64 seed;
  const char *device;
  int threads;               /* 0 for one a processor */
  const CasSplit *split;     /* NULL for the one that the seed gives */
  CasEncoderCache *encoders; /* or NULL */
  /* A folder, or NULL. A long run keeps a checkpoint there until it reaches its end, and the same
   * experiment resumes from it. */
  const char *checkpoints;
  double checkpoint_seconds; /* between two checkpoints; 0 for a minute */
  /* For a `split` of another kind than the problem's own: a sentence on it, and that kind. */
  const char *split_note;
  CasSplitBy split_by;
  const char *command; /* that repeats the run, for the record; or NULL */
  int n_runs;          /* as in CasDeviceJob */
  gboolean
      uses_up_table; /* nothing else will read the problem's table, so the run may overwrite it */
  /* For a forecast, in place of `problem`. It takes no split and no checkpoints. */
  CasSeriesSet *series;
  int horizon;
} CasExperiment;

/* Runs an experiment on a worker thread. No call but cas_runner_wait() waits for the worker. */
typedef struct CasRunner CasRunner;

/* The experiment is copied. With `stepping`, it starts as after cas_runner_step(). */
CasRunner *cas_runner_start(const CasExperiment *experiment, gboolean stepping);

/* Stops the run, and leaves the worker to tidy up. */
void cas_runner_free(CasRunner *runner);

void cas_runner_pause(CasRunner *runner);
void cas_runner_resume(CasRunner *runner);

/* Runs for one stride, which is a unit unless another was set, and then pauses. */
void cas_runner_step(CasRunner *runner);
void cas_runner_set_stride(CasRunner *runner, CasStride stride);

/* Ends the run, which keeps its best network so far. */
void cas_runner_stop(CasRunner *runner);

CasRunnerState cas_runner_state(CasRunner *runner);

/* A copy of the run so far, or NULL while there is no network yet. */
CasRun *cas_runner_snapshot(CasRunner *runner);

/* Waits for the end, for at most this long (negative: no limit), and says whether it has come. */
gboolean cas_runner_wait(CasRunner *runner, gint64 microseconds);

/* Once done: why the run failed, or NULL. A run that failed midway still has a snapshot. */
const GError *cas_runner_error(CasRunner *runner);

/* Why a checkpoint could not be written, or NULL. The run goes on regardless. */
const GError *cas_runner_checkpoint_error(CasRunner *runner);

/* What the user should know about the device, such as that it failed and the CPU took over. NULL
 * past the last so far. */
const char *cas_runner_notice(CasRunner *runner, guint index);

/* What it is busy with that shows no network, such as tuning or backtests; or NULL. For g_free().
 */
char *cas_runner_activity(CasRunner *runner);

/* Starts, waits, and gives the finished run; NULL if it failed. */
CasRun *cas_run_experiment(const CasExperiment *experiment, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasRunner, cas_runner_free)
