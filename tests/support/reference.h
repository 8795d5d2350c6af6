#pragma once

/* Training in plain double precision, a row or a sequence at a time. It takes only the stopping
 * rules and the activations' value formulas from the engine; derivatives are differences of those
 * values. */

#include "compute/work.h"
#include "core/dataset.h"

/* Each runs its work to the end. `noise` disturbs every unit's sum and delta by up to that share,
 * in a pattern that its size sets, to show whether the result hangs on rounding. */
void cas_reference_fit(CasFit *fit, const CasDataset *data, double noise);
void cas_reference_search(CasPool *pool, const CasDataset *data, double noise);

/* The sum over the training rows whose gradient training follows, with `weights` in place of the
 * network's own. Adds to `gradient` unless that is NULL. */
double cas_reference_objective(const CasNetwork *network, const double *weights,
                               const CasObjective *objective, const CasDataset *data,
                               double *gradient);

/* The same for the score of one candidate. For Cascade2 the gradient is that of half the score. */
double cas_reference_score(const CasPool *pool, const double *weights, const CasDataset *data,
                           double *gradient);

double *cas_reference_widen(const float *values, int count);
