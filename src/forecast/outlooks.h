#pragma once

/* Makes a CasForecast, with its steps ahead. */

#include "forecast/forecaster.h"

/* The fewest steps before a backtest. */
#define CAS_LEAST_PAST 12

/* The values that a series must have. */
static inline int cas_values_for_horizon(int horizon) {
  return horizon + MAX(horizon, CAS_LEAST_PAST);
}

/* With no history and no outlooks. */
CasForecast *cas_forecast_new(CasSeriesFormat *format, CasForecaster *forecaster);

/* Gives a forecast that has none its history, and the steps ahead of that. */
void cas_forecast_set_history(CasForecast *forecast, CasSeriesSet *history);
