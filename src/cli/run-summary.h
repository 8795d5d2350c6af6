#pragma once

#include "run/run.h"

/* The result of a finished run, on stdout. */
void cas_cli_report_json(const CasRun *run);
void cas_cli_report_text(const CasRun *run);
