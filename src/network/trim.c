#include "network/trim.h"

CasNetwork *cas_network_mask_zeros(const CasNetwork *network) {
  CasNetwork *masked = cas_network_copy(network);
  g_free(masked->mask);
  cas_network_add_mask(masked);
  for (int w = 0; w < masked->n_weights; w++)
    masked->mask[w] |= masked->weights[w] != 0;
  return masked;
}

gboolean cas_network_uses_node(const CasNetwork *network, int node) {
  for (int later = MAX(node + 1, network->n_inputs); later < network->n_nodes; later++)
    if (cas_network_has_weight(network, cas_network_weight_index(network, node, later)))
      return TRUE;
  return FALSE;
}

float *cas_network_unit_values(const CasNetwork *network, const float *inputs, int n_rows) {
  CasNetwork exposed = *network;
  exposed.n_outputs = network->n_nodes - network->n_inputs;
  float *values = g_new(float, (gsize)n_rows *exposed.n_outputs);
  cas_network_predict(&exposed, inputs, n_rows, values);
  return values;
}

/* A constant unit has the same value for any row, so a row of zeros gives it. */
static void fold_constants(CasNetwork *network) {
  g_autofree float *zeros = g_new0(float, network->n_inputs);
  g_autofree float *values = cas_network_unit_values(network, zeros, 1);
  g_autofree gboolean *is_constant = g_new0(gboolean, network->n_nodes);
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    float *weights = cas_network_weights_into(network, node);
    is_constant[node] = node < network->n_nodes - network->n_outputs;
    for (int s = 0; s < group->n_sources; s++) {
      if (is_constant[group->first_source + s]) {
        weights[0] += weights[1 + s] * values[group->first_source + s - network->n_inputs];
        weights[1 + s] = 0;
      }
      is_constant[node] &= weights[1 + s] == 0;
    }
  }
}

/* For each node, and one past the last: how many of the nodes before it stay. */
static int *count_staying(const CasNetwork *network) {
  g_autofree gboolean *stays = g_new0(gboolean, network->n_nodes);
  for (int node = network->n_nodes - 1; node >= network->n_inputs; node--) {
    const CasGroup *group = cas_network_group_of(network, node);
    const float *weights = cas_network_weights_into(network, node);
    stays[node] |= node >= network->n_nodes - network->n_outputs;
    for (int s = 0; stays[node] && s < group->n_sources; s++)
      stays[group->first_source + s] |= weights[1 + s] != 0;
  }
  int *before = g_new0(int, network->n_nodes + 1);
  for (int node = 0; node < network->n_nodes; node++)
    before[node + 1] = before[node] + (node < network->n_inputs || stays[node]);
  return before;
}

static void copy_group(const CasNetwork *from, const CasGroup *group, const int *before,
                       CasNetwork *into) {
  int end = group->first_node + group->n_units;
  int sources_end = group->first_source + group->n_sources;
  if (before[end] == before[group->first_node])
    return;
  cas_network_add_group(into, before[end] - before[group->first_node], group->activation,
                        before[group->first_source],
                        before[sources_end] - before[group->first_source]);
  for (int node = group->first_node; node < end; node++) {
    if (before[node + 1] == before[node])
      continue;
    const float *old = cas_network_weights_into(from, node);
    float *weights = cas_network_weights_into(into, before[node]);
    *weights++ = old[0];
    for (int source = group->first_source; source < sources_end; source++)
      if (before[source + 1] > before[source])
        *weights++ = old[1 + source - group->first_source];
  }
}

CasNetwork *cas_network_trim(const CasNetwork *network) {
  g_autoptr(CasNetwork) folded = cas_network_copy(network);
  fold_constants(folded);
  g_autofree int *before = count_staying(folded);
  g_autoptr(CasNetwork) smaller = cas_network_new(network->n_inputs, network->n_outputs);
  for (int g = 0; g < network->n_groups; g++)
    copy_group(folded, &folded->groups[g], before, smaller);
  return cas_network_mask_zeros(smaller);
}
