#pragma once

/* The CPU's inner loops: passes over blocks of rows. passes.c is built once an instruction set. */

#include "compute/cpu/ops.h"
#include "compute/cpu/rows.h"
#include "compute/work.h"

#define CAS_CPU_ALIGNMENT 64

/* Consecutive blocks of rows. A block holds `block_rows` values of its first column, then of its
 * second, and so on, so rows are the vector dimension and a block stays in the L1 cache. */
typedef struct {
  int n_rows;         /* the last block is padded with zeros */
  int n_node_columns; /* columns in a block of `nodes`: inputs, frozen units, spare room */
  int n_inputs;
  const float *bases; /* what has been taken off each input, or NULL; see sparsity.h */
  float *nodes;
  /* For each block, room for n_node_columns: the columns that are not all zero, in order. */
  int *present;
  int *n_present;
  float *targets;   /* n_outputs columns */
  float *folds;     /* one column */
  float *residuals; /* n_outputs columns; training rows only */
} CasSlice;

typedef struct {
  CasTally plain, held;
} CasTallies;

typedef struct {
  const char *name;
  int block_rows;

  /* Bytes of aligned scratch memory that a pass needs, for its live units and results. */
  gsize (*scratch_size)(gsize n_units, gsize n_sums);

  /* Measures the slice, into one tally for the rows of the held fold and one for the others. With
   * `gradient` (one for each weight that is not frozen), also backpropagates. */
  CasTallies (*fit)(const CasSlice *slice, const CasFit *fit, gboolean classify, float *gradient,
                    void *scratch);

  /* Writes one group's values into the slice's node columns. */
  void (*freeze)(const CasSlice *slice, const CasNetwork *network, int group, void *scratch);

  /* Writes the error signals of the pool's cascade into the slice's residuals. */
  void (*residuals)(const CasSlice *slice, const CasPool *pool, void *scratch);

  /* The score's gradient for each weight, then the correlations and the energies, as in the pool.
   */
  void (*search)(const CasSlice *slice, const CasPool *pool, float *sums, void *scratch);

  const CasRowLoops *rows; /* of the same instruction set */
  const CasOpLoops *ops;   /* likewise */
} CasPasses;

extern const CasPasses cas_passes_baseline;
#ifdef __x86_64__
extern const CasPasses cas_passes_avx2;
extern const CasPasses cas_passes_avx512;
#endif
