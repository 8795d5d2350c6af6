#pragma once

/* Runs a study's jobs on several threads. Jobs that the folder already holds are read, not run. */

#include "study/study.h"

typedef struct CasCrew CasCrew;

typedef struct {
  int threads;  /* 0 for one a processor */
  int shard;    /* takes the trials whose number leaves this remainder ... */
  int n_shards; /* ... on division by this; 0 or 1 for all */
} CasCrewOptions;

/* The study's folder, if it has one, must have been prepared. */
CasCrew *cas_crew_start(const CasStudy *study, CasCrewOptions options);

/* Runs under way are dropped; finished ones stay in the folder. */
void cas_crew_stop(CasCrew *crew);

/* Stops, and waits for the threads. */
void cas_crew_free(CasCrew *crew);

typedef struct {
  int n_done;
  int n_jobs;
  double seconds_left; /* NaN until it can be told */
  gboolean finished;
  const GError *error; /* of writing a result, which stops the crew */
  const char *notice;  /* the first that any run had about its device, or NULL */
} CasCrewProgress;

/* Moves new results into the study, waiting at most this long for the first. */
CasCrewProgress cas_crew_collect(CasCrew *crew, CasStudy *study, gint64 microseconds);

/* Such as "12 of 90 runs, about 2 min left". */
char *cas_crew_describe(const CasCrewProgress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasCrew, cas_crew_free)
