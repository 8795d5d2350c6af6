#pragma once

#include "algorithms/bookmark.h"
#include "run/runner.h"

struct CasRunner {
  /* The worker's own. */
  CasProblem *problem; /* until its rows are encoded */
  CasSetup *setup;
  const CasSplit *split;
  char *device;
  int threads;
  CasEncoderCache *encoders;
  const CasDataset *data;
  gint64 started_at; /* moved on by every pause */
  char *checkpoint;  /* the folder, and later the file; or NULL */
  gint64 checkpoint_interval;
  gint64 checkpoint_due;
  GBytes *bookmark;          /* to resume from */
  const CasBackend *backend; /* the trainer's */

  /* Under the lock. Only the worker changes `run`, so it reads it without. */
  GMutex lock;
  GCond changed;
  CasRun *run;
  CasRunnerState state;
  gboolean stepping;
  gboolean stopping;
  GError *error;
  GError *checkpoint_error;
  GPtrArray *notices;
};

/* The worker, in worker.c. */
gboolean cas_runner_work(CasRunner *runner, GError **error);

/* Waits out a pause, and says whether the run goes on. */
gboolean cas_runner_pulse(gpointer runner);

/* With the lock held: brings the run's clock and version up to date. */
void cas_runner_touch(CasRunner *runner);

/* Has the trainer heed pauses within an epoch, write checkpoints and resume from one. */
void cas_runner_attach(CasRunner *runner, CasTrainer *trainer);

/* Shows the run with a copy of the setup as it now stands, naming the backend. */
void cas_runner_publish_setup(CasRunner *runner, const CasBackend *backend);

/* Passes on the backend's notice, and its name if another device has taken over. */
void cas_runner_heed(CasRunner *runner, const CasBackend *backend);

/* In compress.c: gives the run its encoder, and returns the data in code. */
CasDataset *cas_runner_compress(CasRunner *runner, const CasDataset *data, GError **error);
