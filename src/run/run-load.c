#include "algorithms/encoder.h"
#include "core/error.h"
#include "core/file.h"
#include "core/memory.h"
#include "core/zip.h"
#include "data/encoding-json.h"
#include "network/metrics.h"
#include "run/certainty-file.h"
#include "run/choice.h"
#include "run/forecast-file.h"
#include "run/network-file.h"
#include "run/population-file.h"
#include "run/rows-file.h"
#include "run/run-file.h"

/* Version 1 wrote out every shape, so a long cascade's text could pass the limit on JSON. */
#define MAX_VERSION_1_BYTES (1 << 30)
#define VERSION_1_START "{\"format\":\"" CAS_RUN_FORMAT "\",\"version\":1,"
#define VERSION_1_SHAPES ",\"shapes\":[{\"groups\":["
#define VERSION_1_END "}]}]}"
#define LARGE_JSON_BYTES (1 << 20)
#define PARSED_SIZE 16 /* bytes of memory for each of JSON */

/* Version 1 stores these as they lie in memory. */
G_STATIC_ASSERT(sizeof(CasMeasures) == 36 && sizeof(CasPoint) == 44 && sizeof(CasConfusion) == 12);

static void require(CasRunReader *reader, gboolean condition, const char *name) {
  cas_json_require(&reader->json, condition, name);
}

static char *optional_text(CasJsonReader *json, JsonObject *object, const char *name) {
  return cas_json_has(object, name) ? g_strdup(cas_json_text(json, object, name)) : NULL;
}

/* The settings only tell how the run was made, so one that this release cannot take is passed over.
 */
static void read_settings(CasRunReader *reader, CasSetup *setup) {
  JsonObject *object = cas_json_object(&reader->json, reader->root, "settings");
  setup->settings = cas_settings_new(setup->algorithm->settings);
  for (const CasSettingSpec *spec = setup->algorithm->settings; spec->key; spec++)
    if (cas_json_has(object, spec->key))
      cas_settings_set(setup->settings, spec->key,
                       cas_json_text(&(CasJsonReader){NULL}, object, spec->key), NULL);
  for (int i = 0; cas_json_has(reader->root, "automatic") &&
                  i < cas_json_length(&reader->json, reader->root, "automatic");
       i++)
    cas_settings_mark_automatic(setup->settings,
                                cas_json_text_item(&reader->json, reader->root, "automatic", i));
}

static void read_setup(CasRunReader *reader, CasSetup *setup) {
  static const char *const losses[] = {"squared", "cross-entropy", NULL};
  CasJsonReader *json = &reader->json;
  JsonObject *root = reader->root;
  setup->data_name = g_strdup(cas_json_text(json, root, "data"));
  setup->preset = optional_text(json, root, "preset");
  setup->command = optional_text(json, root, "command");
  require(reader,
          g_ascii_string_to_unsigned(cas_json_text(json, root, "seed"), 10, 0, G_MAXUINT64,
                                     &setup->seed, NULL),
          "seed");
  setup->device_id = g_strdup(cas_json_text(json, root, "device"));
  setup->device_name = g_strdup(cas_json_text(json, root, "device_name"));
  setup->cross_entropy = cas_json_choice(json, root, "loss", losses);
  read_settings(reader, setup);
  setup->encoding = cas_encoding_read(json, root, reader->version);

  g_array_unref(setup->scatter);
  g_array_unref(setup->actual);
  setup->scatter = cas_read_array(reader, root, "scatter", sizeof(float));
  setup->actual = cas_read_array(reader, root, "actual", sizeof(float));
}

static void read_question(CasRunReader *reader, CasSetup *setup) {
  CasJsonReader *json = &reader->json;
  JsonObject *root = reader->root;
  setup->question = g_strdup(cas_json_text(json, root, "question"));
  setup->target_guessed = cas_json_int(json, root, "target_guessed", 0, 1);
  setup->task_guessed = cas_json_int(json, root, "task_guessed", 0, 1);
  setup->split = g_strdup(cas_json_text(json, root, "split"));
  setup->split_by = cas_read_split_by(json, root);
  setup->group_column = optional_text(json, root, "group_column");
  guint n_classes = setup->encoding->classes->len;
  int n_answers = n_classes > 0 ? 1 : (int)setup->encoding->outputs->len;
  require(reader, cas_json_length(json, root, "baseline") == n_answers, "baseline");
  setup->baseline = g_array_new(FALSE, FALSE, sizeof(double));
  for (int i = 0; i < n_answers && !json->bad_member; i++) {
    double answer = cas_json_real_item(json, root, "baseline", i);
    require(reader, n_classes == 0 || (answer >= 0 && answer < n_classes), "baseline");
    g_array_append_val(setup->baseline, answer);
  }
}

