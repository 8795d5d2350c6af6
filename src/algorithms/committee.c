/* The members' groups are laid out level by level, so the committee is as deep as its deepest
 * member, and not as all of them together. */
#include "algorithms/committee.h"

#include "network/trim.h"

#include <string.h>

typedef struct {
  const CasNetwork *network;
  int *places;    /* of its nodes, in the committee */
  int next_group; /* the first that has no place yet */
  int end_group;  /* past the last that becomes hidden units */
} Member;

/* Adds to the committee's unit `share` of the weights into one of the member's. */
static void add_weights(CasNetwork *committee, int place, const Member *member, int node,
                        float share) {
  const CasGroup *group = cas_network_group_of(member->network, node);
  const float *from = cas_network_weights_into(member->network, node);
  float *into = cas_network_weights_into(committee, place);
  into[0] += share * from[0];
  for (int s = 0; s < group->n_sources; s++)
    into[1 + member->places[group->first_source + s]] += share * from[1 + s];
}

static gboolean start_alike(const Member *a, const Member *b) {
  const CasGroup *first = a->network->groups;
  return a->end_group > 0 && b->end_group > 0 &&
         memcmp(first, b->network->groups, sizeof *first) == 0 &&
         memcmp((const void *)a->network->weights, (const void *)b->network->weights,
                sizeof(float) * first->n_units * (1 + first->n_sources)) == 0;
}

/* Places the next group of each chosen member in one new group. If they are `alike`, one serves. */
static void add_level(CasNetwork *committee, const GPtrArray *chosen, gboolean alike) {
  int n_units = 0;
  CasActivation activation = CAS_ACTIVATION_LINEAR;
  for (guint m = 0; m < (alike ? 1 : chosen->len); m++) {
    const Member *member = chosen->pdata[m];
    n_units += member->network->groups[member->next_group].n_units;
    activation = member->network->groups[member->next_group].activation;
  }
  int first = committee->n_nodes;
  cas_network_add_group(committee, n_units, activation, 0, first);
  for (guint m = 0, place = first; m < chosen->len; m++, place = alike ? (guint)first : place) {
    Member *member = chosen->pdata[m];
    const CasGroup *group = &member->network->groups[member->next_group++];
    for (int node = group->first_node; node < group->first_node + group->n_units; node++, place++) {
      member->places[node] = (int)place;
      if (!alike || m == 0)
        add_weights(committee, (int)place, member, node, 1);
    }
  }
}

static void share_first_groups(CasNetwork *committee, Member *members, int n_members) {
  for (int m = 0; m < n_members; m++) {
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (int other = m; members[m].next_group == 0 && other < n_members; other++)
      if (start_alike(&members[m], &members[other]))
        g_ptr_array_add(alike, &members[other]);
    if (alike->len > 1)
      add_level(committee, alike, TRUE);
  }
}

/* A level takes the members whose next groups have the same activation as the first one's. */
static gboolean add_next_level(CasNetwork *committee, Member *members, int n_members) {
  g_autoptr(GPtrArray) chosen = g_ptr_array_new();
  const CasGroup *leader = NULL;
  for (Member *member = members; member < members + n_members; member++) {
    const CasGroup *group = member->network->groups + member->next_group;
    if (member->next_group == member->end_group)
      continue;
    leader = leader ? leader : group;
    if (group->activation == leader->activation)
      g_ptr_array_add(chosen, member);
  }
  if (leader)
    add_level(committee, chosen, FALSE);
  return leader != NULL;
}

CasNetwork *cas_committee_merge(CasNetwork *const *networks, const float *shares, int n_members,
                                gboolean averages_values) {
  const CasNetwork *first = networks[0];
  g_autoptr(CasNetwork) committee = cas_network_new(first->n_inputs, first->n_outputs);
  g_autofree Member *members = g_new0(Member, n_members);
  for (int m = 0; m < n_members; m++) {
    members[m] = (Member){networks[m], g_new0(int, networks[m]->n_nodes),
                          .end_group = networks[m]->n_groups - !averages_values};
    for (int input = 0; input < first->n_inputs; input++)
      members[m].places[input] = input;
  }
  share_first_groups(committee, members, n_members);
  while (add_next_level(committee, members, n_members))
    ;

  int first_output = committee->n_nodes;
  cas_network_add_group(committee, first->n_outputs,
                        averages_values ? CAS_ACTIVATION_LINEAR
                                        : first->groups[first->n_groups - 1].activation,
                        0, first_output);
  for (int m = 0; m < n_members; g_free(members[m++].places))
    for (int o = 0; o < first->n_outputs; o++) {
      int node = networks[m]->n_nodes - first->n_outputs + o;
      if (averages_values)
        cas_network_weights_into(committee, first_output + o)[1 + members[m].places[node]] +=
            shares[m];
      else
        add_weights(committee, first_output + o, &members[m], node, shares[m]);
    }
  return cas_network_trim(committee);
}
