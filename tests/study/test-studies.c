#include "study/folder.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <signal.h>

#define STUDY                                                                                      \
  "compare sample:iris sample:surface --algorithms cascor,linear,mlp:hidden=3,2 --set "            \
  "max-hidden=3 --set epochs=60 --runs 5 --json "

static void test_folds_are_stratified_partitions(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:wine", NULL);
  const double class_rows[] = {59, 71, 48};
  int tested[178] = {0};
  for (int fold = 0; fold < 5; fold++) {
    g_autoptr(CasSplit) split = cas_fold_split(problem, 5, 9, fold);
    int uses[178] = {0};
    for (int part = 0; part < CAS_N_PARTS; part++) {
      int counts[3] = {0};
      for (guint i = 0; i < split->rows[part]->len; i++) {
        int row = g_array_index(split->rows[part], int, i);
        g_assert_cmpint(++uses[row], ==, 1);
        tested[row] += part == CAS_TEST;
        counts[cas_problem_class(problem, row)]++;
      }
      for (int class = 0; class < 3; class ++)
        g_assert_cmpfloat_with_epsilon(counts[class],
                                       (part == CAS_TRAIN ? 0.6 : 0.2) * class_rows[class], 1.5);
    }
  }
  for (gsize row = 0; row < G_N_ELEMENTS(tested); row++)
    g_assert_cmpint(tested[row], ==, 1);
}