CasSplitBy cas_read_split_by(CasJsonReader *json, JsonObject *object) {
  const char *id = cas_json_text(json, object, "split_by");
  for (CasSplitBy split_by = CAS_SPLIT_RANDOM; split_by <= CAS_SPLIT_NONE; split_by++)
    if (g_str_equal(id, cas_split_by_id(split_by)))
      return split_by;
  cas_json_reject(json, "split_by");
  return CAS_SPLIT_RANDOM;
}

static void read_encoder(CasRunReader *reader, CasRun *run) {
  CasJsonReader *json = &reader->json;
  int n_codes = cas_encoder_code_size(run->setup->settings);
  int n_inputs = (int)run->setup->encoding->inputs->len;
  require(reader, n_codes < n_inputs, "encoder");
  if (n_codes > 0 && cas_json_has(reader->root, "reconstruction")) {
    g_array_unref(run->reconstruction);
    run->reconstruction = cas_read_array(reader, reader->root, "reconstruction", sizeof(CasPoint));
    run->encoder_seconds = cas_json_real(json, reader->root, "encoder_seconds");
  }
  if (n_codes == 0 || (reader->under_way && !cas_json_has(reader->root, "encoder")))
    return;
  run->encoder =
      cas_read_weighted(reader, cas_json_object(json, reader->root, "encoder"), n_inputs, n_codes);
  require(reader, !run->encoder->mask, "encoder");
}

static void read_list(CasRunReader *reader, const char *name,
                      void (*read)(CasRunReader *, JsonObject *)) {
  CasJsonReader *json = &reader->json;
  for (int i = 0; i < cas_json_length(json, reader->root, name) && !json->bad_member; i++)
    read(reader, cas_json_item(json, reader->root, name, i));
}

static void read_predictions(CasRunReader *reader, JsonObject *object, CasFrame *frame) {
  guint n_classes = reader->setup->encoding->classes->len;
  if (cas_json_has(object, "confusion"))
    frame->confusion = cas_read_array(reader, object, "confusion", sizeof(CasConfusion));
  for (guint i = 0; frame->confusion && i < frame->confusion->len; i++) {
    const CasConfusion *cell = &g_array_index(frame->confusion, CasConfusion, i);
    require(reader,
            (guint)cell->actual < n_classes && (guint)cell->predicted < n_classes &&
                cell->count > 0,
            "confusion");
  }
  if (cas_json_has(object, "predictions")) {
    frame->predictions = cas_read_array(reader, object, "predictions", sizeof(float));
    require(reader, frame->predictions->len == reader->setup->actual->len, "predictions");
  }
}

static void read_candidates(CasRunReader *reader, JsonObject *object, CasEvent *event) {
  if (!cas_json_has(object, "candidates"))
    return;
  event->candidates = cas_read_array(reader, object, "candidates", sizeof(float));
  gsize count = event->candidates->len;
  gsize width = cas_candidate_floats(event->network);
  require(reader, count <= CAS_MAX_CANDIDATE_FLOATS && count == event->n_scores * width,
          "candidates");
  for (gsize i = 0; !reader->json.bad_member && i < count; i += width) {
    float activation = g_array_index(event->candidates, float, i);
    require(reader,
            activation >= 0 && activation < (float)g_strv_length((char **)cas_activation_ids),
            "candidates");
  }
}

