#pragma once

#include "forecast/forecast.h"

#include <gtk/gtk.h>

/* Lists the steps ahead of one series, from 1, or with 0 of them all. NULL empties the view. */
void cas_forecast_table_fill(GtkColumnView *view, CasForecast *forecast, int series);

/* The same rows for a spreadsheet's clipboard: between tabs, with the user's decimal mark. */
char *cas_forecast_table_text(const CasForecast *forecast, int series);
