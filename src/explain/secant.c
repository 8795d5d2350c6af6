#include "explain/secant.h"

#include "explain/outputs.h"

CasNodeState *cas_trace(const CasNetwork *network, const float *inputs) {
  CasNodeState *nodes = g_new0(CasNodeState, network->n_nodes);
  for (int i = 0; i < network->n_inputs; i++)
    nodes[i].value = inputs[i];
  for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
       group++) {
    const float *weights = network->weights + group->first_weight;
    for (int node = group->first_node; node < group->first_node + group->n_units; node++) {
      double sum = *weights++;
      for (int s = 0; s < group->n_sources; s++)
        sum += (double)*weights++ * nodes[cas_network_source(network, group, node, s)].value;
      nodes[node] = (CasNodeState){sum, (float)sum};
      cas_activation_apply(group->activation, &nodes[node].value, 1);
    }
  }
  return nodes;
}

/* From the output units' values, which for softmax are still sums. */
static double finish(const CasModel *model, const float *values, int output) {
  const CasNetwork *network = model->network;
  if (network->groups[network->n_groups - 1].activation != CAS_ACTIVATION_SOFTMAX)
    return cas_output_value(model, values, output);
  double total = 0;
  for (int o = 0; o < network->n_outputs; o++)
    total += expf(values[o] - values[output]);
  return 1 / total;
}

/* A probability depends on all the output units. They move one at a time, in both orders. */
static void find_output_slopes(const CasModel *model, const CasNodeState *from,
                               const CasNodeState *to, int output, float *slopes) {
  int count = model->network->n_outputs;
  g_autofree float *values = g_new0(float, count);
  for (int backwards = 0; backwards < 2; backwards++) {
    for (int o = 0; o < count; o++)
      values[o] = from[o].value;
    double before = finish(model, values, output);
    for (int step = 0; step < count; step++) {
      int o = backwards ? count - 1 - step : step;
      values[o] = to[o].value;
      double after = finish(model, values, output);
      if (to[o].value != from[o].value)
        slopes[o] += (float)((after - before) / ((double)to[o].value - from[o].value) / 2);
      before = after;
    }
  }
}

static void pass_back(const CasNetwork *network, const CasGroup *group, int node, float slope,
                      float *restrict slopes) {
  const float *weights = network->weights + group->first_weight +
                         (gsize)(node - group->first_node) * (1 + group->n_sources) + 1;
  if (group->first_source == CAS_LISTED)
    for (int s = 0; s < group->n_sources; s++)
      slopes[cas_network_source(network, group, node, s)] += slope * weights[s];
  else
    for (int s = 0; s < group->n_sources; s++)
      slopes[group->first_source + s] += slope * weights[s];
}

void cas_add_secant_shares(const CasModel *model, const CasNodeState *from, const CasNodeState *to,
                           int output, double *shares) {
  const CasNetwork *network = model->network;
  g_autofree float *slopes = g_new0(float, network->n_nodes);
  int first_output = network->n_nodes - network->n_outputs;
  find_output_slopes(model, from + first_output, to + first_output, output, slopes + first_output);
  for (int g = network->n_groups - 1; g >= 0; g--) {
    const CasGroup *group = &network->groups[g];
    for (int node = group->first_node + group->n_units - 1; node >= group->first_node; node--) {
      double rise = (double)to[node].value - from[node].value;
      if (rise != 0 && slopes[node] != 0)
        pass_back(network, group, node,
                  (float)(slopes[node] * rise / (to[node].sum - from[node].sum)), slopes);
    }
  }
  for (int f = 0; f < network->n_inputs; f++)
    shares[cas_encoding_input(model->encoding, f)->field] +=
        slopes[f] * ((double)to[f].value - from[f].value);
}
