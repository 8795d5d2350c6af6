/* Forecasts through the runner, saved runs and the command line. */
#include "core/file.h"
#include "core/random.h"
#include "data/load.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define N_MONTHS 84
#define HORIZON 6

static double sales(int month, int shop) {
  return (100 + 40 * shop + month) * (1 + 0.2 * sin(2 * G_PI * month / 12));
}

typedef struct {
  int first, end; /* months */
  int n_shops;
  int changed_from; /* or 0 */
  gboolean has_future;
} Sheet;

/* With a price, which adds to the sales, and some gaps. */
static char *write_sheet(const char *name, Sheet sheet) {
  g_autoptr(GString) csv =
      g_string_new(sheet.n_shops > 1 ? "month,shop,price,sales\n" : "month,price,sales\n");
  for (int shop = 0; shop < sheet.n_shops; shop++)
    for (int month = sheet.first; month < sheet.end + sheet.has_future * HORIZON; month++) {
      CasRandom random = cas_random_new(1000 * shop + month, CAS_STREAM_SAMPLE);
      gboolean is_changed = sheet.changed_from > 0 && month >= sheet.changed_from;
      int price = cas_random_below(&random, 5) + 30 * is_changed;
      double value = sales(month, shop) - 3 * price + cas_random_unit(&random);
      g_string_append_printf(csv, "%d-%02d,", 2010 + month / 12, month % 12 + 1);
      if (sheet.n_shops > 1)
        g_string_append(csv, shop == 0 ? "\"North, old\"," : "South,");
      g_string_append_printf(csv, "%d,", price);
      if (month < sheet.end && month % 17 != 8 + is_changed)
        g_string_append_printf(csv, "%d", (int)(is_changed ? -900 * (month % 5) : value));
      g_string_append_c(csv, '\n');
    }
  return cas_test_write(name, csv->str);
}

static CasRunner *start(Sheet sheet, const char *algorithm, const char *assignment,
                        gboolean stepping) {
  g_autofree char *path = write_sheet("sheet.csv", sheet);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, &error);
  g_autoptr(CasSeriesSet) series = cas_series_from_table(table, &(CasTaskOptions){0}, &error);
  g_assert_no_error(error);
  CasExperiment experiment = {.algorithm = cas_algorithm_find(algorithm, NULL, NULL),
                              .seed = 1,
                              .device = "cpu",
                              .threads = 1,
                              .series = series,
                              .horizon = HORIZON};
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(experiment.algorithm, NULL, CAS_TASK_REGRESSION, NULL);
  g_assert_true(cas_settings_assign(settings, (const char *[]){assignment, NULL}, NULL));
  experiment.settings = settings;
  return cas_runner_start(&experiment, stepping);
}

static CasRun *train(Sheet sheet, const char *algorithm, const char *assignment) {
  g_autoptr(CasRunner) runner = start(sheet, algorithm, assignment, FALSE);
  return cas_test_finish(runner);
}

static gboolean same_steps(const CasOutlook *a, const CasOutlook *b) {
  gboolean same = a->series == b->series && a->origin == b->origin;
  for (int h = 0; h < HORIZON; h++)
    same &= a->steps[h].prediction == b->steps[h].prediction &&
            a->steps[h].low == b->steps[h].low && a->steps[h].high == b->steps[h].high &&
            a->steps[h].baseline == b->steps[h].baseline;
  return same;
}

/* The change moves the gaps, the scale, the sign, the season and the other column, in all series.
 */
