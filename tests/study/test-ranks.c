/* The expected values are SciPy 1.10's: friedmanchisquare, rankdata and studentized_range. */
#include "study/report/findings.h"
#include "study/report/ranks.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define assert_relative(a, b) g_assert_cmpfloat_with_epsilon((a) / (b), 1, 1e-9)

#define FAILS INFINITY
#define NOT_RUN NAN

/* A study of one seed, with these errors by data set and entrant. */
static CasStudy *study_of(const double *errors, int n_datasets, int n_entrants) {
  static const char *const ids[] = {"casper", "cascor", "mlp", "linear"};
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(1, 1, 0, "cpu");
  plan->command = g_strdup("cascade-lab-cli");
  for (int e = 0; e < MIN(n_entrants, (int)G_N_ELEMENTS(ids)); e++)
    g_assert_true(cas_study_plan_add_entrant(plan, ids[e], NULL, NULL, NULL));
  for (int d = 0; d < n_datasets; d++) {
    CasStudyData *data = cas_study_plan_add_blank_data(plan, "data");
    data->task = d == 3 ? CAS_TASK_REGRESSION : CAS_TASK_CLASSIFICATION;
    data->n_rows[CAS_TRAIN] = data->n_rows[CAS_TEST] = 100;
  }
  CasStudy *study = cas_study_new(plan, NULL);
  for (int i = 0; i < n_datasets * n_entrants; i++) {
    g_autoptr(CasTrial) trial = cas_trial_new_failed(isinf(errors[i]) ? "It diverged." : NULL);
    trial->metrics[CAS_METRIC_ERROR] = isinf(errors[i]) ? NAN : errors[i];
    if (!isnan(errors[i]))
      cas_study_set_trial(study, (CasJob){i / n_entrants, i % n_entrants, 0}, trial);
  }
  return study;
}

static void assert_says(const CasStudy *study, const char *in_answer, const char *in_table) {
  g_autofree char *answer = cas_study_answer(study);
  g_autoptr(CasTextTable) table = cas_study_ranks_table(study);
  g_autofree char *text = cas_text_table_to_text(table);
  cas_assert_contains(answer, in_answer);
  cas_assert_contains(text, in_table);
}

static void test_friedman_with_ties(void) {
  static const double errors[] = {2, 3, 3, 9, 10, 12, 11, 30, 5,  5,  5,  6,  0.3, 0.2, 0.4, 0.9,
                                  7, 8, 7, 8, 1,  4,  2,  3,  20, 25, 22, 21, 4,   6,   5,   6.5};
  static const int order[] = {0, 2, 1, 3};
  static const double means[] = {1.3125, 2.25, 2.875, 3.5625};
  static const double p_values[] = {1, 0.4666087910800264, 0.07322205449086783,
                                    0.0027631723368045646};
  g_autoptr(CasStudy) study = study_of(errors, 8, 4);
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  assert_relative(ranks->statistic, 14.424657534246569);
  assert_relative(ranks->p, 0.0023805745373309986);
  assert_relative(ranks->critical_difference, 1.658302878491708);
  for (int place = 0; place < 4; place++) {
    g_assert_cmpint(ranks->entrants[place], ==, order[place]);
    g_assert_cmpfloat(ranks->means[place], ==, means[place]);
    assert_relative(cas_ranks_pair_p(ranks, 0, place), p_values[place]);
    g_assert_cmpint(cas_ranks_differ(ranks, 0, place), ==, place == 3);
  }
  assert_says(study, "Casper ranks significantly better than Linear.", "regressions by RMSE");
}

/* Chi-squared would give p = 0.046 for what chance gives one time in eight. */
static void test_two_entrants(void) {
  static const double errors[] = {1, 2, 1, 2, 1, 2, 1, 2, 3, 3};
  g_autoptr(CasStudy) study = study_of(errors, 5, 2);
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  assert_relative(ranks->p, 0.125);
  assert_says(study, "do not differ significantly (Sign test: 4 to 0", "no pair could differ");
}

static void test_all_tied(void) {
  static const double errors[] = {0, 0, 0, 10.0 / 3, 10.0f / 3, 10.0 / 3};
  g_autoptr(CasStudy) study = study_of(errors, 2, 3);
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  g_assert_cmpfloat(ranks->p, ==, 1);
  assert_says(study, "Casper, Cascor and MLP share the best", "no pair could differ");
}

static void test_failed_and_missing_runs(void) {
  static const double errors[] = {FAILS, 2, 3, FAILS, FAILS, 1, 1, NOT_RUN, 3};
  g_autoptr(CasStudy) study = study_of(errors, 3, 3);
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  g_assert_cmpuint(ranks->datasets->len, ==, 2);
  g_assert_cmpint(ranks->entrants[2], ==, 0);
  g_assert_cmpfloat(ranks->means[2], ==, 2.75);
  assert_says(study, "Only 8 of the 9", "Casper failed every run on data, and ranks last");
  assert_says(study, "Over 2 data sets", "data (3) is left out");

  g_autoptr(CasStudy) single = study_of(errors, 1, 3);
  g_assert_null(cas_study_ranks_table(single));
}

static void test_command_line(void) {
  g_autoptr(JsonNode) json = cas_command_json(
      "compare sample:iris sample:wine sample:surface --algorithms linear,mlp,mlp:epochs=1 "
      "--set epochs=60 --runs 1 -o study --json");
  cas_assert_json(json, "$.ranks.test", "\"friedman\"");
  g_assert_cmpfloat(cas_json_number_at(json, "$.ranks.mean_ranks.mlp"), <, 2);
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.ranks.critical_difference"), 1.9136,
                                 1e-4);
  g_auto(CasCommandResult) text = cas_command_run("report study");
  cas_assert_contains(text.out, "Mean rank");
  g_auto(CasCommandResult) drawn = cas_command_run("figure study --kind ranks -o ranks.svg");
  g_assert_cmpint(drawn.status, ==, 0);
  g_auto(CasCommandResult) refused =
      cas_command_run("figure '" CAS_SOURCE_DIR "/tests/files/v1-study' --kind ranks -o ranks.svg");
  cas_assert_contains(refused.err, "two data sets");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/ranks/friedman-with-ties", test_friedman_with_ties);
  g_test_add_func("/ranks/two-entrants", test_two_entrants);
  g_test_add_func("/ranks/all-tied", test_all_tied);
  g_test_add_func("/ranks/failed-and-missing-runs", test_failed_and_missing_runs);
  g_test_add_func("/ranks/command-line", test_command_line);
  return g_test_run();
}
