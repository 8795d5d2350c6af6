#include "tests/bench/bench.h"

#include "data/load.h"

void cas_bench_check(const GError *error) {
  if (!error)
    return;
  g_printerr("%s\n", error->message);
  exit(EXIT_FAILURE);
}

CasProblem *cas_bench_problem(const char *source) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(source, &(CasReadOptions){0}, NULL, &error);
  cas_bench_check(error);
  CasProblem *problem = cas_problem_new(table, &(CasTaskOptions){0}, &error);
  cas_bench_check(error);
  return problem;
}

CasRun *cas_bench_train(CasProblem *problem, const char *algorithm, const char *const *settings,
                        guint64 seed, const char *device, CasDeviceTraffic *traffic) {
  g_autoptr(GError) error = NULL;
  CasExperiment experiment = {problem, cas_algorithm_find(algorithm, NULL, NULL), .seed = seed,
                              .device = device, .threads = 1};
  g_autoptr(CasSettings) chosen = cas_settings_new(experiment.algorithm->settings);
  cas_settings_assign(chosen, settings, &error);
  cas_bench_check(error);
  experiment.settings = chosen;
  g_autoptr(CasRunner) runner = cas_runner_start(&experiment, FALSE);
  cas_runner_wait(runner, -1);
  cas_bench_check(cas_runner_error(runner));
  if (traffic)
    *traffic = cas_runner_state(runner).traffic;
  return cas_runner_snapshot(runner);
}

double cas_bench_seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}
