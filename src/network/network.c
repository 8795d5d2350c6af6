#include "network/network.h"

#include <string.h>

CasNetwork *cas_network_new(int n_inputs, int n_outputs) {
  CasNetwork *network = g_atomic_rc_box_new0(CasNetwork);
  network->n_inputs = n_inputs;
  network->n_outputs = n_outputs;
  network->n_nodes = n_inputs;
  return network;
}

void cas_network_add_shape(CasNetwork *network, CasGroup group) {
  g_assert(group.first_source == CAS_LISTED ||
           group.first_source + group.n_sources <= network->n_nodes);
  group.first_node = network->n_nodes;
  group.first_weight = network->n_weights;
  network->groups = g_renew(CasGroup, network->groups, network->n_groups + 1);
  network->groups[network->n_groups++] = group;
  network->n_nodes += group.n_units;
  network->n_weights += group.n_units * cas_group_stride(group);
}

static void extend_sources(CasNetwork *network, int first) {
  network->sources = g_renew(int, network->sources, network->n_weights);
  memset(network->sources + first, 0, (network->n_weights - first) * sizeof(int));
}

static void extend_ties(CasNetwork *network, int first) {
  network->ties = g_renew(int, network->ties, network->n_weights);
  for (int w = first; w < network->n_weights; w++)
    network->ties[w] = w;
}

void cas_network_add(CasNetwork *network, CasGroup group, const int *sources) {
  int first = network->n_weights;
  cas_network_add_shape(network, group);
  network->weights = g_renew(float, network->weights, network->n_weights);
  memset(network->weights + first, 0, (network->n_weights - first) * sizeof(float));
  if (network->ties)
    extend_ties(network, first);
  if (network->sources || group.first_source == CAS_LISTED)
    extend_sources(network, network->sources ? first : 0);
  for (gsize u = 0; sources && u < (gsize)group.n_units; u++)
    memcpy(network->sources + first + u * cas_group_stride(group) + 1,
           sources + u * group.n_sources, group.n_sources * sizeof(int));
}

void cas_network_add_group(CasNetwork *network, int n_units, CasActivation activation,
                           int first_source, int n_sources) {
  CasGroup group = {.n_units = n_units, first_source, n_sources, .activation = activation};
  cas_network_add(network, group, NULL);
}

void cas_network_add_listed(CasNetwork *network, int n_units, CasActivation activation,
                            int n_sources, const int *sources) {
  CasGroup group = {.n_units = n_units, CAS_LISTED, n_sources, .activation = activation};
  cas_network_add(network, group, sources);
}

void cas_network_tie(CasNetwork *network, int weight, int other) {
  if (!network->ties)
    extend_ties(network, 0);
  int first = network->ties[MIN(weight, other)];
  network->ties[MAX(weight, other)] = first;
  network->weights[MAX(weight, other)] = network->weights[first];
}

void cas_network_add_placed(CasNetwork *network, const CasNetwork *from, const CasGroup *group,
                            int *places) {
  int first = group->first_source >= 0 && group->n_sources > 0 ? places[group->first_source] : 0;
  gboolean is_range = group->first_source != CAS_LISTED;
  for (int s = 0; is_range && s < group->n_sources; s++)
    is_range = places[group->first_source + s] == first + s;

  int first_weight = network->n_weights;
  CasGroup placed = *group;
  placed.first_source = is_range ? first : CAS_LISTED;
  if (is_range) {
    cas_network_add(network, placed, NULL);
  } else {
    g_autofree int *sources = g_new(int, (gsize)group->n_units * group->n_sources + 1);
    int *next = sources;
    for (int node = group->first_node; node < group->first_node + group->n_units; node++)
      for (int s = 0; s < group->n_sources; s++)
        *next++ = places[cas_network_source(from, group, node, s)];
    cas_network_add(network, placed, sources);
  }
  memcpy(network->weights + first_weight, from->weights + group->first_weight,
         (network->n_weights - first_weight) * sizeof(float));
  for (int w = 0; from->ties && w < network->n_weights - first_weight; w++) {
    int twin = from->ties[group->first_weight + w] - group->first_weight;
    if (twin >= 0 && twin != w)
      cas_network_tie(network, first_weight + twin, first_weight + w);
  }
  for (int u = 0; u < group->n_units; u++)
    places[group->first_node + u] = network->n_nodes - group->n_units + u;
}

CasNetwork *cas_network_chain(const CasNetwork *first, const CasNetwork *second) {
  CasNetwork *chain = cas_network_copy(first);
  chain->n_outputs = second->n_outputs;
  g_autofree int *places = g_new0(int, second->n_nodes);
  for (int input = 0; input < second->n_inputs; input++)
    places[input] = first->n_nodes - first->n_outputs + input;
  for (int g = 0; g < second->n_groups; g++)
    cas_network_add_placed(chain, second, &second->groups[g], places);

  g_clear_pointer(&chain->mask, g_free);
  if (first->mask || second->mask) {
    chain->mask = g_new(guint8, chain->n_weights);
    for (int w = 0; w < chain->n_weights; w++)
      chain->mask[w] = w < first->n_weights ? cas_network_has_weight(first, w)
                                            : cas_network_has_weight(second, w - first->n_weights);
  }

  g_free(chain->members);
  chain->members = g_memdup2(second->members, second->n_members * sizeof(CasMember));
  chain->n_members = second->n_members;
  for (int m = 0; m < chain->n_members; m++) {
    chain->members[m].first_group += first->n_groups;
    chain->members[m].shared_group += chain->members[m].shared_group < 0 ? 0 : first->n_groups;
  }
  return chain;
}

