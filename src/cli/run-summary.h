#pragma once

#include "core/json.h"
#include "run/run.h"

/* The members that every kind of run has: how it was trained, and the size of its network. */
void cas_cli_add_training(JsonBuilder *json, const CasRun *run);

/* The result of a finished run, on stdout. */
void cas_cli_report_json(const CasRun *run);
void cas_cli_report_text(const CasRun *run);
