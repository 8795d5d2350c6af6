#include "algorithms/encoder.h"
#include "network/members.h"
#include "network/sketch.h"
#include "run/network-file.h"

#define MAX_NODES 1000000
#define MAX_LAYERS 64
#define MAX_MEMBERS 10000

/* A group of units, and the index of the one before it in its network, or -1. */
typedef struct {
  int after;
  CasGroup group;
} Link;

GArray *cas_new_read_links(void) {
  return g_array_new(FALSE, FALSE, sizeof(Link));
}

static void require(CasRunReader *reader, gboolean condition, const char *name) {
  cas_json_require(&reader->json, condition, name);
}

static void read_mask(CasRunReader *reader, JsonObject *object, CasNetwork *network) {
  g_autoptr(GArray) bits = cas_read_array(reader, object, "mask", sizeof(guint32));
  require(reader, (int)bits->len == (network->n_weights + 31) / 32, "mask");
  if (reader->json.bad_member)
    return;
  cas_network_add_mask(network);
  for (int w = 0; w < network->n_weights; w++)
    network->mask[w] |= g_array_index(bits, guint32, w / 32) >> w % 32 & 1;
}

static gboolean is_finite(const GArray *values) {
  gboolean finite = TRUE;
  for (guint i = 0; i < values->len; i++)
    finite &= isfinite(g_array_index(values, float, i)) != 0;
  return finite;
}

static void read_link(CasRunReader *reader, JsonObject *group, int after) {
  CasJsonReader *json = &reader->json;
  Link link = {after, {.n_units = cas_json_int(json, group, "units", 1, MAX_NODES)}};
  link.group.activation = cas_json_choice(json, group, "activation", cas_activation_ids);
  link.group.first_source =
      cas_json_int(json, group, "first_source", reader->version > 2 ? CAS_LISTED : 0, MAX_NODES);
  link.group.n_sources = cas_json_int(json, group, "sources", 0, MAX_NODES);
  if (cas_json_has(group, "memory"))
    link.group.memory = cas_json_choice(json, group, "memory", cas_memory_ids);
  g_array_append_val(reader->links, link);
}

void cas_read_group(CasRunReader *reader, JsonObject *group) {
  read_link(reader, group,
            cas_json_int(&reader->json, group, "after", -1, (int)reader->links->len - 1));
}

void cas_read_version_1_shape(CasRunReader *reader, JsonObject *shape) {
  CasJsonReader *json = &reader->json;
  int last = -1;
  for (int g = 0; g < cas_json_length(json, shape, "groups"); g++) {
    read_link(reader, cas_json_item(json, shape, "groups", g), last);
    last = (int)reader->links->len - 1;
  }
  g_array_append_val(reader->shape_ends, last);
}

static int read_last_link(CasRunReader *reader, JsonObject *object) {
  CasJsonReader *json = &reader->json;
  if (reader->version > 1)
    return cas_json_int(json, object, "last_group", -1, (int)reader->links->len - 1);
  guint shape = cas_json_int(json, object, "shape", 0, G_MAXINT);
  require(reader, shape < reader->shape_ends->len, "shapes");
  return json->bad_member ? -1 : g_array_index(reader->shape_ends, int, shape);
}

static CasNetwork *read_shape(CasRunReader *reader, JsonObject *object, int n_inputs,
                              int n_outputs) {
  g_autoptr(GPtrArray) backwards = g_ptr_array_new();
  for (int at = read_last_link(reader, object); at >= 0;
       at = g_array_index(reader->links, Link, at).after)
    g_ptr_array_add(backwards, &g_array_index(reader->links, Link, at));
  CasNetwork *network = cas_network_new(n_inputs, n_outputs);
  for (guint g = backwards->len; g > 0 && !reader->json.bad_member; g--) {
    CasGroup group = ((const Link *)backwards->pdata[g - 1])->group;
    require(reader, group.n_units <= MAX_NODES - network->n_nodes, "units");
    require(reader,
            group.first_source == CAS_LISTED ||
                group.first_source + group.n_sources <= network->n_nodes,
            "sources");
    require(reader,
            network->n_weights + (gint64)group.n_units * cas_group_stride(group) <= G_MAXINT,
            "weights");
    if (!reader->json.bad_member)
      cas_network_add_shape(network, group);
  }
  require(reader, cas_network_hidden_units(network) >= 0, "groups");
  require(reader, cas_network_memories_fit(network), "memory");
  return network;
}

static gboolean has_listed_group(const CasNetwork *network) {
  gboolean found = FALSE;
  for (int g = 0; g < network->n_groups; g++)
    found |= network->groups[g].first_source == CAS_LISTED;
  return found;
}

