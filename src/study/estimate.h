#pragma once

/* How long a study will take, told before it starts. */

#include "study/plan.h"

typedef struct {
  int n_runs;
  double seconds;    /* NaN if there is no telling */
  gboolean is_rough; /* a run did not end in time, and was taken to use up its limits */
  gboolean is_least; /* one did not get far enough even for that */
} CasEstimate;

/* Times a few of the runs, for a second or two in all and on the calling thread. The plan must have
 * its data. `threads` is 0 for one a processor. */
CasEstimate cas_study_estimate(const CasStudyPlan *plan, int threads, GCancellable *cancellable);

/* Such as "120 runs, about 3 min". */
char *cas_estimate_describe(const CasEstimate *estimate);

/* Such as "3 min". */
char *cas_describe_seconds(double seconds);
