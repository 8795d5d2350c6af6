/* A study on one thread and on two, kept in a folder as the command line keeps it: threads DATA */
#include "study/folder.h"
#include "study/study-runner.h"
#include "tests/bench/bench.h"

#include <glib/gstdio.h>

#define N_SEEDS 12
#define N_ROUNDS 3

static void remove_folder(const char *path) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
    g_autofree char *inside = g_build_filename(path, name, NULL);
    (void)g_remove(inside);
  }
  (void)g_rmdir(path);
}

static double time_study(CasStudyPlan *plan, int threads) {
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp("cascade-lab-XXXXXX", &error);
  cas_bench_check(error);
  cas_study_folder_prepare(folder, plan, &error);
  cas_bench_check(error);
  gint64 start = g_get_monotonic_time();
  g_autoptr(CasStudy) study = cas_study_new(plan, folder);
  g_autoptr(CasStudyRunner) runner =
      cas_study_runner_start(study, (CasStudyOptions){.threads = threads});
  CasStudyProgress progress = {0};
  while (!progress.finished)
    progress = cas_study_runner_collect(runner, study, G_USEC_PER_SEC);
  cas_bench_check(progress.error);
  double seconds = cas_bench_seconds_since(start);
  g_autofree char *runs = g_build_filename(folder, "runs", NULL);
  remove_folder(runs);
  remove_folder(folder);
  return seconds;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    g_printerr("Usage: threads DATA\n");
    return 2;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(CasProblem) problem = cas_bench_problem(argv[1]);
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(N_SEEDS, 1, 0, "cpu");
  static const char *const entrants[] = {"casper", "cascor", "mlp"};
  for (gsize i = 0; i < G_N_ELEMENTS(entrants); i++)
    cas_study_plan_add_entrant(plan, entrants[i], NULL, NULL, NULL);
  cas_study_plan_add_data(plan, argv[1], problem, &error);
  cas_bench_check(error);

  double fastest[2] = {G_MAXDOUBLE, G_MAXDOUBLE};
  for (int round = 0; round < 2 * N_ROUNDS; round++)
    fastest[round % 2] = fmin(fastest[round % 2], time_study(plan, 1 + round % 2));
  g_print("One thread %.2f s, two threads %.2f s: %.2f times as fast\n", fastest[0], fastest[1],
          fastest[0] / fastest[1]);
  return 0;
}
