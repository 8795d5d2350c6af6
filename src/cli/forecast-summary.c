#include "cli/forecast-summary.h"

#include "cli/cli.h"
#include "cli/run-summary.h"
#include "core/text-table.h"
#include "forecast/forecaster.h"

/* Of the steps ahead, in the summary. */
#define MAX_SHOWN_STEPS 24

static void add_backtests(JsonBuilder *json, const CasBacktestScore *score) {
  cas_json_begin_object(json, cas_part_id(CAS_TEST));
  cas_json_add_int(json, "origins", score->n_origins);
  cas_json_add_int(json, "rows", score->n_values);
  cas_json_add_real(json, "mae", score->mae);
  cas_json_add_real(json, "rmse", score->rmse);
  cas_json_add_real(json, "baseline_mae", score->baseline_mae);
  cas_json_add_real(json, "baseline_rmse", score->baseline_rmse);
  cas_json_add_real(json, "coverage_percent", score->inside);
  cas_json_add_text(json, "used_for", "test");
  json_builder_end_object(json);
}

static void add_methods(JsonBuilder *json, const CasForecast *forecast) {
  cas_json_begin_object(json, "methods");
  for (CasForecastMethod method = 0; method < CAS_N_METHODS; method++) {
    cas_json_begin_object(json, cas_forecast_method_ids[method]);
    cas_json_add_real(json, "share", cas_forecast_share(forecast, method));
    cas_json_add_real(json, "mae", forecast->score.method_mae[method]);
    json_builder_end_object(json);
  }
  json_builder_end_object(json);
}

