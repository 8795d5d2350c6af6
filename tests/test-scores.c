/* A score stands beside its baseline and its interval, and says which rows it is of. */
#include "model/scores.h"
#include "run/assessment.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/made-up.h"

#define CLASSES CAS_TASK_CLASSIFICATION
#define NUMBERS CAS_TASK_REGRESSION

static double normal(CasRandom *random) {
  return sqrt(-2 * log(1 - cas_random_unit(random))) * cos(2 * G_PI * cas_random_unit(random));
}

/* The values are SciPy's, from binomtest(k, n).proportion_ci(method="wilson"). */
static void test_wilson_interval(void) {
  CasInterval some = cas_error_interval(CLASSES, 12.5, 16);
  g_assert_cmpfloat_with_epsilon(some.low, 3.4977, 1e-3);
  g_assert_cmpfloat_with_epsilon(some.high, 36.0228, 1e-3);
  CasInterval none = cas_error_interval(CLASSES, 0, 30);
  g_assert_cmpfloat(none.low, ==, 0);
  g_assert_cmpfloat_with_epsilon(none.high, 11.3513, 1e-3);
}

/* How often the interval holds the true error, where each of `n_groups` has `size` rows whose
 * misses share that much of their variance. A class is wrong where the miss passes 1. */
static double coverage(CasTask task, int n_groups, int size, double shared) {
  enum { TRIALS = 1000 };
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  int n_rows = n_groups * size;
  g_autofree double *losses = g_new0(double, n_rows);
  g_autofree int *groups = g_new0(int, n_rows);
  double truth = task == CLASSES ? 15.8655 : 1;
  int held = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    double total = 0;
    double common = 0;
    for (int row = 0; row < n_rows; row++) {
      common = row % size == 0 ? normal(&random) : common;
      double miss = sqrt(shared) * common + sqrt(1 - shared) * normal(&random);
      groups[row] = row / size;
      losses[row] = task == CLASSES ? (double)(miss > 1) : miss * miss;
      total += losses[row] / n_rows;
    }
    CasInterval interval =
        cas_error_interval(task, task == CLASSES ? 100 * total : sqrt(total),
                           cas_effective_rows(task, losses, size > 1 ? groups : NULL, n_rows));
    held += interval.low <= truth && truth <= interval.high;
  }
  return (double)held / TRIALS;
}

static void test_intervals_hold_the_truth(void) {
  static const struct {
    int n_groups, size;
    double shared;
  } kinds[] = {{12, 1, 0}, {200, 1, 0}, {30, 4, 1}, {15, 20, 0.4}, {40, 5, 0}};
  for (gsize i = 0; i < 2 * G_N_ELEMENTS(kinds); i++) {
    double share = coverage(i % 2 ? CLASSES : NUMBERS, kinds[i / 2].n_groups, kinds[i / 2].size,
                            kinds[i / 2].shared);
    g_assert_cmpfloat(share, >, 0.91);
    g_assert_cmpfloat(share, <, 0.99);
  }
}

/* One row in ten is "yes", at random; every row comes `copies` times. */
static void write_rare(const char *name, int n_rows, int copies) {
  CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("a,b,fault\n");
  for (int row = 0; row < n_rows; row++) {
    g_autofree char *line = g_strdup_printf("%f,%f,%s\n", normal(&random), normal(&random),
                                            row % 10 == 3 ? "yes" : "no");
    for (int copy = 0; copy < copies; copy++)
      g_string_append(text, line);
  }
  g_free(cas_test_write(name, text->str));
}

static void test_rare_class(void) {
  write_rare("rare.csv", 200, 1);
  g_auto(CasCommandResult) train =
      cas_command_run("train rare.csv --algorithm linear -o m.cascade");
  g_auto(CasCommandResult) predict = cas_command_run("predict m.cascade rare.csv");
  cas_assert_contains(train.out, "fault");
  cas_assert_contains(train.out, "guessed");
  cas_assert_contains(train.out, "at random");
  for (int i = 0; i < 2; i++) {
    const char *text = i ? predict.err : train.out;
    cas_assert_contains(text, "baseline 10.00%");
    cas_assert_contains(text, "is no better than its baseline");
    cas_assert_contains(text, "is never predicted");
  }
  g_autoptr(JsonNode) json = cas_command_json("train rare.csv --algorithm linear --json");
  cas_assert_json(json, "$.target", "[\"fault\"]");
  cas_assert_json(json, "$.target_guessed", "true");
  cas_assert_json(json, "$.task", "\"classification\"");
  cas_assert_json(json, "$.split_by", "\"random\"");
  cas_assert_json(json, "$.never_predicted", "[\"yes\"]");
  for (int part = 0; part < CAS_N_PARTS; part++) {
    g_autofree char *baseline = g_strdup_printf("$.%s.baseline_error_percent", cas_part_id(part));
    g_autofree char *balanced =
        g_strdup_printf("$.%s.balanced_accuracy_percent", cas_part_id(part));
    g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, baseline), 10, 1e-9);
    g_assert_cmpfloat(cas_json_number_at(json, balanced), ==, 50);
  }
}

