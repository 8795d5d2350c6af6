#include "core/error.h"
#include "core/file.h"
#include "core/zip.h"
#include "data/encoding-json.h"
#include "run/certainty-file.h"
#include "run/forecast-file.h"
#include "run/network-file.h"
#include "run/population-file.h"
#include "run/rows-file.h"
#include "run/run-file.h"

static void write_setup(CasRunWriter *writer, const CasSetup *setup) {
  JsonBuilder *json = writer->json;
  g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, setup->seed);
  cas_json_add_text(json, "data", setup->data_name);
  cas_json_add_text(json, "algorithm", setup->algorithm->id);
  cas_json_add_text(json, "preset", setup->preset);
  cas_json_add_text(json, "command", setup->command);
  cas_json_add_text(json, "seed", seed);
  cas_json_add_text(json, "device", setup->device_id);
  cas_json_add_text(json, "device_name", setup->device_name);
  cas_json_add_text(json, "loss", setup->cross_entropy ? "cross-entropy" : "squared");
  cas_json_begin_object(json, "settings");
  for (const CasSettingSpec *spec = cas_settings_specs(setup->settings); spec->key; spec++)
    cas_json_add_text(json, spec->key, cas_settings_text(setup->settings, spec->key));
  json_builder_end_object(json);
  cas_json_begin_array(json, "automatic");
  for (const CasSettingSpec *spec = cas_settings_specs(setup->settings); spec->key; spec++)
    if (cas_settings_was_automatic(setup->settings, spec->key))
      cas_json_add_text(json, NULL, spec->key);
  json_builder_end_array(json);

  cas_encoding_write(setup->encoding, json);
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(float));
  cas_write_array(writer, "scatter", writer->omits_rows ? none : setup->scatter);
  cas_write_array(writer, "actual", writer->omits_rows ? none : setup->actual);
  if (!writer->omits_rows)
    cas_write_kept_rows(writer, setup);
}

static void write_question(JsonBuilder *json, const CasSetup *setup) {
  cas_json_add_text(json, "question", setup->question);
  cas_json_add_int(json, "target_guessed", setup->target_guessed);
  cas_json_add_int(json, "task_guessed", setup->task_guessed);
  cas_json_add_text(json, "split", setup->split);
  cas_json_add_text(json, "split_by", cas_split_by_id(setup->split_by));
  cas_json_add_text(json, "group_column", setup->group_column);
  cas_json_begin_array(json, "baseline");
  for (guint i = 0; i < setup->baseline->len; i++)
    cas_json_add_real(json, NULL, g_array_index(setup->baseline, double, i));
  json_builder_end_array(json);
}

static void write_frame(CasRunWriter *writer, const CasFrame *frame) {
  const CasEvent *event = &frame->event;
  cas_json_begin_object(writer->json, NULL);
  cas_json_add_text(writer->json, "event", cas_event_ids[event->kind]);
  cas_json_add_int(writer->json, "epoch", event->epoch);
  cas_json_add_int(writer->json, "stage", event->stage);
  cas_json_add_real(writer->json, "seconds", frame->seconds);
  cas_json_add_int(writer->json, "frozen_groups", event->frozen_groups);
  cas_write_network(writer, event->network);
  cas_write_words(writer, "measures", &event->measures, sizeof event->measures);
  cas_write_words(writer, "scores", event->scores, event->n_scores * sizeof(float));
  cas_write_array(writer, "candidates", event->candidates);
  if (event->population && writer->stride > 0) {
    cas_json_add_int(writer->json, "generation", event->population->generation);
    if (event->population->generation == (int)writer->populations->len)
      g_ptr_array_add(writer->populations, event->population);
  }
  cas_write_array(writer, "confusion", frame->confusion);
  if (!writer->omits_rows)
    cas_write_array(writer, "predictions", frame->predictions);
  json_builder_end_object(writer->json);
}

/* Generations stay or go together, as each refers to the ones before. */
static void write_frames(CasRunWriter *writer, const GPtrArray *frames) {
  cas_json_begin_array(writer->json, "frames");
  for (guint i = 0; i < frames->len; i++) {
    const CasFrame *frame = frames->pdata[i];
    if (i == frames->len - 1 ||
        (writer->stride > 0 && (i % writer->stride == 0 || frame->event.population)))
      write_frame(writer, frame);
  }
  json_builder_end_array(writer->json);
}

static void write_encoder(CasRunWriter *writer, const CasRun *run) {
  if (run->reconstruction->len > 0) {
    cas_write_array(writer, "reconstruction", run->reconstruction);
    cas_json_add_real(writer->json, "encoder_seconds", run->encoder_seconds);
  }
  if (!run->encoder)
    return;
  cas_json_begin_object(writer->json, "encoder");
  cas_write_network(writer, run->encoder);
  json_builder_end_object(writer->json);
}

