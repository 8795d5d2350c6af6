#pragma once

#include "data/split.h"

/* As a number of folds: one for each group. */
#define CAS_LEAVE_ONE_GROUP_OUT (-1)

/* How many splits one seed gives; `folds` is 0 for the seed's own single split. Fails if the data
 * cannot be cut that way. */
int cas_count_folds(const CasProblem *problem, int folds, GError **error);

/* Fold `fold` is the test part, and the validation rows are drawn from the rest. Rows are
 * stratified by class or, where there are groups, kept together by group. With a split by time, the
 * rows are cut into `folds` + 1 periods: one after the first is tested, and later ones are unused.
 */
CasSplit *cas_fold_split(const CasProblem *problem, int folds, guint64 seed, int fold);

/* A plain sentence on how the rows are cut. */
char *cas_describe_folds(const CasProblem *problem, int folds);
