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

/* A sweep chooses by all its trials, so no trial may learn or validate on another's test rows.
 * These two keep the test rows of `first_seed` apart. The seed deals the other rows anew, and a
 * fold of them is the validation part. */
int cas_count_sweep_folds(const CasProblem *problem, int folds, guint64 first_seed, GError **error);
CasSplit *cas_sweep_split(const CasProblem *problem, int folds, guint64 first_seed, guint64 seed,
                          int fold);
char *cas_describe_sweep_folds(const CasProblem *problem, int folds);

/* Those of the rows (int) that a study counts: all, or each sequence's last step where it
 * has one target. */
GArray *cas_counted_rows(const CasProblem *problem, GArray *rows);

/* Leaves that many training rows, and validation rows in proportion, as some algorithms learn from
 * those too. Fewer rows are among the more, and stratified by class; by time, they are the latest.
 * Sequences stay whole, so their steps come only near that number. */
void cas_split_shrink(CasSplit *split, const CasProblem *problem, int n_rows, guint64 seed);
