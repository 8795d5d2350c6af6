/* The shared groups come first, then each member's own, and then the outputs. */
#include "algorithms/committee.h"

#include "network/members.h"
#include "network/trim.h"

#include <string.h>

typedef struct {
  const CasNetwork *network;
  float share;
  int *places;      /* of its nodes, in the committee */
  int end_group;    /* past the last that becomes hidden units */
  int shared_group; /* the committee's that stands for its first, or -1 */
} Entrant;

static gboolean start_alike(const Entrant *a, const Entrant *b) {
  const CasGroup *first = a->network->groups;
  gsize n_weights = (gsize)first->n_units * cas_group_stride(*first);
  return a->end_group > 0 && b->end_group > 0 &&
         memcmp(first, b->network->groups, sizeof *first) == 0 &&
         memcmp((const void *)a->network->weights, (const void *)b->network->weights,
                n_weights * sizeof(float)) == 0 &&
         (first->first_source != CAS_LISTED ||
          memcmp(a->network->sources, b->network->sources, n_weights * sizeof(int)) == 0);
}

static void share_first_groups(CasNetwork *committee, Entrant *entrants, int count) {
  for (Entrant *leader = entrants; leader < entrants + count; leader++)
    for (Entrant *other = leader + 1; other < entrants + count; other++) {
      if (other->shared_group >= 0 || !start_alike(leader, other))
        continue;
      const CasGroup *first = leader->network->groups;
      if (leader->shared_group < 0) {
        leader->shared_group = committee->n_groups;
        cas_network_add_placed(committee, leader->network, first, leader->places);
      }
      other->shared_group = leader->shared_group;
      memcpy(other->places + first->first_node, leader->places + first->first_node,
             first->n_units * sizeof(int));
    }
}

/* `member` is in terms of the entrant's groups, whose own ones move up by `shift`. */
static void record(CasNetwork *committee, const Entrant *entrant, CasMember member, int shift) {
  gboolean shares_first = entrant->shared_group >= 0;
  if (shares_first && member.first_group == 0) {
    member.shared_group = member.n_groups > 0 ? 0 : -1;
    member.first_group = 1;
    member.n_groups = MAX(member.n_groups - 1, 0);
  }
  if (member.shared_group >= 0)
    member.shared_group = shares_first && member.shared_group == 0 ? entrant->shared_group
                                                                   : member.shared_group + shift;
  member.first_group += shift;
  member.share *= entrant->share;
  committee->members = g_renew(CasMember, committee->members, committee->n_members + 1);
  committee->members[committee->n_members++] = member;
}

static void seat(CasNetwork *committee, const Entrant *entrant) {
  const CasNetwork *network = entrant->network;
  int first_own = entrant->shared_group >= 0;
  int shift = committee->n_groups - first_own;
  for (int g = first_own; g < entrant->end_group; g++)
    cas_network_add_placed(committee, network, &network->groups[g], entrant->places);
  for (int m = 0; m < network->n_members; m++)
    record(committee, entrant, network->members[m], shift);
  if (network->n_members == 0)
    record(committee, entrant, (CasMember){cas_network_kind(network), 1, 0, entrant->end_group, -1},
           shift);
}

static void add_to_outputs(CasNetwork *committee, const Entrant *entrant) {
  const CasNetwork *network = entrant->network;
  for (int back = 1; back <= network->n_outputs; back++) {
    int node = network->n_nodes - back;
    float *into = cas_network_weights_into(committee, committee->n_nodes - back);
    if (entrant->end_group == network->n_groups) {
      into[1 + entrant->places[node]] += entrant->share;
      continue;
    }
    const CasGroup *group = &network->groups[network->n_groups - 1];
    const float *from = cas_network_weights_into(network, node);
    into[0] += entrant->share * from[0];
    for (int s = 0; s < group->n_sources; s++)
      into[1 + entrant->places[cas_network_source(network, group, node, s)]] +=
          entrant->share * from[1 + s];
  }
}

CasNetwork *cas_committee_merge(CasNetwork *const *networks, const float *shares, int n_members,
                                gboolean averages_values) {
  const CasNetwork *first = networks[0];
  g_autoptr(CasNetwork) committee = cas_network_new(first->n_inputs, first->n_outputs);
  g_autofree Entrant *entrants = g_new0(Entrant, n_members);
  int count = 0;
  for (int m = 0; m < n_members; m++) {
    if (shares[m] == 0)
      continue;
    int *places = g_new0(int, networks[m]->n_nodes);
    for (int input = 0; input < first->n_inputs; input++)
      places[input] = input;
    entrants[count++] =
        (Entrant){networks[m], shares[m], places, networks[m]->n_groups - !averages_values, -1};
  }
  share_first_groups(committee, entrants, count);
  for (int m = 0; m < count; m++)
    seat(committee, &entrants[m]);

  cas_network_add_group(committee, first->n_outputs,
                        averages_values ? CAS_ACTIVATION_LINEAR
                                        : first->groups[first->n_groups - 1].activation,
                        0, committee->n_nodes);
  for (int m = 0; m < count; m++) {
    add_to_outputs(committee, &entrants[m]);
    g_free(entrants[m].places);
  }
  return cas_network_trim(committee);
}
