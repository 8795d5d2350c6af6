#pragma once

/* What the wide path does on the CPU besides multiplying, a row at a time. */

#include "kernels/matrix.h"

void cas_row_activate(CasActivation activation, float *values, float *derivatives, int count);

/* Moves `count` weights along their gradients. */
void cas_row_update(CasOptimizer optimizer, float *weights, float *steps, float *slopes,
                    const float *gradients, int count);

/* Replaces the outputs' sums by dE/d(sum). */
CasRowTally cas_row_score(const CasScorePlan *plan, float *sums, const float *targets);
