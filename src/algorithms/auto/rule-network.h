#pragma once

/* Boosted trees as a network. A step is a steep sigmoid unit that watches one input cross a
 * threshold, and a rule is a logistic unit that is on where all of a few steps are as it wants. */

#include "algorithms/auto/booster.h"
#include "network/network.h"

/* Its output sums are those of the booster's first trees, but blurred between the values on either
 * side of a threshold. Trees that would take it past `max_hidden` units are left out. */
CasNetwork *cas_rule_network_new(const CasBoosting *boosting, const CasBooster *booster,
                                 int n_trees, int max_hidden, CasActivation output_activation);
