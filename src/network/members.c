#include "network/members.h"

#include "network/trim.h"

/* Bounds a member whose few connections would make a vast dense cascade. */
#define MAX_UNLISTED_WEIGHTS 2e7

const char *const cas_kind_ids[] = {"linear", "cascade", "layers", "rules", "committee", NULL};

CasKind cas_network_kind(const CasNetwork *network) {
  if (cas_network_hidden_units(network) == 0)
    return CAS_KIND_LINEAR;
  if (network->n_members > 0)
    return network->n_members > 1 ? CAS_KIND_COMMITTEE : network->members->kind;
  for (int g = 0; g < network->n_groups - 1; g++)
    if (network->groups[g].first_source == CAS_LISTED &&
        network->groups[g].activation == CAS_ACTIVATION_LOGISTIC)
      return CAS_KIND_RULES;
  return network->groups[network->n_groups - 1].first_source > 0 ? CAS_KIND_LAYERS
                                                                 : CAS_KIND_CASCADE;
}

/* The shares that have a part in the outputs' weights from each group, and from the inputs. */
typedef struct {
  float *groups;
  float inputs, all;
} Stakes;

static Stakes add_up_shares(const CasNetwork *committee) {
  Stakes stakes = {g_new0(float, committee->n_groups), 0, 0};
  for (const CasMember *member = committee->members;
       member < committee->members + committee->n_members; member++) {
    float direct = member->kind == CAS_KIND_LAYERS ? 0 : member->share;
    stakes.all += member->share;
    stakes.inputs += direct;
    if (member->shared_group >= 0)
      stakes.groups[member->shared_group] += direct;
    for (int g = 0; g < member->n_groups; g++)
      stakes.groups[member->first_group + g] += member->share;
  }
  return stakes;
}

/* Groups before the first that any member has, such as an encoder's, serve all. */
static int count_common_groups(const CasNetwork *committee) {
  int count = committee->n_groups - 1;
  for (int m = 0; m < committee->n_members; m++) {
    const CasMember *member = &committee->members[m];
    count = MIN(count, member->shared_group >= 0 ? member->shared_group : member->first_group);
  }
  return count;
}

static gboolean has_group(const CasMember *member, int g) {
  return g == member->shared_group ||
         (g >= member->first_group && g < member->first_group + member->n_groups);
}

/* Merging lists the sources of a cascade's groups, since other members lie between them. */
static void add_unlisted(CasNetwork *into, const CasNetwork *from, const CasGroup *group,
                         int *places) {
  int first = into->n_nodes;
  cas_network_add_group(into, group->n_units, group->activation, 0, first);
  for (int u = 0; u < group->n_units; u++) {
    const float *old = cas_network_weights_into(from, group->first_node + u);
    float *weights = cas_network_weights_into(into, first + u);
    weights[0] = old[0];
    for (int s = 0; s < group->n_sources; s++)
      weights[1 + places[cas_network_source(from, group, group->first_node + u, s)]] += old[1 + s];
    places[group->first_node + u] = first + u;
  }
}

static float inverse(float stake) {
  return stake != 0 ? 1 / stake : 0;
}

/* `factors` are on the weights from each node, or 0 for a node that is left out. */
static void add_outputs(CasNetwork *into, const CasNetwork *from, const int *places,
                        const float *factors, float bias_factor, int first_source) {
  const CasGroup *outputs = &from->groups[from->n_groups - 1];
  int first = into->n_nodes;
  cas_network_add_group(into, outputs->n_units, outputs->activation, first_source,
                        first - first_source);
  into->groups[into->n_groups - 1].memory = outputs->memory;
  for (int o = 0; o < outputs->n_units; o++) {
    const float *old = cas_network_weights_into(from, outputs->first_node + o);
    float *weights = cas_network_weights_into(into, first + o);
    weights[0] = bias_factor * old[0];
    for (int s = 0; s < outputs->n_sources; s++) {
      int source = cas_network_source(from, outputs, outputs->first_node + o, s);
      if (factors[source] != 0 && places[source] >= first_source)
        weights[1 + places[source] - first_source] += factors[source] * old[1 + s];
    }
  }
}

CasNetwork *cas_network_member(const CasNetwork *committee, int index) {
  const CasMember *member = &committee->members[index];
  Stakes stakes = add_up_shares(committee);
  int n_common = count_common_groups(committee);
  g_autoptr(CasNetwork) network = cas_network_new(committee->n_inputs, committee->n_outputs);
  g_autofree int *places = g_new0(int, committee->n_nodes);
  g_autofree float *factors = g_new0(float, committee->n_nodes);
  for (int input = 0; input < committee->n_inputs; input++) {
    places[input] = input;
    factors[input] = inverse(stakes.inputs);
  }
  int newest = 0;
  for (int g = 0; g < committee->n_groups - 1; g++) {
    const CasGroup *group = &committee->groups[g];
    if (g >= n_common && !has_group(member, g))
      continue;
    newest = network->n_nodes;
    if (member->kind == CAS_KIND_CASCADE && group->first_source == CAS_LISTED &&
        group->n_sources > 1 && group->memory == CAS_MEMORY_NONE &&
        network->n_weights + (1.0 + newest) * group->n_units < MAX_UNLISTED_WEIGHTS)
      add_unlisted(network, committee, group, places);
    else
      cas_network_add_placed(network, committee, group, places);
    for (int u = 0; u < group->n_units; u++)
      factors[group->first_node + u] = inverse(g < n_common ? stakes.inputs : stakes.groups[g]);
  }
  add_outputs(network, committee, places, factors, inverse(stakes.all),
              member->kind == CAS_KIND_LAYERS ? newest : 0);
  g_free(stakes.groups);
  return cas_network_mask_zeros(network);
}
