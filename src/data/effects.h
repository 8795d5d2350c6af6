#pragma once

/* A column of many categories as a few numbers: how far each category moves the target, shrunk
 * towards 0 by how little its rows can tell (empirical Bayes). There is one statistic for each
 * class or target. More than CAS_MAX_EFFECTS of those are mixed into that many, with random signs.
 */

#include "data/feature.h"
#include "data/problem.h"

#define CAS_MAX_EFFECTS 16

/* What the statistics are taken of, for each training row. */
typedef struct {
  const CasProblem *problem;
  const GArray *rows;    /* int; borrowed */
  const GArray *outputs; /* CasFeature; borrowed */
  int n_statistics;
  int *folds; /* one a row */
} CasEffectTargets;

CasEffectTargets *cas_effect_targets_new(const CasProblem *problem, const GArray *rows,
                                         const GArray *outputs);
void cas_effect_targets_free(CasEffectTargets *targets);

/* Fits one statistic of a column, whose category c is the field's `levels[c]`, of `n_levels`.
 * FALSE if the categories differ no more than by chance; the effects are then all 0.
 *
 * The feature is for new rows. A training row would find its own target in it, so `held_out` gets
 * an encoded input for each, fitted without the rows of its fold, and so without its group. */
gboolean cas_fit_effects(const CasEffectTargets *targets, int statistic, const CasColumn *column,
                         const int *levels, int n_levels, CasFeature *feature, float *held_out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasEffectTargets, cas_effect_targets_free)
