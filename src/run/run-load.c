#include "algorithms/encoder.h"
#include "core/error.h"
#include "core/file.h"
#include "core/json.h"
#include "core/zip.h"
#include "network/metrics.h"
#include "network/sketch.h"
#include "run/run-file.h"

#define MAX_JSON_BYTES (64 << 20)
#define MAX_NUMBER_BYTES ((gsize)2 << 30)
#define MAX_NODES 1000000
#define MAX_LAYERS 64

/* Version 1 stores these as they lie in memory. */
G_STATIC_ASSERT(sizeof(CasMeasures) == 36 && sizeof(CasPoint) == 44 && sizeof(CasConfusion) == 12);

typedef struct {
  CasJsonReader json;
  JsonObject *root;
  const guint32 *words;
  int n_words;
  int unread; /* arrays do not overlap, so a small file cannot ask for a lot of memory */
  CasSetup *setup;
  GPtrArray *individuals;
  GPtrArray *populations;
  gboolean under_way;
} Reader;

static GArray *read_array(Reader *reader, JsonObject *object, const char *name, guint item_size) {
  JsonObject *place = cas_json_object(&reader->json, object, name);
  int at = cas_json_int(&reader->json, place, "at", 0, reader->n_words);
  int count =
      cas_json_int(&reader->json, place, "count", 0, MIN(reader->n_words - at, reader->unread));
  GArray *array = g_array_new(FALSE, FALSE, item_size);
  if (count % (item_size / 4) != 0) {
    cas_json_reject(&reader->json, name);
    return array;
  }
  reader->unread -= count;
  g_array_set_size(array, count / (item_size / 4));
  for (int i = 0; i < count; i++)
    memcpy(array->data + (gsize)4 * i, &(guint32){GUINT32_FROM_LE(reader->words[at + i])}, 4);
  return array;
}

static void require(Reader *reader, gboolean condition, const char *name) {
  if (!condition)
    cas_json_reject(&reader->json, name);
}

static char *optional_text(CasJsonReader *json, JsonObject *object, const char *name) {
  return cas_json_has(object, name) ? g_strdup(cas_json_text(json, object, name)) : NULL;
}

static double optional_real(CasJsonReader *json, JsonObject *object, const char *name) {
  return cas_json_has(object, name) ? cas_json_real(json, object, name) : NAN;
}

static void read_texts(Reader *reader, const char *name, GPtrArray *texts) {
  for (int i = 0; i < cas_json_length(&reader->json, reader->root, name); i++)
    g_ptr_array_add(texts, g_strdup(cas_json_text_item(&reader->json, reader->root, name, i)));
}

static void read_features(Reader *reader, const char *name, GArray *features) {
  CasJsonReader *json = &reader->json;
  for (int i = 0; i < cas_json_length(json, reader->root, name); i++) {
    JsonObject *object = cas_json_item(json, reader->root, name, i);
    CasFeature feature = {g_strdup(cas_json_text(json, object, "column")),
                          optional_text(json, object, "category"),
                          cas_json_real(json, object, "fill"),
                          cas_json_real(json, object, "offset"),
                          cas_json_real(json, object, "factor"),
                          optional_text(json, object, "baseline"),
                          optional_real(json, object, "low"),
                          optional_real(json, object, "high")};
    require(reader, isfinite(feature.fill + feature.offset + feature.factor), name);
    g_array_append_val(features, feature);
  }
  require(reader, features->len > 0, name);
}

static CasEncoding *read_encoding(Reader *reader) {
  static const char *const tasks[] = {"classification", "regression", NULL};
  CasJsonReader *json = &reader->json;
  CasEncoding *encoding = cas_encoding_new(CAS_TASK_CLASSIFICATION +
                                           cas_json_choice(json, reader->root, "task", tasks));
  read_features(reader, "inputs", encoding->inputs);
  read_features(reader, "outputs", encoding->outputs);
  read_texts(reader, "classes", encoding->classes);
  if (cas_json_has(reader->root, "columns")) {
    read_texts(reader, "columns", encoding->columns);
    encoding->lacks_names = cas_json_int(json, reader->root, "lacks_names", 0, 1);
  }
  guint n_classes = encoding->task == CAS_TASK_REGRESSION ? 0 : MAX(encoding->outputs->len, 2);
  require(reader, encoding->classes->len == n_classes, "classes");
  return encoding;
}

