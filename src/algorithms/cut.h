#pragma once

/* Cutting a network down to a number of connections, without training it. */

#include "core/dataset.h"
#include "network/network.h"

/* A trimmed copy with at most `limit` connections, or with only the outputs' biases if those are
 * more. The connections go that vary least over the rows, and their means move into the biases.
 * `sensitivities` is NULL, or has an entry for each weight: at a bias, how much that unit's sum
 * matters. */
CasNetwork *cas_cut_to_size(const CasNetwork *network, const CasRows *rows,
                            const float *sensitivities, int limit);
