#include "algorithms/epnet/genome.h"

#define FIRST_WEIGHT_RANGE 0.5
#define ADDED_WEIGHT_RANGE 0.1
#define SPLIT_ALPHA (-0.4f)
#define NO_NODE (-2)

static CasActivation output_activation(const CasNetwork *network) {
  return network->groups[network->n_groups - 1].activation;
}

static CasNetwork *new_matrix(int n_inputs, int n_hidden, int n_outputs, CasActivation output) {
  CasNetwork *network = cas_network_new(n_inputs, n_outputs);
  for (int unit = 0; unit < n_hidden + n_outputs; unit++)
    cas_network_add_group(network, 1, unit < n_hidden ? CAS_ACTIVATION_LOGISTIC : output, 0,
                          network->n_nodes);
  cas_network_add_mask(network);
  return network;
}

static CasNetwork *resized(const CasNetwork *network, int n_hidden) {
  return new_matrix(network->n_inputs, n_hidden, network->n_outputs, output_activation(network));
}

static void connect(CasNetwork *network, int source, int node, float weight) {
  int index = cas_network_weight_index(network, source, node);
  network->weights[index] = weight;
  network->mask[index] = 1;
}

/* Copies the connections between the nodes that `place` maps into the other network. */
static void transplant(const CasNetwork *from, CasNetwork *into, const int *place) {
  for (int node = from->n_inputs; node < from->n_nodes; node++)
    for (int source = -1; source < node && place[node] != NO_NODE; source++) {
      int index = cas_network_weight_index(from, source, node);
      int new_source = source < 0 ? -1 : place[source];
      if (new_source != NO_NODE && cas_network_has_weight(from, index))
        connect(into, new_source, place[node], from->weights[index]);
    }
}

/* Maps the nodes from `first_moved` on by `shift` places. */
static int *shifted_places(const CasNetwork *network, int first_moved, int shift) {
  int *place = g_new0(int, network->n_nodes);
  for (int node = 0; node < network->n_nodes; node++)
    place[node] = node + (node >= first_moved ? shift : 0);
  return place;
}

void cas_genome_clear(CasGenome *genome) {
  g_clear_pointer(&genome->network, cas_network_unref);
  g_clear_pointer(&genome->tags, g_free);
}

CasGenome cas_genome_random(int n_inputs, int n_hidden, int n_outputs, CasActivation output,
                            double density, int *next_tag, CasRandom *random) {
  CasGenome genome = {new_matrix(n_inputs, n_hidden, n_outputs, output), g_new(int, n_hidden)};
  for (int hidden = 0; hidden < n_hidden; hidden++)
    genome.tags[hidden] = (*next_tag)++;
  cas_random_fill(random, genome.network->weights, genome.network->n_weights, FIRST_WEIGHT_RANGE);
  for (int w = 0; w < genome.network->n_weights; w++)
    genome.network->mask[w] |= cas_random_unit(random) < density;
  cas_network_apply_mask(genome.network);
  return genome;
}

CasGenome cas_genome_of(const CasIndividual *individual) {
  const CasNetwork *network = individual->trained.network;
  return (CasGenome){cas_network_copy(network),
                     g_memdup2(individual->tags, cas_network_hidden_units(network) * sizeof(int))};
}

void cas_genome_delete_node(CasGenome *genome, int hidden) {
  g_autoptr(CasNetwork) old = genome->network;
  int n_hidden = cas_network_hidden_units(old);
  g_autofree int *place = shifted_places(old, old->n_inputs + hidden, -1);
  place[old->n_inputs + hidden] = NO_NODE;
  genome->network = resized(old, n_hidden - 1);
  transplant(old, genome->network, place);
  memmove(genome->tags + hidden, genome->tags + hidden + 1, (n_hidden - hidden - 1) * sizeof(int));
}

void cas_genome_split_node(CasGenome *genome, int hidden, int *next_tag) {
  g_autoptr(CasNetwork) old = genome->network;
  int n_hidden = cas_network_hidden_units(old);
  int node = old->n_inputs + hidden;
  g_autofree int *place = shifted_places(old, node + 1, 1);
  CasNetwork *network = genome->network = resized(old, n_hidden + 1);
  transplant(old, network, place);
  for (int source = -1; source < node; source++) {
    int index = cas_network_weight_index(network, source, node);
    if (network->mask[index])
      connect(network, source, node + 1, network->weights[index]);
  }
  for (int later = node + 2; later < network->n_nodes; later++) {
    int index = cas_network_weight_index(network, node, later);
    if (network->mask[index])
      connect(network, node + 1, later, -SPLIT_ALPHA * network->weights[index]);
    network->weights[index] *= 1 + SPLIT_ALPHA;
  }
  genome->tags = g_renew(int, genome->tags, n_hidden + 1);
  memmove(genome->tags + hidden + 2, genome->tags + hidden + 1,
          (n_hidden - hidden - 1) * sizeof(int));
  genome->tags[hidden + 1] = (*next_tag)++;
}