static CasFrame *read_frame(CasRunReader *reader, JsonObject *object, int earliest_epoch) {
  CasJsonReader *json = &reader->json;
  g_autoptr(CasNetwork) network = cas_read_network(reader, object);

  g_autoptr(GArray) scores = cas_read_array(reader, object, "scores", sizeof(float));
  CasEvent event = {
      .kind = cas_json_choice(json, object, "event", cas_event_ids),
      .epoch = cas_json_int(json, object, "epoch", earliest_epoch, G_MAXINT),
      .network = network,
      .frozen_groups = cas_json_int(json, object, "frozen_groups", 0, network->n_groups - 1),
      .stage = cas_json_int(json, object, "stage", 0, G_MAXINT),
      .n_scores = (int)scores->len,
      .scores = (float *)scores->data,
      .population = cas_read_frame_population(reader, object),
  };
  cas_read_exactly(reader, object, "measures", &event.measures, sizeof event.measures);
  CasFrame *frame = cas_frame_new(&event);
  frame->seconds = cas_json_has(object, "seconds") ? cas_json_real(json, object, "seconds") : 0;
  read_predictions(reader, object, frame);
  read_candidates(reader, object, &frame->event);
  return frame;
}

static double optional_real(CasJsonReader *json, JsonObject *object, const char *name) {
  return cas_json_has(object, name) ? cas_json_real(json, object, name) : NAN;
}

static void read_scores(CasRunReader *reader, JsonObject *root, CasRun *run) {
  CasJsonReader *json = &reader->json;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    JsonObject *object = cas_json_object(json, root, cas_part_id(part));
    run->rmse[part] = cas_json_real(json, object, "rmse");
    run->scores[part] =
        (CasScore){cas_run_error(run, part), optional_real(json, object, "baseline"),
                   optional_real(json, object, "effective_rows"),
                   optional_real(json, object, "balanced_accuracy")};
  }
  run->validation_loss = optional_real(json, root, "validation_loss");
  if (cas_json_has(root, "stretches"))
    run->stretches = cas_read_array(reader, root, "stretches", sizeof(float));
  if (cas_json_has(root, "unpredicted"))
    run->unpredicted = cas_read_array(reader, root, "unpredicted", sizeof(int));
  for (guint i = 0; run->unpredicted && i < run->unpredicted->len; i++)
    require(reader, g_array_index(run->unpredicted, guint, i) < run->setup->encoding->classes->len,
            "unpredicted");
}

/* The frames and, unless the run is under way, the scores of the last. */
static void read_result(CasRunReader *reader, JsonObject *root, CasRun *run) {
  CasJsonReader *json = &reader->json;
  int epoch = 0;
  for (int i = 0; i < cas_json_length(json, root, "frames") && !json->bad_member; i++) {
    CasFrame *frame = read_frame(reader, cas_json_item(json, root, "frames", i), epoch);
    g_ptr_array_add(run->history.frames, frame);
    epoch = frame->event.epoch;
  }
  require(reader, run->history.frames->len > 0, "frames");
  if (json->bad_member || reader->under_way)
    return;
  require(reader, cas_run_last_frame(run)->event.network->weights != NULL, "weights");
  read_scores(reader, root, run);
  cas_read_certainty(reader, root, run);
}

static void read_point(CasRunReader *reader, JsonObject *object, CasRun *run) {
  int index = cas_frontier_length(run->frontier);
  CasRun *result =
      index == run->chosen_point ? cas_run_result(run) : cas_run_new(cas_setup_ref(run->setup));
  g_ptr_array_add(run->results, result);
  if (index != run->chosen_point)
    read_result(reader, object, result);
  if (reader->json.bad_member)
    return;
  result->outcome = run->outcome;
  const CasEvent *event = &cas_run_last_frame(result)->event;
  CasFrontierPoint point = {{cas_network_ref(event->network), event->measures},
                            cas_network_connections(event->network) +
                                (run->encoder ? cas_network_connections(run->encoder) : 0),
                            .loss = cas_json_real(&reader->json, object, "loss")};
  g_array_append_val(run->frontier->points, point);
  require(reader,
          isfinite(point.loss) && point.loss >= 0 && event->kind == CAS_EVENT_FINISHED &&
              event->epoch == cas_run_last_frame(run)->event.epoch &&
              cas_frontier_within(run->frontier, point.connections - 1) == index - 1,
          "frontier");
}

