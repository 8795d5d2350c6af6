#include "model/scores.h"
#include "run/choice.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define NEW_ROWS 4000

static double normal(CasRandom *random) {
  return sqrt(-2 * log(1 - cas_random_unit(random))) * cos(2 * G_PI * cas_random_unit(random));
}

/* The noise of `y` is eight times as large where `calm` is 0, which does not move its mean. That of
 * `even` is the same throughout. The rows in `spoilt` get other targets. */
static char *write_table(const char *name, int n_rows, guint64 seed, const GArray *spoilt) {
  g_autoptr(GString) text = g_string_new("a,b,calm,y,even\n");
  CasRandom random = cas_random_new(seed, CAS_STREAM_SAMPLE);
  for (int row = 0, n_spoilt = 0; row < n_rows; row++) {
    double a = normal(&random);
    double b = normal(&random);
    int calm = cas_random_below(&random, 2);
    double y = 3 * a + fabs(b) + (calm ? 0.25 : 2) * normal(&random);
    double even = 1000 + 100 * b + 50 * normal(&random);
    gboolean spoils =
        spoilt && n_spoilt < (int)spoilt->len && g_array_index(spoilt, int, n_spoilt) == row + 1;
    n_spoilt += spoils;
    g_string_append_printf(text, "%.4f,%.4f,%d,%.4f,%.2f\n", a, b, calm, spoils ? -y : y, even);
  }
  return cas_test_write(name, text->str);
}

static CasRun *train_on(const char *path, const char *target, gboolean trains_all,
                        CasTestPlan plan) {
  const char *ignored[] = {g_str_equal(target, "y")      ? "even"
                           : g_str_equal(target, "even") ? "y"
                                                         : NULL,
                           NULL};
  g_autoptr(CasProblem) problem = cas_test_problem(
      path, &(CasTaskOptions){target, .ignored = ignored, .split = {100.0 * trains_all}});
  plan.seed = 1;
  plan.threads = 1;
  g_autoptr(CasRun) run = cas_test_train(problem, plan);
  g_autoptr(GBytes) zip = cas_run_pack(run, NULL);
  return cas_run_unpack(zip, FALSE, NULL);
}

static CasRun *train(int n_rows, const char *target, gboolean trains_all, CasTestPlan plan) {
  g_autofree char *path = write_table("rows.csv", n_rows, 1, NULL);
  return train_on(path, target, trains_all, plan);
}

static CasPrediction *predict_new_rows(const CasRun *run) {
  g_autofree char *path = write_table("new.csv", NEW_ROWS, 2, NULL);
  g_autoptr(CasModel) model = cas_run_model(run);
  return cas_predict(cas_cases_load(model, path, &(CasReadOptions){0}, NULL, NULL), NULL, NULL);
}

/* Within three standard errors, from both the held-out rows and the new ones. */
static void assert_covers(const CasPrediction *prediction, int target, double level) {
  double rows = 1 / (1.0 / prediction->model->intervals->n_rows + 1.0 / NEW_ROWS);
  g_assert_cmpfloat_with_epsilon(cas_prediction_coverage(prediction, target, level).percent, level,
                                 3 * sqrt(level * (100 - level) / rows));
}

/* The mean width of the noisy rows' intervals over that of the calm rows'. */
static double contrast(const CasPrediction *prediction, int target) {
  double widths[2] = {0};
  double counts[2] = {0};
  for (int row = 0; row < prediction->n_rows; row++) {
    CasInterval interval = cas_prediction_interval(prediction, row, target, 90);
    int calm = (int)cas_cases_value(prediction->cases, 2, row);
    widths[calm] += interval.high - interval.low;
    counts[calm]++;
  }
  return widths[0] / counts[0] / (widths[1] / counts[1]);
}

