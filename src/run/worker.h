#pragma once

#include "algorithms/resume-state.h"
#include "run/encoder-cache.h"
#include "run/run.h"
#include "run/runner-state.h"

/* What a runner and its worker thread share. Whichever lets go last frees it. */
typedef struct CasRunner CasRunner;
struct CasRunner {
  /* The worker's own. */
  CasProblem *problem;  /* until its rows are encoded */
  CasSeriesSet *series; /* for a forecast, in place of that; as are the next two */
  CasForecaster *forecaster;
  CasSettings *unsettled; /* the settings before any automatic one was filled in */
  CasSetup *setup;
  CasSplit *split; /* or NULL */
  char *device;
  int threads;
  int n_runs;
  gboolean uses_up_table;
  CasEncoderCache *encoders;
  const CasDataset *data;
  gint64 started_at; /* moved on by every pause */
  char *checkpoint;  /* the folder, and later the file; or NULL */
  gint64 checkpoint_interval;
  gint64 checkpoint_due;
  GBytes *resume_from; /* a packed CasResumeState, or NULL */
  const CasTrainer *trainer;
  int *shown_groups; /* as from cas_shown_groups() */

  /* Under the lock. Only the worker changes `run`, so it reads it without. */
  GMutex lock;
  GCond changed;
  CasRun *run;
  CasRunnerState state;
  gboolean stepping;
  CasStride stride;
  gboolean stopping;
  GError *error;
  GError *checkpoint_error;
  GPtrArray *notices;
  char *activity;
};

/* The worker, in worker.c. */
gboolean cas_runner_work(CasRunner *runner, GError **error);

/* Waits out a pause, and says whether the run goes on. */
gboolean cas_runner_poll_cancel(gpointer runner);

/* With the lock held: brings the run's clock and version up to date. */
void cas_runner_touch(CasRunner *runner);

/* Readies a trainer that reports to `checked` and `happened`, honours pauses within an epoch,
 * writes checkpoints and resumes from one. */
void cas_runner_init_trainer(CasRunner *runner, CasTrainer *trainer, CasBackend *backend,
                             CasObserver observer);

/* Refuses work that cannot fit into memory, and otherwise loads the data onto the runner's device,
 * with the kernels that suit the work. */
CasBackend *cas_runner_open_device(CasRunner *runner, const CasDataset *data, CasNeeds needs,
                                   int batch_size, GError **error);

/* For an observer's `open_backend`. In this and the next, `data` is the runner. */
CasBackend *cas_runner_open_backend(gpointer data, const CasDataset *rows, CasPath path,
                                    GError **error);

/* Says what it is busy with, or NULL, and returns whether the run goes on. */
gboolean cas_runner_set_activity(gpointer data, const char *activity);

/* Shows the run with a copy of the setup as it now stands, naming the backend. */
void cas_runner_publish_setup(CasRunner *runner, const CasBackend *backend);

/* Passes on the backend's notice, and its name if another device has taken over. */
void cas_runner_forward_notices(CasRunner *runner, const CasBackend *backend);

/* In compress.c: gives the run its encoder, and returns the data in code. */
CasDataset *cas_runner_compress(CasRunner *runner, const CasDataset *data, GError **error);

/* In rival.c: completes the settings and trains with them, showing only the `activity`. The result
 * has no network if the run is stopped. Its validation figures are from before it learnt those
 * rows. */
gboolean cas_runner_train_aside(CasRunner *runner, CasSettings *settings, const CasDataset *data,
                                const char *activity, CasTrained *result, GError **error);

/* Gives the run the algorithm's rival setting, if that does better on held-out rows. */
gboolean cas_runner_try_rival(CasRunner *runner, const CasDataset *data, GError **error);

/* In forecasting.c: fits the forecaster to the whole history, and returns its network's rows. */
CasDataset *cas_runner_lag_rows(CasRunner *runner, GError **error);

/* Backtests, and gives a run that has its kept network, and is not yet shared, its forecast. */
void cas_runner_forecast(CasRunner *runner, CasRun *run);
