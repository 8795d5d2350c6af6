/* The operations of the general path. This file is both C and OpenCL C.
 *
 * A column has one number for each row. A pass over any network, or pool, is a short list of
 * operations on whole columns, so a device needs to know nothing of groups, ties or masks. */
#ifndef CAS_COLUMNS_H
#define CAS_COLUMNS_H

#ifndef __OPENCL_VERSION__
#include "kernels/objective.h"
#include "kernels/topology.h"
#endif

/* The first columns. The targets follow them, then room for as many residuals, then the nodes. */
enum {
  CAS_COLUMN_ONES,
  CAS_COLUMN_SHARES, /* 1 / n at a sequence's nth step, and so 1 where it starts */
  CAS_COLUMN_SCORED, /* 1 for a row that has a loss, else 0 */
  CAS_COLUMN_FOLDS,
  CAS_COLUMN_TARGETS,
};

/* What CAS_OP_SCORE says of each row. The last two are 1 for a scored row that is, or is not, held.
 */
enum { CAS_ROW_LOSS, CAS_ROW_WRONG, CAS_ROW_MISSES, CAS_ROW_PLAIN, CAS_ROW_HELD, CAS_N_ROW_NOTES };

/* Each works on `count` units: to, from and other are the first of that many columns, and a prime
 * marks the step before or, going back, the step after. */
typedef enum {
  CAS_OP_COMBINE,   /* to = the sum of weight x column over its terms, and itself if it `adds` */
  CAS_OP_ACTIVATE,  /* to = f(to), and from = its slope */
  CAS_OP_LOOP,      /* other = to', to = f(to + weight x other), and from = its slope */
  CAS_OP_MEAN,      /* to = its mean over the steps so far */
  CAS_OP_MASK,      /* to = 0 in rows that are not scored */
  CAS_OP_SCORE,     /* from has the outputs' values, or sums for cross-entropy, which become
                       probabilities; to = the error signals; other = the rows' notes */
  CAS_OP_DERIVE,    /* to *= from + flat_spot */
  CAS_OP_BACK_LOOP, /* to = (to + weight x to') (from + flat_spot) */
  CAS_OP_BACK_MEAN, /* to = share x to + to' */
  CAS_OP_PRODUCTS,  /* a sum for each term: over all rows, from x column, or its square */
} CasOpKind;

typedef struct {
  int unit; /* among those of its operation */
  int column;
  int weight;
} CasTerm;

typedef struct {
  int kind; /* CasOpKind */
  int count;
  int to, from, other;
  int first_list; /* unit u has the terms from lists[first_list + u] up to the next list's first;
                     a loop has one */
  int first_sum;
  int adds;
  int activation;
  float flat_spot;
} CasOp;

/* What holds for a whole list of operations. */
typedef struct {
  int n_kept; /* the columns that outlast the pass; the others are scratch */
  int classify;
  int held_fold;
  int first_squared; /* the sums from this one on are of squares */
  CasObjective objective;
} CasOpRules;

/* On an OpenCL device, a sum is taken in pieces of this many rows, which the host adds up. */
#define CAS_PIECE_ROWS 8192

/* The share of an operation that one launch does. */
typedef struct {
  int stride;     /* from column to column */
  int first, end; /* rows, or sequences */
  int first_unit;
  int first_step, end_step;
  int first_piece, n_pieces;
} CasOpLaunch;

#endif