int cas_pick_by_rank(CasRandom *random, int count) {
  double ticket = cas_random_unit(random) * count * (count + 1) / 2;
  int rank = 0;
  for (; rank < count - 1 && ticket >= count - rank; rank++)
    ticket -= count - rank;
  return rank;
}

static int by_importance(gconstpointer a, gconstpointer b, gpointer values) {
  const float *importance = values;
  float first = importance[*(const int *)a];
  float second = importance[*(const int *)b];
  return (first > second) - (first < second);
}

static int flip_connections(CasNetwork *network, const float *importance, gboolean adding,
                            int count, CasRandom *random) {
  g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(int));
  for (const CasGroup *unit = network->groups; unit < network->groups + network->n_groups; unit++)
    for (int w = unit->first_weight + 1; w <= unit->first_weight + unit->n_sources; w++)
      if (network->mask[w] != adding)
        g_array_append_val(choices, w);
  g_array_sort_with_data(choices, by_importance, (gpointer)importance);

  int flipped = 0;
  for (; flipped < count && choices->len > 0; flipped++) {
    int rank = cas_pick_by_rank(random, (int)choices->len);
    guint choice = adding ? choices->len - 1 - rank : (guint)rank;
    int w = g_array_index(choices, int, choice);
    g_array_remove_index(choices, choice);
    network->mask[w] = adding;
    cas_random_fill(random, &network->weights[w], 1, adding ? ADDED_WEIGHT_RANGE : 0);
  }
  return flipped;
}

int cas_genome_delete_connections(CasGenome *genome, const float *importance, int count,
                                  CasRandom *random) {
  return flip_connections(genome->network, importance, FALSE, count, random);
}

int cas_genome_add_connections(CasGenome *genome, const float *importance, int count,
                               CasRandom *random) {
  return flip_connections(genome->network, importance, TRUE, count, random);
}

static gboolean has_tag(const CasIndividual *individual, int tag) {
  for (int hidden = 0; hidden < cas_network_hidden_units(individual->trained.network); hidden++)
    if (individual->tags[hidden] == tag)
      return TRUE;
  return FALSE;
}

/* Merges the two orders of hidden nodes into `places`, and returns how many nodes there are. */
static int align(const CasIndividual *pair[2], int *places[2], gint8 *changes) {
  int n_inputs = pair[0]->trained.network->n_inputs;
  int counts[2] = {cas_network_hidden_units(pair[0]->trained.network),
                   cas_network_hidden_units(pair[1]->trained.network)};
  int next[2] = {0};
  int united = 0;
  for (; next[0] < counts[0] || next[1] < counts[1]; united++) {
    gboolean lost =
        next[1] == counts[1] || (next[0] < counts[0] && !has_tag(pair[1], pair[0]->tags[next[0]]));
    gboolean gained =
        !lost && (next[0] == counts[0] || pair[0]->tags[next[0]] != pair[1]->tags[next[1]]);
    changes[n_inputs + united] = (gint8)(gained - lost);
    if (!gained)
      places[0][n_inputs + next[0]++] = n_inputs + united;
    if (!lost)
      places[1][n_inputs + next[1]++] = n_inputs + united;
  }
  for (int side = 0; side < 2; side++)
    for (int node = n_inputs + counts[side]; node < pair[side]->trained.network->n_nodes; node++)
      places[side][node] += united - counts[side];
  return united;
}

CasChange cas_change_of(const CasIndividual *child) {
  const CasIndividual *pair[2] = {child->parent ? child->parent : child, child};
  const CasNetwork *before = pair[0]->trained.network;
  const CasNetwork *after = child->trained.network;
  g_autofree int *places_before = shifted_places(before, 0, 0);
  g_autofree int *places_after = shifted_places(after, 0, 0);
  CasChange change = {.nodes = g_new0(gint8, before->n_nodes + after->n_nodes)};
  int n_hidden = align(pair, (int *[]){places_before, places_after}, change.nodes);

  g_autoptr(CasNetwork) old = resized(after, n_hidden);
  transplant(before, old, places_before);
  change.united = resized(after, n_hidden);
  transplant(after, change.united, places_after);
  change.weights = g_new(gint8, old->n_weights);
  for (int w = 0; w < old->n_weights; w++) {
    change.weights[w] = (gint8)(change.united->mask[w] - old->mask[w]);
    if (change.weights[w] < 0) {
      change.united->weights[w] = old->weights[w];
      change.united->mask[w] = 1;
    }
  }
  for (int node = old->n_inputs; node < old->n_nodes; node++)
    change.weights[cas_network_weight_index(old, -1, node)] = change.nodes[node];
  return change;
}

void cas_change_clear(CasChange *change) {
  g_clear_pointer(&change->united, cas_network_unref);
  g_free(change->weights);
  g_free(change->nodes);
}
