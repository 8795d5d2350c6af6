#pragma once

#include "app/session/data-choices.h"
#include "run/run.h"

#include <adwaita.h>

/* A run's forecast: the figure, the table to copy or save, and how it was made. It must stand in a
 * CasSessionPage. */
G_DECLARE_FINAL_TYPE(CasForecastView, cas_forecast_view, CAS, FORECAST_VIEW, AdwBin)

/* From the end of the run's own series, or with `newer` from the end of that source, which is read
 * on a thread. A run without a forecast, or NULL, leaves the view empty. */
void cas_forecast_view_show(CasForecastView *self, CasRun *run, const CasDataChoices *newer);

/* Adds a button that leads to the Predict page. */
void cas_forecast_view_offer_newer(CasForecastView *self);

/* The one in view, or NULL. */
const CasForecast *cas_forecast_view_get_forecast(CasForecastView *self);

/* The series in view, as a scene's `part`. */
int cas_forecast_view_get_series(CasForecastView *self);
