/* The operations of the wide path. This file is both C and OpenCL C. */
#ifndef CAS_MATRIX_H
#define CAS_MATRIX_H

#ifndef __OPENCL_VERSION__
#include "kernels/objective.h"
#include "kernels/optimizer.h"
#include "kernels/topology.h"
#endif

/* What becomes of an element s of alpha A B + beta C while it is still at hand. */
typedef enum {
  CAS_FINISH_STORE,    /* c = s */
  CAS_FINISH_ACTIVATE, /* c = f(s), and f'(s) is kept */
  CAS_FINISH_DERIVE,   /* c = s, times (f' + flat_spot) from column `split` on */
  CAS_FINISH_UPDATE,   /* s is the gradient of weight c, which moves; beta is not used */
} CasFinish;

/* A is m x k, B is k x n and C is m x n, each stored a row at a time unless it is transposed, as at
 * most one of A and B is. With k = 0, A and B are not read. */
typedef struct {
  int m, n, k;
  int a_transposed, b_transposed;
  float alpha, beta;
  int finish; /* CasFinish */
  int activation;
  float flat_spot;
  int split;
  CasOptimizer optimizer;
  int first_weight; /* the place in C's block of the weight whose index is 0 */
} CasProductPlan;

/* A launch has some of a product's tiles, a work-group each. They are numbered down C, then across
 * it, and then through the splits of its depth. With several splits, each leaves its m x n sums
 * for a later launch to add up. */
typedef struct {
  int first_tile;
  int split_depth;
  int n_splits;
} CasProductLaunch;

/* Turns rows of the outputs' sums into dE/d(sum), and tallies each row. */
typedef struct {
  int n_rows;
  int n_outputs;
  int activation;
  int classify; /* a row's target is its class, and not one number an output */
  CasObjective objective;
} CasScorePlan;

typedef struct {
  float loss;
  float predicted; /* the class */
  float misses;
  float squares; /* of dE/d(sum) */
} CasRowTally;

#define CAS_ROW_TALLY_FLOATS 4

#endif
