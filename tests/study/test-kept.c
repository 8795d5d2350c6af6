/* Studies that stay: the user's list, races, and the samples of version 2. */
#include "study/folder.h"
#include "study/kept.h"
#include "study/outside.h"
#include "study/standings.h"
#include "study/study-runner.h"
#include "tests/support/support.h"

#define ENDLESS "mlp:epochs=1000000:early-stopping=false:hidden="

static CasStudyPlan *new_plan(const char *source, const char *algorithms, gboolean is_race) {
  g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
  g_auto(GStrv) ids = g_strsplit(algorithms, " ", -1);
  CasStudyPlan *plan = cas_study_plan_new(1, 1, 0, "cpu");
  plan->command = g_strdup("compare");
  plan->is_race = is_race;
  for (char **id = ids; *id; id++)
    g_assert_true(cas_study_plan_add_entrant(plan, *id, NULL, NULL, NULL));
  g_assert_nonnull(cas_study_plan_add_data(plan, source, problem, NULL));
  return plan;
}

static void finish(CasStudyRunner *runner, CasStudy *study) {
  while (!cas_study_runner_collect(runner, study, G_USEC_PER_SEC).finished)
    continue;
}

static CasStudy *keep_and_run(CasStudyPlan *plan, CasStudyOptions options) {
  CasStudy *study = cas_keep_study(plan, NULL);
  g_assert_nonnull(study);
  g_autoptr(CasStudyRunner) runner = cas_study_runner_start(study, options);
  finish(runner, study);
  return study;
}

static void test_a_second_study_never_replaces_the_first(void) {
  g_autoptr(CasStudyPlan) plan = new_plan("sample:iris", "linear mlp:epochs=9", FALSE);
  g_autoptr(CasStudy) half = keep_and_run(plan, (CasStudyOptions){1, .shard = 1, .n_shards = 2});
  g_autoptr(GPtrArray) one = cas_kept_studies();
  const CasKeptStudy *kept = one->pdata[0];
  g_assert_cmpstr(kept->name, ==, "Linear, MLP epochs=9");
  g_assert_cmpstr(kept->data, ==, "iris");
  g_assert_cmpint(kept->n_done, ==, 1);
  g_assert_cmpint(kept->n_jobs, ==, 2);

  g_autoptr(CasStudy) resumed = keep_and_run(plan, (CasStudyOptions){.threads = 1});
  g_assert_cmpstr(resumed->folder, ==, half->folder);
  g_autoptr(CasStudy) again = keep_and_run(plan, (CasStudyOptions){.threads = 1});
  g_assert_cmpstr(again->folder, !=, half->folder);
  g_autoptr(CasStudyPlan) later = new_plan("sample:wine", "linear mlp", TRUE);
  g_autoptr(CasStudy) race = cas_keep_study(later, NULL);
  g_autoptr(GPtrArray) three = cas_kept_studies();
  g_assert_cmpint(three->len, ==, 3);
  kept = three->pdata[0];
  g_assert_cmpstr(kept->folder, ==, race->folder);
  g_assert_cmpint(kept->kind, ==, CAS_STUDY_RACE);

  g_autofree char *elsewhere = cas_test_path("elsewhere");
  g_assert_true(cas_study_folder_prepare(elsewhere, plan, NULL));
  g_autofree char *link_path = g_build_filename(again->folder, "link", NULL);
  g_autoptr(GFile) link = g_file_new_for_path(link_path);
  g_assert_true(g_file_make_symbolic_link(link, elsewhere, NULL, NULL));
  g_assert_false(cas_delete_kept_study(elsewhere, NULL));
  g_assert_true(cas_delete_kept_study(again->folder, NULL));
  g_assert_true(cas_is_study_folder(elsewhere));
  g_autoptr(GPtrArray) two = cas_kept_studies();
  g_assert_cmpint(two->len, ==, 2);
}