static CasScores predict_file(const CasRun *run, const char *name) {
  g_autofree char *path = cas_test_path(name);
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_cases_load(model, path, &(CasReadOptions){0}, NULL, NULL), NULL, NULL);
  return cas_prediction_scores(prediction, 0);
}

static CasRun *train_file(const char *name, const CasTaskOptions *options, const char *algorithm) {
  g_autofree char *path = cas_test_path(name);
  g_autoptr(CasProblem) problem = cas_test_problem(path, options);
  return cas_test_train(problem, (CasTestPlan){algorithm, .seed = 1});
}

static void test_copies_are_not_more_rows(void) {
  write_rare("copies.csv", 200, 4);
  g_autoptr(CasRun) run = train_file("copies.csv", NULL, "linear");
  g_assert_cmpint(run->setup->n_rows[CAS_TEST], ==, 160);
  g_assert_cmpfloat_with_epsilon(run->scores[CAS_TEST].effective_rows, 40, 1e-6);
  g_assert_cmpfloat_with_epsilon(predict_file(run, "copies.csv").score.effective_rows, 200, 1e-6);
}

/* A person's rows differ, but are all right or all wrong. */
static void test_groups_are_not_more_rows(void) {
  g_autoptr(GString) text = g_string_new("person,x,fault\n");
  for (int row = 0; row < 500; row++)
    g_string_append_printf(text, "p%d,%d.5,%s\n", row % 50, row * 7 % 500,
                           row % 5 == 3 ? "yes" : "no");
  g_free(cas_test_write("people.csv", text->str));
  g_autoptr(CasRun) run = train_file("people.csv", &(CasTaskOptions){.group = "person"}, "linear");
  g_assert_cmpfloat_with_epsilon(run->scores[CAS_TEST].effective_rows, 10, 1e-6);
  g_assert_cmpfloat_with_epsilon(predict_file(run, "people.csv").score.effective_rows, 50, 1e-6);
}

static void test_one_class_is_not_balanced(void) {
  write_rare("rare.csv", 200, 1);
  g_free(cas_test_write("usual.csv", "a,b,fault\n0,0,no\n1,0,no\n0,1,no\n"));
  g_autoptr(CasRun) run = train_file("rare.csv", NULL, "linear");
  CasScores scores = predict_file(run, "usual.csv");
  g_assert_cmpfloat(scores.error_percent, ==, 0);
  g_assert_true(isnan(scores.balanced_accuracy_percent));
}

/* The training rows' mean is 2, and the test rows are 3 and 5 away from it. */
static void test_baseline_is_the_training_mean(void) {
  g_autoptr(GString) text = g_string_new("x,y\n");
  for (int row = 0; row < 60; row++)
    g_string_append_printf(text, "%d.25,%.1f\n", row, row % 2 ? 0.5 : 3.5);
  g_free(cas_test_write("a.csv", text->str));
  g_free(cas_test_write("b.csv", "x,y\n1,5\n2,-3\n"));
  g_autoptr(JsonNode) json = cas_command_json(
      "train a.csv --test b.csv --validation b.csv --task regression --json -o m.cascade");
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.train.baseline_rmse"), 1.5, 1e-6);
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.test.baseline_rmse"), sqrt(17), 1e-6);
  g_autofree char *path = cas_test_path("m.cascade");
  g_autoptr(CasRun) run = cas_run_load(path, NULL);
  g_assert_cmpfloat_with_epsilon(predict_file(run, "b.csv").score.baseline, sqrt(17), 1e-6);
}

static int count_wrong(const GArray *confusion) {
  int wrong = 0;
  for (const CasConfusion *cell = (CasConfusion *)confusion->data;
       cell < (CasConfusion *)confusion->data + confusion->len; cell++)
    wrong += cell->actual != cell->predicted ? cell->count : 0;
  return wrong;
}

