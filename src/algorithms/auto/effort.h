#pragma once

/* How much Auto tries, and how long it may take. Work is counted in weights x rows x epochs, of
 * which a core does some 5e9 a second, and never by the clock unless there is a time budget. */

#include "algorithms/trainer.h"

typedef enum { CAS_EFFORT_QUICK, CAS_EFFORT_NORMAL, CAS_EFFORT_THOROUGH } CasEffortLevel;

typedef struct {
  double cheap_work; /* a round of cascades below this needs no reason */
  double most_work;  /* for a later round, or for a wider network of layers */
  int most_units;    /* of a cascade, in one batch; mini-batches take 16 times as many */
  double epochs;     /* a factor on those of layers */
  int rows_to_widen; /* with fewer, layers keep their first width */
  int most_width;
  float rule_rate;
  int most_trees;
} CasEffort;

const CasEffort *cas_effort(CasEffortLevel level);
