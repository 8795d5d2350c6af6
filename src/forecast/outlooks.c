#include "forecast/outlooks.h"

#include "core/error.h"
#include "core/memory.h"
#include "forecast/projection.h"

/* Bytes for each step that is forecast, over the fewest origins that there can be. */
#define STEP_BYTES 1000

const char *const cas_forecast_method_ids[] = {"baseline",      "theta",   "damped-trend",
                                               "arima",         "lags",    "adjusted-lags",
                                               "other-columns", "network", NULL};
const char *const cas_forecast_verdict_ids[] = {"better", "unclear", "baseline", NULL};

static void clear_outlook(gpointer data) {
  g_free(((CasOutlook *)data)->steps);
}

static GArray *new_outlooks(void) {
  GArray *outlooks = g_array_new(FALSE, FALSE, sizeof(CasOutlook));
  g_array_set_clear_func(outlooks, clear_outlook);
  return outlooks;
}

CasForecast *cas_forecast_new(CasSeriesFormat *format, CasForecaster *forecaster) {
  CasForecast *forecast = g_atomic_rc_box_new(CasForecast);
  *forecast = (CasForecast){forecaster->horizon,
                            cas_series_format_ref(format),
                            cas_forecaster_ref(forecaster),
                            .ahead = new_outlooks(),
                            .backtests = new_outlooks(),
                            .remarks = g_ptr_array_new_with_free_func(g_free)};
  return forecast;
}

CasForecast *cas_forecast_ref(CasForecast *forecast) {
  return g_atomic_rc_box_acquire(forecast);
}

static void clear(gpointer data) {
  CasForecast *forecast = data;
  cas_series_format_unref(forecast->format);
  cas_forecaster_unref(forecast->forecaster);
  g_clear_pointer(&forecast->history, cas_series_set_unref);
  g_array_unref(forecast->ahead);
  g_array_unref(forecast->backtests);
  g_ptr_array_unref(forecast->remarks);
}

void cas_forecast_unref(CasForecast *forecast) {
  g_atomic_rc_box_release_full(forecast, clear);
}

double cas_forecast_share(const CasForecast *forecast, CasForecastMethod method) {
  return forecast->forecaster->mixture.shares[method];
}

