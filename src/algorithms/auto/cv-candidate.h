#pragma once

/* A candidate of Auto's cross-validation: one cascade for each fold, all of one shape and trained
 * under one penalty. Each is scored on the fold that it did not learn from. */

#include "algorithms/auto/folds.h"

/* How the candidates of one line are made. */
typedef struct {
  gboolean has_steps;
  float decay; /* the L2 and the L1 penalty, at strength 1 */
  float sparsity;
} CasRecipe;

typedef struct {
  const CasRecipe *recipe;
  float strength;
  CasNetwork *networks[CAS_N_FOLDS];
  /* Once it is trained. */
  float *sums; /* as from cas_folds_predict() */
  double loss;
  CasMeasures measures; /* the mean over its networks */
} CasCvCandidate;

/* What the candidates of a run train with. */
typedef struct {
  CasTrainer *trainer;
  CasFolds folds;
  CasInputSpread spread;
} CasCrossValidation;

/* Each network is a copy of `cascade`. */
CasCvCandidate *cas_cv_candidate_new(const CasFolds *folds, const CasRecipe *recipe, float strength,
                                     const CasNetwork *cascade);

/* Goes on from another's networks, with a new block of units in each. */
CasCvCandidate *cas_cv_candidate_grow(const CasCrossValidation *cv, const CasCvCandidate *parent,
                                      float strength, int n_units);
void cas_cv_candidate_free(CasCvCandidate *candidate);

/* Hidden units, the steps left out. */
int cas_cv_candidate_units(const CasCvCandidate *candidate);

/* A copy for the observer, without the connections that the L1 penalty has removed. A large one
 * keeps them, so that the run's record can hold a sketch of it. */
CasNetwork *cas_cv_network_to_show(const CasNetwork *network);

/* Trains the candidates together; the observer follows `shown`. If the run ends on the way, they
 * are left as far as they have come, and those that were never measured have an infinite loss. */
gboolean cas_cv_train(const CasCrossValidation *cv, CasCvCandidate *const *candidates, int count,
                      int epochs, int shown);

/* Trains the first `n_networks` of each further, on all folds. */
gboolean cas_cv_finish(const CasCrossValidation *cv, CasCvCandidate *const *candidates, int count,
                       int n_networks, int epochs);
