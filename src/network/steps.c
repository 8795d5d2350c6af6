#include "network/steps.h"

/* Its input is -1 if the unit is no step. */
static CasStep read_step(const CasNetwork *network, const CasGroup *group, int node) {
  const float *weights = cas_network_weights_into(network, node);
  CasStep step = {.input = -1};
  for (int place = 0; place < group->n_sources; place++) {
    if (weights[1 + place] == 0)
      continue;
    int source = cas_network_source(network, group, node, place);
    if (step.input >= 0 || source >= network->n_inputs)
      return (CasStep){.input = -1};
    step = (CasStep){source, -(double)weights[0] / weights[1 + place], weights[1 + place] > 0};
  }
  return step;
}

/* A lone unit that was pruned down to one input is not meant as a step. */
static gboolean holds_steps(const CasNetwork *network, const CasGroup *group) {
  gboolean holds =
      group->first_node < network->n_nodes - network->n_outputs &&
      group->memory == CAS_MEMORY_NONE &&
      (group->n_units > 1 || group->first_source == CAS_LISTED) &&
      (group->activation == CAS_ACTIVATION_SIGMOID || group->activation == CAS_ACTIVATION_LOGISTIC);
  for (int unit = 0; holds && unit < group->n_units; unit++)
    holds = read_step(network, group, group->first_node + unit).input >= 0;
  return holds;
}

int cas_count_steps(const CasNetwork *network) {
  const CasGroup *group = network->groups;
  while (network->weights && holds_steps(network, group))
    group++;
  return group->first_node - network->n_inputs;
}

CasStep cas_step_at(const CasNetwork *network, int node) {
  return read_step(network, cas_network_group_of(network, node), node);
}