static GHashTable *new_index(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* A name is found as it is written, or else whatever its spaces and letter case. */
static void add_name(GHashTable *index, const char *name, gpointer value) {
  char *key = cas_label_key(name ? name : "");
  if (g_hash_table_contains(index, key))
    g_free(key);
  else
    g_hash_table_insert(index, key, value);
  g_hash_table_insert(index, g_strdup(name ? name : ""), value);
}

static gpointer find_name(GHashTable *index, const char *name) {
  g_autofree char *key = cas_label_key(name ? name : "");
  return g_hash_table_lookup(index, name && g_hash_table_contains(index, name) ? name : key);
}

static void remark_on_fit(CasForecast *forecast, const CasSeriesFit *fit, CasPast past) {
  const char *name = past.series->name ? past.series->name : forecast->format->target.name;
  if (!fit)
    g_ptr_array_add(
        forecast->remarks,
        g_strdup_printf(_("The series “%s” is new, so its transforms and simple methods "
                          "were fitted just now."),
                        name));
  else if (!cas_transform_admits(&fit->transform, past))
    g_ptr_array_add(forecast->remarks,
                    g_strdup_printf(_("“%s” now has values that its logarithm or root cannot take, "
                                      "so its transforms and simple methods were fitted anew."),
                                    name));
}

/* It may instead be the first of a new level, which only the user can know. */
static void remark_on_last_value(CasForecast *forecast, const CasSeriesFit *fit, CasPast past) {
  if (!fit || !cas_transform_admits(&fit->transform, past) ||
      cas_forecast_share(forecast, CAS_METHOD_BASELINE) == 1)
    return;
  g_autoptr(GArray) plain =
      cas_transform_plain(&fit->transform, past, forecast->forecaster->seasons.main);
  if (!isnan(g_array_index(plain, double, past.n_steps - 1)))
    return;
  g_autofree char *time =
      cas_clock_label(&past.format->clock, past.series->first + past.n_steps - 1);
  g_ptr_array_add(forecast->remarks,
                  g_strdup_printf(_("The last value of “%s”, for %s, is so far from the rest that "
                                    "it is taken for a slip, and the forecast does not follow it."),
                                  past.series->name ? past.series->name : past.format->target.name,
                                  time));
}

void cas_forecast_set_history(CasForecast *forecast, CasSeriesSet *history) {
  const CasForecaster *forecaster = forecast->forecaster;
  forecast->history = cas_series_set_ref(history);
  g_autoptr(GHashTable) fits = new_index();
  for (guint s = 0; s < forecaster->fits->len; s++) {
    CasSeriesFit *fit = forecaster->fits->pdata[s];
    add_name(fits, fit->name, fit);
  }
  for (int s = 0; s < history->n_series; s++) {
    CasPast past = cas_past_before(history, s, CAS_END_OF_HISTORY);
    const CasSeriesFit *fit = find_name(fits, past.series->name);
    remark_on_fit(forecast, fit, past);
    remark_on_last_value(forecast, fit, past);
    g_auto(CasProjection) projection = cas_project(forecaster, fit, past);
    CasOutlook outlook = {s, past.n_steps, cas_projection_mix(&projection, &forecaster->mixture)};
    g_array_append_val(forecast->ahead, outlook);
  }
}

static gboolean check_length(const CasSeriesSet *set, const CasSeries *series, int horizon,
                             int needed, GError **error) {
  int count = 0;
  for (int t = 0; t < series->n_steps; t++)
    count += !isnan(series->values[t]);
  if (count >= needed)
    return TRUE;
  g_autofree char *steps = cas_clock_describe(&set->format->clock, horizon);
  return cas_fail(
      error, CAS_ERROR_DATA,
      g_dngettext(GETTEXT_PACKAGE,
                  "The series “%s” is too short: it has %d value, and a forecast of %s "
                  "needs at least %d.",
                  "The series “%s” is too short: it has %d values, and a forecast of %s "
                  "needs at least %d.",
                  count),
      series->name ? series->name : set->format->target.name, count, steps, needed);
}

static gboolean check_future(const CasSeriesSet *set, const CasSeries *series, int horizon,
                             GError **error) {
  const CasSeriesFormat *format = set->format;
  for (int c = 0; c < format->n_others; c++)
    for (int h = 0; format->others[c].is_known_ahead && h < horizon; h++) {
      if (h < series->n_ahead && !isnan(series->others[c][series->n_steps + h]))
        continue;
      g_autofree char *time = cas_clock_label(&format->clock, series->first + series->n_steps + h);
      g_autofree char *last =
          cas_clock_label(&format->clock, series->first + series->n_steps + horizon - 1);
      if (series->name)
        g_set_error(error, CAS_ERROR, CAS_ERROR_DATA,
                    _("“%s” is known ahead, but has no usable value for %s in the series “%s”. Add "
                      "rows up to %s that have it, with “%s” left blank."),
                    format->others[c].name, time, series->name, last, format->target.name);
      else
        g_set_error(error, CAS_ERROR, CAS_ERROR_DATA,
                    _("“%s” is known ahead, but has no usable value for %s. Add rows up to %s that "
                      "have it, with “%s” left blank."),
                    format->others[c].name, time, last, format->target.name);
      return FALSE;
    }
  return TRUE;
}

static gboolean check(const CasSeriesSet *set, int horizon, int needed, GError **error) {
  for (int s = 0; s < set->n_series; s++)
    if (!check_length(set, &set->series[s], horizon, needed, error) ||
        !check_future(set, &set->series[s], horizon, error))
      return FALSE;
  return cas_memory_require((double)STEP_BYTES * horizon * set->n_series, error);
}

gboolean cas_forecast_check(const CasSeriesSet *set, int horizon, GError **error) {
  if (horizon < 1 || horizon > CAS_MAX_HORIZON)
    return cas_fail(error, CAS_ERROR_USAGE, _("A forecast goes from 1 to %d steps ahead."),
                    CAS_MAX_HORIZON);
  return check(set, horizon, cas_values_for_horizon(horizon), error);
}

static double *join_values(const double *old, int n_old, const double *newer, int start,
                           int count) {
  double *values = g_new(double, (gsize)start + count);
  for (int t = 0; t < start; t++)
    values[t] = t < n_old ? old[t] : NAN;
  memcpy(values + start, newer, count * sizeof(double));
  return values;
}

/* The newer data replaces the old from its own first step on. */
static CasSeries join(const CasSeries *old, const CasSeries *newer, int n_others) {
  int start = (int)MAX(newer->first - old->first, 0);
  CasSeries joined = {g_strdup(newer->name),
                      newer->first - start,
                      start + newer->n_steps,
                      newer->n_ahead,
                      join_values(old->values, old->n_steps, newer->values, start, newer->n_steps),
                      g_new0(double *, n_others + 1)};
  for (int c = 0; c < n_others; c++)
    joined.others[c] = join_values(old->others[c], old->n_steps + old->n_ahead, newer->others[c],
                                   start, newer->n_steps + newer->n_ahead);
  return joined;
}

static void remark_on_gap(CasForecast *forecast, const CasSeries *old, const CasSeries *newer) {
  gint64 gap = newer->first - (old->first + old->n_steps);
  if (gap <= 0)
    return;
  g_autofree char *steps = cas_clock_describe(&forecast->format->clock, (int)gap);
  g_ptr_array_add(
      forecast->remarks,
      g_strdup_printf(_("“%s” has a gap of %s between the run’s history and this data."),
                      newer->name ? newer->name : forecast->format->target.name, steps));
}

static CasSeriesSet *join_sets(CasForecast *forecast, const CasSeriesSet *history,
                               const CasSeriesSet *newer) {
  g_autoptr(GHashTable) olds = new_index();
  for (int s = 0; history && s < history->n_series; s++)
    add_name(olds, history->series[s].name, &history->series[s]);
  CasSeriesSet *joined = cas_series_set_new(newer->name, forecast->format, newer->n_series);
  for (int s = 0; s < newer->n_series; s++) {
    const CasSeries *series = &newer->series[s];
    const CasSeries *old = find_name(olds, series->name);
    /* A history that ended longer ago than it lasted has nothing to add. */
    if (!old || series->first - old->first > 2 * (gint64)old->n_steps)
      old = series;
    remark_on_gap(forecast, old, series);
    joined->series[s] = join(old, series, forecast->format->n_others);
  }
  return joined;
}

CasForecast *cas_forecast_continue(const CasForecast *forecast, const CasSeriesSet *newer,
                                   GError **error) {
  g_autoptr(CasForecast) continued = cas_forecast_new(forecast->format, forecast->forecaster);
  continued->score = forecast->score;
  /* Without times, nothing tells where the newer rows belong. */
  const CasSeriesSet *history =
      forecast->format->time[CAS_TIME_MAIN].name ? forecast->history : NULL;
  g_autoptr(CasSeriesSet) joined = join_sets(continued, history, newer);
  /* A season's profile is measured on the history in hand. */
  int needed = MAX(cas_values_for_horizon(1), 2 * forecast->forecaster->seasons.main);
  if (history)
    needed = MIN(needed, cas_values_for_horizon(forecast->horizon));
  if (!check(joined, forecast->horizon, needed, error))
    return NULL;
  cas_forecast_set_history(continued, joined);
  return g_steal_pointer(&continued);
}
