#pragma once

/* Choosing a run's model among the points of its frontier. */

#include "run/run.h"

/* Whether there is more than one point to choose from. */
gboolean cas_run_has_choice(const CasRun *run);

/* The same run, replay and frontier included, with that point as its model and any
 * threshold chosen anew. It needs no data, and
 * copies no weights. */
CasRun *cas_run_choose(const CasRun *run, int point);

/* One sentence on what the model is, and how it compares with the linear one. NULL without a
 * frontier. */
char *cas_run_describe_choice(const CasRun *run);

/* What the frontier's losses are, such as "Loss on 800 held-out rows". The run must have one. */
char *cas_run_describe_frontier_loss(const CasRun *run);

/* A run that holds only that one's model and its scores, with no replay and no frontier. */
CasRun *cas_run_result(const CasRun *run);