static void test_cover_and_follow_the_noise(void) {
  g_autoptr(CasRun) run =
      train(4000, "y,even", FALSE, (CasTestPlan){"casper", .settings = "max-hidden=3"});
  g_assert_cmpint(run->certainty.intervals->n_rows, ==, run->setup->n_rows[CAS_VALIDATION]);
  g_autoptr(CasPrediction) prediction = predict_new_rows(run);
  for (int target = 0; target < 2; target++) {
    assert_covers(prediction, target, 50);
    assert_covers(prediction, target, 90);
    assert_covers(prediction, target, 99);
  }
  g_assert_cmpfloat(contrast(prediction, 0), >, 4);
  g_assert_cmpfloat_with_epsilon(contrast(prediction, 1), 1, 0.3);
  g_assert_cmpfloat_with_epsilon(cas_prediction_coverage(prediction, 1, 90).mean_width,
                                 2 * 1.645 * 50, 25);
}

static void test_every_point_of_auto(void) {
  g_autoptr(CasRun) run = train(800, "y", TRUE, (CasTestPlan){"auto", .settings = "effort=quick"});
  g_assert_cmpint(run->certainty.intervals->n_rows, ==, 800);
  g_assert_true(cas_run_has_choice(run));
  for (int point = 0; point < cas_frontier_length(run->frontier); point++) {
    g_autoptr(CasRun) chosen = cas_run_choose(run, point);
    g_autoptr(CasPrediction) prediction = predict_new_rows(chosen);
    assert_covers(prediction, 0, 90);
    if (point == run->chosen_point)
      g_assert_cmpfloat(contrast(prediction, 0), >, 4);
  }
}

/* Its last training is on the validation rows too, so they are judged as they were before it. */
static void test_epnet(void) {
  g_autoptr(CasRun) run = train(
      400, "y", FALSE, (CasTestPlan){"epnet", .settings = "population=3 generations=2 decay=0.01"});
  const CasPopulation *population = cas_run_last_frame(run)->event.population;
  g_autoptr(CasRun) best = cas_run_of_individual(run, cas_population_member(population, 0));
  g_assert_false(cas_test_same_network(cas_test_network(run), cas_test_network(best)));
  const GArray *scores = run->certainty.intervals->scores;
  g_assert_cmpmem(scores->data, scores->len * sizeof(float),
                  best->certainty.intervals->scores->data,
                  best->certainty.intervals->scores->len * sizeof(float));
}

static void test_encoder(void) {
  g_autoptr(CasRun) run =
      train(1500, "y", FALSE, (CasTestPlan){"linear", .settings = "encoder=2 encoder-epochs=3"});
  g_autoptr(CasPrediction) prediction = predict_new_rows(run);
  assert_covers(prediction, 0, 90);
}

static void test_test_rows_play_no_part(void) {
  g_autoptr(CasRun) run = train(700, "y", FALSE, (CasTestPlan){"linear", .seed = 1});
  g_autofree char *path = write_table("spoilt.csv", 700, 1, run->setup->kept[CAS_TEST]->numbers);
  g_autoptr(CasRun) other = train_on(path, "y", FALSE, (CasTestPlan){"linear", .seed = 1});
  g_assert_cmpfloat(other->rmse[CAS_TEST], >, 2 * run->rmse[CAS_TEST]);
  const CasIntervals *first = run->certainty.intervals;
  const CasIntervals *second = other->certainty.intervals;
  g_assert_true(cas_test_same_network(first->sizes, second->sizes));
  g_assert_cmpmem(first->scores->data, first->scores->len * sizeof(float), second->scores->data,
                  second->scores->len * sizeof(float));
}

