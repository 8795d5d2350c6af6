#pragma once

/* Cross-validation on the training and validation rows together. */

#include "algorithms/trainer.h"

/* The folds in use, and the rows that candidates are scored on, one fold after another. Those are
 * all of a fold's rows or, of a large fold, an evenly spread sample. */
typedef struct {
  int count;
  int ids[CAS_N_FOLDS];
  int sizes[CAS_N_FOLDS];
  int first_row[CAS_N_FOLDS + 1];
  CasDataset *held; /* its training part has the rows */
  int *source_row;  /* one a row: its index among the training rows and then the validation rows */
  int *validation_row; /* one a row: its index among the validation rows, or -1 */
} CasFolds;

/* On many rows, fewer folds are precise enough. This gives the counts alone. */
CasFolds cas_folds_plan(const CasDataset *data);

gboolean cas_folds_init(CasFolds *folds, const CasDataset *data, GError **error);
void cas_folds_clear(CasFolds *folds);

static inline int cas_folds_n_rows(const CasFolds *folds) {
  return folds->first_row[folds->count];
}

/* Where the rows are in no folds, there is a single one, 0, whose rows are learnt and scored. */
static inline gboolean cas_folds_hold_out(const CasFolds *folds) {
  return folds->ids[0] > 0;
}

/* Whether nothing is held out, and the sums, which may be NULL, fit every row closely. */
gboolean cas_folds_are_solved(const CasFolds *folds, const float *sums);

/* The output units' sums for every held row, each by the network that did not learn from it. */
float *cas_folds_predict(const CasFolds *folds, CasNetwork *const *networks);

/* Turns a classifier's output sums into probabilities, in place. */
void cas_squash_sums(float *sums, int n_outputs);

/* Turns a row's output sums into the outputs' values, in place, and returns its loss. */
double cas_finish_sums(const CasRows *rows, int n_outputs, int row, float *sums);

/* What the sums score on the rows outside one fold, scaled to all the rows. */
CasTally cas_tally_sums(const CasRows *rows, int n_outputs, const float *sums, int skipped_fold);

/* The loss of one held row, given all sums. */
double cas_folds_row_loss(const CasFolds *folds, const float *sums, int row);
double cas_folds_loss(const CasFolds *folds, const float *sums);

/* The standard error of the loss of `sums` less that of `rival`, which may be NULL. */
double cas_folds_standard_error(const CasFolds *folds, const float *sums, const float *rival);

/* What the sums score on the validation rows among the held ones, scaled to `n_rows` rows. */
CasTally cas_folds_validate(const CasFolds *folds, const float *sums, int n_rows);

/* Gives the trainer its `out_of_fold`, as far as the sums decide a class or a value. */
void cas_folds_publish(const CasFolds *folds, const float *sums, CasTrainer *trainer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasFolds, cas_folds_clear)