/* The weights have been read, so their number is bounded by the file's size. */
static void read_sources(CasRunReader *reader, JsonObject *object, CasNetwork *network) {
  g_autoptr(GArray) listed = cas_read_array(reader, object, "listed", sizeof(guint32));
  network->sources = g_new0(int, network->n_weights);
  guint next = 0;
  for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
       group++) {
    int *into = network->sources + group->first_weight + 1;
    for (int u = 0; group->first_source == CAS_LISTED && u < group->n_units;
         u++, into += cas_group_stride(*group))
      for (int s = 0; s < group->n_sources; s++, next++) {
        guint source = next < listed->len ? g_array_index(listed, guint, next) : 0;
        require(reader, source < (guint)group->first_node, "listed");
        into[s] = (int)source;
      }
  }
  require(reader, next == listed->len, "listed");
}

/* Pairs come in order, so a weight's first is known to be the first of its tie. */
static void read_ties(CasRunReader *reader, JsonObject *object, CasNetwork *network) {
  g_autoptr(GArray) pairs = cas_read_array(reader, object, "ties", sizeof(guint32));
  require(reader, pairs->len % 2 == 0, "ties");
  for (guint i = 0, latest = 0; i < pairs->len && !reader->json.bad_member; i += 2) {
    guint weight = g_array_index(pairs, guint, i);
    guint first = g_array_index(pairs, guint, i + 1);
    require(reader,
            weight > latest && weight < (guint)network->n_weights && first < weight &&
                network->weights[weight] == network->weights[first],
            "ties");
    if (!reader->json.bad_member)
      cas_network_tie(network, (int)first, (int)weight);
    latest = weight;
  }
}

/* The outputs read every node, so no member that is taken out has more weights into them. */
static void read_members(CasRunReader *reader, JsonObject *object, CasNetwork *network) {
  CasJsonReader *json = &reader->json;
  int count = cas_json_length(json, object, "committee");
  int outputs = network->n_groups - 1;
  const CasGroup *last = &network->groups[outputs];
  require(reader,
          count <= MAX_MEMBERS && last->n_units == network->n_outputs && last->first_source == 0 &&
              last->n_sources == last->first_node,
          "committee");
  network->members = g_new0(CasMember, count);
  for (int end = 0; network->n_members < count && !json->bad_member; network->n_members++) {
    JsonObject *item = cas_json_item(json, object, "committee", network->n_members);
    CasMember *member = &network->members[network->n_members];
    member->kind = cas_json_choice(json, item, "kind", cas_kind_ids);
    member->share = (float)cas_json_real(json, item, "share");
    member->first_group = cas_json_int(json, item, "first_group", end, outputs);
    member->n_groups = cas_json_int(json, item, "groups", 0, outputs - member->first_group);
    member->shared_group = cas_json_int(json, item, "shared_group", -1, member->first_group - 1);
    require(reader, member->kind != CAS_KIND_COMMITTEE && isfinite(member->share), "committee");
    end = member->first_group + member->n_groups;
  }
}

CasNetwork *cas_read_weighted(CasRunReader *reader, JsonObject *object, int n_inputs,
                              int n_outputs) {
  CasNetwork *network = read_shape(reader, object, n_inputs, n_outputs);
  GArray *weights = cas_read_array(reader, object, "weights", sizeof(float));
  require(reader, network->n_weights == (int)weights->len && is_finite(weights), "weights");
  network->weights = (float *)g_array_free(weights, FALSE);
  if (!reader->json.bad_member && has_listed_group(network))
    read_sources(reader, object, network);
  if (!reader->json.bad_member && cas_json_has(object, "ties"))
    read_ties(reader, object, network);
  if (!reader->json.bad_member && cas_json_has(object, "committee"))
    read_members(reader, object, network);
  if (cas_json_has(object, "mask"))
    read_mask(reader, object, network);
  return network;
}

/* Only cascades and layered networks, with the outputs as one group, are ever sketched. */
static gboolean can_be_sketched(const CasNetwork *network) {
  gboolean valid = cas_network_is_large(network) && !has_listed_group(network) &&
                   network->groups[network->n_groups - 1].n_units == network->n_outputs;
  return valid && (cas_network_is_cascade(network) || network->n_groups <= MAX_LAYERS);
}

CasNetwork *cas_read_network(CasRunReader *reader, JsonObject *object) {
  const CasSetup *setup = reader->setup;
  int n_codes = cas_encoder_code_size(setup->settings);
  int n_inputs = n_codes > 0 ? n_codes : (int)setup->encoding->inputs->len;
  int n_outputs = (int)setup->encoding->outputs->len;
  if (!cas_json_has(object, "sketch")) {
    g_autoptr(CasNetwork) network = cas_read_weighted(reader, object, n_inputs, n_outputs);
    return !reader->json.bad_member && can_be_sketched(network) ? cas_network_sketch(network, TRUE)
                                                                : g_steal_pointer(&network);
  }
  CasNetwork *network = read_shape(reader, object, n_inputs, n_outputs);
  network->sketch = cas_read_array(reader, object, "sketch", sizeof(float));
  g_autoptr(GArray) edges =
      !reader->json.bad_member && can_be_sketched(network) ? cas_sketch_edges(network) : NULL;
  require(reader,
          edges && network->sketch->len == cas_sketch_cell(0, (int)edges->len - 1) &&
              is_finite(network->sketch),
          "sketch");
  return network;
}
