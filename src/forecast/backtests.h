#pragma once

/* Rolling origins. At each, in time order, the whole forecaster is made as if the history ended
 * there: so an origin's errors choose the shares and widths of later forecasts, and never of its
 * own. Where the origins lie depends on the series' times alone. */

#include "forecast/outlooks.h"

/* The tick of the first origin. */
gint64 cas_first_origin(const CasSeriesSet *set, int horizon);

/* Backtests, gives `final` its mixture, and forecasts with it. `final` has been fitted to the whole
 * history and `early` up to the first origin, each with a network. Without the early one's, the
 * final network is untested, and gets no share. */
CasForecast *cas_backtest(CasSeriesSet *set, CasForecaster *final, CasForecaster *early);
