#pragma once

/* The end of Auto: it finds the frontier, and keeps the point that the settings ask for. */

#include "algorithms/auto/folds.h"

/* A network, and the output sums for the held rows of those like it that did not learn from them.
 */
typedef struct {
  CasNetwork *network;
  const float *sums;
} CasValidated;

/* All of it is borrowed. */
typedef struct {
  const CasFolds *folds;
  const float *sums; /* the committee's, for the held rows */
  /* For each fold in use, a committee that learnt nothing from that fold's rows; or NULL. */
  CasNetwork *teachers[CAS_N_FOLDS];
  const CasValidated *candidates; /* in any order; the linear ones among them */
  int n_candidates;
  gboolean wants_smallest; /* within one standard error of the best */
  gboolean is_thorough;
} CasSearchResult;

/* The fold on which the sums do best beside the yardstick's. Its network can stand for those of all
 * folds, where another might have lost the units that earned their loss. */
int cas_best_fold(const CasFolds *folds, const float *sums, const float *yardstick);

/* The trainer's best network is the committee, with its measures and `out_of_fold`; they are
 * replaced by the chosen point's. A run that has ended gets a frontier of what there is. */
void cas_find_frontier(CasTrainer *trainer, const CasSearchResult *result);