/* With this many inputs, Auto does better on rows that it has learnt from than on others. */
static void test_auto_is_scored_out_of_fold(void) {
  for (int classify = 0; classify <= 1; classify++) {
    g_autoptr(CasProblem) made =
        cas_test_made_up(classify ? CAS_MADE_UP_SHIFTED : CAS_MADE_UP_LINE, 120, 100, 1);
    g_autoptr(CasProblem) problem =
        cas_problem_new(made->table, &(CasTaskOptions){.split = {50, 50, 0}}, NULL);
    g_autoptr(CasRun) run =
        cas_test_train(problem, (CasTestPlan){"auto", .settings = "max-hidden=2", .seed = 1});
    const CasFrame *kept = cas_run_last_frame(run);
    const CasTally *by_folds = &kept->event.measures.parts[CAS_VALIDATION];
    g_assert_true(!classify || by_folds->wrong > kept->event.measures.parts[CAS_TRAIN].wrong);
    double squares = 0;
    for (guint i = 0; !classify && i < kept->predictions->len; i++)
      squares += pow(g_array_index(kept->predictions, float, i) -
                         g_array_index(run->setup->actual, float, i),
                     2);
    if (classify)
      g_assert_cmpint(count_wrong(kept->confusion), ==, (int)by_folds->wrong);
    else
      g_assert_cmpfloat_with_epsilon(squares / kept->predictions->len, by_folds->loss, 1e-5);
    g_auto(CasAssessment) assessment = cas_run_assess(run);
    cas_assert_contains(assessment.headline, "cross-validated rows that chose the model");
    cas_assert_contains(assessment.warnings->pdata[assessment.warnings->len - 1], "no test rows");
  }
}

static void test_epnet_says_that_it_trained_on_them(void) {
  static const char *const ends[][2] = {{"5", "\"choice-and-training\""}, {"0", "\"choice\""}};
  for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
    g_autofree char *command = g_strconcat(
        "train sample:iris --algorithm epnet --json --set generations=2 --set final-epochs=",
        ends[i][0], NULL);
    g_autoptr(JsonNode) json = cas_command_json(command);
    cas_assert_json(json, "$.validation.used_for", ends[i][1]);
  }
}

static char *say_all(const CasRun *run) {
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  g_ptr_array_add(assessment.warnings, NULL);
  g_autofree char *warnings = g_strjoinv(" ", (char **)assessment.warnings->pdata);
  return g_strjoin("|", run->setup->question, run->setup->split, assessment.headline,
                   assessment.context, warnings, NULL);
}

static void test_a_reopened_run_says_the_same(void) {
  write_rare("copies.csv", 100, 3);
  g_autoptr(CasRun) run = train_file("copies.csv", NULL, "linear");
  g_autoptr(GBytes) zip = cas_run_pack(run, NULL);
  g_autoptr(CasRun) again = cas_run_unpack(zip, FALSE, NULL);
  g_autofree char *before = say_all(run);
  g_autofree char *after = say_all(again);
  cas_assert_contains(before, "never predicted");
  g_assert_cmpstr(before, ==, after);
  g_assert_cmpint(again->setup->split_by, ==, CAS_SPLIT_GROUP);
}

static void test_no_test_rows_no_test_figure(void) {
  g_free(cas_test_write("xor.csv", "a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"));
  g_auto(CasCommandResult) result = cas_command_run("train xor.csv");
  cas_assert_contains(result.out, "0.00% error on 4 training rows");
  cas_assert_contains(result.out, "There are no test rows");
  g_assert_null(strstr(result.out, "interval"));
  g_assert_null(strstr(result.out, "\nTest"));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/scores/wilson", test_wilson_interval);
  g_test_add_func("/scores/coverage", test_intervals_hold_the_truth);
  g_test_add_func("/scores/rare-class", test_rare_class);
  g_test_add_func("/scores/copies", test_copies_are_not_more_rows);
  g_test_add_func("/scores/groups", test_groups_are_not_more_rows);
  g_test_add_func("/scores/one-class", test_one_class_is_not_balanced);
  g_test_add_func("/scores/training-mean", test_baseline_is_the_training_mean);
  g_test_add_func("/scores/out-of-fold", test_auto_is_scored_out_of_fold);
  g_test_add_func("/scores/epnet", test_epnet_says_that_it_trained_on_them);
  g_test_add_func("/scores/reopened", test_a_reopened_run_says_the_same);
  g_test_add_func("/scores/no-test-rows", test_no_test_rows_no_test_figure);
  return g_test_run();
}
