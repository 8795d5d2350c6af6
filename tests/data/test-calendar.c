/* Dates as inputs: which inputs they give, and that patterns in time are learnt. */
#include "model/prediction.h"
#include "run/run-file.h"
#include "tests/support/support.h"

#define START 18262 /* Wednesday 2020-01-01 */
#define HOUR (1.0 / 24)
#define MONTH (-1) /* as a step: the first of each */

static double normal(CasRandom *random) {
  double radius = sqrt(-2 * log(1 - cas_random_unit(random)));
  return radius * cos(2 * G_PI * cas_random_unit(random));
}

/* The patterns read GLib's calendar, not the transforms'. */
typedef double Pattern(GDateTime *moment);

static double nothing(G_GNUC_UNUSED GDateTime *moment) {
  return 0;
}

static double rise(GDateTime *moment) {
  return ((double)g_date_time_to_unix(moment) / 86400 - START) / 30;
}

static double weekend(GDateTime *moment) {
  return 2 * (g_date_time_get_day_of_week(moment) >= 6);
}

static double summer(GDateTime *moment) {
  return 3 * exp(-pow((g_date_time_get_day_of_year(moment) - 200) / 60.0, 2));
}

static double rush_hours(GDateTime *moment) {
  int hour = g_date_time_get_hour(moment);
  return 2 * exp(-pow((hour - 8) / 2.0, 2)) + 3 * exp(-pow((hour - 17) / 2.0, 2));
}

static double workday_rush(GDateTime *moment) {
  return weekend(moment) > 0 ? 1 : rush_hours(moment);
}

typedef struct {
  Pattern *pattern;
  int n_rows;
  double step;  /* in days */
  double other; /* the weight of the column x */
  guint64 seed;
} Series;

static GDateTime *moment_of(const Series *series, int row) {
  g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc((gint64)START * 86400);
  return series->step == MONTH ? g_date_time_add_months(start, row)
                               : g_date_time_add_seconds(start, round(row * series->step * 86400));
}

static GString *series_text(Series series) {
  GString *text = g_string_new("when,x,y\n");
  CasRandom random = cas_random_new(series.seed, CAS_STREAM_SAMPLE);
  for (int row = 0; row < series.n_rows; row++) {
    g_autoptr(GDateTime) moment = moment_of(&series, row);
    g_autofree char *date = g_date_time_format(moment, "%F %T");
    double x = normal(&random);
    g_string_append_printf(text, "%s,%.4f,%.4f\n", date, x,
                           series.pattern(moment) + series.other * x + 0.1 * normal(&random));
  }
  return text;
}

static CasProblem *problem_of(GString *text) {
  g_autofree char *path = cas_test_write("series.csv", text->str);
  g_string_free(text, TRUE);
  return cas_test_problem(path, &(CasTaskOptions){"y", .split_by = CAS_SPLIT_TIME});
}

static CasEncoding *encoding_of(GString *text) {
  g_autoptr(CasProblem) problem = problem_of(text);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  CasEncoding *encoding = NULL;
  cas_dataset_free(cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL));
  return encoding;
}

static char *labels_of(GString *text) {
  g_autoptr(CasEncoding) encoding = encoding_of(text);
  GString *labels = g_string_new(NULL);
  for (int f = 0; f < cas_encoding_field(encoding, 0)->n_features; f++) {
    g_autofree char *label = cas_feature_label(cas_encoding_input(encoding, f));
    g_string_append_printf(labels, "%s;", label);
  }
  return g_string_free(labels, FALSE);
}

static void assert_cycles(Series series, gboolean yearly, gboolean weekly, gboolean daily) {
  g_autofree char *labels = labels_of(series_text(series));
  g_test_message("%s", labels);
  g_assert_true(g_str_has_prefix(labels, "when (trend);"));
  g_assert_cmpint(strstr(labels, "when (yearly sin);when (yearly cos);") != NULL, ==, yearly);
  g_assert_cmpint(strstr(labels, "when = Monday;") != NULL, ==, weekly);
  g_assert_cmpint(strstr(labels, "when (daily cos 2);") != NULL, ==, daily);
}

static void test_spanned_and_resolved(void) {
  assert_cycles((Series){nothing, 2000, .step = 1}, TRUE, TRUE, FALSE);
  assert_cycles((Series){nothing, 2000, .step = HOUR}, FALSE, TRUE, TRUE);
  assert_cycles((Series){nothing, 2000, .step = HOUR / 6}, FALSE, FALSE, TRUE);
  assert_cycles((Series){nothing, 2000, .step = HOUR / 60}, FALSE, FALSE, FALSE);
  assert_cycles((Series){nothing, 2000, .step = 7}, TRUE, FALSE, FALSE);
  assert_cycles((Series){nothing, 2000, .step = MONTH}, TRUE, FALSE, FALSE);
  assert_cycles((Series){nothing, 2000, .step = 7 * HOUR / 3 + 0.3}, TRUE, TRUE, FALSE);
}