static void test_later_values_change_nothing(void) {
  static const struct {
    const char *algorithm, *assignment;
    int n_shops;
    int changes[3];
  } cases[] = {{"casper", "max-hidden=1", 1, {42, 59, 77}},
               {"auto", "effort=quick", 2, {42, 60, 0}}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    Sheet sheet = {0, N_MONTHS, .n_shops = cases[i].n_shops};
    g_autoptr(CasRun) run = train(sheet, cases[i].algorithm, cases[i].assignment);
    const GArray *backtests = run->forecast->backtests;
    g_assert_cmpfloat(cas_forecast_share(run->forecast, CAS_METHOD_NETWORK), >, 0);
    for (int c = 0; c < 3 && cases[i].changes[c] > 0; c++) {
      sheet.changed_from = cases[i].changes[c];
      g_autoptr(CasRun) changed = train(sheet, cases[i].algorithm, cases[i].assignment);
      g_assert_cmpuint(changed->forecast->backtests->len, ==, backtests->len);
      g_assert_cmpint(cas_outlook_at(backtests, 0)->origin, <=, sheet.changed_from);
      for (int b = 0; b < (int)backtests->len; b++) {
        const CasOutlook *outlook = cas_outlook_at(backtests, b);
        g_assert_cmpint(same_steps(outlook, cas_outlook_at(changed->forecast->backtests, b)), ==,
                        outlook->origin <= sheet.changed_from);
      }
    }
  }
}

static void test_every_algorithm_forecasts(void) {
  for (int i = 0; cas_algorithm_at(i); i++) {
    const CasAlgorithm *algorithm = cas_algorithm_at(i);
    gboolean grows = algorithm->grows && algorithm->takes != CAS_TAKES_PIXELS;
    const char *assignment = algorithm->evolves ? "generations=3" : grows ? "max-hidden=2" : NULL;
    g_autoptr(CasRunner) runner =
        start((Sheet){0, N_MONTHS, .n_shops = 1}, algorithm->id, assignment, FALSE);
    cas_runner_wait(runner, -1);
    if (algorithm->takes == CAS_TAKES_PIXELS) {
      cas_assert_contains(cas_runner_error(runner)->message, "pictures");
      continue;
    }
    g_autoptr(CasRun) run = cas_test_finish(runner);
    const CasBacktestScore *score = &run->forecast->score;
    g_assert_cmpfloat(score->method_mae[CAS_METHOD_NETWORK], <, 1.5 * score->baseline_mae);
    for (int h = 0; h < HORIZON; h++)
      g_assert_cmpfloat_with_epsilon(cas_outlook_at(run->forecast->ahead, 0)->steps[h].prediction,
                                     sales(N_MONTHS + h, 0) - 6, 10);
  }
}

static void test_stopping_keeps_a_forecast(void) {
  g_autoptr(CasRunner) runner = start((Sheet){0, N_MONTHS, .n_shops = 1}, "casper", NULL, TRUE);
  while (!cas_runner_state(runner).paused)
    g_assert_false(cas_runner_wait(runner, 1000));
  g_autoptr(CasRun) live = cas_runner_snapshot(runner);
  g_assert_cmpint(cas_network_hidden_units(cas_test_network(live)), ==, 1);
  g_assert_cmpint(live->setup->horizon, ==, HORIZON);
  g_assert_null(live->forecast);
  cas_runner_stop(runner);
  g_autoptr(CasRun) run = cas_test_finish(runner);
  g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_STOPPED);
  g_assert_cmpfloat(cas_forecast_share(run->forecast, CAS_METHOD_NETWORK), ==, 0);
  g_assert_cmpfloat(run->forecast->score.mae, <, run->forecast->score.baseline_mae);
}

static void test_saved_run_is_whole(void) {
  g_autoptr(CasRun) run = train((Sheet){0, N_MONTHS, .n_shops = 2}, "casper", "max-hidden=1");
  g_autoptr(GBytes) zip = cas_run_pack(run, NULL);
  g_autoptr(CasRun) read = cas_run_unpack(zip, FALSE, NULL);
  g_assert_cmpuint(read->forecast->backtests->len, ==, run->forecast->backtests->len);
  for (int b = 0; b < (int)run->forecast->backtests->len; b++)
    g_assert_true(same_steps(cas_outlook_at(run->forecast->backtests, b),
                             cas_outlook_at(read->forecast->backtests, b)));
  g_autoptr(CasForecast) again =
      cas_forecast_continue(read->forecast, read->forecast->history, NULL);
  for (int s = 0; s < 2; s++)
    g_assert_true(
        same_steps(cas_outlook_at(run->forecast->ahead, s), cas_outlook_at(again->ahead, s)));
  g_autofree char *said = cas_forecast_headline(run->forecast);
  g_autofree char *says = cas_run_describe_score(read, cas_run_last_frame(read));
  g_assert_cmpstr(says, ==, said);
}

