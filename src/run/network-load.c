#include "algorithms/encoder.h"
#include "network/sketch.h"
#include "run/network-file.h"

#define MAX_NODES 1000000
#define MAX_LAYERS 64

/* A group of units, and the index of the one before it in its network, or -1. */
typedef struct {
  int after;
  int n_units, activation, first_source, n_sources;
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
  Link link = {after, cas_json_int(json, group, "units", 1, MAX_NODES),
               cas_json_choice(json, group, "activation", cas_activation_ids),
               cas_json_int(json, group, "first_source", 0, MAX_NODES),
               cas_json_int(json, group, "sources", 0, MAX_NODES)};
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
    const Link *link = backwards->pdata[g - 1];
    require(reader, link->n_units <= MAX_NODES - network->n_nodes, "units");
    require(reader, link->first_source + link->n_sources <= network->n_nodes, "sources");
    require(reader, network->n_weights + (gint64)link->n_units * (1 + link->n_sources) <= G_MAXINT,
            "weights");
    if (!reader->json.bad_member)
      cas_network_add_shape(network, link->n_units, link->activation, link->first_source,
                            link->n_sources);
  }
  require(reader, cas_network_hidden_units(network) >= 0, "groups");
  return network;
}

CasNetwork *cas_read_weighted(CasRunReader *reader, JsonObject *object, int n_inputs,
                              int n_outputs) {
  CasNetwork *network = read_shape(reader, object, n_inputs, n_outputs);
  GArray *weights = cas_read_array(reader, object, "weights", sizeof(float));
  require(reader, network->n_weights == (int)weights->len && is_finite(weights), "weights");
  network->weights = (float *)g_array_free(weights, FALSE);
  if (cas_json_has(object, "mask"))
    read_mask(reader, object, network);
  return network;
}

/* Only cascades and layered networks, with the outputs as one group, are ever sketched. */
static gboolean can_be_sketched(const CasNetwork *network) {
  gboolean valid = cas_network_is_large(network) &&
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
