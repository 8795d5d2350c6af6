#include "core/file.h"
#include "core/json.h"
#include "core/zip.h"
#include "run/run-file.h"

typedef struct {
  JsonBuilder *json;
  GByteArray *numbers;
  GPtrArray *shapes;      /* one network of each shape, which frames refer to by index */
  GPtrArray *individuals; /* all that ever lived, by id - 1 */
  GPtrArray *populations;
} Writer;

/* An array of 32-bit values goes into numbers.bin, and the JSON says where. */
static void write_words(Writer *writer, const char *name, const void *words, gsize size) {
  cas_json_begin_object(writer->json, name);
  cas_json_add_int(writer->json, "at", writer->numbers->len / 4);
  cas_json_add_int(writer->json, "count", (gint64)size / 4);
  json_builder_end_object(writer->json);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN) {
    g_byte_array_append(writer->numbers, words, size);
    return;
  }
  for (gsize offset = 0; offset < size; offset += 4) {
    guint32 word = 0;
    memcpy(&word, (const char *)words + offset, 4);
    word = GUINT32_TO_LE(word);
    g_byte_array_append(writer->numbers, (const guint8 *)&word, 4);
  }
}

static void write_array(Writer *writer, const char *name, GArray *array) {
  if (array)
    write_words(writer, name, array->data, (gsize)array->len * g_array_get_element_size(array));
}

static void write_features(JsonBuilder *json, const char *name, const GArray *features) {
  cas_json_begin_array(json, name);
  for (guint i = 0; i < features->len; i++) {
    const CasFeature *feature = &g_array_index(features, CasFeature, i);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "column", feature->column);
    cas_json_add_text(json, "category", feature->category);
    cas_json_add_real(json, "fill", feature->fill);
    cas_json_add_real(json, "offset", feature->offset);
    cas_json_add_real(json, "factor", feature->factor);
    if (feature->baseline)
      cas_json_add_text(json, "baseline", feature->baseline);
    if (!feature->category) {
      cas_json_add_real(json, "low", feature->low);
      cas_json_add_real(json, "high", feature->high);
    }
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void write_setup(Writer *writer, const CasSetup *setup) {
  JsonBuilder *json = writer->json;
  g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, setup->seed);
  cas_json_add_text(json, "data", setup->data_name);
  cas_json_add_text(json, "algorithm", setup->algorithm->id);
  cas_json_add_text(json, "preset", setup->preset);
  cas_json_add_text(json, "seed", seed);
  cas_json_add_text(json, "device", setup->device_id);
  cas_json_add_text(json, "device_name", setup->device_name);
  cas_json_add_text(json, "loss", setup->cross_entropy ? "cross-entropy" : "squared");
  cas_json_begin_object(json, "settings");
  for (const CasSettingSpec *spec = cas_settings_specs(setup->settings); spec->key; spec++)
    cas_json_add_text(json, spec->key, cas_settings_text(setup->settings, spec->key));
  json_builder_end_object(json);

  cas_json_add_text(json, "task", cas_task_id(setup->encoding->task));
  cas_json_add_texts(json, "classes", setup->encoding->classes);
  cas_json_add_texts(json, "columns", setup->encoding->columns);
  cas_json_add_int(json, "lacks_names", setup->encoding->lacks_names);
  write_features(json, "inputs", setup->encoding->inputs);
  write_features(json, "outputs", setup->encoding->outputs);
  write_array(writer, "scatter", setup->scatter);
  write_array(writer, "actual", setup->actual);
}

static gboolean same_shape(gconstpointer a, gconstpointer b) {
  const CasNetwork *first = a;
  const CasNetwork *second = b;
  return first->n_groups == second->n_groups &&
         memcmp(first->groups, second->groups, first->n_groups * sizeof(CasGroup)) == 0;
}

static void write_network(Writer *writer, CasNetwork *network) {
  guint shape = writer->shapes->len;
  if (!g_ptr_array_find_with_equal_func(writer->shapes, network, same_shape, &shape))
    g_ptr_array_add(writer->shapes, network);
  cas_json_add_int(writer->json, "shape", shape);
  if (network->weights)
    write_words(writer, "weights", network->weights, network->n_weights * sizeof(float));
  else
    write_array(writer, "sketch", network->sketch);
  if (!network->mask)
    return;
  g_autoptr(GArray) bits = g_array_new(FALSE, TRUE, sizeof(guint32));
  g_array_set_size(bits, (network->n_weights + 31) / 32);
  for (int w = 0; w < network->n_weights; w++)
    g_array_index(bits, guint32, w / 32) |= (guint32)network->mask[w] << w % 32;
  write_array(writer, "mask", bits);
}

