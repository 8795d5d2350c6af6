#pragma once

/* Auto's line of rules, which suit a target that jumps or is local. They are found on the
 * processor, whatever the run's device. */

#include "algorithms/auto/booster.h"
#include "algorithms/auto/search.h"

typedef struct {
  CasBoosting boosting;
  CasBooster *boosters[CAS_N_FOLDS];
  int most_trees;
  /* Of the best number of trees so far. */
  int n_trees;
  float *sums;
  double loss;
  CasMeasures measures;
  gboolean is_gaining;
  gint64 time_spent;
} CasRuleLine;

/* Boosts for a while. A table that does not suit rules leaves the line empty. */
void cas_rules_begin(CasRuleLine *line, CasSearch *search);

/* Boosts on, for as long as the blend gains by it. */
void cas_rules_go_on(CasRuleLine *line, CasSearch *search);

/* Finds the candidate's rules again from all the folds, in place of its first network. */
void cas_rules_finish(CasRuleLine *line, CasSearch *search, CasCvCandidate *candidate);

/* The floats that the line may hold. */
double cas_rules_memory(const CasDataset *data, const CasEffort *effort, int n_folds);

void cas_rules_clear(CasRuleLine *line);