static void read_frontier(CasRunReader *reader, JsonObject *object, CasRun *run) {
  CasJsonReader *json = &reader->json;
  int n_points = cas_json_length(json, object, "points");
  require(reader, n_points > 0 && n_points <= CAS_MAX_FRONTIER_POINTS, "frontier");
  run->frontier = cas_frontier_new();
  run->results = g_ptr_array_new_with_free_func((GDestroyNotify)cas_run_unref);
  run->frontier->n_rows = cas_json_int(json, object, "rows", 1, G_MAXINT);
  run->frontier->linear_loss = cas_json_real(json, object, "linear_loss");
  run->chosen_point = cas_json_int(json, object, "chosen", 0, MAX(n_points - 1, 0));
  for (int i = 0; i < n_points && !json->bad_member; i++)
    read_point(reader, cas_json_item(json, object, "points", i), run);
}

static void read_run(CasRunReader *reader, CasRun *run) {
  CasJsonReader *json = &reader->json;
  read_setup(reader, run->setup);
  if (cas_json_has(reader->root, "baseline"))
    read_question(reader, run->setup);
  run->outcome = cas_json_choice(json, reader->root, "outcome", cas_outcome_ids);
  run->seconds = cas_json_real(json, reader->root, "seconds");
  for (int part = 0; part < CAS_N_PARTS; part++) {
    JsonObject *object = cas_json_object(json, reader->root, cas_part_id(part));
    run->setup->n_rows[part] = cas_json_int(json, object, "rows", part == CAS_TRAIN, G_MAXINT);
    run->setup->target_variance[part] = cas_json_real(json, object, "target_variance");
  }
  if (!json->bad_member && cas_json_has(reader->root, "kept_rows"))
    cas_read_kept_rows(reader);
  g_array_unref(run->history.points);
  run->history.points = cas_read_array(reader, reader->root, "points", sizeof(CasPoint));
  if (reader->version > 1)
    read_list(reader, "groups", cas_read_group);
  else if (reader->shape_ends->len == 0)
    read_list(reader, "shapes", cas_read_version_1_shape);
  read_encoder(reader, run);
  read_list(reader, "individuals", cas_read_individual);
  read_list(reader, "generations", cas_read_population);
  require(reader, (run->outcome == CAS_OUTCOME_RUNNING) == reader->under_way, "outcome");
  read_result(reader, reader->root, run);
  cas_check_individuals(reader, &run->history);
  if (!json->bad_member && !reader->under_way && cas_json_has(reader->root, "frontier"))
    read_frontier(reader, cas_json_object(json, reader->root, "frontier"), run);
  if (!json->bad_member && !reader->under_way && cas_json_has(reader->root, "forecast"))
    cas_read_forecast(reader, run);
}

static JsonParser *parse_json(GBytes *text, GError **error) {
  gsize size = g_bytes_get_size(text);
  if (size > CAS_RUN_MAX_JSON_BYTES) {
    cas_error_set(error, CAS_ERROR_RUN_FILE, _("its JSON cannot be read"));
    return NULL;
  }
  return size < LARGE_JSON_BYTES || cas_memory_require((double)size * PARSED_SIZE, error)
             ? cas_json_parse(text, error)
             : NULL;
}

/* Version 1 ends with its shapes. Parsed all at once, those of a thousand units would take
 * gigabytes, so they are taken one by one. */
static void read_version_1_shapes(CasRunReader *reader, const char *text) {
  for (const char *end = NULL; *text == '{' && !reader->json.bad_member;
       text = end + (*end == ',')) {
    end = strchr(text, ']');
    end = end && end[1] == '}' ? end + 2 : text;
    g_autoptr(GBytes) shape = g_bytes_new_static(text, end - text);
    g_autoptr(JsonParser) parser = parse_json(shape, NULL);
    cas_read_version_1_shape(reader, parser ? cas_json_root(parser) : NULL);
  }
}

