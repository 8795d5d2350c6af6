#pragma once

/* All rows, a part after another, with each input cut at quantiles of those that are no test rows.
 * Never changed once made, so any thread may read it. */

#include "core/dataset.h"

#define CAS_MAX_BINS 128

typedef struct {
  int n_rows, n_inputs;
  int n_learnable; /* the training and validation rows */
  guint8 *codes;   /* n_inputs x n_rows: how many of the input's edges lie below the value */
  int *n_edges;    /* for each input */
  float *edges;    /* n_inputs x CAS_MAX_BINS, each midway between two values that occur */
  float *gaps;     /* likewise: the distance between those two */
} CasBins;

CasBins *cas_bins_new(const CasDataset *data);
void cas_bins_free(CasBins *bins);

static inline const guint8 *cas_bins_codes(const CasBins *bins, int input) {
  return bins->codes + (gsize)input * bins->n_rows;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasBins, cas_bins_free)
