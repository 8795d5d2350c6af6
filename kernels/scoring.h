/* How a candidate is scored. This file is both C and OpenCL C.
 *
 * With values v and centred residuals e, an output's correlation is C = sum v e, and the energy is
 * sum v^2. The score is the sum over outputs of C times an output weight. Cascade-Correlation's
 * output weight is the sign of C, which gives Fahlman's S. Cascade2's is the u that minimises
 * sum (u v - e)^2, which gives the squared error that the candidate removes. */
#ifndef CAS_SCORING_H
#define CAS_SCORING_H

#ifndef __OPENCL_VERSION__
#include "kernels/objective.h"
#include "kernels/optimizer.h"
#endif

static inline float cas_output_weight(int fits_residuals, float correlation, float energy) {
  if (!fits_residuals)
    return cas_sign(correlation);
  return energy > CAS_NEGLIGIBLE_ERROR ? correlation / energy : 0.0f;
}

#endif
