#pragma once

/* Turns the work on a network or a pool into operations on columns. */

#include "compute/column-device.h"

/* A fit's first sums: the loss, the wrong rows and the misses, and with a held fold the same for
 * that. The others are shares of the gradient, each of its term's weight. */
typedef struct {
  int n_ops, n_sums;
} CasMeasuring;

/* Takes the network's weights. Gets `measuring`, the start that needs no gradient. */
CasProgram *cas_program_for_fit(const CasDataset *data, const CasFit *fit, CasMeasuring *measuring);

/* Keeps the values of one group. Takes the network's weights. */
CasProgram *cas_program_for_freezing(const CasDataset *data, const CasNetwork *network, int group);

/* Keeps the residuals of a pool's cascade, whose weights it takes. Its sums are each output's total
 * and sum of squares. */
CasProgram *cas_program_for_residuals(const CasDataset *data, const CasPool *pool);

/* Takes two weights for each output: a factor on its residuals, and what is then added. */
CasProgram *cas_program_for_centring(const CasDataset *data);

/* Takes the pool's weights, and then for each candidate its output weights and a factor on its own
 * value. Its sums lie alike: the score's gradient, the correlations and the energy, each at its
 * term's weight. */
CasProgram *cas_program_for_pool(const CasDataset *data, const CasPool *pool);

/* Adds each sum from `first` on to the total of its term's weight. */
void cas_program_collect(const CasProgram *program, const float *sums, int first, float *totals);

void cas_program_free(CasProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasProgram, cas_program_free)
