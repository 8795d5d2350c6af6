#pragma once

/* A jury is one cascade a fold, all of one shape and trained under one penalty. Each gives its
 * verdict on the rows that it did not learn from. */

#include "algorithms/auto/folds.h"

/* How the networks of a line of juries are made. */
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
} CasJury;

/* Each network is a copy of `cascade`. */
CasJury *cas_jury_new(const CasFolds *folds, const CasRecipe *recipe, float strength,
                      const CasNetwork *cascade);

/* Goes on from another's networks, with a new block of units in each. */
CasJury *cas_jury_grow(const CasJury *parent, float strength, int n_units, CasRandom *random);
void cas_jury_free(CasJury *jury);

/* Hidden units, the steps left out. */
int cas_jury_units(const CasJury *jury);

/* Trains the juries together; the observer follows `shown`. If the run ends on the way, they are
 * left as far as they have come, and those that were never measured have an infinite loss. */
gboolean cas_juries_train(CasTrainer *trainer, const CasFolds *folds, CasJury *const *juries,
                          int n_juries, int epochs, int shown);

/* Trains the networks further, on all folds. */
gboolean cas_juries_finish(CasTrainer *trainer, CasJury *const *juries, int n_juries,
                           int n_networks);
