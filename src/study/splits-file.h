#pragma once

/* A data set's splits and targets in its study's folder, so that results from another tool can be
 * scored without the data. */

#include "study/plan.h"

/* The arrays have an entry for each row that has a target, in the table's order. */
typedef struct {
  int n_rows;
  const int *numbers;    /* among the data's rows, from 1 */
  const int *lines;      /* in the file; 0 where that is not known */
  const int *keys;       /* the row's group or rank in time; all 0 if there is neither */
  const double *targets; /* n_rows x n_targets; a class is its index */
  const guint8 *parts;   /* trials x n_rows: a CasPart, or CAS_N_PARTS for none */
  gboolean has_groups, has_moments;
  GPtrArray *target_names;
  GPtrArray *classes;
  GPtrArray *blocks; /* GBytes, which own the arrays */
} CasSavedSplits;

/* Writes the files that are missing, if it is a comparison with its data. */
gboolean cas_study_splits_save(const CasStudyPlan *plan, const char *folder, GError **error);
gboolean cas_study_has_splits(const CasStudyPlan *plan, const char *folder);

CasSavedSplits *cas_saved_splits_load(const CasStudyPlan *plan, const char *folder, int dataset,
                                      GError **error);
void cas_saved_splits_free(CasSavedSplits *splits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSavedSplits, cas_saved_splits_free)
