#include "forecast/network-rows.h"
#include "forecast/outlooks.h"
#include "run/forecast-file.h"

#define MAX_TERMS 10000
#define MAX_TICK 1e15
#define LEAST_ALPHA 0.001

G_STATIC_ASSERT(sizeof(CasTerm) == 20);

static void require(CasRunReader *reader, gboolean condition, const char *name) {
  cas_json_require(&reader->json, condition, name);
}

static gboolean is_within(double value, double least, double most) {
  return value >= least && value <= most;
}

/* For g_free(); NULL where they are missing or wrong. */
static double *read_numbers(CasRunReader *reader, JsonObject *object, const char *name, gsize count,
                            gboolean allows_gaps) {
  double *values = cas_read_doubles(reader, object, name, count);
  for (gsize i = 0; values && i < count; i++)
    require(reader, isfinite(values[i]) || (allows_gaps && isnan(values[i])), name);
  if (reader->json.bad_member)
    g_clear_pointer(&values, g_free);
  return values;
}

static void read_into(CasRunReader *reader, JsonObject *object, const char *name, void *into,
                      gsize count) {
  g_autofree double *values = read_numbers(reader, object, name, count, FALSE);
  if (values)
    memcpy(into, values, count * sizeof(double));
}

static void read_covariate(CasRunReader *reader, JsonObject *object, const CasSeriesFormat *format,
                           GArray *covariates) {
  int column = cas_json_int(&reader->json, object, "column", 0, G_MAXINT);
  require(reader, column < format->n_others, "column");
  if (reader->json.bad_member)
    return;
  const GPtrArray *categories = format->others[column].categories;
  int category = cas_json_int(&reader->json, object, "category", -1, (int)categories->len - 1);
  double scaling[3] = {0};
  read_into(reader, object, "scaling", scaling, G_N_ELEMENTS(scaling));
  g_array_append_vals(covariates,
                      &(CasCovariate){column, category, scaling[0], scaling[1], scaling[2]}, 1);
}

static CasTransform read_transform(CasRunReader *reader, JsonObject *object,
                                   const CasSeriesFormat *format) {
  CasJsonReader *json = &reader->json;
  double scaling[2] = {0};
  read_into(reader, object, "scaling", scaling, G_N_ELEMENTS(scaling));
  CasTransform transform = {cas_json_real(json, object, "power"), scaling[0], scaling[1],
                            .is_differenced = cas_json_int(json, object, "differenced", 0, 1),
                            .covariates = g_array_new(FALSE, FALSE, sizeof(CasCovariate))};
  require(reader, transform.power == 0 || transform.power == 0.5 || transform.power == 1, "power");
  require(reader, transform.scale > 0, "scaling");
  read_into(reader, object, "decays", transform.decays, CAS_MAX_SEASONS);
  for (int s = 0; s < CAS_MAX_SEASONS; s++)
    require(reader, is_within(transform.decays[s], 0, 1), "decays");
  for (int c = 0; c < cas_json_length(json, object, "covariates") && !json->bad_member; c++)
    read_covariate(reader, cas_json_item(json, object, "covariates", c), format,
                   transform.covariates);
  return transform;
}

static GArray *read_terms(CasRunReader *reader, JsonObject *object, const char *name,
                          int n_covariates, int horizon) {
  GArray *terms = cas_read_array(reader, object, name, sizeof(CasTerm));
  require(reader, terms->len <= MAX_TERMS, name);
  for (guint i = 0; i < terms->len; i++) {
    const CasTerm *term = &g_array_index(terms, CasTerm, i);
    require(reader,
            is_within(term->source, CAS_CONSTANT, n_covariates - 1) &&
                is_within(term->nearest, 1, term->farthest) &&
                is_within(term->step, 0, horizon - 1) && isfinite(term->weight),
            name);
  }
  return terms;
}

static void read_fit(CasRunReader *reader, JsonObject *object, const CasForecast *forecast) {
  CasForecaster *forecaster = forecast->forecaster;
  CasSeriesFit *fit = g_new0(CasSeriesFit, 1);
  g_ptr_array_add(forecaster->fits, fit);
  if (cas_json_has(object, "name"))
    fit->name = g_strdup(cas_json_text(&reader->json, object, "name"));
  fit->transform = read_transform(reader, object, forecast->format);
  read_into(reader, object, "smoothing", &fit->smoothing, CAS_N_DOUBLES(CasSmoothing));
  require(reader,
          fit->smoothing.alpha > LEAST_ALPHA && fit->smoothing.trend_alpha > LEAST_ALPHA &&
              fit->smoothing.alpha < 2 && fit->smoothing.trend_alpha < 2,
          "smoothing");
  fit->lags = read_terms(reader, object, "lags", 0, 1);
  fit->adjusted_lags = read_terms(reader, object, "adjusted_lags", 0, 1);
  fit->leads =
      read_terms(reader, object, "leads", (int)fit->transform.covariates->len, forecast->horizon);
  require(reader,
          reader->json.bad_member || cas_network_rows_width(forecaster, forecast->format, fit) ==
                                         forecaster->network->n_inputs,
          "covariates");
}

