#include "tests/support/support.h"

#include "data/load.h"
#include "devices/devices.h"
#include "network/metrics.h"

#include <locale.h>

void cas_test_init(int *argc, char ***argv) {
  (void)setlocale(LC_CTYPE, "C.UTF-8");
  /* Every test has a cache of its own, and would tune the kernels afresh. */
  g_setenv("CASCADE_LAB_TUNING", "off", FALSE);
  g_test_init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

char *cas_test_path(const char *name) {
  g_assert_cmpint(g_mkdir_with_parents(g_get_home_dir(), 0700), ==, 0);
  return g_build_filename(g_get_home_dir(), name, NULL);
}

char *cas_test_write(const char *name, const char *text) {
  char *path = cas_test_path(name);
  g_assert_true(g_file_set_contents(path, text, -1, NULL));
  return path;
}

char *cas_test_shared_file(const char *relative) {
  const char *folder = g_getenv("CASCADE_LAB_DATA");
  if (folder && *folder)
    return g_build_filename(folder, relative, NULL);
  g_test_skip("CASCADE_LAB_DATA does not name a folder with the published data sets");
  return NULL;
}

gboolean cas_test_has_opencl(void) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) devices = cas_devices_list(&error);
  if (g_error_matches(error, CAS_ERROR, CAS_ERROR_DRIVER))
    g_test_fail_printf("%s", error->message);
  else if (devices->len == 1)
    g_test_skip(error ? error->message : "There is no OpenCL device");
  return devices->len > 1;
}

CasProblem *cas_test_problem(const char *source, const CasTaskOptions *options) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(source, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  CasProblem *problem = cas_problem_new(table, options ? options : &(CasTaskOptions){0}, &error);
  g_assert_no_error(error);
  return problem;
}

CasRunner *cas_test_start(CasProblem *problem, CasTestPlan plan, gboolean stepping) {
  g_autoptr(GError) error = NULL;
  const CasAlgorithm *algorithm = cas_algorithm_find(plan.algorithm, plan.preset, &error);
  g_assert_no_error(error);
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(algorithm, plan.preset, problem->task, &error);
  g_assert_no_error(error);
  g_auto(GStrv) assignments = g_strsplit(plan.settings ? plan.settings : "", " ", -1);
  cas_settings_assign(settings, (const char *const *)assignments, &error);
  g_assert_no_error(error);
  CasExperiment experiment = {problem,
                              algorithm,
                              plan.preset,
                              settings,
                              plan.seed,
                              plan.device ? plan.device : "cpu",
                              .threads = plan.threads};
  return cas_runner_start(&experiment, stepping);
}

CasRun *cas_test_finish(CasRunner *runner) {
  cas_runner_wait(runner, -1);
  const GError *error = cas_runner_error(runner);
  g_assert_no_error(error);
  return cas_runner_snapshot(runner);
}

CasRun *cas_test_train(CasProblem *problem, CasTestPlan plan) {
  g_autoptr(CasRunner) runner = cas_test_start(problem, plan, FALSE);
  return cas_test_finish(runner);
}

const CasNetwork *cas_test_network(const CasRun *run) {
  return cas_run_last_frame(run)->event.network;
}

double cas_test_score(const CasRun *run, CasPart part) {
  return cas_setup_score(run->setup, &cas_run_last_frame(run)->event.measures, part);
}

gboolean cas_test_same_network(const CasNetwork *a, const CasNetwork *b) {
  gboolean same = a->n_groups == b->n_groups && a->n_weights == b->n_weights &&
                  memcmp(a->groups, b->groups, a->n_groups * sizeof(CasGroup)) == 0 &&
                  a->n_members == b->n_members && !a->ties == !b->ties;
  for (int w = 0; same && w < a->n_weights; w++)
    same = a->weights[w] == b->weights[w] && (!a->sources || a->sources[w] == b->sources[w]) &&
           (!a->ties || a->ties[w] == b->ties[w]);
  for (int m = 0; same && m < a->n_members; m++)
    same =
        memcmp((const void *)&a->members[m], (const void *)&b->members[m], sizeof(CasMember)) == 0;
  return same;
}

double *cas_test_squared_errors(const CasNetwork *network, const CasRows *rows) {
  g_autofree float *outputs = cas_predict_rows(network, rows);
  double *errors = g_new0(double, network->n_outputs);
  for (gsize i = 0; i < (gsize)rows->n_rows * network->n_outputs; i++) {
    double difference =
        (double)outputs[i] - cas_rows_target(rows, network->n_outputs, i / network->n_outputs,
                                             (int)(i % network->n_outputs));
    errors[i % network->n_outputs] += difference * difference;
  }
  return errors;
}
