#pragma once

/* The member "forecast" of a saved run. */

#include "run/numbers-file.h"

void cas_write_forecast(CasRunWriter *writer, const CasForecast *forecast);

/* For a run whose frames have been read. */
void cas_read_forecast(CasRunReader *reader, CasRun *run);
