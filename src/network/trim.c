#include "network/trim.h"

CasNetwork *cas_network_mask_zeros(const CasNetwork *network) {
  CasNetwork *masked = cas_network_copy(network);
  g_free(masked->mask);
  cas_network_add_mask(masked);
  for (int w = 0; w < masked->n_weights; w++)
    masked->mask[w] |= masked->weights[w] != 0;
  return masked;
}

gboolean *cas_network_used_nodes(const CasNetwork *network) {
  gboolean *used = g_new0(gboolean, network->n_nodes);
  for (int node = network->n_inputs, w = 0; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    for (int s = 0; s < group->n_sources; s++)
      used[cas_network_source(network, group, node, s)] |=
          cas_network_has_weight(network, w + 1 + s);
    w += cas_group_stride(*group);
  }
  return used;
}

gboolean cas_network_uses_node(const CasNetwork *network, int node) {
  for (int later = MAX(node + 1, network->n_inputs); later < network->n_nodes; later++)
    if (cas_network_has_weight(network, cas_network_weight_index(network, node, later)))
      return TRUE;
  return FALSE;
}

float *cas_network_unit_states(const CasNetwork *network, const float *inputs, const guint8 *starts,
                               int n_rows) {
  CasNetwork exposed = *network;
  exposed.n_outputs = network->n_nodes - network->n_inputs;
  float *values = g_new(float, (gsize)n_rows *exposed.n_outputs);
  cas_network_predict_steps(&exposed, inputs, starts, n_rows, values);
  return values;
}

float *cas_network_unit_values(const CasNetwork *network, const float *inputs, int n_rows) {
  return cas_network_unit_states(network, inputs, NULL, n_rows);
}

/* A constant unit has the same value for any row, so a row of zeros gives it. */
static void fold_constants(CasNetwork *network) {
  g_autofree float *zeros = g_new0(float, network->n_inputs);
  g_autofree float *values = cas_network_unit_values(network, zeros, 1);
  g_autofree gboolean *is_constant = g_new0(gboolean, network->n_nodes);
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    float *weights = cas_network_weights_into(network, node);
    is_constant[node] = node < network->n_nodes - network->n_outputs &&
                        (group->memory != CAS_MEMORY_LOOP || weights[1 + group->n_sources] == 0);
    for (int s = 0; s < group->n_sources; s++) {
      int source = cas_network_source(network, group, node, s);
      if (is_constant[source]) {
        weights[0] += weights[1 + s] * values[source - network->n_inputs];
        weights[1 + s] = 0;
      }
      is_constant[node] &= weights[1 + s] == 0;
    }
  }
}

/* For each node, and one past the last: how many of the nodes before it stay. */
static int *count_staying(const CasNetwork *network) {
  g_autofree gboolean *is_needed = g_new0(gboolean, network->n_nodes);
  for (int node = network->n_nodes - 1; node >= network->n_inputs; node--) {
    const CasGroup *group = cas_network_group_of(network, node);
    const float *weights = cas_network_weights_into(network, node);
    is_needed[node] |= node >= network->n_nodes - network->n_outputs;
    for (int s = 0; is_needed[node] && s < group->n_sources; s++)
      is_needed[cas_network_source(network, group, node, s)] |= weights[1 + s] != 0;
  }
  int *before = g_new0(int, network->n_nodes + 1);
  for (int node = 0; node < network->n_nodes; node++)
    before[node + 1] = before[node] + (node < network->n_inputs || is_needed[node]);
  return before;
}

static gboolean stays(const int *before, int node) {
  return before[node + 1] > before[node];
}

static int count_sources(const CasNetwork *network, const CasGroup *group, int node) {
  const float *weights = cas_network_weights_into(network, node);
  int count = 0;
  for (int s = 0; s < group->n_sources; s++)
    count += weights[1 + s] != 0;
  return count;
}