static void test_small_tables_get_few(void) {
  int n_inputs = 0;
  for (int seed = 0; seed < 20; seed++) {
    g_autoptr(CasEncoding) encoding =
        encoding_of(series_text((Series){nothing, 300, 3.03, 1, seed}));
    n_inputs += cas_encoding_field(encoding, 0)->n_features;
  }
  g_assert_cmpfloat(n_inputs / 20.0, <=, 4);
  /* A pattern that another column dwarfs is still found. */
  assert_cycles((Series){weekend, 70, 1, .other = 50}, FALSE, TRUE, FALSE);
}

static void test_pattern(gconstpointer series) {
  g_autoptr(CasProblem) problem = problem_of(series_text(*(const Series *)series));
  const char *algorithm = ((const Series *)series)->pattern == workday_rush ? "casper" : "linear";
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){algorithm, .seed = 1});
  g_test_message("R² %.3f on the latest rows", cas_test_score(run, CAS_TEST));
  g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 0.9);
}

static double predict_on(CasModel *model, const char *date, CasFlag *flag) {
  CasCases *cases = cas_cases_of_texts(model, (const char *[]){"when", "x", NULL},
                                       (const char *[]){date, "0", NULL}, NULL);
  *flag = cas_cases_flag(cases, 0, 0);
  g_autoptr(CasPrediction) prediction = cas_predict(cases, NULL, NULL);
  return cas_prediction_value(prediction, 0, 0);
}

/* Through a saved run. The training rows end after 180 days. */
static void test_later_dates(void) {
  g_autoptr(CasProblem) problem = problem_of(series_text((Series){rise, 300, .step = 1}));
  g_autoptr(CasRun) trained = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_autofree char *path = cas_test_path("rise.cascade");
  g_assert_true(cas_run_save(trained, path, NULL));
  g_autoptr(CasRun) run = cas_run_load(path, NULL);
  g_autoptr(CasModel) model = cas_run_model(run);
  CasFlag flag = CAS_FLAG_NONE;
  g_assert_cmpfloat_with_epsilon(predict_on(model, "2021-01-01", &flag), 366 / 30.0, 0.3);
  g_assert_cmpint(flag, !=, CAS_FLAG_EXTREME);
  g_assert_cmpfloat_with_epsilon(predict_on(model, "2300-01-01", &flag), 3 * 179 / 30.0, 0.5);
  g_assert_cmpint(flag, ==, CAS_FLAG_OUT_OF_RANGE);
  g_assert_cmpfloat_with_epsilon(predict_on(model, "", &flag), 90 / 30.0, 0.3);
}

static void test_placeholders_set_no_scale(void) {
  GString *text = series_text((Series){rise, 300, .step = 1});
  g_string_replace(text, "2020-02-03", "1900-01-01", 0);
  g_autoptr(CasEncoding) encoding = encoding_of(text);
  const CasFeature *trend = cas_encoding_input(encoding, 0);
  g_assert_cmpfloat(trend->low, ==, START);
  g_assert_cmpfloat(cas_feature_encode(trend, -25567), >, -10);
}

static void test_weekdays_before_1970(void) {
  g_autoptr(CasEncoding) encoding = encoding_of(series_text((Series){weekend, 100, .step = 1}));
  /* The moon landing was late on a Sunday. */
  for (int f = 1; f <= 7; f++) {
    g_autofree char *label = cas_feature_label(cas_encoding_input(encoding, f));
    g_assert_cmpfloat(cas_feature_encode(cas_encoding_input(encoding, f), -165 + 20.3 * HOUR), ==,
                      g_str_equal(label, "when = Sunday"));
    g_assert_cmpfloat(cas_feature_encode(cas_encoding_input(encoding, f), NAN), ==, 0);
  }
}

int main(int argc, char **argv) {
  static const struct {
    const char *path;
    Series series;
  } patterns[] = {
      {"/calendar/learns/trend", {rise, 200, .step = 1}},
      {"/calendar/learns/week", {weekend, 120, .step = 1}},
      {"/calendar/learns/year", {summer, 1800, .step = 1}},
      {"/calendar/learns/year-by-months", {summer, 72, .step = MONTH}},
      {"/calendar/learns/day", {rush_hours, 400, .step = HOUR}},
      {"/calendar/learns/day-by-weekday", {workday_rush, 2000, .step = HOUR}},
  };
  cas_test_init(&argc, &argv);
  g_test_add_func("/calendar/spanned-and-resolved", test_spanned_and_resolved);
  g_test_add_func("/calendar/small-tables", test_small_tables_get_few);
  for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++)
    g_test_add_data_func(patterns[i].path, &patterns[i].series, test_pattern);
  g_test_add_func("/calendar/later-dates", test_later_dates);
  g_test_add_func("/calendar/placeholders", test_placeholders_set_no_scale);
  g_test_add_func("/calendar/before-1970", test_weekdays_before_1970);
  return g_test_run();
}