static void test_ranks(void) {
  g_autoptr(CasIntervals) few = cas_intervals_new();
  few->n_rows = 9;
  cas_intervals_add_scores(few, (float[]){9, 1, 8, 2, 7, 3, 6, 4, 5});
  g_assert_cmpfloat(cas_intervals_reach(few, 0, 50), ==, 5);
  g_assert_cmpfloat(cas_intervals_reach(few, 0, 51), ==, 6);
  g_assert_cmpfloat(cas_intervals_reach(few, 0, 90), ==, 9);
  g_assert_true(isnan(cas_intervals_reach(few, 0, 91)));

  g_autoptr(CasIntervals) many = cas_intervals_new();
  many->n_rows = 4999;
  g_autofree float *scores = g_new0(float, many->n_rows);
  for (int i = 0; i < many->n_rows; i++)
    scores[i] = (float)(many->n_rows - i);
  cas_intervals_add_scores(many, scores);
  g_assert_cmpfloat_with_epsilon(cas_intervals_reach(many, 0, 90), 4502.5, 3);
}

static void test_counts_stay_above_zero(void) {
  g_autoptr(GString) text = g_string_new("x,count\n");
  for (int row = 0; row < 200; row++)
    g_string_append_printf(text, "%d,%d\n", row % 20, row % 7 ? row % 3 : 40 + row % 20);
  g_autofree char *path = cas_test_write("counts.csv", text->str);
  g_autoptr(CasProblem) problem =
      cas_test_problem(path, &(CasTaskOptions){"count", .task = CAS_TASK_REGRESSION});
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_kept_rows_cases(run->setup->kept[CAS_TEST], model), NULL, NULL);
  for (int row = 0; row < prediction->n_rows; row++) {
    CasInterval interval = cas_prediction_interval(prediction, row, 0, 95);
    g_assert_cmpfloat(interval.low, ==, 0);
    g_assert_cmpfloat(interval.high, >, 30);
  }
}

static void assert_fails(const char *arguments, int status, const char *message) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(result.err, message);
  g_assert_cmpint(result.status, ==, status);
}

static void test_command(void) {
  g_free(write_table("rows.csv", 100, 1, NULL));
  json_node_unref(
      cas_command_json("train rows.csv --target y,even --algorithm linear -o r.cascade --json"));
  g_auto(CasCommandResult) result = cas_command_run("predict r.cascade rows.csv --interval 90");
  g_assert_true(g_str_has_prefix(
      result.out,
      "prediction,low,high,prediction:even,low:even,high:even,actual,actual:even,flags\n"));
  cas_assert_contains(result.err, "90% intervals of “even” hold");
  g_auto(GStrv) cells = g_strsplit(strchr(result.out, '\n') + 1, ",", 4);
  g_assert_cmpfloat(g_ascii_strtod(cells[1], NULL), <, g_ascii_strtod(cells[0], NULL));
  g_assert_cmpfloat(g_ascii_strtod(cells[2], NULL), >, g_ascii_strtod(cells[0], NULL));

  assert_fails("predict r.cascade rows.csv --interval 99", 1,
               "99 held-out rows, and this model had 20");
  assert_fails("predict r.cascade rows.csv --interval 0.9", 2, "in percent");
  assert_fails("predict r.cascade rows.csv --interval 100", 2, "in percent");
  json_node_unref(
      cas_command_json("train rows.csv --algorithm linear --split 80,0,20 -o bare.cascade --json"));
  assert_fails("predict bare.cascade rows.csv --interval 90", 1, "no intervals");
  json_node_unref(cas_command_json("train sample:iris --algorithm linear -o iris.cascade --json"));
  assert_fails("predict iris.cascade sample:iris --interval 90", 2, "for numbers");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/intervals/ranks", test_ranks);
  g_test_add_func("/intervals/zero", test_counts_stay_above_zero);
  g_test_add_func("/intervals/cover", test_cover_and_follow_the_noise);
  g_test_add_func("/intervals/auto", test_every_point_of_auto);
  g_test_add_func("/intervals/epnet", test_epnet);
  g_test_add_func("/intervals/encoder", test_encoder);
  g_test_add_func("/intervals/test-rows", test_test_rows_play_no_part);
  g_test_add_func("/intervals/command", test_command);
  return g_test_run();
}
