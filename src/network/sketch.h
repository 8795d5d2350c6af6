#pragma once

/* A large network's weights, summed up in a few thousand numbers: enough to draw it, and small
 * enough to keep for every moment of a run. Neighbouring nodes form bins, the bias being the first,
 * and each pair of bins has the root mean square of its weights, with the sign of their sum. */

#include "network/network.h"

#define CAS_SKETCH_EDGE_BINS 24 /* the most of inputs, and of outputs */
#define CAS_SKETCH_HIDDEN_BINS 40

/* Whether it gets a sketch. One with a mask, listed groups, ties, a memory or members never does.
 */
gboolean cas_network_is_large(const CasNetwork *network);

/* A sketched copy, with the weights or without them. */
CasNetwork *cas_network_sketch(const CasNetwork *network, gboolean keep_weights);

/* Whether every unit is fed from the first input on, as in a cascade. */
gboolean cas_network_is_cascade(const CasNetwork *network);

typedef struct {
  int inputs, hidden, outputs;
} CasBinSizes;

/* In a layered network each layer starts a new bin. */
CasBinSizes cas_sketch_bin_sizes(const CasNetwork *network);

/* The first node (int) of each bin, from -1 for the bias, and then the number of nodes. */
GArray *cas_sketch_edges(const CasNetwork *network);

/* The number of weights into bin `to` from each bin; `counts` has room for one a bin. */
void cas_sketch_count(const CasNetwork *network, const GArray *edges, int to, int *counts);

/* The sketch has a row for each bin, with a number for each bin that could feed it. */
static inline gsize cas_sketch_cell(int from, int to) {
  return (gsize)to * (to + 1) / 2 + from;
}
