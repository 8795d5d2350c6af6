#pragma once

/* Which algorithms can learn from which data. */

#include "algorithms/algorithm.h"
#include "data/problem.h"

/* Fails, with a sentence that says why, if the algorithm does not apply to the problem. */
gboolean cas_algorithm_suits(const CasAlgorithm *algorithm, const CasProblem *problem,
                             GError **error);

/* For a user who names no algorithm: the one for sequences if these are some, or else as
 * cas_algorithm_default() has it. With a `preset`, one that has it, and suits if there is such. */
const CasAlgorithm *cas_algorithm_for(const CasProblem *problem, const char *preset,
                                      gboolean for_sample);