static char *output_of(const char *arguments) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpstr(result.status == 0 ? "" : result.err, ==, "");
  return g_steal_pointer(&result.out);
}

static void assert_refused(const char *arguments, const char *reason) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpint(result.status, !=, 0);
  cas_assert_contains(result.err, reason);
}

#define TRAIN "train old.csv --forecast 6 --algorithm casper --set max-hidden=1 --device cpu "

static void test_commands(void) {
  g_free(write_sheet("old.csv", (Sheet){0, 72, .n_shops = 2}));
  g_free(write_sheet("all.csv", (Sheet){0, 80, .n_shops = 2}));
  g_free(write_sheet("new.csv", (Sheet){72, 80, .n_shops = 2}));
  g_autoptr(JsonNode) json = cas_command_json(TRAIN "--json -o run.cascade");
  cas_assert_json(json, "$.forecast.verdict", "\"better\"");
  cas_assert_json(json, "$.forecast.baseline_season", "12");
  g_assert_cmpfloat(cas_json_number_at(json, "$.test.rmse"), <,
                    cas_json_number_at(json, "$.test.baseline_rmse"));
  g_autofree char *own = output_of("forecast run.cascade");
  g_assert_true(g_str_has_prefix(own, "shop,time,prediction,low,high\n\"North, old\",2016-01,"));
  cas_assert_contains(own, "\nSouth,2016-06,");
  g_autofree char *same = output_of("forecast run.cascade old.csv");
  g_assert_cmpstr(same, ==, own);
  g_autofree char *whole = output_of("forecast run.cascade all.csv");
  g_autofree char *joined = output_of("forecast run.cascade new.csv");
  cas_assert_contains(whole, "\nSouth,2017-02,");
  g_assert_cmpstr(joined, ==, whole);
  assert_refused("predict run.cascade all.csv", "forecast RUN");

  g_autofree char *summary = output_of(TRAIN "--without-rows -o bare.cascade");
  cas_assert_contains(summary, "Season: 12 months.");
  cas_assert_contains(summary, "clearly beat the baseline of repeating the last 12 months");
  assert_refused("forecast bare.cascade", "saved without its series");
  assert_refused("forecast bare.cascade new.csv", "needs at least 24");
  g_autofree char *bare = output_of("forecast bare.cascade all.csv");
  g_assert_cmpstr(bare, ==, whole);

  assert_refused("train new.csv --forecast 6", "needs at least 18");
  assert_refused(TRAIN "--split 60,20,20", "rolling origins");
  assert_refused(TRAIN "--known-ahead price", "Add rows up to 2016-06");
  assert_refused("forecast " CAS_SOURCE_DIR "/tests/files/v3-auto-iris.cascade", "no forecaster");
}

static void test_known_ahead(void) {
  g_free(write_sheet("old.csv", (Sheet){0, 72, 1, .has_future = TRUE}));
  g_autoptr(JsonNode) blind = cas_command_json(TRAIN "--json");
  g_autoptr(JsonNode) told = cas_command_json(TRAIN "--json --known-ahead price -o run.cascade");
  g_assert_cmpfloat(cas_json_number_at(told, "$.test.mae"), <,
                    0.7 * cas_json_number_at(blind, "$.test.mae"));
  g_free(write_sheet("new.csv", (Sheet){72, 80, .n_shops = 1}));
  assert_refused("forecast run.cascade new.csv", "Add rows up to 2017-02");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/forecast-runs/later-values", test_later_values_change_nothing);
  g_test_add_func("/forecast-runs/algorithms", test_every_algorithm_forecasts);
  g_test_add_func("/forecast-runs/stopping", test_stopping_keeps_a_forecast);
  g_test_add_func("/forecast-runs/saving", test_saved_run_is_whole);
  g_test_add_func("/forecast-runs/commands", test_commands);
  g_test_add_func("/forecast-runs/known-ahead", test_known_ahead);
  return g_test_run();
}
