#include "run/population-file.h"

#include "run/network-file.h"

static void write_individual(CasRunWriter *writer, const CasIndividual *individual) {
  JsonBuilder *json = writer->json;
  CasNetwork *network = individual->trained.network;
  cas_json_begin_object(json, NULL);
  cas_json_add_int(json, "parent", individual->parent ? individual->parent->id : 0);
  cas_json_add_int(json, "generation", individual->generation);
  cas_json_add_text(json, "origin", cas_origin_ids[individual->origin]);
  cas_json_add_real(json, "fitness", individual->fitness);
  cas_json_add_int(json, "success", individual->success);
  cas_write_network(writer, network);
  cas_write_words(writer, "measures", &individual->trained.measures, sizeof(CasMeasures));
  cas_write_words(writer, "tags", individual->tags,
                  cas_network_hidden_units(network) * sizeof(int));
  json_builder_end_object(json);
}

static void write_population(CasRunWriter *writer, const CasPopulation *population) {
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));
  for (int rank = 0; rank < (int)population->members->len; rank++) {
    CasIndividual *member = cas_population_member(population, rank);
    g_array_append_val(ids, member->id);
    g_ptr_array_set_size(writer->individuals, MAX((int)writer->individuals->len, member->id));
    writer->individuals->pdata[member->id - 1] = member;
  }
  cas_json_begin_object(writer->json, NULL);
  cas_json_add_text(writer->json, "latest", cas_origin_ids[population->latest]);
  cas_json_add_real(writer->json, "decay", population->decay);
  cas_write_array(writer, "members", ids);
  cas_write_words(writer, "tried", population->tried, sizeof population->tried);
  cas_write_words(writer, "accepted", population->accepted, sizeof population->accepted);
  json_builder_end_object(writer->json);
}

void cas_write_evolution(CasRunWriter *writer) {
  cas_json_begin_array(writer->json, "generations");
  for (guint i = 0; i < writer->populations->len; i++)
    write_population(writer, writer->populations->pdata[i]);
  json_builder_end_array(writer->json);
  cas_json_begin_array(writer->json, "individuals");
  for (guint i = 0; i < writer->individuals->len; i++)
    write_individual(writer, writer->individuals->pdata[i]);
  json_builder_end_array(writer->json);
}

/* The browser relies on EPNet's encoding: each unit is a group, fed by all nodes before it. */
static gboolean is_genome(const CasNetwork *network) {
  gboolean valid = network->mask && !network->sources;
  for (int g = 0; g < network->n_groups; g++)
    valid &= network->groups[g].n_units == 1 &&
             network->groups[g].n_sources == network->groups[g].first_node;
  return valid;
}

void cas_read_individual(CasRunReader *reader, JsonObject *object) {
  CasJsonReader *json = &reader->json;
  int id = (int)reader->individuals->len + 1;
  int parent = cas_json_int(json, object, "parent", 0, id - 1);
  g_autoptr(CasNetwork) network = cas_read_network(reader, object);
  cas_json_require(&reader->json, is_genome(network), "individuals");
  if (json->bad_member)
    return;
  g_autofree int *tags = g_new0(int, cas_network_hidden_units(network));
  CasIndividual contents = {id,
                            cas_json_int(json, object, "generation", 0, G_MAXINT),
                            cas_json_choice(json, object, "origin", cas_origin_ids),
                            parent > 0 ? reader->individuals->pdata[parent - 1] : NULL,
                            {.network = network},
                            (float)cas_json_real(json, object, "fitness"),
                            cas_json_int(json, object, "success", 0, 1),
                            tags};
  cas_read_exactly(reader, object, "measures", &contents.trained.measures, sizeof(CasMeasures));
  cas_read_exactly(reader, object, "tags", tags, cas_network_hidden_units(network) * sizeof(int));
  g_ptr_array_add(reader->individuals, cas_individual_new(&contents));
}

void cas_read_population(CasRunReader *reader, JsonObject *object) {
  CasPopulation *population = cas_population_new(NULL);
  population->generation = (int)reader->populations->len;
  g_ptr_array_add(reader->populations, population);
  population->latest = cas_json_choice(&reader->json, object, "latest", cas_origin_ids);
  population->decay =
      cas_json_has(object, "decay") ? (float)cas_json_real(&reader->json, object, "decay") : 0;
  cas_read_exactly(reader, object, "tried", population->tried, sizeof population->tried);
  cas_read_exactly(reader, object, "accepted", population->accepted, sizeof population->accepted);
  g_autoptr(GArray) ids = cas_read_array(reader, object, "members", sizeof(guint32));
  cas_json_require(&reader->json, ids->len > 0, "members");
  for (guint rank = 0; rank < ids->len; rank++) {
    guint32 index = g_array_index(ids, guint32, rank) - 1;
    cas_json_require(&reader->json, index < reader->individuals->len, "members");
    if (index < reader->individuals->len)
      g_ptr_array_add(population->members, cas_individual_ref(reader->individuals->pdata[index]));
  }
}

/* Saving finds the individuals through the frames' generations, and their numbers have no gaps. */
void cas_check_individuals(CasRunReader *reader, const CasHistory *history) {
  if (reader->json.bad_member)
    return;
  g_autofree gboolean *has_lived = g_new0(gboolean, reader->individuals->len + 1);
  for (int index = 0, generation = 0; index < (int)history->frames->len; index++) {
    const CasPopulation *population = cas_history_frame(history, index)->event.population;
    if (!population || population->generation != generation)
      continue;
    generation++;
    for (int rank = 0; rank < (int)population->members->len; rank++)
      has_lived[cas_population_member(population, rank)->id - 1] = TRUE;
  }
  for (guint i = 1; i < reader->individuals->len; i++)
    cas_json_require(&reader->json, has_lived[i - 1] || !has_lived[i], "individuals");
}

CasPopulation *cas_read_frame_population(CasRunReader *reader, JsonObject *frame) {
  if (!cas_json_has(frame, "generation"))
    return NULL;
  int generation =
      cas_json_int(&reader->json, frame, "generation", 0, (int)reader->populations->len - 1);
  return reader->json.bad_member ? NULL : reader->populations->pdata[generation];
}