static void test_a_race_is_watched_and_kept_when_stopped(void) {
  g_autoptr(CasStudyPlan) plan = new_plan("sample:surface", ENDLESS "8 " ENDLESS "9 linear", TRUE);
  g_autoptr(CasStudy) study = cas_keep_study(plan, NULL);
  g_autoptr(CasStudyRunner) runner = cas_study_runner_start(study, (CasStudyOptions){.threads = 1});
  /* With one processor, each can only get there if they take turns. */
  for (int e = 0; e < 3; e++)
    for (int epoch = 0; epoch == 0; g_usleep(1000)) {
      g_autoptr(CasRun) run = cas_study_runner_watch(runner, e, &(guint){0});
      epoch = run ? cas_run_last_frame(run)->event.epoch : 0;
    }
  cas_study_runner_stop(runner);
  finish(runner, study);
  guint version = 0;
  g_autoptr(CasRun) last = cas_study_runner_watch(runner, 0, &version);
  g_assert_cmpint(last->outcome, ==, CAS_OUTCOME_STOPPED);
  g_assert_null(cas_study_runner_watch(runner, 0, &version));
  g_autoptr(CasStudy) opened = cas_study_open(study->folder, NULL);
  g_assert_cmpint(opened->n_done, ==, 3);
  g_autoptr(CasRun) saved = cas_study_read_run(study->folder, (CasJob){0}, NULL);
  g_assert_cmpint(saved->history.frames->len, ==, last->history.frames->len);
}

static double last_loss(const CasStudy *study, int entrant) {
  const GArray *curve = cas_study_trial(study, (CasJob){0, entrant, 0})->curves[CAS_BY_EPOCH];
  return cas_curve_loss(&g_array_index(curve, CasCurvePoint, curve->len - 1), CAS_TEST,
                        cas_study_loss_measure(study, 0));
}

static void test_loss_curves_have_one_measure(void) {
  static const struct {
    const char *source, *algorithms;
    CasLossMeasure measure;
  } cases[] = {
      {"sample:surface", "linear linear:scaling=none", CAS_MEASURE_RMSE},
      {"sample:iris", "linear:outputs=softmax linear:outputs=sigmoid", CAS_MEASURE_ERROR},
      {"sample:iris", "linear:outputs=softmax mlp:outputs=softmax", CAS_MEASURE_CROSS_ENTROPY}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasStudyPlan) plan = new_plan(cases[i].source, cases[i].algorithms, FALSE);
    g_autoptr(CasStudy) study = keep_and_run(plan, (CasStudyOptions){.threads = 1});
    g_assert_cmpint(cas_study_loss_measure(study, 0), ==, cases[i].measure);
    for (int e = 0; e < 2 && cases[i].measure != CAS_MEASURE_CROSS_ENTROPY; e++)
      g_assert_cmpfloat_with_epsilon(last_loss(study, e),
                                     cas_study_summary(study, 0, e, CAS_METRIC_ERROR).mean, 1e-4);
  }
}

static void test_version_2_opens(void) {
  g_autoptr(CasStudy) sweep = cas_study_open(CAS_SOURCE_DIR "/tests/files/v2-sweep", NULL);
  g_assert_cmpint(sweep->n_done, ==, 5);
  g_assert_cmpint(sweep->n_jobs, ==, 5);
  int winner = cas_sweep_winner(sweep, 0);
  g_assert_cmpstr(cas_plan_entrant(sweep->plan, winner)->id, ==, "mlp:hidden=2");
  g_assert_cmpfloat_with_epsilon(cas_sweep_loss(sweep, 0, winner).mean, 0.3588444, 1e-6);
  g_assert_cmpfloat_with_epsilon(cas_study_summary(sweep, 0, winner, CAS_METRIC_ERROR).mean,
                                 28.33333, 1e-4);

  g_autoptr(CasStudy) study = cas_study_open(CAS_SOURCE_DIR "/tests/files/v2-study", NULL);
  g_assert_cmpint(study->n_done, ==, 2);
  g_assert_cmpstr(cas_plan_entrant(study->plan, 1)->label, ==, "Always setosa");
  g_assert_cmpfloat_with_epsilon(cas_study_score(study, 0, 1).error, 200 / 3.0, 1e-9);
  g_assert_cmpfloat_with_epsilon(cas_study_summary(study, 0, 1, CAS_METRIC_F1).mean, 50 / 3.0,
                                 1e-9);
  g_autoptr(GBytes) splits = cas_study_splits_csv(study, NULL);
  g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, splits);
  g_assert_cmpstr(checksum, ==, "6863f71777c2ccf42aa1a5a8da124634");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/kept/list", test_a_second_study_never_replaces_the_first);
  g_test_add_func("/kept/race", test_a_race_is_watched_and_kept_when_stopped);
  g_test_add_func("/kept/loss-curves", test_loss_curves_have_one_measure);
  g_test_add_func("/kept/version-2", test_version_2_opens);
  return g_test_run();
}
