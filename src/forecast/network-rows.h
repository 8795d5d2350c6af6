#pragma once

/* Series as the rows that any algorithm learns. A row stands for one origin and one step ahead of
 * it: its inputs are lags, the calendar and the other columns, and its target is that step's value
 * without the seasons, from the smoothed level at the origin where the series is differenced. */

#include "forecast/forecaster.h"

/* From the steps that the forecaster was fitted to, whose encoding it sets. The latest are the
 * validation rows, and the folds are periods. Fails if there are too few. */
CasDataset *cas_network_rows(CasForecaster *forecaster, const CasSeriesSet *set, gint64 end,
                             guint64 seed, GError **error);

/* How many inputs such a row has. */
int cas_network_rows_width(const CasForecaster *forecaster, const CasSeriesFormat *format,
                           const CasSeriesFit *fit);

/* The scaled values of the steps ahead, with their seasons. */
void cas_network_project(const CasForecaster *forecaster, const CasSeriesFit *fit,
                         const CasPrepared *prepared, double *path);
