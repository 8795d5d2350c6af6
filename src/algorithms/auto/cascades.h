#pragma once

/* Auto's lines of cascades. They start linear and grow side by side, in blocks that double, with
 * every weight trained under an L1 and an L2 penalty, which cross-validation moves. */

#include "algorithms/auto/search.h"

#define CAS_N_LINES 2

/* How much is tried. Large data is searched in the same way with fewer, larger steps. */
typedef struct {
  int first_block, wide_block;
  int linear_epochs, epochs, wide_epochs, finishing_epochs;
  /* The penalties that the linear networks try, evenly spaced on a log scale. */
  int n_strengths;
  double weakest, strongest;
  double first_strength; /* that the first block goes on from; 0 for the linear network's best */
  int patience;          /* rounds without a gain */
} CasSchedule;

typedef struct {
  CasSearch *search;
  CasSchedule schedule;
  CasCvCandidate *heads[CAS_N_LINES]; /* each line's best at the latest size; NULL once given up */
  int idle_rounds;
  double blend_gain; /* of the latest round */
} CasCascades;

/* Trains the linear networks, and then a few units where that costs little. */
void cas_cascades_begin(CasCascades *cascades, CasSearch *search);

/* Grows them for as long as that pays, and returns why it ended. */
CasOutcome cas_cascades_go_on(CasCascades *cascades);

/* Trains the first `n_networks` further, on all folds. */
void cas_cascades_finish(CasCascades *cascades, CasCvCandidate *candidate, int n_networks);

/* The cascade with the lowest loss; NULL if none was measured. */
CasCvCandidate *cas_cascades_best(const CasCascades *cascades, gboolean linear_only);

/* The most units that one may have. */
int cas_cascades_most_units(const CasCommonSettings *settings, const CasEffort *effort);