static void read_settings(Reader *reader, CasSetup *setup) {
  JsonObject *object = cas_json_object(&reader->json, reader->root, "settings");
  setup->settings = cas_settings_new(setup->algorithm->settings);
  for (const CasSettingSpec *spec = setup->algorithm->settings; spec->key; spec++)
    if (cas_json_has(object, spec->key))
      require(reader,
              cas_settings_set(setup->settings, spec->key,
                               cas_json_text(&reader->json, object, spec->key), NULL),
              spec->key);
}

static void read_setup(Reader *reader, CasSetup *setup) {
  static const char *const losses[] = {"squared", "cross-entropy", NULL};
  CasJsonReader *json = &reader->json;
  JsonObject *root = reader->root;
  setup->data_name = g_strdup(cas_json_text(json, root, "data"));
  setup->preset = optional_text(json, root, "preset");
  require(reader,
          g_ascii_string_to_unsigned(cas_json_text(json, root, "seed"), 10, 0, G_MAXUINT64,
                                     &setup->seed, NULL),
          "seed");
  setup->device_id = g_strdup(cas_json_text(json, root, "device"));
  setup->device_name = g_strdup(cas_json_text(json, root, "device_name"));
  setup->cross_entropy = cas_json_choice(json, root, "loss", losses);
  read_settings(reader, setup);
  setup->encoding = read_encoding(reader);

  g_array_unref(setup->scatter);
  g_array_unref(setup->actual);
  setup->scatter = read_array(reader, root, "scatter", sizeof(float));
  setup->actual = read_array(reader, root, "actual", sizeof(float));
}

