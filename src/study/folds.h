#pragma once

#include "data/split.h"

/* As a number of folds: one for each group. */
#define CAS_LEAVE_ONE_GROUP_OUT (-1)

/* How many splits one seed gives; `folds` is 0 for the seed's own single split. Fails if the data
 * cannot be cut that way. */
int cas_count_folds(const CasProblem *problem, int folds, GError **error);

/* Fold `fold` is the test part, and the validation rows are drawn from the rest. Rows are
 * stratified by class or, where there are groups, kept together by group. */
CasSplit *cas_fold_split(const CasProblem *problem, int folds, guint64 seed, int fold);
