/* What threads share, driven within one process so that ThreadSanitizer sees it. */
#include "devices/devices.h"
#include "study/folder.h"
#include "study/standings.h"
#include "study/study-runner.h"
#include "study/sweep.h"
#include "tests/support/support.h"

#define N_THREADS 4

/* The entrants ask for the same encoder at the same time. */
static CasStudyPlan *new_plan(int n_seeds) {
  static const char *const shared[] = {"encoder=3", "encoder-epochs=30", "max-hidden=2",
                                       "epochs=20", NULL};
  static const char *const entrants[] = {"cascor", "mlp", "linear"};
  g_autoptr(CasProblem) problem = cas_test_problem("sample:wine", NULL);
  CasStudyPlan *plan = cas_study_plan_new(n_seeds, 1, 0, "cpu");
  plan->command = g_strdup("compare");
  for (gsize i = 0; i < G_N_ELEMENTS(entrants); i++)
    g_assert_true(cas_study_plan_add_entrant(plan, entrants[i], NULL, shared, NULL));
  g_assert_nonnull(cas_study_plan_add_data(plan, "sample:wine", problem, NULL));
  return plan;
}

static CasStudy *run_study(CasStudyPlan *plan, const char *folder, int threads, int stop_after) {
  g_assert_true(!folder || cas_study_folder_prepare(folder, plan, NULL));
  CasStudy *study = cas_study_new(plan, folder);
  g_autoptr(CasStudyRunner) runner =
      cas_study_runner_start(study, (CasStudyOptions){.threads = threads});
  CasStudyProgress progress = {0};
  while (!progress.finished) {
    progress = cas_study_runner_collect(runner, study, 1000);
    if (progress.n_done >= stop_after)
      cas_study_runner_stop(runner);
  }
  g_assert_null(progress.error);
  return study;
}

static void test_a_study_on_several_threads(void) {
  g_autoptr(CasStudyPlan) plan = new_plan(4);
  g_autofree char *folder = cas_test_path("study");
  g_autoptr(CasStudy) alone = run_study(plan, NULL, 1, G_MAXINT);
  cas_study_unref(run_study(plan, folder, N_THREADS, 2));
  g_autoptr(CasStudy) resumed = run_study(plan, folder, N_THREADS, G_MAXINT);
  g_autoptr(GArray) jobs = cas_plan_jobs(plan);
  g_assert_cmpint(resumed->n_done, ==, 12);
  for (guint i = 0; i < jobs->len; i++) {
    const CasRun *wanted = cas_study_trial(alone, g_array_index(jobs, CasJob, i))->result;
    const CasRun *run = cas_study_trial(resumed, g_array_index(jobs, CasJob, i))->result;
    g_assert_true(cas_test_same_network(cas_test_network(run), cas_test_network(wanted)));
  }
}

static void add_iris(CasStudyPlan *plan) {
  plan->command = g_strdup("compare");
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_assert_nonnull(cas_study_plan_add_data(plan, "sample:iris", problem, NULL));
}

static void test_the_rounds_of_a_sweep(void) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(3, 1, 0, "cpu");
  g_assert_true(cas_study_plan_add_entrant(plan, "mlp:epochs=15", NULL, NULL, NULL));
  g_assert_true(cas_study_plan_sweep(plan, (const char *const[]){"hidden=1..6", NULL}, TRUE, NULL));
  add_iris(plan);
  g_autofree char *folder = cas_test_path("sweep");
  g_autoptr(CasStudy) alone = run_study(plan, NULL, 1, G_MAXINT);
  cas_study_unref(run_study(plan, folder, N_THREADS, 7));
  g_autoptr(CasStudy) resumed = run_study(plan, folder, N_THREADS, G_MAXINT);
  int winner = cas_sweep_winner(alone, 0);
  g_assert_cmpint(resumed->n_done, ==, 6 + 3 + 2);
  g_assert_cmpint(cas_sweep_winner(resumed, 0), ==, winner);
  g_assert_nonnull(cas_study_trial(resumed, (CasJob){0, winner, 2})->result);
}

static void test_watching_a_race(void) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(1, 1, 0, "cpu");
  static const char *const entrants[] = {"cascor:max-hidden=3", "casper:max-hidden=3", "mlp"};
  plan->is_race = TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS(entrants); i++)
    g_assert_true(cas_study_plan_add_entrant(plan, entrants[i], NULL, NULL, NULL));
  add_iris(plan);
  g_autoptr(CasStudy) study = cas_study_new(plan, NULL);
  g_autoptr(CasStudyRunner) runner = cas_study_runner_start(study, (CasStudyOptions){.threads = 2});
  guint versions[G_N_ELEMENTS(entrants)] = {0};
  int ended = 0;
  for (gboolean finished = FALSE; !finished;) {
    finished = cas_study_runner_collect(runner, study, 200).finished;
    for (int e = 0; e < (int)G_N_ELEMENTS(entrants); e++) {
      g_autoptr(CasRun) run = cas_study_runner_watch(runner, e, &versions[e]);
      ended |= (run && run->outcome != CAS_OUTCOME_RUNNING) << e;
    }
  }
  g_assert_cmpint(ended, ==, 7);
}

static void test_runs_share_an_encoder(void) {
  g_autoptr(CasStudyPlan) plan = new_plan(1);
  g_autoptr(CasEncoderCache) cache = cas_encoder_cache_new();
  const CasEntrant *entrant = cas_plan_entrant(plan, 0);
  g_autoptr(CasSettings) settings = cas_entrant_settings(entrant, CAS_TASK_CLASSIFICATION, NULL);
  CasExperiment experiment = {.problem = cas_plan_data(plan, 0)->problem,
                              .algorithm = entrant->algorithm,
                              .settings = settings,
                              .device = "cpu",
                              .threads = 1,
                              .encoders = cache};
  CasRunner *runners[N_THREADS];
  for (int i = 0; i < N_THREADS; i++) {
    experiment.seed = i % 2;
    runners[i] = cas_runner_start(&experiment, FALSE);
  }
  for (int i = 0; i < N_THREADS; i++) {
    g_autoptr(CasRunner) runner = runners[i];
    g_autoptr(CasRun) run = cas_test_finish(runner);
    g_assert_nonnull(run->encoder);
  }
  g_assert_cmpint(cas_encoder_cache_count(cache), ==, 2);
}

/* The first thread checks the devices while the others read the verdicts. */
static gpointer list_devices(gpointer checks) {
  GPtrArray *devices = cas_devices_list(NULL);
  if (checks)
    g_assert_true(cas_devices_check(devices, TRUE, NULL, NULL));
  return devices;
}

static void test_device_checks_are_shared(void) {
  GThread *threads[N_THREADS];
  GPtrArray *lists[N_THREADS];
  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new("devices", list_devices, i == 0 ? "check" : NULL);
  for (int i = 0; i < N_THREADS; i++)
    lists[i] = g_thread_join(threads[i]);
  for (int i = 0; i < N_THREADS; i++) {
    g_autoptr(GPtrArray) devices = lists[i];
    if (cas_test_has_opencl()) {
      g_assert_cmpint(devices->len, >, 1);
      g_assert_cmpstr(((CasDevice *)devices->pdata[1])->rejection, ==, NULL);
    }
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/threads/study", test_a_study_on_several_threads);
  g_test_add_func("/threads/sweep", test_the_rounds_of_a_sweep);
  g_test_add_func("/threads/race", test_watching_a_race);
  g_test_add_func("/threads/encoder-cache", test_runs_share_an_encoder);
  g_test_add_func("/threads/device-checks", test_device_checks_are_shared);
  return g_test_run();
}
