#pragma once

/* The CPU's loops over matrices that lie a row at a time: all that the wide path does besides
 * multiplying, and the update of weights for both paths. rows.c is built once an instruction set.
 * The loops keep no state, so any thread may run them. */

#include "kernels/matrix.h"

#include <stddef.h>

/* Row r starts at values + r x stride. */
typedef struct {
  float *values;
  size_t stride;
} CasStrided;

/* `count` weights with their optimiser's memory and their factors, all borrowed. */
typedef struct {
  float *values;
  float *steps;
  float *slopes;
  int count;
  int first;              /* the index of the first among all that are trained */
  const float *rates;     /* or NULL */
  const float *penalties; /* or NULL; may hold CAS_ABSENT */
} CasWeights;

typedef struct {
  /* Row r of `to` becomes row shift + order[r] of `from`, or shift + r without an order. */
  void (*gather)(CasStrided to, CasStrided from, const int *order, int shift, int n_rows,
                 int n_columns);

  /* Replaces sums by values, and writes their derivatives. */
  void (*activate)(CasActivation activation, CasStrided values, CasStrided derivatives, int n_rows,
                   int n_columns);

  /* Multiplies each delta by its derivative plus the flat spot. */
  void (*derive)(float flat_spot, CasStrided deltas, CasStrided derivatives, int n_rows,
                 int n_columns);

  /* Replaces the outputs' sums by dE/d(sum), and writes a tally for each row. */
  void (*score)(const CasScorePlan *plan, CasStrided sums, CasStrided targets,
                CasRowTally *tallies);

  /* Descends (direction 1) or climbs (-1) the gradient, with an advanced optimiser. */
  void (*update)(CasOptimizer optimizer, const CasWeights *weights, const float *gradient,
                 float direction);
} CasRowLoops;
