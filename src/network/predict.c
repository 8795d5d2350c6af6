/* The portable forward pass, for figures and final scores. Training has its own, in compute/. */
#include "network/network.h"

#include <math.h>
#include <string.h>

/* Rows go through in blocks, a node's values side by side, so that the loops vectorise. */
#define BLOCK 32
typedef float Column[BLOCK];

static void softmax(Column *units, int n_units) {
  for (int r = 0; r < BLOCK; r++) {
    float largest = units[0][r];
    for (int u = 1; u < n_units; u++)
      largest = fmaxf(largest, units[u][r]);
    float total = 0;
    for (int u = 0; u < n_units; u++) {
      units[u][r] = expf(units[u][r] - largest);
      total += units[u][r];
    }
    for (int u = 0; u < n_units; u++)
      units[u][r] /= total;
  }
}

static void run_group(const CasNetwork *network, const CasGroup *group, Column *nodes) {
  const float *weights = network->weights + group->first_weight;
  for (int u = 0; u < group->n_units; u++, weights += 1 + group->n_sources) {
    Column sums;
    for (int r = 0; r < BLOCK; r++)
      sums[r] = weights[0];
    for (int s = 0; s < group->n_sources; s++) {
      const float *values = nodes[cas_network_source(network, group, group->first_node + u, s)];
      for (int r = 0; r < BLOCK; r++)
        sums[r] += weights[1 + s] * values[r];
    }
    memcpy(nodes[group->first_node + u], sums, sizeof sums);
    cas_activation_apply(group->activation, nodes[group->first_node + u], BLOCK);
  }
  if (group->activation == CAS_ACTIVATION_SOFTMAX)
    softmax(nodes + group->first_node, group->n_units);
}

void cas_network_predict(const CasNetwork *network, const float *inputs, int n_rows,
                         float *outputs) {
  g_autofree Column *nodes = g_new0(Column, network->n_nodes);
  int first_output = network->n_nodes - network->n_outputs;
  for (int start = 0; start < n_rows; start += BLOCK) {
    int count = MIN(BLOCK, n_rows - start);
    for (int r = 0; r < count; r++)
      for (int i = 0; i < network->n_inputs; i++)
        nodes[i][r] = *inputs++;
    for (int g = 0; g < network->n_groups; g++)
      run_group(network, &network->groups[g], nodes);
    for (int r = 0; r < count; r++)
      for (int o = 0; o < network->n_outputs; o++)
        *outputs++ = nodes[first_output + o][r];
  }
}
