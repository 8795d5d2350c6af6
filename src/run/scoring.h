#pragma once

/* Scores a run's kept network beside its baseline. */

#include "run/run.h"

/* As cas_effective_rows() takes them, for the last part that has rows; or NULL. For g_free(). */
int *cas_shown_groups(const CasProblem *problem, const CasSplit *split);

/* A run's `stretches`, from each row's loss and stretch of time. */
GArray *cas_mean_by_stretch(const double *losses, const int *stretches, int n_rows);

/* Fills in the errors, scores, unpredicted classes, stretches and certainty of a run whose last
 * frame holds the trainer's best network. A class counts as unpredicted if the shown rows have it
 * and none is given it, or if no row of any part is. */
void cas_score_run(CasRun *run, const CasTrainer *trainer, const int *shown_groups);
