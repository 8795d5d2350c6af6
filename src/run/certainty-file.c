#include "run/certainty-file.h"

#include "run/network-file.h"
#include "run/threshold.h"

G_STATIC_ASSERT(sizeof(CasProbabilityBin) == 12);

void cas_write_certainty(CasRunWriter *writer, const CasCertainty *certainty) {
  JsonBuilder *json = writer->json;
  if (certainty->intervals) {
    cas_json_begin_object(json, "intervals");
    cas_json_add_int(json, "rows", certainty->intervals->n_rows);
    cas_json_add_int(json, "chose_network", certainty->intervals->chose_network);
    cas_write_array(writer, "inputs", certainty->intervals->inputs);
    cas_write_array(writer, "scores", certainty->intervals->scores);
    cas_write_network(writer, certainty->intervals->sizes);
    json_builder_end_object(json);
  }
  if (certainty->bins[CAS_TRAIN]) {
    cas_json_begin_object(json, "probabilities");
    for (int part = 0; part < CAS_N_PARTS; part++)
      cas_write_array(writer, cas_part_id(part), certainty->bins[part]);
    cas_write_array(writer, "unlearnt", certainty->unlearnt_bins);
    json_builder_end_object(json);
  }
  if (certainty->threshold.goal != CAS_GOAL_LIKELIEST) {
    cas_json_begin_object(json, "threshold");
    cas_json_add_text(json, "goal", cas_threshold_goal_ids[certainty->threshold.goal]);
    cas_json_add_int(json, "positive", certainty->threshold.positive);
    cas_json_add_real(json, "wanted", certainty->threshold.wanted);
    cas_json_add_int(json, "step", certainty->threshold.step);
    json_builder_end_object(json);
  }
}

static CasIntervals *read_intervals(CasRunReader *reader, JsonObject *object,
                                    const CasNetwork *kept) {
  CasJsonReader *json = &reader->json;
  CasIntervals *intervals = cas_intervals_new();
  intervals->n_rows = cas_json_int(json, object, "rows", 1, G_MAXINT);
  intervals->chose_network =
      cas_json_has(object, "chose_network") && cas_json_int(json, object, "chose_network", 0, 1);
  g_array_unref(intervals->inputs);
  g_array_unref(intervals->scores);
  intervals->inputs = cas_read_array(reader, object, "inputs", sizeof(int));
  intervals->scores = cas_read_array(reader, object, "scores", sizeof(float));
  gboolean is_sound =
      reader->setup->encoding->task == CAS_TASK_REGRESSION &&
      intervals->inputs->len <= (guint)kept->n_inputs &&
      intervals->scores->len == (gsize)cas_intervals_n_scores(intervals) * kept->n_outputs;
  for (guint i = 0; i < intervals->inputs->len; i++)
    is_sound &= g_array_index(intervals->inputs, guint, i) < (guint)kept->n_inputs;
  for (guint i = 0; i < intervals->scores->len; i++)
    is_sound &= isfinite(g_array_index(intervals->scores, float, i)) &&
                g_array_index(intervals->scores, float, i) >= 0;
  cas_json_require(json, is_sound, "intervals");
  if (!json->bad_member)
    intervals->sizes = cas_read_weighted(
        reader, object, (int)intervals->inputs->len + kept->n_outputs, kept->n_outputs);
  return intervals;
}

static GArray *read_bins(CasRunReader *reader, JsonObject *object, const char *name, int n_rows) {
  if (!cas_json_has(object, name))
    return NULL;
  GArray *bins = cas_read_array(reader, object, name, sizeof(CasProbabilityBin));
  double total = 0;
  for (guint i = 0; i < bins->len; i++) {
    const CasProbabilityBin *bin = &g_array_index(bins, CasProbabilityBin, i);
    cas_json_require(&reader->json,
                     bin->step > (i > 0 ? bin[-1].step : 0) && bin->step <= CAS_THRESHOLD_STEPS &&
                         bin->rows[0] >= 0 && bin->rows[1] >= 0,
                     "probabilities");
    total += (double)bin->rows[0] + bin->rows[1];
  }
  cas_json_require(&reader->json, total > 0 && total <= n_rows, "probabilities");
  return bins;
}

static CasThreshold read_threshold(CasJsonReader *json, JsonObject *object) {
  CasThreshold threshold = {cas_json_choice(json, object, "goal", cas_threshold_goal_ids),
                            cas_json_int(json, object, "positive", 0, 1),
                            cas_json_real(json, object, "wanted"),
                            cas_json_int(json, object, "step", 1, CAS_THRESHOLD_STEPS - 1)};
  cas_json_require(json, threshold.wanted >= 0 && threshold.wanted <= 100, "wanted");
  return threshold;
}

void cas_read_certainty(CasRunReader *reader, JsonObject *object, CasRun *run) {
  CasJsonReader *json = &reader->json;
  CasCertainty *certainty = &run->certainty;
  const CasSetup *setup = run->setup;
  if (cas_json_has(object, "intervals"))
    certainty->intervals = read_intervals(reader, cas_json_object(json, object, "intervals"),
                                          cas_run_last_frame(run)->event.network);
  if (!cas_json_has(object, "probabilities"))
    return;
  JsonObject *bins = cas_json_object(json, object, "probabilities");
  for (int part = 0; part < CAS_N_PARTS; part++)
    certainty->bins[part] = read_bins(reader, bins, cas_part_id(part), setup->n_rows[part]);
  certainty->unlearnt_bins = read_bins(reader, bins, "unlearnt", setup->n_rows[CAS_VALIDATION]);
  cas_json_require(json, setup->encoding->classes->len == 2 && certainty->bins[CAS_TRAIN],
                   "probabilities");
  if (cas_json_has(object, "threshold"))
    certainty->threshold = read_threshold(json, cas_json_object(json, object, "threshold"));
}
