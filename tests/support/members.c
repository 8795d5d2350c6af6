#include "tests/support/members.h"

#include <math.h>

#define STEPS_AN_INPUT 20
#define MAX_SLOPE 2000
#define RULE_WEIGHT 10

static void add_random(CasNetwork *network, int n_units, CasActivation activation, int first_source,
                       CasRandom *random) {
  int first = network->n_weights;
  int n_sources = network->n_nodes - first_source;
  cas_network_add_group(network, n_units, activation, first_source, n_sources);
  cas_random_fill(random, network->weights + first, network->n_weights - first,
                  2 / sqrt(n_sources));
}

static CasNetwork *add_outputs(CasNetwork *network, const CasNetwork *like, int first_source,
                               CasRandom *random) {
  add_random(network, like->n_outputs, like->groups[like->n_groups - 1].activation, first_source,
             random);
  return network;
}

CasNetwork *cas_test_cascade(const CasNetwork *like, int block, CasRandom *random) {
  CasNetwork *network = cas_network_new(like->n_inputs, like->n_outputs);
  cas_network_add_group(network, like->n_inputs, CAS_ACTIVATION_SIGMOID, 0, like->n_inputs);
  for (int input = 0; input < like->n_inputs; input++)
    cas_network_weights_into(network, like->n_inputs + input)[1 + input] = 6;
  for (int i = 0; i < 2; i++)
    add_random(network, block, CAS_ACTIVATION_GAUSSIAN, 0, random);
  return add_outputs(network, like, 0, random);
}

CasNetwork *cas_test_layers(const CasNetwork *like, int width, CasRandom *random) {
  CasNetwork *network = cas_network_new(like->n_inputs, like->n_outputs);
  for (int layer = 0; layer < 3; layer++)
    add_random(network, width, CAS_ACTIVATION_SILU, layer > 0 ? network->n_nodes - width : 0,
               random);
  return add_outputs(network, like, network->n_nodes - width, random);
}

static void add_listed(CasNetwork *network, int n_units, CasActivation activation, int n_sources,
                       const CasGroup *among, CasRandom *random) {
  g_autofree int *sources = g_new(int, (gsize)n_units *n_sources);
  for (int i = 0; i < n_units * n_sources; i++)
    sources[i] = among->first_node + cas_random_below(random, among->n_units);
  cas_network_add_listed(network, n_units, activation, n_sources, sources);
}

CasNetwork *cas_test_rules(const CasNetwork *like, int n_rules, CasRandom *random) {
  CasNetwork *network = cas_network_new(like->n_inputs, like->n_outputs);
  add_listed(network, STEPS_AN_INPUT * like->n_inputs, CAS_ACTIVATION_SIGMOID, 1,
             &(CasGroup){.n_units = like->n_inputs}, random);
  for (int w = 0; w < network->n_weights; w += 2) {
    network->weights[w + 1] = (float)(MAX_SLOPE * cas_random_unit(random));
    network->weights[w] = network->weights[w + 1] * (float)(4 * cas_random_unit(random) - 2);
  }
  for (int depth = 2; depth <= 8; depth *= 2) {
    int first = network->n_weights;
    add_listed(network, n_rules / 3, CAS_ACTIVATION_LOGISTIC, depth, network->groups, random);
    for (int w = first; w < network->n_weights; w++)
      network->weights[w] = (w - first) % (1 + depth) == 0 ? RULE_WEIGHT * (float)(1 - depth) / 2
                            : cas_random_below(random, 2)  ? RULE_WEIGHT
                                                           : -RULE_WEIGHT;
  }
  return add_outputs(network, like, 0, random);
}