static void read_history(CasRunReader *reader, JsonObject *object, CasForecast *forecast,
                         int index) {
  CasJsonReader *json = &reader->json;
  CasSeries *series = &forecast->history->series[index];
  series->name = g_strdup(((CasSeriesFit *)forecast->forecaster->fits->pdata[index])->name);
  double first = 0;
  read_into(reader, object, "first", &first, 1);
  require(reader, fabs(first) < MAX_TICK, "first");
  series->first = json->bad_member ? 0 : (gint64)first;
  series->n_steps = cas_json_int(json, object, "steps", 1, G_MAXINT / 4);
  series->n_ahead = cas_json_int(json, object, "steps_ahead", 0, G_MAXINT / 4);
  series->values = read_numbers(reader, object, "values", series->n_steps, TRUE);
  series->others = g_new0(double *, forecast->format->n_others + 1);
  for (int c = 0; c < forecast->format->n_others && !json->bad_member; c++)
    series->others[c] = read_numbers(reader, cas_json_item(json, object, "others", c), "values",
                                     series->n_steps + series->n_ahead, TRUE);
  require(reader,
          series->values && !isnan(series->values[0]) &&
              !isnan(series->values[series->n_steps - 1]),
          "values");
  CasOutlook ahead = {
      index, series->n_steps,
      (CasForecastStep *)read_numbers(reader, object, "ahead",
                                      forecast->horizon * CAS_N_DOUBLES(CasForecastStep), FALSE)};
  g_array_append_val(forecast->ahead, ahead);
}

static void read_backtests(CasRunReader *reader, JsonObject *object, CasForecast *forecast) {
  const CasSeriesSet *history = forecast->history;
  gsize horizon = forecast->horizon;
  g_autoptr(GArray) origins = cas_read_array(reader, object, "origins", 2 * sizeof(int));
  g_autofree CasForecastStep *steps = (CasForecastStep *)read_numbers(
      reader, object, "backtests", origins->len * horizon * CAS_N_DOUBLES(CasForecastStep), FALSE);
  for (gsize i = 0; steps && i < origins->len; i++) {
    const int *pair = (const int *)origins->data + 2 * i;
    require(reader,
            is_within(pair[0], 0, history->n_series - 1) &&
                is_within(pair[1], 1, history->series[pair[0]].n_steps - forecast->horizon),
            "origins");
    CasOutlook outlook = {pair[0], pair[1],
                          g_memdup2(steps + i * horizon, horizon * sizeof *steps)};
    g_array_append_val(forecast->backtests, outlook);
  }
}

static CasBacktestScore read_score(CasRunReader *reader, JsonObject *object) {
  CasJsonReader *json = &reader->json;
  CasBacktestScore score = {cas_json_int(json, object, "origins", 0, G_MAXINT),
                            cas_json_int(json, object, "values", 0, G_MAXINT),
                            cas_json_real(json, object, "mae"),
                            cas_json_real(json, object, "rmse"),
                            cas_json_real(json, object, "baseline_mae"),
                            cas_json_real(json, object, "baseline_rmse"),
                            cas_json_real(json, object, "inside_percent"),
                            .verdict =
                                cas_json_choice(json, object, "verdict", cas_forecast_verdict_ids)};
  g_autofree double *errors = read_numbers(reader, object, "method_mae", CAS_N_METHODS, TRUE);
  if (errors)
    memcpy(score.method_mae, errors, sizeof score.method_mae);
  return score;
}

static CasForecaster *read_forecaster(CasRunReader *reader, JsonObject *object, const CasRun *run) {
  CasJsonReader *json = &reader->json;
  CasForecaster *forecaster =
      cas_forecaster_new(cas_json_int(json, object, "horizon", 1, CAS_MAX_HORIZON));
  forecaster->encoding = cas_encoding_ref(run->setup->encoding);
  forecaster->network = cas_network_ref(cas_run_last_frame(run)->event.network);
  require(reader,
          !run->encoder && forecaster->network->n_outputs == 1 &&
              forecaster->encoding->task == CAS_TASK_REGRESSION,
          "forecast");
  for (int i = 0; i < (int)forecaster->encoding->inputs->len; i++)
    require(reader, cas_encoding_input(forecaster->encoding, i)->kind == CAS_FEATURE_NUMBER,
            "forecast");
  CasSeasons *seasons = &forecaster->seasons;
  seasons->count = cas_json_int(json, object, "n_seasons", 0, CAS_MAX_SEASONS);
  read_into(reader, object, "seasons", seasons->lengths, seasons->count);
  for (int s = 0; s < seasons->count; s++)
    require(reader, is_within(seasons->lengths[s], 1.5, CAS_MAX_ROWS), "seasons");
  seasons->main = cas_json_int(json, object, "baseline_season", 1, CAS_MAX_ROWS);
  read_into(reader, object, "shares", forecaster->mixture.shares, CAS_N_METHODS);
  for (int method = 0; method < CAS_N_METHODS; method++)
    require(reader, is_within(forecaster->mixture.shares[method], 0, 1), "shares");
  read_into(reader, object, "widths", forecaster->mixture.widths, CAS_N_SPANS);
  return forecaster;
}

void cas_read_forecast(CasRunReader *reader, CasRun *run) {
  CasJsonReader *json = &reader->json;
  JsonObject *object = cas_json_object(json, reader->root, "forecast");
  g_autoptr(CasSeriesFormat) format =
      cas_series_format_read(json, cas_json_object(json, object, "format"));
  g_autoptr(CasForecaster) forecaster = read_forecaster(reader, object, run);
  CasForecast *forecast = run->forecast = cas_forecast_new(format, forecaster);
  run->setup->horizon = forecast->horizon;
  forecast->score = read_score(reader, cas_json_object(json, object, "score"));
  int n_series = cas_json_length(json, object, "series");
  require(reader, n_series > 0, "series");
  for (int s = 0; s < n_series && !json->bad_member; s++)
    read_fit(reader, cas_json_item(json, object, "series", s), forecast);
  if (json->bad_member || !cas_json_has(object, "origins"))
    return;
  forecast->history = cas_series_set_new(run->setup->data_name, format, n_series);
  for (int s = 0; s < n_series && !json->bad_member; s++)
    read_history(reader, cas_json_item(json, object, "series", s), forecast, s);
  if (!json->bad_member)
    read_backtests(reader, object, forecast);
}
