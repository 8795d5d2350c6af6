#pragma once

#include "core/dataset.h"
#include "kernels/objective.h"
#include "network/network.h"

/* What a backend would measure, by the portable forward pass, which takes any network. As a backend
 * does, it notes the network's `classes`. `threads` is 0 for one a processor. */
CasMeasures cas_network_measure(CasNetwork *network, const CasDataset *data, CasObjective objective,
                                int threads);
