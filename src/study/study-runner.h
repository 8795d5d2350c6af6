#pragma once

/* Runs a study's jobs on several threads. Jobs that the folder already holds are read, not run. */

#include "study/study.h"

typedef struct CasStudyRunner CasStudyRunner;

typedef struct {
  int threads;  /* 0 for one a processor */
  int shard;    /* takes the trials whose number leaves this remainder ... */
  int n_shards; /* ... on division by this; 0 or 1 for all. Not with halving. */
} CasStudyOptions;

/* The study's folder, if it has one, must have been prepared. */
CasStudyRunner *cas_study_runner_start(const CasStudy *study, CasStudyOptions options);

/* Runs under way are dropped; finished ones stay in the folder. In a race, each is kept as far as
 * it got. */
void cas_study_runner_stop(CasStudyRunner *self);

/* Stops, and waits for the threads. */
void cas_study_runner_free(CasStudyRunner *self);

typedef struct {
  int n_done;
  int n_jobs;
  double seconds_left; /* NaN until it can be told */
  gboolean finished;
  const GError *error;  /* of writing a result, which stops the runner */
  const char *notice;   /* the first that any run had about its device, or NULL */
  const char *activity; /* as from cas_runner_activity(), until the next call */
} CasStudyProgress;

/* Waits this long, unless the work ends sooner, and moves new results into the study. Only this
 * call starts the next round of a sweep that halves. */
CasStudyProgress cas_study_runner_collect(CasStudyRunner *self, CasStudy *study,
                                          gint64 microseconds);

/* In a race: the entrant's run so far, or at its end, with its whole replay; NULL until it has a
 * network. `version`, which starts as 0, says what the caller has; with nothing newer, NULL. */
CasRun *cas_study_runner_watch(CasStudyRunner *self, int entrant, guint *version);

/* Such as "12 of 90 runs, about 2 min left". */
char *cas_study_runner_describe(const CasStudyProgress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasStudyRunner, cas_study_runner_free)
