#pragma once

/* The training arithmetic in plain double precision, a row at a time. It shares no code with the
 * backends. `weights` stands in for the network's own, so that they can be nudged. */

#include "compute/work.h"
#include "core/dataset.h"

typedef struct {
  double objective; /* the sum whose gradient training follows */
  double loss;      /* as reported */
  int wrong;
  int misses;
} CasReferenceResult;

/* `gradient` (one a weight) and `residuals` (rows x outputs) may be NULL. */
CasReferenceResult cas_reference_pass(const CasNetwork *network, const double *weights,
                                      const CasObjective *objective, const CasRows *rows,
                                      double *gradient, double *residuals);

/* Fahlman's S for one candidate, with its correlations and, unless NULL, its gradient. */
double cas_reference_score(const CasPool *pool, const double *weights, const CasRows *rows,
                           double *correlations, double *gradient);

/* Cascade2's score: the part of the summed squared residuals that the best output weights remove.
 */
double cas_reference_error_removed(const CasPool *pool, const double *weights, const CasRows *rows);

double *cas_reference_widen(const float *values, int count);