static void write_scores(CasRunWriter *writer, const CasRun *run) {
  JsonBuilder *json = writer->json;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    cas_json_begin_object(json, cas_part_id(part));
    cas_json_add_int(json, "rows", run->setup->n_rows[part]);
    cas_json_add_real(json, "target_variance", run->setup->target_variance[part]);
    cas_json_add_real(json, "rmse", run->rmse[part]);
    cas_json_add_real(json, "baseline", run->scores[part].baseline);
    cas_json_add_real(json, "effective_rows", run->scores[part].effective_rows);
    cas_json_add_real(json, "balanced_accuracy", run->scores[part].balanced_accuracy);
    json_builder_end_object(json);
  }
  cas_write_array(writer, "unpredicted", run->unpredicted);
  if (!isnan(run->validation_loss))
    cas_json_add_real(json, "validation_loss", run->validation_loss);
  cas_write_array(writer, "stretches", run->stretches);
  cas_write_certainty(writer, &run->certainty);
}

/* The chosen point's frame and scores are the run's own. */
static void write_frontier(CasRunWriter *writer, const CasRun *run) {
  JsonBuilder *json = writer->json;
  cas_json_begin_object(json, "frontier");
  cas_json_add_int(json, "rows", run->frontier->n_rows);
  cas_json_add_real(json, "linear_loss", run->frontier->linear_loss);
  cas_json_add_int(json, "chosen", run->chosen_point);
  cas_json_begin_array(json, "points");
  for (int i = 0; i < cas_frontier_length(run->frontier); i++) {
    const CasRun *result = run->results->pdata[i];
    cas_json_begin_object(json, NULL);
    cas_json_add_real(json, "loss", cas_frontier_point(run->frontier, i)->loss);
    if (i != run->chosen_point) {
      write_frames(writer, result->history.frames);
      write_scores(writer, result);
    }
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static void write_run(CasRunWriter *writer, const CasRun *run) {
  JsonBuilder *json = writer->json;
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "format", CAS_RUN_FORMAT);
  cas_json_add_int(json, "version", CAS_RUN_VERSION);
  cas_json_add_text(json, "written_by", "Cascade Lab " CAS_VERSION);
  write_setup(writer, run->setup);
  if (run->setup->baseline)
    write_question(json, run->setup);
  cas_json_add_text(json, "outcome", cas_outcome_ids[run->outcome]);
  cas_json_add_real(json, "seconds", run->seconds);
  write_scores(writer, run);
  write_encoder(writer, run);
  cas_write_array(writer, "points", run->history.points);
  write_frames(writer, run->history.frames);
  if (run->frontier)
    write_frontier(writer, run);
  if (run->forecast)
    cas_write_forecast(writer, run->forecast);
  cas_write_evolution(writer);
  cas_write_groups(writer);
  json_builder_end_object(json);
}

/* The reader is the judge of what opens. A checkpoint, which is only a cache, is spared the cost.
 */
static gboolean opens(const CasRun *run, JsonNode *root, GBytes *numbers) {
  if (run->outcome == CAS_OUTCOME_RUNNING)
    return TRUE;
  g_autoptr(CasRun) read = cas_run_read(json_node_get_object(root), numbers, FALSE, NULL);
  return read != NULL;
}

/* Makes the archive's two parts; FALSE if they would not open. */
static gboolean write_parts(const CasRun *run, guint stride, gboolean omits_rows,
                            GBytes **description, GBytes **numbers) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) link_set = cas_new_link_set();
  g_autoptr(GPtrArray) individuals = g_ptr_array_new();
  g_autoptr(GPtrArray) populations = g_ptr_array_new();
  CasRunWriter writer = {json,     g_byte_array_new(), FALSE,       stride,    links,
                         link_set, individuals,        populations, omits_rows};
  write_run(&writer, run);
  g_autoptr(JsonNode) root = json_builder_get_root(json);
  char *text = json_to_string(root, FALSE);
  *description = g_bytes_new_take(text, strlen(text));
  *numbers = g_byte_array_free_to_bytes(writer.numbers);
  return !writer.overflowed && g_bytes_get_size(*description) <= CAS_RUN_MAX_JSON_BYTES &&
         opens(run, root, *numbers);
}

static GBytes *pack(const CasRun *run, gboolean omits_rows, GError **error) {
  static const guint strides[] = {1, 4, 32, 0};
  for (gsize i = 0; i < G_N_ELEMENTS(strides); i++) {
    g_autoptr(GBytes) description = NULL;
    g_autoptr(GBytes) numbers = NULL;
    if (!write_parts(run, strides[i], omits_rows, &description, &numbers))
      continue;
    const CasZipEntry entries[] = {{CAS_RUN_JSON, description}, {CAS_RUN_NUMBERS, numbers}};
    return cas_zip_pack(entries, G_N_ELEMENTS(entries), error);
  }
  cas_error_set(error, CAS_ERROR_RUN_FILE,
                _("The run was not saved, as it would not open again. A saved model has at most a "
                  "million inputs and units, 2 GiB of finite weights and 256 MiB of names."));
  return NULL;
}

GBytes *cas_run_pack(const CasRun *run, GError **error) {
  return pack(run, FALSE, error);
}

gboolean cas_run_save_as(const CasRun *run, gboolean omits_rows, const char *path, GError **error) {
  g_return_val_if_fail(run->outcome != CAS_OUTCOME_RUNNING, FALSE);
  g_autoptr(GBytes) zip = pack(run, omits_rows, error);
  return zip && cas_file_write(path, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip), error);
}

gboolean cas_run_save(const CasRun *run, const char *path, GError **error) {
  return cas_run_save_as(run, FALSE, path, error);
}
