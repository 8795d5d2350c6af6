#pragma once

/* What `train` prints of a run that has a forecast. */

#include "run/run.h"

void cas_cli_report_forecast_json(const CasRun *run);
void cas_cli_report_forecast_text(const CasRun *run);