/* `shapes` is the text of a version 1 run's list, if that is not in `root`. */
static CasRun *parse(JsonObject *root, const char *shapes, GBytes *numbers, gboolean under_way,
                     GError **error) {
  int n_words = (int)(g_bytes_get_size(numbers) / 4);
  g_autoptr(CasRun) run = cas_run_new(cas_setup_new());
  g_autoptr(GArray) links = cas_new_read_links();
  g_autoptr(GArray) shape_ends = g_array_new(FALSE, FALSE, sizeof(int));
  g_autoptr(GPtrArray) individuals =
      g_ptr_array_new_with_free_func((GDestroyNotify)cas_individual_unref);
  g_autoptr(GPtrArray) populations =
      g_ptr_array_new_with_free_func((GDestroyNotify)cas_population_unref);
  CasRunReader reader = {.links = links,
                         .shape_ends = shape_ends,
                         .root = root,
                         .words = g_bytes_get_data(numbers, NULL),
                         .n_words = n_words,
                         .unread = n_words,
                         .setup = run->setup,
                         .individuals = individuals,
                         .populations = populations,
                         .under_way = under_way};
  require(&reader, g_str_equal(cas_json_text(&reader.json, root, "format"), CAS_RUN_FORMAT),
          "format");
  reader.version = cas_json_int(&reader.json, root, "version", 1, G_MAXINT);
  const char *algorithm = cas_json_text(&reader.json, root, "algorithm");
  run->setup->algorithm = cas_algorithm_find(algorithm, NULL, NULL);
  if (reader.version > CAS_RUN_VERSION || (!run->setup->algorithm && !reader.json.bad_member)) {
    cas_error_set(error, CAS_ERROR_RUN_FILE,
                  _("This run was saved by a newer Cascade Lab. Update to open it."));
    return NULL;
  }
  if (shapes)
    read_version_1_shapes(&reader, shapes);
  if (!reader.json.bad_member)
    read_run(&reader, run);
  if (!reader.json.bad_member)
    return g_steal_pointer(&run);
  cas_error_set(error, CAS_ERROR_RUN_FILE, _("The saved run is damaged: “%s” is missing or wrong."),
                reader.json.bad_member);
  return NULL;
}

CasRun *cas_run_read(JsonObject *root, GBytes *numbers, gboolean under_way, GError **error) {
  return parse(root, NULL, numbers, under_way, error);
}

/* If the text is just as version 1 wrote it: where its list of shapes starts. `rest` gets the JSON
 * without them. The text ends in a zero byte, as all that cas_zip_extract() gives does. */
static const char *cut_off_shapes(GBytes *text, GBytes **rest) {
  gsize size = 0;
  const char *start = g_bytes_get_data(text, &size);
  const char *cut =
      size > 0 && g_str_has_prefix(start, VERSION_1_START) && g_str_has_suffix(start, VERSION_1_END)
          ? strstr(start, VERSION_1_SHAPES)
          : NULL;
  if (!cut) {
    *rest = g_bytes_ref(text);
    return NULL;
  }
  *rest = g_string_free_to_bytes(g_string_append_c(g_string_new_len(start, cut - start), '}'));
  return strchr(cut, '{');
}

static GBytes *extract_json(GBytes *zip, GError **error) {
  /* A growing buffer takes up to twice its contents. */
  double affordable = fmax(cas_memory_available() / 2, LARGE_JSON_BYTES);
  return cas_zip_extract(zip, CAS_RUN_JSON, (gsize)fmin(MAX_VERSION_1_BYTES, affordable), error);
}

CasRun *cas_run_unpack(GBytes *zip, gboolean under_way, GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GBytes) text = extract_json(zip, &failure);
  g_autoptr(GBytes) numbers =
      text ? cas_zip_extract(zip, CAS_RUN_NUMBERS, CAS_RUN_MAX_NUMBER_BYTES, &failure) : NULL;
  g_autoptr(GBytes) rest = NULL;
  const char *shapes = numbers ? cut_off_shapes(text, &rest) : NULL;
  g_autoptr(JsonParser) parser = numbers ? parse_json(rest, &failure) : NULL;
  if (!parser) {
    cas_error_set(error, CAS_ERROR_RUN_FILE, _("This is not a saved run, or it is damaged (%s)."),
                  failure->message);
    return NULL;
  }
  return parse(cas_json_root(parser), shapes, numbers, under_way, error);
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

CasModel *cas_run_load_model(const char *path, GError **error) {
  g_autoptr(CasRun) run = cas_run_load(path, error);
  return run ? cas_run_model(run) : NULL;
}

gboolean cas_is_run_file(const char *path) {
  if (cas_file_has_extension(path, CAS_RUN_EXTENSION))
    return TRUE;
  g_autoptr(GMappedFile) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
  g_autoptr(GBytes) zip = file ? g_mapped_file_get_bytes(file) : NULL;
  g_autoptr(GBytes) text = zip ? extract_json(zip, NULL) : NULL;
  return text != NULL;
}