static void read_mask(Reader *reader, JsonObject *object, CasNetwork *network) {
  g_autoptr(GArray) bits = read_array(reader, object, "mask", sizeof(guint32));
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

static CasNetwork *read_shape(Reader *reader, JsonObject *object, int n_inputs, int n_outputs) {
  CasJsonReader *json = &reader->json;
  JsonObject *shape =
      cas_json_item(json, reader->root, "shapes", cas_json_int(json, object, "shape", 0, G_MAXINT));
  CasNetwork *network = cas_network_new(n_inputs, n_outputs);
  for (int g = 0; g < cas_json_length(json, shape, "groups") && !json->bad_member; g++) {
    JsonObject *group = cas_json_item(json, shape, "groups", g);
    int n_units = cas_json_int(json, group, "units", 1, MAX_NODES - network->n_nodes);
    int first = cas_json_int(json, group, "first_source", 0, network->n_nodes);
    int n_sources = cas_json_int(json, group, "sources", 0, network->n_nodes - first);
    int activation = cas_json_choice(json, group, "activation", cas_activation_ids);
    require(reader, network->n_weights + (gint64)n_units * (1 + n_sources) <= G_MAXINT, "weights");
    if (!json->bad_member)
      cas_network_add_shape(network, n_units, activation, first, n_sources);
  }
  require(reader, cas_network_hidden_units(network) >= 0, "groups");
  return network;
}

static CasNetwork *read_weighted(Reader *reader, JsonObject *object, int n_inputs, int n_outputs) {
  CasNetwork *network = read_shape(reader, object, n_inputs, n_outputs);
  GArray *weights = read_array(reader, object, "weights", sizeof(float));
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

static CasNetwork *read_network(Reader *reader, JsonObject *object) {
  const CasSetup *setup = reader->setup;
  int n_codes = cas_encoder_code_size(setup->settings);
  int n_inputs = n_codes > 0 ? n_codes : (int)setup->encoding->inputs->len;
  int n_outputs = (int)setup->encoding->outputs->len;
  if (!cas_json_has(object, "sketch")) {
    g_autoptr(CasNetwork) network = read_weighted(reader, object, n_inputs, n_outputs);
    return !reader->json.bad_member && can_be_sketched(network) ? cas_network_sketch(network, TRUE)
                                                                : g_steal_pointer(&network);
  }
  CasNetwork *network = read_shape(reader, object, n_inputs, n_outputs);
  network->sketch = read_array(reader, object, "sketch", sizeof(float));
  g_autoptr(GArray) edges =
      !reader->json.bad_member && can_be_sketched(network) ? cas_sketch_edges(network) : NULL;
  require(reader,
          edges && network->sketch->len == cas_sketch_cell(0, (int)edges->len - 1) &&
              is_finite(network->sketch),
          "sketch");
  return network;
}

static void read_encoder(Reader *reader, CasRun *run) {
  CasJsonReader *json = &reader->json;
  int n_codes = cas_encoder_code_size(run->setup->settings);
  int n_inputs = (int)run->setup->encoding->inputs->len;
  require(reader, n_codes < n_inputs, "encoder");
  if (n_codes > 0 && cas_json_has(reader->root, "reconstruction")) {
    g_array_unref(run->reconstruction);
    run->reconstruction = read_array(reader, reader->root, "reconstruction", sizeof(CasPoint));
    run->encoder_seconds = cas_json_real(json, reader->root, "encoder_seconds");
  }
  if (n_codes == 0 || (reader->under_way && !cas_json_has(reader->root, "encoder")))
    return;
  run->encoder =
      read_weighted(reader, cas_json_object(json, reader->root, "encoder"), n_inputs, n_codes);
  require(reader, !run->encoder->mask, "encoder");
}

/* Reads an array that must fill `size` bytes exactly. */
static void read_exactly(Reader *reader, JsonObject *object, const char *name, void *into,
                         gsize size) {
  g_autoptr(GArray) words = read_array(reader, object, name, sizeof(guint32));
  require(reader, words->len * sizeof(guint32) == size, name);
  if (!reader->json.bad_member && size > 0)
    memcpy(into, words->data, size);
}

/* The browser relies on EPNet's encoding: each unit is a group, fed by all nodes before it. */
static gboolean is_genome(const CasNetwork *network) {
  gboolean valid = network->mask != NULL;
  for (int g = 0; g < network->n_groups; g++)
    valid &= network->groups[g].n_units == 1 &&
             network->groups[g].n_sources == network->groups[g].first_node;
  return valid;
}

static void read_individual(Reader *reader, JsonObject *object) {
  CasJsonReader *json = &reader->json;
  int id = (int)reader->individuals->len + 1;
  int parent = cas_json_int(json, object, "parent", 0, id - 1);
  g_autoptr(CasNetwork) network = read_network(reader, object);
  require(reader, is_genome(network), "individuals");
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
  read_exactly(reader, object, "measures", &contents.trained.measures, sizeof(CasMeasures));
  read_exactly(reader, object, "tags", tags, cas_network_hidden_units(network) * sizeof(int));
  g_ptr_array_add(reader->individuals, cas_individual_new(&contents));
}

static void read_population(Reader *reader, JsonObject *object) {
  CasPopulation *population = cas_population_new(NULL);
  population->generation = (int)reader->populations->len;
  g_ptr_array_add(reader->populations, population);
  population->latest = cas_json_choice(&reader->json, object, "latest", cas_origin_ids);
  population->decay =
      cas_json_has(object, "decay") ? (float)cas_json_real(&reader->json, object, "decay") : 0;
  read_exactly(reader, object, "tried", population->tried, sizeof population->tried);
  read_exactly(reader, object, "accepted", population->accepted, sizeof population->accepted);
  g_autoptr(GArray) ids = read_array(reader, object, "members", sizeof(guint32));
  require(reader, ids->len > 0, "members");
  for (guint rank = 0; rank < ids->len; rank++) {
    guint32 index = g_array_index(ids, guint32, rank) - 1;
    require(reader, index < reader->individuals->len, "members");
    if (index < reader->individuals->len)
      g_ptr_array_add(population->members, cas_individual_ref(reader->individuals->pdata[index]));
  }
}

static void read_list(Reader *reader, const char *name, void (*read)(Reader *, JsonObject *)) {
  CasJsonReader *json = &reader->json;
  for (int i = 0; i < cas_json_length(json, reader->root, name) && !json->bad_member; i++)
    read(reader, cas_json_item(json, reader->root, name, i));
}

static CasPopulation *population_of(Reader *reader, JsonObject *frame) {
  if (!cas_json_has(frame, "generation"))
    return NULL;
  int generation =
      cas_json_int(&reader->json, frame, "generation", 0, (int)reader->populations->len - 1);
  return reader->json.bad_member ? NULL : reader->populations->pdata[generation];
}

static void read_predictions(Reader *reader, JsonObject *object, CasFrame *frame) {
  guint n_classes = reader->setup->encoding->classes->len;
  if (cas_json_has(object, "confusion"))
    frame->confusion = read_array(reader, object, "confusion", sizeof(CasConfusion));
  for (guint i = 0; frame->confusion && i < frame->confusion->len; i++) {
    const CasConfusion *cell = &g_array_index(frame->confusion, CasConfusion, i);
    require(reader,
            (guint)cell->actual < n_classes && (guint)cell->predicted < n_classes &&
                cell->count > 0,
            "confusion");
  }
  if (cas_json_has(object, "predictions")) {
    frame->predictions = read_array(reader, object, "predictions", sizeof(float));
    require(reader, frame->predictions->len == reader->setup->actual->len, "predictions");
  }
}

static CasFrame *read_frame(Reader *reader, JsonObject *object, int earliest_epoch) {
  CasJsonReader *json = &reader->json;
  g_autoptr(CasNetwork) network = read_network(reader, object);

  g_autoptr(GArray) scores = read_array(reader, object, "scores", sizeof(float));
  CasEvent event = {
      .kind = cas_json_choice(json, object, "event", cas_event_ids),
      .epoch = cas_json_int(json, object, "epoch", earliest_epoch, G_MAXINT),
      .network = network,
      .frozen_groups = cas_json_int(json, object, "frozen_groups", 0, network->n_groups - 1),
      .stage = cas_json_int(json, object, "stage", 0, G_MAXINT),
      .n_scores = (int)scores->len,
      .scores = (float *)scores->data,
      .population = population_of(reader, object),
  };
  read_exactly(reader, object, "measures", &event.measures, sizeof event.measures);
  CasFrame *frame = cas_frame_new(&event);
  frame->seconds = cas_json_has(object, "seconds") ? cas_json_real(json, object, "seconds") : 0;
  read_predictions(reader, object, frame);
  return frame;
}

static void read_run(Reader *reader, CasRun *run) {
  CasJsonReader *json = &reader->json;
  read_setup(reader, run->setup);
  run->outcome = cas_json_choice(json, reader->root, "outcome", cas_outcome_ids);
  run->seconds = cas_json_real(json, reader->root, "seconds");
  for (int part = 0; part < CAS_N_PARTS; part++) {
    JsonObject *object = cas_json_object(json, reader->root, cas_part_id(part));
    run->setup->n_rows[part] = cas_json_int(json, object, "rows", part == CAS_TRAIN, G_MAXINT);
    run->setup->target_variance[part] = cas_json_real(json, object, "target_variance");
    run->rmse[part] = cas_json_real(json, object, "rmse");
  }
  g_array_unref(run->history.points);
  run->history.points = read_array(reader, reader->root, "points", sizeof(CasPoint));
  read_encoder(reader, run);
  read_list(reader, "individuals", read_individual);
  read_list(reader, "generations", read_population);
  int epoch = 0;
  for (int i = 0; i < cas_json_length(json, reader->root, "frames") && !json->bad_member; i++) {
    CasFrame *frame = read_frame(reader, cas_json_item(json, reader->root, "frames", i), epoch);
    g_ptr_array_add(run->history.frames, frame);
    epoch = frame->event.epoch;
  }
  require(reader, run->history.frames->len > 0, "frames");
  require(reader, (run->outcome == CAS_OUTCOME_RUNNING) == reader->under_way, "outcome");
  require(reader,
          json->bad_member || reader->under_way || cas_run_last_frame(run)->event.network->weights,
          "weights");
}

static CasRun *parse(JsonObject *root, GBytes *numbers, gboolean under_way, GError **error) {
  int n_words = (int)(g_bytes_get_size(numbers) / 4);
  g_autoptr(CasRun) run = cas_run_new(cas_setup_new());
  g_autoptr(GPtrArray) individuals =
      g_ptr_array_new_with_free_func((GDestroyNotify)cas_individual_unref);
  g_autoptr(GPtrArray) populations =
      g_ptr_array_new_with_free_func((GDestroyNotify)cas_population_unref);
  Reader reader = {{NULL},      root,        g_bytes_get_data(numbers, NULL),
                   n_words,     n_words,     run->setup,
                   individuals, populations, under_way};
  require(&reader, g_str_equal(cas_json_text(&reader.json, root, "format"), CAS_RUN_FORMAT),
          "format");
  int version = cas_json_int(&reader.json, root, "version", 1, G_MAXINT);
  const char *algorithm = cas_json_text(&reader.json, root, "algorithm");
  run->setup->algorithm = cas_algorithm_find(algorithm, NULL, NULL);
  if (version > CAS_RUN_VERSION || (!run->setup->algorithm && !reader.json.bad_member)) {
    cas_error_set(error, CAS_ERROR_RUN_FILE,
                  _("This run was saved by a newer Cascade Lab. Update to open it."));
    return NULL;
  }
  if (!reader.json.bad_member)
    read_run(&reader, run);
  if (!reader.json.bad_member)
    return g_steal_pointer(&run);
  cas_error_set(error, CAS_ERROR_RUN_FILE, _("The saved run is damaged: “%s” is missing or wrong."),
                reader.json.bad_member);
  return NULL;
}

CasRun *cas_run_unpack(GBytes *zip, gboolean under_way, GError **error) {
  g_autoptr(GError) failure = NULL;

  g_autoptr(GBytes) text = cas_zip_extract(zip, CAS_RUN_JSON, MAX_JSON_BYTES, &failure);
  g_autoptr(GBytes) numbers =
      text ? cas_zip_extract(zip, CAS_RUN_NUMBERS, MAX_NUMBER_BYTES, &failure) : NULL;
  g_autoptr(JsonParser) parser = numbers ? cas_json_parse(text, &failure) : NULL;
  if (!parser) {
    cas_error_set(error, CAS_ERROR_RUN_FILE, _("This is not a saved run, or it is damaged (%s)."),
                  failure->message);
    return NULL;
  }
  return parse(cas_json_root(parser), numbers, under_way, error);
}

CasRun *cas_run_load(const char *path, GError **error) {
  char *contents = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &contents, &size, error))
    return NULL;
  g_autoptr(GBytes) zip = g_bytes_new_take(contents, size);
  CasRun *run = cas_run_unpack(zip, FALSE, error);
  g_autofree char *file = g_filename_display_basename(path);
  if (!run)
    g_prefix_error(error, "%s: ", file);
  return run;
}

gboolean cas_is_run_file(const char *path) {
  if (cas_file_has_extension(path, CAS_RUN_EXTENSION))
    return TRUE;
  g_autoptr(GMappedFile) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
  g_autoptr(GBytes) zip = file ? g_mapped_file_get_bytes(file) : NULL;
  g_autoptr(GBytes) text = zip ? cas_zip_extract(zip, CAS_RUN_JSON, MAX_JSON_BYTES, NULL) : NULL;
  return text != NULL;
}