static void add_series(JsonBuilder *json, const CasForecast *forecast) {
  cas_json_begin_array(json, "series");
  for (int s = 0; s < forecast->history->n_series; s++) {
    const CasSeries *series = &forecast->history->series[s];
    const CasSeriesFit *fit = forecast->forecaster->fits->pdata[s];
    g_autofree char *last =
        cas_clock_label(&forecast->format->clock, series->first + series->n_steps - 1);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "name", series->name);
    cas_json_add_int(json, "steps", series->n_steps);
    cas_json_add_text(json, "last", last);
    cas_json_add_text(json, "transform",
                      fit->transform.power == 0   ? "logarithm"
                      : fit->transform.power == 1 ? "none"
                                                  : "square-root");
    cas_json_add_flag(json, "differenced", fit->transform.is_differenced);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void add_forecast(JsonBuilder *json, const CasForecast *forecast) {
  const CasSeasons *seasons = &forecast->forecaster->seasons;
  cas_json_begin_object(json, "forecast");
  cas_json_add_int(json, "horizon", forecast->horizon);
  cas_json_add_text(json, "time", forecast->format->time[CAS_TIME_MAIN].name);
  cas_json_add_text(json, "verdict", cas_forecast_verdict_ids[forecast->score.verdict]);
  cas_json_begin_array(json, "seasons");
  for (int s = 0; s < seasons->count; s++)
    cas_json_add_real(json, NULL, seasons->lengths[s]);
  json_builder_end_array(json);
  cas_json_add_int(json, "baseline_season", seasons->main);
  add_methods(json, forecast);
  add_series(json, forecast);
  json_builder_end_object(json);
}

void cas_cli_report_forecast_json(const CasRun *run) {
  const CasSetup *setup = run->setup;
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_begin_array(json, "target");
  cas_json_add_text(json, NULL, run->forecast->format->target.name);
  json_builder_end_array(json);
  cas_json_add_flag(json, "target_guessed", setup->target_guessed);
  cas_json_add_text(json, "task", cas_task_id(CAS_TASK_REGRESSION));
  cas_json_add_flag(json, "task_guessed", FALSE);
  cas_json_add_text(json, "split_by", cas_split_by_id(setup->split_by));
  cas_cli_add_training(json, run);
  add_backtests(json, &run->forecast->score);
  add_forecast(json, run->forecast);
  g_autofree char *verdict = cas_forecast_describe_verdict(run->forecast);
  if (!cas_forecast_has_gained(run->forecast))
    g_printerr("%s\n", verdict);
  cas_cli_print_json(json);
}

static CasTextTable *new_table(const char *const *headers) {
  CasTextTable *table = cas_text_table_new("");
  for (; *headers; headers++)
    cas_text_table_add(table, *headers);
  cas_text_table_end_header(table);
  return table;
}

static void print_table(const CasTextTable *table) {
  g_autofree char *text = cas_text_table_to_text(table);
  g_print("%s\n", text);
}

/* As many as show three digits of that error. */
static int count_decimals(double error) {
  return error > 1e-6 && error < 1e12 ? (int)fmax(2 - floor(log10(error)), 0) : -6;
}

static void print_methods(const CasForecast *forecast) {
  const CasBacktestScore *score = &forecast->score;
  g_autoptr(CasTextTable) table =
      new_table((const char *[]){_("Method"), _("Share %"), _("Mean error"), NULL});
  for (CasForecastMethod method = 0; method <= CAS_N_METHODS; method++) {
    gboolean is_all = method == CAS_N_METHODS;
    if (!is_all && isnan(score->method_mae[method]))
      continue;
    cas_text_table_add(table, is_all ? _("Together") : cas_forecast_method_label(method));
    cas_text_table_add_number(table, is_all ? NAN : 100 * cas_forecast_share(forecast, method), 0);
    cas_text_table_add_number(table, is_all ? score->mae : score->method_mae[method],
                              count_decimals(score->mae));
  }
  print_table(table);
}

static void print_steps(const CasForecast *forecast) {
  const CasOutlook *outlook = cas_outlook_at(forecast->ahead, 0);
  g_autoptr(CasTextTable) table =
      new_table((const char *[]){_("Time"), _("Forecast"), _("Low"), _("High"), NULL});
  for (int h = 0; h < forecast->horizon; h++) {
    const CasForecastStep *step = &outlook->steps[h];
    g_autofree char *time = cas_clock_label(&forecast->format->clock,
                                            forecast->history->series->first + outlook->origin + h);
    cas_text_table_add(table, time);
    cas_text_table_add_number(table, step->prediction, count_decimals(forecast->score.mae));
    cas_text_table_add_number(table, step->low, count_decimals(forecast->score.mae));
    cas_text_table_add_number(table, step->high, count_decimals(forecast->score.mae));
  }
  print_table(table);
}

void cas_cli_report_forecast_text(const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasForecast *forecast = run->forecast;
  const CasEvent *result = &cas_run_last_frame(run)->event;
  g_print(_("%s on %s, seed %lld, %s\n"), _(setup->algorithm->name), setup->data_name,
          (long long)setup->seed, setup->device_name);
  g_print("%s\n", setup->question);
  if (setup->target_guessed && forecast->format->n_others > 0)
    g_print("%s\n", _("That column is a guess; --target names another."));
  g_autoptr(GPtrArray) sentences = cas_forecast_describe(forecast);
  for (guint i = 0; i < sentences->len; i++)
    g_print("%s\n", (const char *)sentences->pdata[i]);
  g_print("\n");
  g_print(_("Hidden units: %d   Connections: %d   Epochs: %d   Seconds: %.3f\n"),
          cas_network_hidden_units(result->network), cas_network_connections(result->network),
          result->epoch, run->seconds);
  if (cas_outcome_is_cut_short(run->outcome))
    g_print("%s\n", cas_outcome_describe(run->outcome));
  print_methods(forecast);
  if (forecast->ahead->len == 1 && forecast->horizon <= MAX_SHOWN_STEPS)
    print_steps(forecast);
  else
    g_print("%s\n\n", _("For the steps ahead, save the run with --output and give it to "
                        "“cascade-lab-cli forecast”."));
  g_autofree char *headline = cas_forecast_headline(forecast);
  g_autofree char *verdict = cas_forecast_describe_verdict(forecast);
  g_print("%s\n%s\n", headline, verdict);
}
