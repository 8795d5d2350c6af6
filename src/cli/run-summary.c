#include "cli/run-summary.h"

#include "cli/cli.h"

static double error_percent(const CasRun *run, CasPart part) {
  int n_rows = run->setup->n_rows[part];
  return n_rows > 0 ? 100.0 * cas_run_last_frame(run)->event.measures.parts[part].wrong / n_rows
                    : NAN;
}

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
    cas_json_add_real(json, "error_percent", error_percent(run, part));
    if (!setup->cross_entropy && setup->n_rows[part] > 0)
      cas_json_add_real(json, "squared_error_percent", 100.0 * measures->parts[part].loss);
  } else {
    cas_json_add_real(json, "rmse", run->rmse[part]);
    cas_json_add_real(json, "r2", cas_setup_score(setup, measures, part));
  }
  json_builder_end_object(json);
}

void cas_cli_report_json(const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasEvent *result = &cas_run_last_frame(run)->event;
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "algorithm", setup->algorithm->id);
  cas_json_add_text(json, "preset", setup->preset);
  cas_json_add_text(json, "device", setup->device_id);
  cas_json_add_text(json, "device_name", setup->device_name);
  cas_json_add_int(json, "seed", (gint64)setup->seed);
  cas_json_add_text(json, "outcome", cas_outcome_ids[run->outcome]);
  cas_json_add_int(json, "hidden_units", cas_network_hidden_units(result->network));
  cas_json_add_int(json, "connections", cas_network_connections(result->network));
  cas_json_add_int(json, "epochs", result->epoch);
  if (result->population)
    cas_json_add_int(json, "generations", result->population->generation);
  cas_json_add_real(json, "train_seconds", run->seconds);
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
  cas_cli_print_json(json);
}

void cas_cli_report_text(const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasEvent *result = &cas_run_last_frame(run)->event;
  gboolean classify = setup->encoding->task == CAS_TASK_CLASSIFICATION;
  g_print(_("%s on %s, seed %lld, %s\n"), _(setup->algorithm->name), setup->data_name,
          (long long)setup->seed, setup->device_name);
  g_print(_("Hidden units: %d   Connections: %d   Epochs: %d   Seconds: %.3f\n"),
          cas_network_hidden_units(result->network), cas_network_connections(result->network),
          result->epoch, run->seconds);
  if (run->encoder)
    g_print(_("Encoder: %d inputs to %d   Reconstruction error: %.4g   Seconds: %.3f\n"),
            run->encoder->n_inputs, run->encoder->n_outputs, reconstruction_error(run),
            run->encoder_seconds);
  g_print("%s\n\n", cas_outcome_describe(run->outcome));
  cas_cli_print_padded(_("Rows"), -21);
  cas_cli_print_padded(_("Loss"), -12);
  cas_cli_print_padded(classify ? _("Error %") : _("RMSE"), -12);
  g_print("%s\n", classify ? "" : "       R2");
  for (int part = 0; part < CAS_N_PARTS; part++) {
    if (setup->n_rows[part] == 0)
      continue;
    cas_cli_print_padded(cas_part_label(part), 12);
    g_print("%9d%12.4g", setup->n_rows[part], result->measures.parts[part].loss);
    if (classify)
      g_print("%12.2f\n", error_percent(run, part));
    else
      g_print("%12.4g%9.4f\n", run->rmse[part], cas_setup_score(setup, &result->measures, part));
  }
  if (cas_setup_cross_validates(setup) && setup->n_rows[CAS_VALIDATION] > 0)
    g_print(_("\nThe network learnt from the validation rows too, so their figures are "
              "cross-validated.\n"));
}