static void test_no_group_is_on_both_sides(void) {
  enum { N_PEOPLE = 11, N_ROWS = 200 };
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  int person_of[N_ROWS];
  g_autoptr(GString) text = g_string_new("person,x,y\n");
  for (int row = 0; row < N_ROWS; row++) {
    person_of[row] = (int)(N_PEOPLE * pow(cas_random_unit(&random), 1.5));
    g_string_append_printf(text, "p%d,%d.5,%s\n", person_of[row], row, row % 3 ? "a" : "b");
  }
  g_autofree char *path = cas_test_write("people.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, &(CasTaskOptions){.group = "person"});
  const int schemes[] = {0, 2, 4, CAS_LEAVE_ONE_GROUP_OUT};
  g_assert_cmpint(cas_count_folds(problem, CAS_LEAVE_ONE_GROUP_OUT, NULL), ==, N_PEOPLE);
  g_assert_cmpint(cas_count_folds(problem, N_PEOPLE + 1, NULL), ==, 0);
  for (guint trial = 0; trial < 10 * G_N_ELEMENTS(schemes); trial++) {
    int folds = schemes[trial % G_N_ELEMENTS(schemes)];
    guint tested = 0;
    for (int fold = 0; fold < cas_count_folds(problem, folds, NULL); fold++) {
      g_autoptr(CasSplit) split = cas_fold_split(problem, folds, trial, fold);
      int parts_of[N_PEOPLE] = {0};
      for (int part = 0; part < CAS_N_PARTS; part++) {
        g_assert_cmpint(split->rows[part]->len, >, 0);
        for (guint i = 0; i < split->rows[part]->len; i++)
          parts_of[person_of[g_array_index(split->rows[part], int, i)]] |= 1 << part;
      }
      for (int person = 0; person < N_PEOPLE; person++)
        g_assert_cmpint(__builtin_popcount(parts_of[person]), ==, 1);
      tested += split->rows[CAS_TEST]->len;
    }
    g_assert_true(folds == 0 || tested == N_ROWS);
  }
}

/* The command's result without its timings. */
static char *results_of(const char *arguments) {
  g_autoptr(JsonNode) json = cas_command_json(arguments);
  g_autofree char *text = json_to_string(json, FALSE);
  g_autoptr(GRegex) timings = g_regex_new("\"train_seconds\":\\{[^}]*\\}", 0, 0, NULL);
  cas_assert_json(json, "$.complete", "true");
  cas_assert_json(json, "$.results[0].failed", "0");
  return g_regex_replace_literal(timings, text, -1, 0, "", 0, NULL);
}

static void assert_results(const char *arguments, const char *expected) {
  g_autofree char *actual = results_of(arguments);
  g_assert_cmpstr(actual, ==, expected);
}

static void test_threads_and_shards_change_nothing(void) {
  g_autofree char *whole = results_of(STUDY "--threads 1");
  assert_results(STUDY "--threads 3 --output threaded", whole);
  g_autoptr(JsonNode) half = cas_command_json(STUDY "--output sharded --shard 1/2");
  cas_assert_json(half, "$.complete", "false");
  cas_assert_json(half, "$.results[0].runs", "3");
  assert_results(STUDY "--output sharded --shard 2/2", whole);
  assert_results("report sharded --json", whole);

  g_auto(CasCommandResult) other = cas_command_run(STUDY "--seed 2 --output sharded");
  g_assert_cmpint(other.status, ==, 1);
  cas_assert_contains(other.err, "holds a different study");
  assert_results("report sharded --json", whole);
}

static void test_gnu_parallel(void) {
  g_autofree char *parallel = g_find_program_in_path("parallel");
  if (!parallel) {
    g_test_skip("GNU parallel is not installed");
    return;
  }
  g_autoptr(GSubprocess) process =
      cas_command_start(STUDY "--threads 1 --output spread --shard {}/3 ::: 1 2 3",
                        "parallel --will-cite --quote -j 3");
  g_auto(CasCommandResult) result = cas_command_wait(process);
  g_assert_cmpint(result.status, ==, 0);
  g_autofree char *whole = results_of(STUDY);
  assert_results("report spread --json", whole);
}

static void test_resuming_after_a_kill(void) {
  const char *study = "compare sample:surface --algorithms casper,cascor --set max-hidden=9 --runs "
                      "15 --threads 1 --json";
  g_autofree char *kept = g_strconcat(study, " --output killed", NULL);
  g_autofree char *second = cas_test_path("killed/runs/d1-a1-t2.cascade");
  g_autoptr(GSubprocess) process = cas_command_start(kept, NULL);
  while (!g_file_test(second, G_FILE_TEST_EXISTS)) {
    g_assert_nonnull(g_subprocess_get_identifier(process));
    g_usleep(500);
  }
  g_subprocess_force_exit(process);
  g_assert_true(g_subprocess_wait(process, NULL, NULL));
  g_autoptr(JsonNode) partial = cas_command_json("report killed --json");
  cas_assert_json(partial, "$.complete", "false");

  /* A finished run must be left alone, and a damaged one run again. */
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;
  gsize sizes[2] = {0};
  g_assert_true(g_file_get_contents(second, &before, &sizes[0], NULL));
  g_free(cas_test_write("killed/runs/d1-a1-t1.cascade", "PK"));
  g_autofree char *whole = results_of(study);
  assert_results(kept, whole);
  g_assert_true(g_file_get_contents(second, &after, &sizes[1], NULL));
  g_assert_cmpmem(before, sizes[0], after, sizes[1]);
}

static void test_a_trial_is_the_run_of_its_seed(void) {
  g_autoptr(JsonNode) study =
      cas_command_json("compare sample:wine --algorithms cascor --runs 1 --seed 4 --json");
  g_autoptr(JsonNode) run =
      cas_command_json("train sample:wine --algorithm cascor --seed 4 --json");
  g_assert_cmpfloat(cas_json_number_at(study, "$.results[0].test_error_percent.mean"), ==,
                    cas_json_number_at(run, "$.test.error_percent"));
  g_assert_cmpfloat(cas_json_number_at(study, "$.results[0].connections.max"), ==,
                    cas_json_number_at(run, "$.connections"));
}

static void test_verdicts(void) {
  g_autoptr(JsonNode) json =
      cas_command_json("compare sample:surface --folds 5 --json --algorithms "
                       "cascor,casper:max-hidden=9,linear,cascor:candidates=8");
  cas_assert_json(json, "$.results[0].verdict", "null");
  cas_assert_json(json, "$.results[1].verdict", "\"better\"");
  cas_assert_json(json, "$.results[2].verdict", "\"worse\"");
  cas_assert_json(json, "$.results[3].verdict", "\"not significant\"");
}

static void test_failed_runs_are_counted(void) {
  g_autoptr(GString) rows = g_string_new("x,y\n");
  for (int row = 0; row < 50; row++)
    g_string_append_printf(rows, "%de28,%d.5\n", row, row);
  g_free(cas_test_write("huge.csv", rows->str));
  g_autoptr(JsonNode) json =
      cas_command_json("compare huge.csv --folds 5 --json --algorithms linear,linear:scaling=none");
  cas_assert_json(json, "$.results[0].failed", "0");
  cas_assert_json(json, "$.results[1].runs", "5");
  cas_assert_json(json, "$.results[1].failed", "5");
  cas_assert_json(json, "$.results[1].test_rmse.mean", "null");
}

static void test_wrong_usage(void) {
  static const char *const failures[][2] = {
      {"compare sample:iris", "--algorithms"},
      {"compare sample:iris --algorithms mlp,mlp", "named twice"},
      {"compare sample:iris --algorithms mlp --runs 0", "--runs"},
      {"compare sample:iris --algorithms mlp --shard 3/2 -o x", "--shard"},
      {"compare sample:iris --algorithms mlp --shard 1/2", "needs --output"},
      {"compare sample:iris --algorithms mlp --set candidates=2", "None of the algorithms"},
      {"compare sample:iris --algorithms mlp:hidden=0", "“hidden” must be"},
      {"compare sample:iris --algorithms mlp --folds 151", "too few for 151 folds"},
      {"compare sample:iris --algorithms mlp --folds groups", "--group"},
      {"reproduce gedeon --data . --output x", "cancer1.dt"},
      {"report .", "study.json"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(failures); i++) {
    g_auto(CasCommandResult) result = cas_command_run(failures[i][0]);
    cas_assert_contains(result.err, failures[i][1]);
    g_assert_cmpint(result.status, >, 0);
  }
}

static void test_version_1_opens(void) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasStudy) study = cas_study_open(CAS_SOURCE_DIR "/tests/files/v1-study", &error);
  g_assert_no_error(error);
  g_assert_cmpint(study->n_done, ==, 4);
  g_assert_cmpint(study->n_jobs, ==, 4);
  g_assert_cmpstr(cas_plan_entrant(study->plan, 1)->label, ==, "MLP hidden=2");
  g_assert_cmpfloat(cas_study_summary(study, 0, 1, CAS_METRIC_CONNECTIONS).mean, ==, 19);
  g_assert_cmpfloat_with_epsilon(g_array_index(cas_plan_data(study->plan, 0)->baseline, double, 1),
                                 200 / 3.0, 1e-9);
}

