#pragma once

#include "kernels/topology.h"
#include "network/activation.h"

typedef enum {
  CAS_KIND_LINEAR,
  CAS_KIND_CASCADE,
  CAS_KIND_LAYERS,
  CAS_KIND_RULES,
  CAS_KIND_COMMITTEE, /* of several members; never a member's own kind */
} CasKind;

/* One of the networks that were merged into a committee; see members.h. */
typedef struct {
  CasKind kind;
  float share;
  int first_group; /* its own hidden groups follow each other; there may be none */
  int n_groups;
  int shared_group; /* an earlier one that it has in common with other members, or -1 */
} CasMember;

/* The one network type. Nodes are numbered inputs first, then the units of each group in order;
 * the last `n_outputs` nodes are the outputs. A network is reference-counted, and is not changed
 * once it has been shared. */
typedef struct {
  int n_inputs;
  int n_outputs;
  int n_nodes;
  int n_groups;
  int n_weights;
  CasGroup *groups;
  float *weights; /* NULL in a network that is only a sketch */
  guint8 *mask; /* 1 for each connection that exists, or NULL for all; the others' weights are 0 */
  int *sources; /* one a weight: its source, where its group is listed; NULL if no group is */
  int *ties; /* one a weight: the first that is always equal to it, or itself; NULL for no ties */
  CasMember *members; /* in the order of their groups; NULL unless it is a committee */
  int n_members;
  /* Notes on the weights, which a copy does not take along. Either may be NULL. */
  GArray *sketch;  /* see sketch.h */
  GArray *classes; /* int: the class it gave each row of the last part that has rows */
} CasNetwork;

/* A network of inputs only. The groups added last must make up the outputs. */
CasNetwork *cas_network_new(int n_inputs, int n_outputs);

/* Appends units, all weights zero, fed by a bias and by `n_sources` nodes from `first_source`. */
void cas_network_add_group(CasNetwork *network, int n_units, CasActivation activation,
                           int first_source, int n_sources);

/* Appends units, all weights zero, that each have `n_sources` earlier nodes of their own. `sources`
 * is n_units x n_sources. */
void cas_network_add_listed(CasNetwork *network, int n_units, CasActivation activation,
                            int n_sources, const int *sources);

/* Either of those, or a group with a memory. `group` needs no first node or weight, and `sources`
 * is NULL unless it is listed. */
void cas_network_add(CasNetwork *network, CasGroup group, const int *sources);

/* Makes the later of two weights, which has no tie yet, equal to the earlier, now and in training.
 * They then count as one connection. */
void cas_network_tie(CasNetwork *network, int weight, int other);

/* Appends a copy of another network's group. `places` has the number in `network` of each of that
 * one's nodes, and gets those of the new units. The copy is listed unless its sources are a range,
 * and keeps the ties within the group. */
void cas_network_add_placed(CasNetwork *network, const CasNetwork *from, const CasGroup *group,
                            int *places);

/* As cas_network_add(), for a network that has no weights. */
void cas_network_add_shape(CasNetwork *network, CasGroup group);

/* One network that feeds `first`'s outputs to `second`. */
CasNetwork *cas_network_chain(const CasNetwork *first, const CasNetwork *second);

/* Once all groups are in: gives the network a mask in which only the biases exist. */
void cas_network_add_mask(CasNetwork *network);

/* Zeroes the weights of connections that do not exist. */
void cas_network_apply_mask(CasNetwork *network);

/* Gives each tied weight the value of the first of its tie. */
void cas_network_apply_ties(CasNetwork *network);

CasNetwork *cas_network_copy(const CasNetwork *network);
CasNetwork *cas_network_ref(CasNetwork *network);
void cas_network_unref(CasNetwork *network);

int cas_network_hidden_units(const CasNetwork *network);

/* Whether any group has a memory, so that outputs depend on earlier steps. */
gboolean cas_network_has_memory(const CasNetwork *network);

/* Whether each memory is on a group that may have it. */
gboolean cas_network_memories_fit(const CasNetwork *network);

/* Biases and loops included. Tied weights count once. */
int cas_network_connections(const CasNetwork *network);

const CasGroup *cas_network_group_of(const CasNetwork *network, int node);

/* The weights into a unit: its bias, one for each source of its group, and any loop. */
float *cas_network_weights_into(const CasNetwork *network, int node);

/* The node behind the weight at `place`, from 0, among a unit's sources. */
static inline int cas_network_source(const CasNetwork *network, const CasGroup *group, int node,
                                     int place) {
  if (group->first_source != CAS_LISTED)
    return group->first_source + place;
  return network->sources[group->first_weight +
                          (node - group->first_node) * cas_group_stride(*group) + 1 + place];
}

/* The index of the weight from `source` (-1 for the bias, `node` for its loop) into `node`; -1 if
 * its group has none. */
int cas_network_weight_index(const CasNetwork *network, int source, int node);

static inline gboolean cas_network_has_weight(const CasNetwork *network, int index) {
  return index >= 0 && (!network->mask || network->mask[index]);
}

/* inputs: n_rows x n_inputs; outputs: n_rows x n_outputs. Each row stands alone. */
void cas_network_predict(const CasNetwork *network, const float *inputs, int n_rows,
                         float *outputs);

/* The same for the steps of sequences, with `starts` as in CasRows; the first row always starts
 * one. Every step gets outputs. With NULL, each row stands alone. */
void cas_network_predict_steps(const CasNetwork *network, const float *inputs, const guint8 *starts,
                               int n_rows, float *outputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasNetwork, cas_network_unref)
