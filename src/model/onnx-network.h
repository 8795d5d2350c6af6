#pragma once

#include "model/onnx.h"
#include "network/network.h"

/* Adds a network to the graph. `inputs` and the result are floats, with a column for each node.
 * Where it has a memory, the rows are the steps of one sequence. */
const char *cas_onnx_network(CasOnnx *graph, const CasNetwork *network, const char *inputs);
