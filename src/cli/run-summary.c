#include "cli/run-summary.h"

#include "cli/cli.h"
#include "cli/threshold-arguments.h"
#include "core/text-table.h"
#include "model/score-text.h"
#include "run/assessment.h"

static double reconstruction_error(const CasRun *run) {
  const GArray *curve = run->reconstruction;
  return curve->len > 0
             ? g_array_index(curve, CasPoint, curve->len - 1).measures.parts[CAS_TRAIN].loss
             : NAN;
}

static void add_part(JsonBuilder *json, const CasRun *run, CasPart part) {
  const CasSetup *setup = run->setup;
  const CasMeasures *measures = &cas_run_last_frame(run)->event.measures;
  cas_json_begin_object(json, cas_part_id(part));
  cas_json_add_int(json, "rows", setup->n_rows[part]);
  cas_json_add_real(json, "loss", setup->n_rows[part] > 0 ? measures->parts[part].loss : NAN);
  if (setup->encoding->task == CAS_TASK_CLASSIFICATION) {
    cas_json_add_real(json, "error_percent", cas_run_error(run, part));
    if (!setup->cross_entropy && setup->n_rows[part] > 0)
      cas_json_add_real(json, "squared_error_percent", 100.0 * measures->parts[part].loss);
  } else {
    cas_json_add_real(json, "rmse", run->rmse[part]);
    cas_json_add_real(json, "r2", cas_setup_score(setup, measures, part));
  }
  cas_score_write(&run->scores[part], setup->encoding->task, json);
  static const char *const uses[] = {"training", "choice", "cross-validation",
                                     "choice-and-training", "test"};
  cas_json_add_text(json, "used_for", uses[cas_run_row_use(run, cas_run_last_frame(run), part)]);
  json_builder_end_object(json);
}

static void add_question(JsonBuilder *json, const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasEncoding *encoding = setup->encoding;
  cas_json_begin_array(json, "target");
  for (int o = 0; o < (encoding->classes->len > 0 ? 1 : (int)encoding->outputs->len); o++)
    cas_json_add_text(json, NULL, cas_encoding_output(encoding, o)->column);
  json_builder_end_array(json);
  cas_json_add_flag(json, "target_guessed", setup->target_guessed);
  cas_json_add_text(json, "task", cas_task_id(encoding->task));
  cas_json_add_flag(json, "task_guessed", setup->task_guessed);
  cas_json_add_text(json, "split_by", cas_split_by_id(setup->split_by));
  if (encoding->sequences != CAS_SEQUENCES_NONE)
    cas_json_add_text(json, "sequences",
                      encoding->sequences == CAS_SEQUENCES_WHOLE ? "whole" : "each_step");
}

static void add_warnings(JsonBuilder *json, const CasRun *run) {
  const GPtrArray *classes = run->setup->encoding->classes;
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  if (run->unpredicted) {
    cas_json_begin_array(json, "never_predicted");
    for (guint i = 0; i < run->unpredicted->len; i++)
      cas_json_add_text(json, NULL, classes->pdata[g_array_index(run->unpredicted, int, i)]);
    json_builder_end_array(json);
  }
  for (guint i = 0; i < assessment.warnings->len; i++)
    g_printerr("%s\n", (const char *)assessment.warnings->pdata[i]);
}

