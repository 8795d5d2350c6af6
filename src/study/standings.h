#pragma once

/* How a sweep's entrants stand on the validation rows, which of them go on, and which win.
 *
 * Each data set has a contest of its own, and with an axis of training rows, so has each of its
 * values. With successive halving, all entrants get one trial, the better half two, and so on. */

#include "study/study.h"

typedef struct {
  int entrant;
  CasSummary loss; /* on the validation rows */
  int n_runs;      /* that have ended */
  int failures;
  gboolean is_dropped; /* by halving, before its last trial */
  gboolean is_chosen;
} CasStanding;

/* CasStanding for each entrant, the best first; for a sweep at any stage. */
GArray *cas_sweep_standings(const CasStudy *study, int dataset);

/* One entrant's loss, over the runs that it has. */
CasSummary cas_sweep_loss(const CasStudy *study, int dataset, int entrant);

/* "Validation RMSE" or "Validation Brier score". */
const char *cas_sweep_loss_title(const CasStudyData *data);

/* The chosen entrant, with an axis of rows that of the most rows. -1 until all runs are in, or if
 * the study chooses nothing. */
int cas_sweep_winner(const CasStudy *study, int dataset);

/* CasJob: those of a round from 0, given the results of the rounds before. A study without halving
 * has one round. NULL past the last, or if an earlier result is missing. */
GArray *cas_study_round(const CasStudy *study, int round);

/* Gives a sweep its `winners` if all its runs are in. */
void cas_sweep_choose(CasStudy *study);

/* CasJob: the winners' trials, but for any that failed. */
GArray *cas_sweep_winning_jobs(const CasStudy *study);
