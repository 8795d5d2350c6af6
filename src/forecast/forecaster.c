#include "forecast/forecaster.h"

/* The seasons are looked for in so many of the series. */
#define MAX_SEARCHED_SERIES 100

static CasSeriesFit *begin_fit(CasPast past) {
  CasSeriesFit *fit = g_new0(CasSeriesFit, 1);
  fit->name = g_strdup(past.series->name);
  fit->transform = cas_transform_begin(past);
  return fit;
}

static void finish_fit(CasSeriesFit *fit, CasPast past, const CasSeasons *seasons, int horizon) {
  cas_transform_finish(&fit->transform, past, seasons);
  g_auto(CasPrepared) prepared = cas_prepare(past, &fit->transform, seasons, horizon);
  fit->smoothing = cas_fit_smoothing(&prepared);
  fit->lags = cas_fit_lags(&prepared, FALSE);
  fit->adjusted_lags = seasons->count > 0 ? cas_fit_lags(&prepared, TRUE) : g_array_ref(fit->lags);
  fit->leads = cas_fit_leads(&prepared);
}

CasSeriesFit *cas_series_fit_new(CasPast past, const CasSeasons *seasons, int horizon) {
  CasSeriesFit *fit = begin_fit(past);
  finish_fit(fit, past, seasons, horizon);
  return fit;
}

void cas_series_fit_free(CasSeriesFit *fit) {
  if (!fit)
    return;
  g_free(fit->name);
  cas_transform_clear(&fit->transform);
  g_clear_pointer(&fit->lags, g_array_unref);
  g_clear_pointer(&fit->adjusted_lags, g_array_unref);
  g_clear_pointer(&fit->leads, g_array_unref);
  g_free(fit);
}

CasPast cas_past_before(const CasSeriesSet *set, int series, gint64 end) {
  const CasSeries *own = &set->series[series];
  return (CasPast){set->format, own,
                   (int)(CLAMP(end, own->first, own->first + own->n_steps) - own->first)};
}

CasForecaster *cas_forecaster_new(int horizon) {
  CasForecaster *forecaster = g_atomic_rc_box_new0(CasForecaster);
  forecaster->horizon = horizon;
  forecaster->fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_series_fit_free);
  return forecaster;
}

CasForecaster *cas_forecaster_fit(const CasSeriesSet *set, gint64 end, int horizon) {
  CasForecaster *forecaster = cas_forecaster_new(horizon);
  g_autoptr(GPtrArray) scaled = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  int spacing = (set->n_series - 1) / MAX_SEARCHED_SERIES + 1;
  for (int s = 0; s < set->n_series; s++) {
    CasPast past = cas_past_before(set, s, end);
    CasSeriesFit *fit = cas_past_is_enough(past) ? begin_fit(past) : NULL;
    g_ptr_array_add(forecaster->fits, fit);
    if (fit && s % spacing == 0)
      g_ptr_array_add(scaled, cas_transform_plain(&fit->transform, past, 1));
  }
  forecaster->seasons = cas_find_seasons(scaled, &set->format->clock, horizon);
  for (int s = 0; s < set->n_series; s++)
    if (forecaster->fits->pdata[s])
      finish_fit(forecaster->fits->pdata[s], cas_past_before(set, s, end), &forecaster->seasons,
                 horizon);
  return forecaster;
}

CasForecaster *cas_forecaster_ref(CasForecaster *forecaster) {
  return g_atomic_rc_box_acquire(forecaster);
}

static void clear(gpointer data) {
  CasForecaster *forecaster = data;
  g_ptr_array_unref(forecaster->fits);
  g_clear_pointer(&forecaster->encoding, cas_encoding_unref);
  g_clear_pointer(&forecaster->network, cas_network_unref);
}

void cas_forecaster_unref(CasForecaster *forecaster) {
  g_atomic_rc_box_release_full(forecaster, clear);
}

gboolean cas_forecaster_has(const CasForecaster *forecaster, CasForecastMethod method) {
  if (method == CAS_METHOD_NETWORK)
    return forecaster->network != NULL;
  if (method == CAS_METHOD_ADJUSTED_LAGS)
    return forecaster->seasons.count > 0;
  for (guint s = 0; method == CAS_METHOD_OTHER_COLUMNS && s < forecaster->fits->len; s++) {
    const CasSeriesFit *fit = forecaster->fits->pdata[s];
    if (fit && fit->leads->len > 0)
      return TRUE;
  }
  return method != CAS_METHOD_OTHER_COLUMNS;
}
