#include "network/members.h"
#include "run/network-file.h"

const char *const cas_memory_ids[] = {"none", "loop", "mean", NULL};

/* A group, and the index of the one before it in its network, or -1. Networks that start alike
 * share their first links, so a growing cascade adds only a few for each unit. */
typedef struct {
  CasGroup group;
  int after;
  int index;
} Link;

static guint hash_link(gconstpointer data) {
  const Link *link = data;
  return (guint)link->after * 31 + link->group.n_units * 7 + link->group.n_sources;
}

static gboolean same_link(gconstpointer a, gconstpointer b) {
  const Link *first = a;
  const Link *second = b;
  return first->after == second->after &&
         memcmp(&first->group, &second->group, sizeof(CasGroup)) == 0;
}

GHashTable *cas_new_link_set(void) {
  return g_hash_table_new(hash_link, same_link);
}

/* The index of the network's last link. */
static int link_groups(CasRunWriter *writer, const CasNetwork *network) {
  int last = -1;
  for (int g = 0; g < network->n_groups; g++) {
    Link wanted = {network->groups[g], last, (int)writer->links->len};
    Link *link = g_hash_table_lookup(writer->link_set, &wanted);
    if (!link) {
      link = g_memdup2(&wanted, sizeof wanted);
      g_ptr_array_add(writer->links, link);
      g_hash_table_add(writer->link_set, link);
    }
    last = link->index;
  }
  return last;
}

static void write_sources(CasRunWriter *writer, const CasNetwork *network) {
  g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(int));
  for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
       group++)
    for (gsize u = 0; group->first_source == CAS_LISTED && u < (gsize)group->n_units; u++)
      g_array_append_vals(listed,
                          network->sources + group->first_weight + u * cas_group_stride(*group) + 1,
                          group->n_sources);
  cas_write_array(writer, "listed", listed);
}

/* Each weight that follows an earlier one, and then that one. */
static void write_ties(CasRunWriter *writer, const CasNetwork *network) {
  g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(int));
  for (int w = 0; w < network->n_weights; w++)
    if (network->ties[w] != w)
      g_array_append_vals(pairs, ((int[]){w, network->ties[w]}), 2);
  cas_write_array(writer, "ties", pairs);
}

static void write_members(JsonBuilder *json, const CasNetwork *network) {
  cas_json_begin_array(json, "committee");
  for (int m = 0; m < network->n_members; m++) {
    const CasMember *member = &network->members[m];
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "kind", cas_kind_ids[member->kind]);
    cas_json_add_real(json, "share", member->share);
    cas_json_add_int(json, "first_group", member->first_group);
    cas_json_add_int(json, "groups", member->n_groups);
    cas_json_add_int(json, "shared_group", member->shared_group);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

void cas_write_network(CasRunWriter *writer, CasNetwork *network) {
  cas_json_add_int(writer->json, "last_group", link_groups(writer, network));
  if (network->weights)
    cas_write_words(writer, "weights", network->weights, network->n_weights * sizeof(float));
  else
    cas_write_array(writer, "sketch", network->sketch);
  if (network->sources)
    write_sources(writer, network);
  if (network->ties)
    write_ties(writer, network);
  if (network->members)
    write_members(writer->json, network);
  if (!network->mask)
    return;
  g_autoptr(GArray) bits = g_array_new(FALSE, TRUE, sizeof(guint32));
  g_array_set_size(bits, (network->n_weights + 31) / 32);
  for (int w = 0; w < network->n_weights; w++)
    g_array_index(bits, guint32, w / 32) |= (guint32)network->mask[w] << w % 32;
  cas_write_array(writer, "mask", bits);
}

void cas_write_groups(CasRunWriter *writer) {
  JsonBuilder *json = writer->json;
  cas_json_begin_array(json, "groups");
  for (guint i = 0; i < writer->links->len; i++) {
    const Link *link = writer->links->pdata[i];
    cas_json_begin_object(json, NULL);
    cas_json_add_int(json, "after", link->after);
    cas_json_add_int(json, "units", link->group.n_units);
    cas_json_add_text(json, "activation", cas_activation_ids[link->group.activation]);
    cas_json_add_int(json, "first_source", link->group.first_source);
    cas_json_add_int(json, "sources", link->group.n_sources);
    if (link->group.memory != CAS_MEMORY_NONE)
      cas_json_add_text(json, "memory", cas_memory_ids[link->group.memory]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}
