#include "forecast/projection.h"

#include "forecast/network-rows.h"

/* Of the seasons that must agree that a step is closed. */
#define MIN_CLOSED_SEASONS 2
#define MAX_CLOSED_SEASONS 8

/* Whether that step has been 0 in each of the latest seasons, as a shop's Sundays are. */
static gboolean is_closed(const CasPrepared *prepared, int step) {
  int season = prepared->seasons->main;
  int count = 0;
  for (int t = prepared->n_steps - season + step % season;
       season > 1 && t >= 0 && count < MAX_CLOSED_SEASONS; t -= season) {
    if (fabs(prepared->past.series->values[t]) > 0)
      return FALSE;
    count += cas_prepared_has_value(prepared, t);
  }
  return count >= MIN_CLOSED_SEASONS;
}

/* A straight rise of the logarithm is compound growth, which seldom lasts. This makes it simple. */
static void straighten(const CasSeriesFit *fit, const CasPrepared *prepared, double *path) {
  int n = prepared->n_steps;
  double scale = fit->transform.scale;
  g_autofree double *levels = cas_smoothed_levels(&fit->smoothing, prepared->adjusted, n);
  for (int h = 0; h < prepared->horizon; h++) {
    double rise = fmax(path[h] - prepared->seasonal[n + h] - levels[n], 0) * scale;
    path[h] -= (rise - log1p(rise)) / scale;
  }
}

/* Back to the target's units. A recursion that has run away is held at a generous distance from the
 * values so far. */
static void restore(const CasPrepared *prepared, double floor, double *path) {
  double low = INFINITY;
  double high = -INFINITY;
  for (int t = 0; t < prepared->n_steps; t++) {
    low = MIN(low, prepared->plain[t]);
    high = MAX(high, prepared->plain[t]);
  }
  for (int h = 0; h < prepared->horizon; h++) {
    double room = (high - low) * (0.5 + 2.0 * (h + 1) / prepared->n_steps);
    double held = isnan(path[h]) ? prepared->plain[prepared->n_steps - 1]
                                 : CLAMP(path[h], low - room, high + room);
    held += prepared->effects[prepared->n_steps + h];
    path[h] =
        is_closed(prepared, h) ? 0 : fmax(cas_transform_undo(prepared->transform, held), floor);
  }
}

void cas_repeat_last_season(CasPast past, int season, int horizon, double *path) {
  const double *values = past.series->values;
  int last = past.n_steps - 1;
  while (isnan(values[last]))
    last--;
  for (int h = 0; h < horizon; h++) {
    int t = past.n_steps - season + h;
    while (h < season && t >= 0 && isnan(values[t]))
      t -= season;
    path[h] = h >= season ? path[h - season] : values[t >= 0 ? t : last];
  }
}

static void measure_past(CasPast past, CasProjection *projection) {
  double last = NAN;
  int count = 0;
  for (int t = 0; t < past.n_steps; t++) {
    double value = past.series->values[t];
    if (isnan(value))
      continue;
    if (value < 0)
      projection->floor = -INFINITY;
    projection->stride += count++ > 0 ? fabs(value - last) : 0;
    last = value;
  }
  projection->stride /= MAX(count - 1, 1);
}

static CasSeriesFit *fit_if_needed(const CasForecaster *forecaster, const CasSeriesFit **fit,
                                   CasPast past) {
  if (*fit && cas_transform_admits(&(*fit)->transform, past))
    return NULL;
  CasSeriesFit *made = cas_series_fit_new(past, &forecaster->seasons, forecaster->horizon);
  *fit = made;
  return made;
}

