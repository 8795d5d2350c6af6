#pragma once

/* The update of many weights, for a file that is built for one instruction set. */

#include "compute/cpu/passes.h"
#include "compute/cpu/vector.h"

VEC_INLINE void update_as(CasOptimizerKind kind, CasOptimizer optimizer, const CasWeights *weights,
                          const float *penalties, const float *gradient, float direction) {
  float *values = weights->values;
  float *steps = weights->steps;
  float *slopes = weights->slopes;
  int first = weights->first;
  int count = weights->count;
  optimizer.kind = kind;
  for (int i = 0; i < count; i++) {
    CasOptimizer own = optimizer;
    if (penalties)
      cas_optimizer_penalise(&own, penalties[i]);
    CasWeight weight = {values[i], steps[i], slopes[i], first + i};
    cas_update_weight(own, &weight, direction * gradient[i]);
    values[i] = weight.value;
    steps[i] = weight.step;
    slopes[i] = weight.slope;
  }
}

/* With the kind a constant, the loop vectorises. */
VEC_INLINE void update_weights(CasOptimizer optimizer, const CasWeights *weights,
                               const float *gradient, float direction) {
  if (optimizer.kind == CAS_OPTIMIZER_SPARSE && weights->penalties)
    update_as(CAS_OPTIMIZER_SPARSE, optimizer, weights, weights->penalties, gradient, direction);
  else if (optimizer.kind == CAS_OPTIMIZER_RPROP && !weights->penalties)
    update_as(CAS_OPTIMIZER_RPROP, optimizer, weights, NULL, gradient, direction);
  else
    update_as(optimizer.kind, optimizer, weights, weights->penalties, gradient, direction);
}