/* As release 0.1.0 printed them for this study. */
static void test_version_1_keeps_its_figures_by_fold(void) {
  g_autoptr(JsonNode) json =
      cas_command_json("report " CAS_SOURCE_DIR "/tests/files/v1-folds --json");
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.results[0].f1_percent.mean"),
                                 82.3429818, 1e-6);
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.results[0].f1_percent.sd"), 3.8143290,
                                 1e-6);
}

/* As release 0.2.0, which saved it, printed them. Its runs are of version 2. */
static void test_version_1_with_later_runs(void) {
  g_autoptr(JsonNode) json =
      cas_command_json("report " CAS_SOURCE_DIR "/tests/files/v1-study-of-v2-runs --json");
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.results[0].test_error_percent.mean"),
                                 3.333333, 1e-5);
  g_assert_cmpfloat(cas_json_number_at(json, "$.results[1].connections.mean"), ==, 15);
}

static void test_runs_made_by_hand(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasRun) a = cas_test_train(problem, (CasTestPlan){"cascor", .seed = 1});
  g_autoptr(CasRun) b =
      cas_test_train(problem, (CasTestPlan){"cascor", .settings = "candidates=2"});
  g_autoptr(CasRun) c = cas_test_train(problem, (CasTestPlan){"cascor", .seed = 2});
  CasJob jobs[3];
  g_autoptr(CasStudy) study = cas_study_of_runs((const CasRun *[]){a, b, c}, 3, jobs, NULL);
  g_assert_cmpint(study->plan->entrants->len, ==, 2);
  g_assert_cmpstr(cas_plan_entrant(study->plan, 1)->label, ==, "Cascor candidates=2");
  g_assert_cmpint(cas_study_summary(study, 0, 0, CAS_METRIC_ERROR).count, ==, 2);
  g_assert_cmpint(jobs[2].trial, ==, 1);
}

static CasRun *train_briefly(const char *source, const char *settings) {
  g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
  g_autofree char *all = g_strjoin(" ", "max-hidden=1 candidates=2", settings, NULL);
  return cas_test_train(problem, (CasTestPlan){"cascor", .settings = all});
}

/* Runs record what their automatic settings came to, and that differs with the data. */
static void test_only_chosen_settings_are_named(void) {
  g_autoptr(CasRun) iris = train_briefly("sample:iris", NULL);
  g_autoptr(CasRun) surface = train_briefly("sample:surface", NULL);
  g_autoptr(CasRun) wine = train_briefly("sample:wine", "batch-size=16");
  g_autoptr(CasRun) other_wine = train_briefly("sample:wine", "batch-size=32");
  const CasRun *runs[] = {iris, surface, wine, other_wine};
  CasJob jobs[G_N_ELEMENTS(runs)];
  g_autoptr(CasStudy) alike = cas_study_of_runs(runs, 2, jobs, NULL);
  g_assert_cmpint(alike->plan->entrants->len, ==, 1);
  g_assert_cmpstr(cas_plan_entrant(alike->plan, 0)->label, ==, "Cascor max-hidden=1 candidates=2");
  g_autoptr(CasStudy) apart = cas_study_of_runs(runs, 4, jobs, NULL);
  g_assert_cmpint(apart->plan->entrants->len, ==, 3);
  cas_assert_contains(cas_plan_entrant(apart->plan, jobs[2].entrant)->label, "batch-size=16");
  cas_assert_contains(cas_plan_entrant(apart->plan, jobs[3].entrant)->label, "batch-size=32");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/studies/folds", test_folds_are_stratified_partitions);
  g_test_add_func("/studies/groups", test_no_group_is_on_both_sides);
  g_test_add_func("/studies/threads-and-shards", test_threads_and_shards_change_nothing);
  g_test_add_func("/studies/gnu-parallel", test_gnu_parallel);
  g_test_add_func("/studies/resuming", test_resuming_after_a_kill);
  g_test_add_func("/studies/trial-is-its-seed", test_a_trial_is_the_run_of_its_seed);
  g_test_add_func("/studies/verdicts", test_verdicts);
  g_test_add_func("/studies/failures", test_failed_runs_are_counted);
  g_test_add_func("/studies/wrong-usage", test_wrong_usage);
  g_test_add_func("/studies/version-1", test_version_1_opens);
  g_test_add_func("/studies/version-1-with-later-runs", test_version_1_with_later_runs);
  g_test_add_func("/studies/version-1-folds", test_version_1_keeps_its_figures_by_fold);
  g_test_add_func("/studies/by-hand", test_runs_made_by_hand);
  g_test_add_func("/studies/automatic-settings", test_only_chosen_settings_are_named);
  return g_test_run();
}