CasProjection cas_project(const CasForecaster *forecaster, const CasSeriesFit *fit, CasPast past) {
  G_GNUC_UNUSED g_autoptr(CasSeriesFit) made = fit_if_needed(forecaster, &fit, past);
  int horizon = forecaster->horizon;
  g_auto(CasPrepared) prepared = cas_prepare(past, &fit->transform, &forecaster->seasons, horizon);
  CasProjection projection = {horizon, .scaling = fit->transform};
  projection.scaling.covariates = NULL;
  memcpy(projection.spreads, fit->smoothing.spreads, sizeof projection.spreads);
  measure_past(past, &projection);
  double **paths = projection.paths;
  for (CasForecastMethod method = 0; method < CAS_N_METHODS; method++) {
    paths[method] = g_new0(double, horizon);
    if (method == CAS_METHOD_BASELINE)
      cas_repeat_last_season(past, forecaster->seasons.main, horizon, paths[method]);
    else if (method == CAS_METHOD_DAMPED_TREND)
      cas_project_damped(&fit->smoothing, &prepared, paths[method]);
    else if (method == CAS_METHOD_SEASONAL_ARIMA)
      cas_project_arima(&fit->smoothing, &prepared, paths[method]);
    else if (method == CAS_METHOD_LAGS)
      cas_project_lags(fit->lags, &prepared, FALSE, paths[method]);
    else if (method == CAS_METHOD_ADJUSTED_LAGS)
      cas_project_lags(fit->adjusted_lags, &prepared, TRUE, paths[method]);
    else if (method == CAS_METHOD_OTHER_COLUMNS && fit->leads->len > 0)
      cas_project_leads(fit->leads, &prepared, paths[method]);
    else if (method == CAS_METHOD_NETWORK && forecaster->network)
      cas_network_project(forecaster, fit, &prepared, paths[method]);
    else
      cas_project_theta(&fit->smoothing, &prepared, paths[method]);
    /* The others keep it, for series whose backtests bear it out. */
    if (fit->transform.power == 0 &&
        (method == CAS_METHOD_THETA || method == CAS_METHOD_DAMPED_TREND))
      straighten(fit, &prepared, paths[method]);
    if (method != CAS_METHOD_BASELINE)
      restore(&prepared, projection.floor, paths[method]);
  }
  return projection;
}

void cas_project_network(CasProjection *projection, const CasForecaster *forecaster,
                         const CasSeriesFit *fit, CasPast past) {
  G_GNUC_UNUSED g_autoptr(CasSeriesFit) made = fit_if_needed(forecaster, &fit, past);
  g_auto(CasPrepared) prepared =
      cas_prepare(past, &fit->transform, &forecaster->seasons, forecaster->horizon);
  cas_network_project(forecaster, fit, &prepared, projection->paths[CAS_METHOD_NETWORK]);
  restore(&prepared, projection->floor, projection->paths[CAS_METHOD_NETWORK]);
}

void cas_projection_clear(CasProjection *projection) {
  for (int method = 0; method < CAS_N_METHODS; method++)
    g_free(projection->paths[method]);
}

double cas_projection_mean(const CasProjection *projection, const double *shares, int step) {
  double first = projection->paths[0][step];
  double change = 0;
  for (int method = 1; method < CAS_N_METHODS; method++)
    change += shares[method] * (projection->paths[method][step] - first);
  return fmax(first + change, projection->floor);
}

CasForecastStep *cas_projection_mix(const CasProjection *projection, const CasMixture *mixture) {
  const CasTransform *scaling = &projection->scaling;
  CasForecastStep *steps = g_new0(CasForecastStep, projection->horizon);
  double width = 0;
  for (int h = 0; h < projection->horizon; h++) {
    width =
        fmax(width, cas_at_step(mixture->widths, h + 1) * cas_at_step(projection->spreads, h + 1));
    double mean = cas_projection_mean(projection, mixture->shares, h);
    double scaled = cas_transform_apply(scaling, mean);
    steps[h] = (CasForecastStep){
        mean, fmin(fmax(cas_transform_undo(scaling, scaled - width), projection->floor), mean),
        fmax(cas_transform_undo(scaling, scaled + width), mean),
        projection->paths[CAS_METHOD_BASELINE][h]};
  }
  return steps;
}