static void add_frontier(JsonBuilder *json, const CasRun *run) {
  const CasFrontier *frontier = run->frontier;
  cas_json_add_int(json, "held_out_rows", frontier->n_rows);
  cas_json_add_real(json, "linear_held_out_loss", frontier->linear_loss);
  cas_json_begin_array(json, "frontier");
  for (int i = 0; i < cas_frontier_length(frontier); i++) {
    const CasFrontierPoint *point = cas_frontier_point(frontier, i);
    cas_json_begin_object(json, NULL);
    cas_json_add_int(json, "connections", point->connections);
    cas_json_add_int(json, "hidden_units", cas_network_hidden_units(point->trained.network));
    cas_json_add_real(json, "held_out_loss", point->loss);
    cas_json_add_flag(json, "chosen", i == run->chosen_point);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void add_threshold(JsonBuilder *json, const CasRun *run) {
  const CasThreshold *threshold = &run->certainty.threshold;
  cas_json_begin_object(json, "threshold");
  cas_json_add_text(json, "goal", cas_threshold_goal_ids[threshold->goal]);
  cas_json_add_text(json, "positive", run->setup->encoding->classes->pdata[threshold->positive]);
  cas_json_add_real(json, "probability", cas_threshold_probability(threshold));
  for (CasPart part = CAS_VALIDATION; part < CAS_N_PARTS; part++) {
    CasRates rates = cas_run_rates(run, part, threshold->positive);
    cas_json_begin_object(json, cas_part_id(part));
    cas_json_add_real(json, "recall_percent", rates.recall);
    cas_json_add_real(json, "precision_percent", rates.precision);
    cas_json_add_real(json, "f1_percent", rates.f1);
    json_builder_end_object(json);
  }
  json_builder_end_object(json);
}

void cas_cli_add_training(JsonBuilder *json, const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasEvent *result = &cas_run_last_frame(run)->event;
  cas_json_add_text(json, "algorithm", setup->algorithm->id);
  cas_json_add_text(json, "preset", setup->preset);
  cas_json_add_text(json, "device", setup->device_id);
  cas_json_add_text(json, "device_name", setup->device_name);
  cas_json_add_text(json, "device_reason", setup->device_reason);
  cas_json_add_int(json, "seed", (gint64)setup->seed);
  cas_json_add_text(json, "outcome", cas_outcome_ids[run->outcome]);
  cas_json_add_int(json, "hidden_units", cas_network_hidden_units(result->network));
  cas_json_add_int(json, "connections", cas_network_connections(result->network));
  cas_json_add_int(json, "epochs", result->epoch);
  if (result->population)
    cas_json_add_int(json, "generations", result->population->generation);
  cas_json_add_real(json, "train_seconds", run->seconds);
}

void cas_cli_report_json(const CasRun *run) {
  const CasSetup *setup = run->setup;
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  add_question(json, run);
  cas_cli_add_training(json, run);
  if (run->encoder) {
    cas_json_begin_object(json, "encoder");
    cas_json_add_text(json, "layers", cas_settings_text(setup->settings, "encoder"));
    cas_json_add_int(json, "connections", cas_network_connections(run->encoder));
    cas_json_add_real(json, "reconstruction_error", reconstruction_error(run));
    cas_json_add_real(json, "seconds", run->encoder_seconds);
    json_builder_end_object(json);
  }
  for (int part = 0; part < CAS_N_PARTS; part++)
    add_part(json, run, part);
  if (run->frontier)
    add_frontier(json, run);
  if (run->certainty.threshold.goal != CAS_GOAL_LIKELIEST)
    add_threshold(json, run);
  if (run->certainty.intervals)
    cas_json_add_int(json, "interval_rows", run->certainty.intervals->n_rows);
  add_warnings(json, run);
  cas_cli_print_json(json);
}

static void print_parts(const CasRun *run) {
  const CasSetup *setup = run->setup;
  gboolean classify = setup->encoding->task == CAS_TASK_CLASSIFICATION;
  const char *const headers[] = {"",
                                 setup->encoding->sequences == CAS_SEQUENCES_WHOLE ? _("Sequences")
                                                                                   : _("Rows"),
                                 _("Loss"),
                                 classify ? _("Error %") : _("RMSE"),
                                 _("Baseline"),
                                 classify ? _("Balanced accuracy %") : "R2"};
  g_autoptr(CasTextTable) table = cas_text_table_new("");
  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
    cas_text_table_add(table, headers[i]);
  cas_text_table_end_header(table);
  cas_run_add_scores(run, TRUE, table);
  g_autofree char *text = cas_text_table_to_text(table);
  g_print("%s", text);
}

void cas_cli_report_text(const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasEvent *result = &cas_run_last_frame(run)->event;
  g_print(_("%s on %s, seed %lld, %s\n"), _(setup->algorithm->name), setup->data_name,
          (long long)setup->seed, setup->device_name);
  if (setup->device_reason)
    g_print(_("Device: %s\n"), setup->device_reason);
  g_print("%s\n%s\n\n", setup->question, setup->split);
  g_print(_("Hidden units: %d   Connections: %d   Epochs: %d   Seconds: %.3f\n"),
          cas_network_hidden_units(result->network), cas_network_connections(result->network),
          result->epoch, run->seconds);
  if (run->encoder)
    g_print(_("Encoder: %d inputs to %d   Reconstruction error: %.4g   Seconds: %.3f\n"),
            run->encoder->n_inputs, run->encoder->n_outputs, reconstruction_error(run),
            run->encoder_seconds);
  g_print("%s\n", cas_outcome_describe(run->outcome));
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  if (assessment.choice)
    g_print("%s\n", assessment.choice);
  cas_cli_print_threshold(run);
  print_parts(run);
  g_autofree char *score = g_strjoin(" · ", assessment.headline, assessment.context, NULL);
  g_print("\n%s\n", score);
  for (guint i = 0; i < assessment.warnings->len; i++)
    g_print("%s\n", (const char *)assessment.warnings->pdata[i]);
}
