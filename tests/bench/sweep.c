/* A sweep of 1,000 small runs on one thread and on two, and its memory as it goes: sweep [DATA] */
#include "study/sweep.h"
#include "core/memory.h"
#include "study/kept.h"
#include "study/study-runner.h"
#include "tests/bench/bench.h"

#include <glib/gstdio.h>
#include <time.h>

#define N_SEEDS 10
#define N_ROUNDS 3
#define REFRESH_MICROSECONDS 100000

/* In the wall's seconds. It is kept in a folder, and followed as the command line follows it. */
static double time_sweep(CasStudyPlan *plan, int threads, gboolean tells_memory) {
  g_autoptr(GError) error = NULL;
  gint64 start = g_get_monotonic_time();
  clock_t processor_start = clock();
  g_autoptr(CasStudy) study = cas_keep_study(plan, &error);
  cas_bench_check(error);
  g_autoptr(CasStudyRunner) runner =
      cas_study_runner_start(study, (CasStudyOptions){.threads = threads});
  CasStudyProgress progress = {0};
  for (int next = study->n_jobs / 5; !progress.finished;) {
    progress = cas_study_runner_collect(runner, study, REFRESH_MICROSECONDS);
    if (tells_memory && progress.n_done >= next) {
      g_print("  %.1f MB after %d runs\n", cas_memory_used() / 1e6, progress.n_done);
      next += study->n_jobs / 5;
    }
  }
  cas_bench_check(progress.error);
  double seconds = cas_bench_seconds_since(start);
  g_print("%d runs on %d: %.2f s, and %.2f s of the processors\n", progress.n_done, threads,
          seconds, (double)(clock() - processor_start) / CLOCKS_PER_SEC);
  cas_delete_kept_study(study->folder, &error);
  cas_bench_check(error);
  return seconds;
}

int main(int argc, char **argv) {
  const char *source = argc > 1 ? argv[1] : "sample:wine";
  g_autoptr(GError) error = NULL;
  g_autofree char *home = g_dir_make_tmp("cascade-lab-XXXXXX", &error);
  cas_bench_check(error);
  g_setenv("XDG_DATA_HOME", home, TRUE);
  g_autoptr(CasProblem) problem = cas_bench_problem(source);
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(N_SEEDS, 1, 0, "cpu");
  cas_study_plan_add_entrant(plan, "mlp", NULL, NULL, NULL);
  cas_study_plan_sweep(plan, (const char *const[]){"hidden=1..10", "epochs=10..100+10", NULL},
                       FALSE, NULL);
  cas_study_plan_add_data(plan, source, problem, &error);
  cas_bench_check(error);

  double fastest[2] = {G_MAXDOUBLE, G_MAXDOUBLE};
  for (int round = 0; round < 2 * N_ROUNDS; round++)
    fastest[round % 2] = fmin(fastest[round % 2], time_sweep(plan, 1 + round % 2, round == 0));
  g_print("One thread %.2f s, two threads %.2f s: %.2f times as fast\n", fastest[0], fastest[1],
          fastest[0] / fastest[1]);
  g_autofree char *studies = g_build_filename(home, "cascade-lab", "studies", NULL);
  g_autofree char *own = g_path_get_dirname(studies);
  return g_rmdir(studies) == 0 && g_rmdir(own) == 0 && g_rmdir(home) == 0 ? 0 : 1;
}
