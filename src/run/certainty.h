#pragma once

/* What a run knows of how sure its kept network is. */

#include "core/dataset.h"
#include "model/intervals.h"

/* A threshold has four decimals. */
#define CAS_THRESHOLD_STEPS 10000

/* The rows of each of two classes whose probability of the second class is at most this many steps,
 * and more than one fewer. */
typedef struct {
  int step;
  int rows[2];
} CasProbabilityBin;

typedef enum {
  CAS_GOAL_LIKELIEST, /* there is no threshold */
  CAS_GOAL_F1,
  CAS_GOAL_BALANCED,
  CAS_GOAL_RECALL,
  CAS_GOAL_PRECISION,
  CAS_GOAL_TYPED,
  CAS_N_GOALS,
} CasThresholdGoal;

typedef struct {
  CasThresholdGoal goal;
  int positive;  /* the class that is looked for */
  double wanted; /* a recall or a precision in percent, or the typed probability */
  int step;      /* what came of that: the second class is given to the bins above it */
} CasThreshold;

/* Any pointer may be NULL. It holds a reference to each, and none of them is ever changed. */
typedef struct {
  CasIntervals *intervals;

  /* For two classes, CasProbabilityBin in ascending order: enough to score any threshold without
   * the data. The training part's may be of a sample. */
  GArray *bins[CAS_N_PARTS];
  /* The validation rows by a network that did not learn from them, where theirs above are not. */
  GArray *unlearnt_bins;
  CasThreshold threshold;
} CasCertainty;

CasCertainty cas_certainty_copy(const CasCertainty *certainty);
void cas_certainty_clear(CasCertainty *certainty);

/* The probability of the second class that a step stands for. */
static inline float cas_step_probability(int step) {
  return (float)((double)step / CAS_THRESHOLD_STEPS);
}