void cas_network_add_mask(CasNetwork *network) {
  network->mask = g_new0(guint8, network->n_weights);
  for (int node = network->n_inputs; node < network->n_nodes; node++)
    network->mask[cas_network_weight_index(network, -1, node)] = 1;
}

void cas_network_apply_mask(CasNetwork *network) {
  for (int w = 0; network->mask && w < network->n_weights; w++)
    network->weights[w] = network->mask[w] ? network->weights[w] : 0;
}

void cas_network_apply_ties(CasNetwork *network) {
  for (int w = 0; network->ties && w < network->n_weights; w++)
    network->weights[w] = network->weights[network->ties[w]];
}

CasNetwork *cas_network_copy(const CasNetwork *network) {
  CasNetwork *copy = g_atomic_rc_box_new(CasNetwork);
  *copy = *network;
  copy->sketch = NULL;
  copy->classes = NULL;
  copy->groups = g_memdup2(network->groups, network->n_groups * sizeof(CasGroup));
  copy->weights = g_memdup2(network->weights, network->n_weights * sizeof(float));
  copy->mask = g_memdup2(network->mask, network->n_weights);
  copy->sources = g_memdup2(network->sources, network->n_weights * sizeof(int));
  copy->ties = g_memdup2(network->ties, network->n_weights * sizeof(int));
  copy->members = g_memdup2(network->members, network->n_members * sizeof(CasMember));
  return copy;
}

CasNetwork *cas_network_ref(CasNetwork *network) {
  return g_atomic_rc_box_acquire(network);
}

static void clear(gpointer data) {
  CasNetwork *network = data;
  g_free(network->groups);
  g_free(network->weights);
  g_free(network->mask);
  g_free(network->sources);
  g_free(network->ties);
  g_free(network->members);
  g_clear_pointer(&network->sketch, g_array_unref);
  g_clear_pointer(&network->classes, g_array_unref);
}

void cas_network_unref(CasNetwork *network) {
  g_atomic_rc_box_release_full(network, clear);
}

int cas_network_hidden_units(const CasNetwork *network) {
  return network->n_nodes - network->n_inputs - network->n_outputs;
}

gboolean cas_network_has_memory(const CasNetwork *network) {
  for (int g = 0; g < network->n_groups; g++)
    if (network->groups[g].memory != CAS_MEMORY_NONE)
      return TRUE;
  return FALSE;
}

gboolean cas_network_memories_fit(const CasNetwork *network) {
  int first_output = network->n_nodes - network->n_outputs;
  gboolean fit = TRUE;
  for (int g = 0; g < network->n_groups; g++) {
    const CasGroup *group = &network->groups[g];
    if (group->memory == CAS_MEMORY_LOOP)
      fit &= group->first_node + group->n_units <= first_output &&
             cas_activation_may_be_hidden(group->activation);
    else if (group->memory != CAS_MEMORY_NONE)
      fit &= group->memory == CAS_MEMORY_MEAN && group->first_node == first_output &&
             group->n_units == network->n_outputs;
  }
  return fit;
}

int cas_network_connections(const CasNetwork *network) {
  int count = network->n_weights;
  for (int w = 0; (network->mask || network->ties) && w < network->n_weights; w++)
    count -= !cas_network_has_weight(network, w) || (network->ties && network->ties[w] != w);
  return count;
}

const CasGroup *cas_network_group_of(const CasNetwork *network, int node) {
  const CasGroup *group = network->groups;
  for (int count = network->n_groups; count > 1; count -= count / 2)
    group += node >= group[count / 2].first_node ? count / 2 : 0;
  return group;
}

float *cas_network_weights_into(const CasNetwork *network, int node) {
  const CasGroup *group = cas_network_group_of(network, node);
  return network->weights + group->first_weight +
         (gsize)(node - group->first_node) * cas_group_stride(*group);
}

int cas_network_weight_index(const CasNetwork *network, int source, int node) {
  const CasGroup *group = cas_network_group_of(network, node);
  int bias = (int)(cas_network_weights_into(network, node) - network->weights);
  if (source < 0)
    return bias;
  if (source == node)
    return group->memory == CAS_MEMORY_LOOP ? bias + 1 + group->n_sources : -1;
  int place = group->first_source == CAS_LISTED ? 0 : source - group->first_source;
  while (group->first_source == CAS_LISTED && place < group->n_sources &&
         cas_network_source(network, group, node, place) != source)
    place++;
  return place >= 0 && place < group->n_sources ? bias + 1 + place : -1;
}
