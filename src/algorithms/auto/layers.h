#pragma once

/* Auto's line of layered networks, which suit a smooth target that has much to it and little noise.
 * They train in mini-batches, whatever the size of the data. */

#include "algorithms/algorithm.h"
#include "algorithms/auto/search.h"

/* Tries one fold first, and the others only if the blend would gain. */
void cas_layers_try(CasSearch *search);

/* Trains the first `n_networks` further, on all folds. Where the folds are fewer, new networks make
 * up the number. */
void cas_layers_finish(CasSearch *search, CasCvCandidate *candidate, int n_networks);

/* Adds what the line may ask for. */
void cas_layers_need(CasNeeds *needs, const CasDataset *data, const CasEffort *effort, int n_folds);
