#pragma once

#include "run/runner.h"

/* These end the program with a message on any error. */
void cas_bench_check(const GError *error);
CasProblem *cas_bench_problem(const char *source);

/* One run on one thread, with the NULL-terminated settings. `traffic` may be NULL. */
CasRun *cas_bench_train(CasProblem *problem, const char *algorithm, const char *const *settings,
                        guint64 seed, const char *device, CasDeviceTraffic *traffic);

double cas_bench_seconds_since(gint64 start);