static void write_shapes(Writer *writer) {
  JsonBuilder *json = writer->json;
  cas_json_begin_array(json, "shapes");
  for (guint i = 0; i < writer->shapes->len; i++) {
    const CasNetwork *network = writer->shapes->pdata[i];
    cas_json_begin_object(json, NULL);
    cas_json_begin_array(json, "groups");
    for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
         group++) {
      cas_json_begin_object(json, NULL);
      cas_json_add_int(json, "units", group->n_units);
      cas_json_add_text(json, "activation", cas_activation_ids[group->activation]);
      cas_json_add_int(json, "first_source", group->first_source);
      cas_json_add_int(json, "sources", group->n_sources);
      json_builder_end_object(json);
    }
    json_builder_end_array(json);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void write_individual(Writer *writer, const CasIndividual *individual) {
  JsonBuilder *json = writer->json;
  CasNetwork *network = individual->trained.network;
  cas_json_begin_object(json, NULL);
  cas_json_add_int(json, "parent", individual->parent ? individual->parent->id : 0);
  cas_json_add_int(json, "generation", individual->generation);
  cas_json_add_text(json, "origin", cas_origin_ids[individual->origin]);
  cas_json_add_real(json, "fitness", individual->fitness);
  cas_json_add_int(json, "success", individual->success);
  write_network(writer, network);
  write_words(writer, "measures", &individual->trained.measures, sizeof(CasMeasures));
  write_words(writer, "tags", individual->tags, cas_network_hidden_units(network) * sizeof(int));
  json_builder_end_object(json);
}

static void write_population(Writer *writer, const CasPopulation *population) {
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
  write_array(writer, "members", ids);
  write_words(writer, "tried", population->tried, sizeof population->tried);
  write_words(writer, "accepted", population->accepted, sizeof population->accepted);
  json_builder_end_object(writer->json);
}

/* Every generation has a frame, and every individual was a member of one. */
static void write_evolution(Writer *writer) {
  cas_json_begin_array(writer->json, "generations");
  for (guint i = 0; i < writer->populations->len; i++)
    write_population(writer, writer->populations->pdata[i]);
  json_builder_end_array(writer->json);
  cas_json_begin_array(writer->json, "individuals");
  for (guint i = 0; i < writer->individuals->len; i++)
    write_individual(writer, writer->individuals->pdata[i]);
  json_builder_end_array(writer->json);
}

static void write_frame(Writer *writer, const CasFrame *frame) {
  const CasEvent *event = &frame->event;
  cas_json_begin_object(writer->json, NULL);
  cas_json_add_text(writer->json, "event", cas_event_ids[event->kind]);
  cas_json_add_int(writer->json, "epoch", event->epoch);
  cas_json_add_int(writer->json, "stage", event->stage);
  cas_json_add_real(writer->json, "seconds", frame->seconds);
  cas_json_add_int(writer->json, "frozen_groups", event->frozen_groups);
  write_network(writer, event->network);
  write_words(writer, "measures", &event->measures, sizeof event->measures);
  write_words(writer, "scores", event->scores, event->n_scores * sizeof(float));
  if (event->population) {
    cas_json_add_int(writer->json, "generation", event->population->generation);
    if (event->population->generation == (int)writer->populations->len)
      g_ptr_array_add(writer->populations, event->population);
  }
  write_array(writer, "confusion", frame->confusion);
  write_array(writer, "predictions", frame->predictions);
  json_builder_end_object(writer->json);
}

static void write_encoder(Writer *writer, const CasRun *run) {
  if (run->reconstruction->len > 0) {
    write_array(writer, "reconstruction", run->reconstruction);
    cas_json_add_real(writer->json, "encoder_seconds", run->encoder_seconds);
  }
  if (!run->encoder)
    return;
  cas_json_begin_object(writer->json, "encoder");
  write_network(writer, run->encoder);
  json_builder_end_object(writer->json);
}

static void write_run(Writer *writer, const CasRun *run) {
  JsonBuilder *json = writer->json;
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "format", CAS_RUN_FORMAT);
  cas_json_add_int(json, "version", CAS_RUN_VERSION);
  cas_json_add_text(json, "written_by", "Cascade Lab " CAS_VERSION);
  write_setup(writer, run->setup);
  cas_json_add_text(json, "outcome", cas_outcome_ids[run->outcome]);
  cas_json_add_real(json, "seconds", run->seconds);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    cas_json_begin_object(json, cas_part_id(part));
    cas_json_add_int(json, "rows", run->setup->n_rows[part]);
    cas_json_add_real(json, "target_variance", run->setup->target_variance[part]);
    cas_json_add_real(json, "rmse", run->rmse[part]);
    json_builder_end_object(json);
  }
  write_encoder(writer, run);
  write_array(writer, "points", run->history.points);
  cas_json_begin_array(json, "frames");
  for (guint i = 0; i < run->history.frames->len; i++)
    write_frame(writer, run->history.frames->pdata[i]);
  json_builder_end_array(json);
  write_evolution(writer);
  write_shapes(writer);
  json_builder_end_object(json);
}

GBytes *cas_run_pack(const CasRun *run, GError **error) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(GPtrArray) shapes = g_ptr_array_new();
  g_autoptr(GPtrArray) individuals = g_ptr_array_new();
  g_autoptr(GPtrArray) populations = g_ptr_array_new();
  Writer writer = {json, g_byte_array_new(), shapes, individuals, populations};
  write_run(&writer, run);

  char *text = cas_json_to_text(json, FALSE);
  g_autoptr(GBytes) description = g_bytes_new_take(text, strlen(text));
  g_autoptr(GBytes) numbers = g_byte_array_free_to_bytes(writer.numbers);
  const CasZipEntry entries[] = {{CAS_RUN_JSON, description}, {CAS_RUN_NUMBERS, numbers}};
  return cas_zip_pack(entries, G_N_ELEMENTS(entries), error);
}

gboolean cas_run_save(const CasRun *run, const char *path, GError **error) {
  g_return_val_if_fail(run->outcome != CAS_OUTCOME_RUNNING, FALSE);
  g_autoptr(GBytes) zip = cas_run_pack(run, error);
  return zip && cas_file_write(path, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip), error);
}