/* A listed group becomes as wide as its widest unit. The others end in zeros from the first node.
 */
static void add_staying(const CasNetwork *from, const CasGroup *group, const int *before,
                        CasNetwork *into) {
  int end = group->first_node + group->n_units;
  CasGroup smaller = *group;
  smaller.n_units = before[end] - before[group->first_node];
  smaller.n_sources = 0;
  if (group->first_source != CAS_LISTED) {
    smaller.first_source = before[group->first_source];
    smaller.n_sources = before[group->first_source + group->n_sources] - smaller.first_source;
  }
  for (int node = group->first_node; group->first_source == CAS_LISTED && node < end; node++)
    smaller.n_sources =
        MAX(smaller.n_sources, stays(before, node) ? count_sources(from, group, node) : 0);
  cas_network_add(into, smaller, NULL);
}

/* A tie lasts among the weights that stay, unless folding has changed one. `firsts` has, for each
 * of the old ties, one more than its first weight's new index. */
static void copy_weight(const CasNetwork *from, int old, CasNetwork *into, int w, int *firsts) {
  into->weights[w] = from->weights[old];
  if (!from->ties || into->weights[w] == 0)
    return;
  int *first = &firsts[from->ties[old]];
  if (*first == 0)
    *first = w + 1;
  else if (into->weights[*first - 1] == into->weights[w])
    cas_network_tie(into, *first - 1, w);
}

static void copy_group(const CasNetwork *from, const CasGroup *group, const int *before,
                       CasNetwork *into, int *firsts) {
  int end = group->first_node + group->n_units;
  gboolean is_listed = group->first_source == CAS_LISTED;
  if (before[end] == before[group->first_node])
    return;
  add_staying(from, group, before, into);
  for (int node = group->first_node; node < end; node++) {
    if (!stays(before, node))
      continue;
    int old = cas_network_weight_index(from, -1, node);
    int w = cas_network_weight_index(into, -1, before[node]);
    copy_weight(from, old, into, w, firsts);
    for (int s = 0; s < group->n_sources; s++) {
      int source = cas_network_source(from, group, node, s);
      if (is_listed ? from->weights[old + 1 + s] == 0 : !stays(before, source))
        continue;
      copy_weight(from, old + 1 + s, into, ++w, firsts);
      if (is_listed)
        into->sources[w] = before[source];
    }
    if (group->memory == CAS_MEMORY_LOOP)
      copy_weight(from, old + 1 + group->n_sources, into,
                  cas_network_weight_index(into, before[node], before[node]), firsts);
  }
}

/* `before` has, for each group and one past the last, how many of those before it stay. */
static void copy_members(const CasNetwork *from, const int *before, CasNetwork *into) {
  into->members = g_new(CasMember, from->n_members);
  for (; into->n_members < from->n_members; into->n_members++) {
    CasMember member = from->members[into->n_members];
    int first = before[member.first_group];
    int shared = member.shared_group;
    into->members[into->n_members] = (CasMember){
        member.kind, member.share, first, before[member.first_group + member.n_groups] - first,
        shared >= 0 && stays(before, shared) ? before[shared] : -1};
  }
}

CasNetwork *cas_network_trim(const CasNetwork *network) {
  g_autoptr(CasNetwork) folded = cas_network_copy(network);
  fold_constants(folded);
  g_autofree int *before = count_staying(folded);
  g_autofree int *groups_before = g_new0(int, network->n_groups + 1);
  g_autofree int *firsts = network->ties ? g_new0(int, network->n_weights) : NULL;
  g_autoptr(CasNetwork) smaller = cas_network_new(network->n_inputs, network->n_outputs);
  for (int g = 0; g < network->n_groups; g++) {
    copy_group(folded, &folded->groups[g], before, smaller, firsts);
    groups_before[g + 1] = smaller->n_groups;
  }
  copy_members(network, groups_before, smaller);
  return cas_network_mask_zeros(smaller);
}
