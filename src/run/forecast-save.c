#include "forecast/forecaster.h"
#include "run/forecast-file.h"

static void write_transform(CasRunWriter *writer, const CasTransform *transform) {
  cas_json_add_real(writer->json, "power", transform->power);
  cas_json_add_int(writer->json, "differenced", transform->is_differenced);
  cas_write_doubles(writer, "scaling", (double[]){transform->centre, transform->scale}, 2);
  cas_write_doubles(writer, "decays", transform->decays, CAS_MAX_SEASONS);
  cas_json_begin_array(writer->json, "covariates");
  for (guint c = 0; c < transform->covariates->len; c++) {
    const CasCovariate *covariate = &g_array_index(transform->covariates, CasCovariate, c);
    cas_json_begin_object(writer->json, NULL);
    cas_json_add_int(writer->json, "column", covariate->column);
    cas_json_add_int(writer->json, "category", covariate->category);
    cas_write_doubles(writer, "scaling",
                      (double[]){covariate->mean, covariate->deviation, covariate->effect}, 3);
    json_builder_end_object(writer->json);
  }
  json_builder_end_array(writer->json);
}

static void write_steps(CasRunWriter *writer, const char *name, const CasOutlook *outlook,
                        int horizon) {
  cas_write_doubles(writer, name, outlook->steps, horizon * CAS_N_DOUBLES(CasForecastStep));
}

static void write_history(CasRunWriter *writer, const CasForecast *forecast, int index) {
  const CasSeries *series = &forecast->history->series[index];
  cas_write_doubles(writer, "first", &(double){(double)series->first}, 1);
  cas_json_add_int(writer->json, "steps", series->n_steps);
  cas_json_add_int(writer->json, "steps_ahead", series->n_ahead);
  cas_write_doubles(writer, "values", series->values, series->n_steps);
  cas_json_begin_array(writer->json, "others");
  for (int c = 0; c < forecast->format->n_others; c++) {
    cas_json_begin_object(writer->json, NULL);
    cas_write_doubles(writer, "values", series->others[c], series->n_steps + series->n_ahead);
    json_builder_end_object(writer->json);
  }
  json_builder_end_array(writer->json);
  write_steps(writer, "ahead", cas_outlook_at(forecast->ahead, index), forecast->horizon);
}

static void write_series(CasRunWriter *writer, const CasForecast *forecast, gboolean has_rows) {
  const GPtrArray *fits = forecast->forecaster->fits;
  cas_json_begin_array(writer->json, "series");
  for (guint s = 0; s < fits->len; s++) {
    const CasSeriesFit *fit = fits->pdata[s];
    cas_json_begin_object(writer->json, NULL);
    cas_json_add_text(writer->json, "name", fit->name);
    write_transform(writer, &fit->transform);
    cas_write_doubles(writer, "smoothing", &fit->smoothing, CAS_N_DOUBLES(CasSmoothing));
    cas_write_array(writer, "lags", fit->lags);
    cas_write_array(writer, "adjusted_lags", fit->adjusted_lags);
    cas_write_array(writer, "leads", fit->leads);
    if (has_rows)
      write_history(writer, forecast, (int)s);
    json_builder_end_object(writer->json);
  }
  json_builder_end_array(writer->json);
}

static void write_backtests(CasRunWriter *writer, const CasForecast *forecast) {
  g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(int));
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(CasForecastStep));
  for (int i = 0; i < (int)forecast->backtests->len; i++) {
    const CasOutlook *outlook = cas_outlook_at(forecast->backtests, i);
    g_array_append_vals(origins, (int[]){outlook->series, outlook->origin}, 2);
    g_array_append_vals(steps, outlook->steps, forecast->horizon);
  }
  cas_write_array(writer, "origins", origins);
  cas_write_doubles(writer, "backtests", steps->data, steps->len * CAS_N_DOUBLES(CasForecastStep));
}

static void write_score(CasRunWriter *writer, const CasBacktestScore *score) {
  JsonBuilder *json = writer->json;
  cas_json_begin_object(json, "score");
  cas_json_add_int(json, "origins", score->n_origins);
  cas_json_add_int(json, "values", score->n_values);
  cas_json_add_real(json, "mae", score->mae);
  cas_json_add_real(json, "rmse", score->rmse);
  cas_json_add_real(json, "baseline_mae", score->baseline_mae);
  cas_json_add_real(json, "baseline_rmse", score->baseline_rmse);
  cas_json_add_real(json, "inside_percent", score->inside);
  cas_json_add_text(json, "verdict", cas_forecast_verdict_ids[score->verdict]);
  cas_write_doubles(writer, "method_mae", score->method_mae, CAS_N_METHODS);
  json_builder_end_object(json);
}

void cas_write_forecast(CasRunWriter *writer, const CasForecast *forecast) {
  const CasForecaster *forecaster = forecast->forecaster;
  JsonBuilder *json = writer->json;
  gboolean has_rows = forecast->history && !writer->omits_rows;
  cas_json_begin_object(json, "forecast");
  cas_json_add_int(json, "horizon", forecast->horizon);
  cas_json_begin_object(json, "format");
  cas_series_format_write(forecast->format, json);
  json_builder_end_object(json);
  cas_json_add_int(json, "n_seasons", forecaster->seasons.count);
  cas_write_doubles(writer, "seasons", forecaster->seasons.lengths, forecaster->seasons.count);
  cas_json_add_int(json, "baseline_season", forecaster->seasons.main);
  cas_write_doubles(writer, "shares", forecaster->mixture.shares, CAS_N_METHODS);
  cas_write_doubles(writer, "widths", forecaster->mixture.widths, CAS_N_SPANS);
  write_score(writer, &forecast->score);
  write_series(writer, forecast, has_rows);
  if (has_rows)
    write_backtests(writer, forecast);
  json_builder_end_object(json);
}
