#pragma once

/* Gradient boosting: each tree takes a short Newton step on what the earlier ones left. */

#include "algorithms/auto/tree.h"

/* What the boosters of one run share. For one thread at a time. */
typedef struct {
  const CasDataset *data;
  CasBins *bins;
  CasTreeGrower *grower;
  float rate;
  float *slopes;
  int *rows;
} CasBoosting;

typedef struct {
  int held_fold;    /* it does not learn from these rows; 0 for none */
  int n_followed;   /* the first rows of the bins, for which it keeps sums */
  float *start;     /* each output's sum before any tree */
  float *sums;      /* n_followed x n_outputs */
  GPtrArray *trees; /* CasTree, with the rate in their values */
  CasRandom random;
} CasBooster;

void cas_boosting_init(CasBoosting *boosting, const CasDataset *data, float rate, int n_leaves);
void cas_boosting_clear(CasBoosting *boosting);

/* It follows the test rows too only if it `is_shown`. */
CasBooster *cas_booster_new(const CasBoosting *boosting, int held_fold, gboolean is_shown,
                            guint64 seed);
void cas_booster_free(CasBooster *booster);

void cas_booster_add_tree(CasBooster *booster, const CasBoosting *boosting);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasBooster, cas_booster_free)
