/* The forecaster without its network, which test-forecast-runs.c adds. */
#include "core/random.h"
#include "forecast/backtests.h"
#include "tests/support/support.h"

static const CasClock months = {CAS_CLOCK_MONTHS, CAS_LABEL_MONTH, .step = 1, .day = 1};
static const CasClock hours = {CAS_CLOCK_SECONDS, CAS_LABEL_TIME, .step = 3600};
static const CasClock numbers = {CAS_CLOCK_NUMBERS, CAS_LABEL_NUMBER, .step = 1};

static double normal(CasRandom *random) {
  return sqrt(-2 * log(1 - cas_random_unit(random))) * cos(2 * G_PI * cas_random_unit(random));
}

static double wave(int t, double length) {
  return sin(2 * G_PI * t / length);
}

/* All zeros. With `other`, there is such a column, which goes on for 12 steps more. */
static CasSeriesSet *new_set(CasClock clock, int n_series, int n_steps, const char *other) {
  g_autoptr(CasSeriesFormat) format = cas_series_format_new();
  format->clock = clock;
  format->target.name = g_strdup("y");
  format->time[CAS_TIME_MAIN].name = g_strdup("t");
  format->n_others = other != NULL;
  format->others = g_new0(CasSeriesColumn, 1);
  if (other)
    format->others[0] = (CasSeriesColumn){g_strdup(other), .categories = g_ptr_array_new(),
                                          .is_known_ahead = g_str_equal(other, "known")};
  CasSeriesSet *set = cas_series_set_new("made", format, n_series);
  for (int s = 0; s < n_series; s++) {
    set->series[s] = (CasSeries){n_series > 1 ? g_strdup_printf("s%d", s) : NULL,
                                 0,
                                 n_steps,
                                 other ? 12 : 0,
                                 g_new0(double, n_steps),
                                 g_new0(double *, 1)};
    set->series[s].others[0] = other ? g_new0(double, n_steps + 12) : NULL;
  }
  return set;
}

static CasForecast *forecast_of(CasSeriesSet *set, int horizon) {
  g_assert_true(cas_forecast_check(set, horizon, NULL));
  g_autoptr(CasForecaster) final = cas_forecaster_fit(set, CAS_END_OF_HISTORY, horizon);
  g_autoptr(CasForecaster) early = cas_forecaster_fit(set, cas_first_origin(set, horizon), horizon);
  return cas_backtest(set, final, early);
}

static const CasForecastStep *ahead_of(const CasForecast *forecast, int series) {
  return cas_outlook_at(forecast->ahead, series)->steps;
}

static void assert_seasons(const CasSeriesSet *set, const char *expected) {
  g_autoptr(CasForecaster) forecaster = cas_forecaster_fit(set, CAS_END_OF_HISTORY, 12);
  g_autoptr(GString) found = g_string_new(NULL);
  for (int s = 0; s < forecaster->seasons.count; s++)
    g_string_append_printf(found, "%s%.0f", s > 0 ? " " : "", forecaster->seasons.lengths[s]);
  g_assert_cmpstr(found->str, ==, expected);
}

static void test_seasons_are_found(void) {
  static const struct {
    const CasClock *clock;
    int n_steps;
    double first, second;
    const char *expected;
  } cases[] = {{&months, 100, 12, 0, "12"},
               {&numbers, 100, 12, 0, "12"},
               {&months, 1500, 132, 0, "132"},
               {&months, 1500, 12, 132, "12 132"},
               {&numbers, 700, 7, 30, "7 30"},
               {&hours, 2000, 24, 168, "24 168"},
               {&numbers, 2000, 24, 168, "24 168"},
               {&numbers, 300, 2, 0, "2"},
               {&numbers, 400, 0, 0, ""}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    CasRandom random = cas_random_new(i, CAS_STREAM_SAMPLE);
    g_autoptr(CasSeriesSet) set = new_set(*cases[i].clock, 1, cases[i].n_steps, NULL);
    for (int t = 0; t < cases[i].n_steps; t++)
      set->series->values[t] = 0.01 * t + normal(&random) +
                               (cases[i].first > 0 ? 4 * cos(2 * G_PI * t / cases[i].first) : 0) +
                               (cases[i].second > 0 ? 3 * wave(t, cases[i].second) : 0);
    assert_seasons(set, cases[i].expected);
  }
}

/* Rows that are numbered as they come lose their place in the day wherever some are missing. */
static void test_seasons_bear_lost_steps(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(CasSeriesSet) set = new_set(numbers, 1, 4000, NULL);
  for (int t = 0, hour = 0; t < 4000; t++, hour += t == 2500 ? 37 : 1 + (t % 700 == 0)) {
    gboolean is_weekend = hour / 24 % 7 > 4;
    gboolean is_rush = !is_weekend && (hour % 24 == 8 || hour % 24 == 17);
    set->series->values[t] = 20 - 8 * cos(2 * G_PI * hour / 24) + 15 * is_rush + normal(&random);
  }
  assert_seasons(set, "24 168");
}

static void test_random_walks_are_not_predictable(void) {
  int verdicts[3] = {0};
  double inside = 0;
  enum { N_WALKS = 60, N_STEPS = 120, HORIZON = 6 };
  for (int seed = 0; seed < N_WALKS; seed++) {
    CasRandom random = cas_random_new(seed, CAS_STREAM_SAMPLE);
    g_autoptr(CasSeriesSet) set = new_set(months, 1, N_STEPS + HORIZON, NULL);
    double *values = set->series->values;
    for (int t = 0; t < N_STEPS + HORIZON; t++)
      values[t] = t > 0 ? values[t - 1] + normal(&random) : seed % 2 * 100;
    set->series->n_steps = N_STEPS;
    g_autoptr(CasForecast) forecast = forecast_of(set, HORIZON);
    const CasForecastStep *steps = ahead_of(forecast, 0);
    verdicts[forecast->score.verdict]++;
    for (int h = 0; h < HORIZON; h++) {
      inside += steps[h].low <= values[N_STEPS + h] && values[N_STEPS + h] <= steps[h].high;
      if (forecast->score.verdict == CAS_FORECAST_BASELINE)
        g_assert_cmpfloat(steps[h].prediction, ==, values[N_STEPS - 1]);
    }
    g_assert_cmpfloat(steps[HORIZON - 1].high - steps[HORIZON - 1].low, >,
                      steps->high - steps->low);
  }
  g_assert_cmpint(verdicts[CAS_FORECAST_BETTER], ==, 0);
  g_assert_cmpint(verdicts[CAS_FORECAST_BASELINE], >=, 0.8 * N_WALKS);
  g_assert_cmpfloat_with_epsilon(inside / (N_WALKS * HORIZON), 0.9, 0.07);
}

static double growing(int t) {
  return 100 * exp(0.01 * t + 0.3 * wave(t, 12));
}

static void test_growth_and_gaps(void) {
  for (int has_gaps = 0; has_gaps < 2; has_gaps++) {
    CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
    g_autoptr(CasSeriesSet) set = new_set(months, 1, 150, NULL);
    for (int t = 0; t < 150; t++)
      set->series->values[t] = has_gaps && (t % 7 == 3 || (t > 90 && t < 104))
                                   ? NAN
                                   : growing(t) * (1 + 0.02 * normal(&random));
    g_autoptr(CasForecast) forecast = forecast_of(set, 12);
    g_assert_cmpint(forecast->score.verdict, ==, CAS_FORECAST_BETTER);
    g_assert_cmpfloat(((CasSeriesFit *)forecast->forecaster->fits->pdata[0])->transform.power, ==,
                      0);
    for (int h = 0; h < 12; h++)
      g_assert_cmpfloat_with_epsilon(ahead_of(forecast, 0)[h].prediction / growing(150 + h), 1,
                                     0.05);
  }
}

static void test_a_slip_changes_little(void) {
  CasRandom random = cas_random_new(5, CAS_STREAM_SAMPLE);
  g_autoptr(CasSeriesSet) set = new_set(months, 1, 100, NULL);
  for (int t = 0; t < 100; t++)
    set->series->values[t] = growing(t) * (1 + 0.02 * normal(&random)) * (t == 90 ? 100 : 1);
  g_autoptr(CasForecast) forecast = forecast_of(set, 12);
  for (int h = 0; h < 12; h++)
    g_assert_cmpfloat_with_epsilon(ahead_of(forecast, 0)[h].prediction / growing(100 + h), 1, 0.07);
}

static double sales(int t) {
  static const double shares[] = {0.8, 0.75, 0.9, 0.95, 1, 1.05, 1.1, 1.05, 0.95, 1, 1.15, 1.5};
  return (1000 + 8 * t) * shares[t % 12];
}

static CasSeriesSet *new_sales(int n_steps) {
  CasRandom random = cas_random_new(6, CAS_STREAM_SAMPLE);
  CasSeriesSet *set = new_set(months, 1, n_steps, NULL);
  for (int t = 0; t < n_steps; t++)
    set->series->values[t] = sales(t) * (1 + 0.03 * normal(&random));
  return set;
}

/* The baseline that is scored is the one that is named, even where early origins saw no season. */
static void test_few_years_of_sales(void) {
  for (int n_steps = 24; n_steps <= 36; n_steps += 6) {
    g_autoptr(CasSeriesSet) set = new_sales(n_steps);
    g_autoptr(CasForecast) forecast = forecast_of(set, 12);
    for (int h = 0; h < 12; h++)
      g_assert_cmpfloat_with_epsilon(ahead_of(forecast, 0)[h].prediction / sales(n_steps + h), 1,
                                     0.13);
    g_assert_cmpfloat_with_epsilon(forecast->score.baseline_mae, 12 * 8, 20);
    g_autofree char *verdict = cas_forecast_describe_verdict(forecast);
    cas_assert_contains(verdict, n_steps < 36
                                     ? "no fair test against repeating the last 12 months"
                                     : "beat the baseline of repeating the last 12 months");
  }
}

static void test_shocks_to_sales(void) {
  static const struct {
    int n_steps, first, end;
    double factor, later;
  } cases[] = {{36, 20, 21, 10, 1},   {36, 28, 29, 3, 1},     {36, 35, 36, 10, 1},
               {36, 35, 36, 0.05, 1}, {48, 38, 48, 1.6, 1.6}, {48, 29, 48, 0.5, 0.5}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    int n_steps = cases[i].n_steps;
    g_autoptr(CasSeriesSet) set = new_sales(n_steps);
    for (int t = cases[i].first; t < cases[i].end; t++)
      set->series->values[t] *= cases[i].factor;
    g_autoptr(CasForecast) forecast = forecast_of(set, 12);
    for (int h = 0; h < 12; h++)
      g_assert_cmpfloat_with_epsilon(
          ahead_of(forecast, 0)[h].prediction / sales(n_steps + h) / cases[i].later, 1, 0.2);
    g_assert_cmpint(forecast->remarks->len, ==, cases[i].first == n_steps - 1);
  }
}

static void test_closed_months(void) {
  g_autoptr(CasSeriesSet) set = new_sales(48);
  for (int t = 0; t < 48; t++)
    set->series->values[t] *= t % 12 > 2;
  g_autoptr(CasForecast) forecast = forecast_of(set, 12);
  for (int h = 0; h < 12; h++)
    g_assert_cmpfloat_with_epsilon(ahead_of(forecast, 0)[h].prediction / sales(48 + h), h > 2,
                                   h > 2 ? 0.15 : 1e-9);
}

static double constant(G_GNUC_UNUSED int t) {
  return 0.1;
}

static double zero(G_GNUC_UNUSED int t) {
  return 0;
}

static double line(int t) {
  return 50 - 2.0 * t;
}

static double repeating(int t) {
  return t % 12 * (t % 12) % 7 - 2;
}

static double far_from_zero(int t) {
  return 1e12 + 5 * t + repeating(t);
}

static double tiny(int t) {
  return 1e-20 * (line(t) + repeating(t));
}

static void test_exact_series(void) {
  static const struct {
    double (*value)(int t);
    double tolerance;
    CasForecastVerdict verdict;
  } cases[] = {{constant, 0, CAS_FORECAST_BASELINE},    {zero, 0, CAS_FORECAST_BASELINE},
               {repeating, 0, CAS_FORECAST_BASELINE},   {line, 0.1, CAS_FORECAST_BETTER},
               {far_from_zero, 1, CAS_FORECAST_BETTER}, {tiny, 1e-20, CAS_FORECAST_BETTER}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasSeriesSet) set = new_set(months, 1, 96, NULL);
    for (int t = 0; t < 96; t++)
      set->series->values[t] = cases[i].value(t);
    g_autoptr(CasForecast) forecast = forecast_of(set, 12);
    g_assert_cmpint(forecast->score.verdict, ==, cases[i].verdict);
    for (int h = 0; h < 12; h++) {
      const CasForecastStep *step = &ahead_of(forecast, 0)[h];
      g_assert_cmpfloat(fabs(step->prediction - cases[i].value(96 + h)), <=, cases[i].tolerance);
      g_assert_cmpfloat(step->high - step->low, <=, 10 * cases[i].tolerance + 1e-9);
    }
  }
}

static void test_counts_stay_positive(void) {
  for (int is_falling = 0; is_falling < 2; is_falling++) {
    CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
    g_autoptr(CasSeriesSet) set = new_set(months, 1, 100, NULL);
    for (int t = 0; t < 100; t++)
      set->series->values[t] = is_falling ? fmax(round(103 - t + 2 * normal(&random)), 0)
                                          : 4 * (cas_random_unit(&random) < 0.25);
    g_autoptr(CasForecast) forecast = forecast_of(set, 12);
    for (int h = 0; h < 12; h++)
      g_assert_cmpfloat(ahead_of(forecast, 0)[h].low, >=, 0);
    const CasForecastStep *last = &ahead_of(forecast, 0)[11];
    g_assert_cmpfloat_with_epsilon(last->prediction, 1, is_falling ? 2 : 0.5);
    g_assert_cmpfloat(last->high, >, is_falling ? 0 : 3);
  }
}

/* The target follows the other column three steps later, or at once. */
static void test_other_columns(void) {
  static const struct {
    const char *column;
    int lead;
    gboolean helps;
  } cases[] = {{"past", 3, TRUE}, {"past", 0, FALSE}, {"known", 0, TRUE}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    CasRandom random = cas_random_new(3, CAS_STREAM_SAMPLE);
    g_autoptr(CasSeriesSet) set = new_set(numbers, 1, 200, cases[i].column);
    double *other = set->series->others[0];
    for (int t = 0; t < 212; t++)
      other[t] = normal(&random);
    for (int t = 0; t < 200; t++)
      set->series->values[t] = 50 + 5 * other[MAX(t - cases[i].lead, 0)] + 0.2 * normal(&random);
    g_autoptr(CasForecast) forecast = forecast_of(set, 3);
    g_assert_cmpint(forecast->score.mae < 1, ==, cases[i].helps);
    for (int h = 0; cases[i].helps && h < 3; h++)
      g_assert_cmpfloat_with_epsilon(ahead_of(forecast, 0)[h].prediction,
                                     50 + 5 * other[200 + h - cases[i].lead], 0.6);
  }
}

static void test_several_series(void) {
  CasRandom random = cas_random_new(4, CAS_STREAM_SAMPLE);
  g_autoptr(CasSeriesSet) set = new_set(months, 4, 100, NULL);
  for (int s = 0; s < 4; s++) {
    CasSeries *series = &set->series[s];
    series->first = s == 3 ? 64 : s;
    series->n_steps = s == 3 ? 36 : 100 - 5 * s;
    for (int t = 0; t < series->n_steps; t++)
      series->values[t] = pow(100, s) * growing(t + 3 * s) * (1 + 0.01 * normal(&random));
  }
  g_autoptr(CasForecast) forecast = forecast_of(set, 6);
  for (int s = 0; s < 4; s++)
    for (int h = 0; h < 6; h++)
      g_assert_cmpfloat_with_epsilon(ahead_of(forecast, s)[h].prediction / pow(100, s) /
                                         growing(set->series[s].n_steps + h + 3 * s),
                                     1, 0.05);
}

static void test_what_is_lacking_is_named(void) {
  g_autoptr(CasSeriesSet) set = new_set(months, 2, 40, "known");
  g_autoptr(GError) error = NULL;
  g_assert_true(cas_forecast_check(set, 12, NULL));
  g_assert_false(cas_forecast_check(set, 13, &error));
  cas_assert_contains(error->message,
                      "“known” is known ahead, but has no usable value for 1974-05");
  g_clear_error(&error);
  for (int t = 1; t < 18; t++)
    set->series[1].values[t] = NAN;
  g_assert_false(cas_forecast_check(set, 12, &error));
  cas_assert_contains(error->message, "“s1” is too short: it has 23 values, and a forecast of 12 "
                                      "months needs at least 24");
}

static void test_shortest_series(void) {
  static const int horizons[] = {1, 2, 12, 30};
  for (gsize i = 0; i < G_N_ELEMENTS(horizons); i++) {
    int n_steps = cas_values_for_horizon(horizons[i]);
    g_autoptr(CasSeriesSet) set = new_set(months, 1, n_steps, NULL);
    for (int t = 0; t < n_steps; t++)
      set->series->values[t] = growing(t);
    g_autoptr(CasForecast) forecast = forecast_of(set, horizons[i]);
    g_assert_cmpint(forecast->score.n_origins, ==, 1);
    g_assert_cmpint(forecast->score.verdict, !=, CAS_FORECAST_BETTER);
    for (int h = 0; h < horizons[i]; h++)
      g_assert_cmpfloat_with_epsilon(
          log(ahead_of(forecast, 0)[h].prediction / growing(n_steps + h)), 0, 1);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/forecast/seasons", test_seasons_are_found);
  g_test_add_func("/forecast/lost-steps", test_seasons_bear_lost_steps);
  g_test_add_func("/forecast/random-walks", test_random_walks_are_not_predictable);
  g_test_add_func("/forecast/growth-and-gaps", test_growth_and_gaps);
  g_test_add_func("/forecast/slip", test_a_slip_changes_little);
  g_test_add_func("/forecast/few-years", test_few_years_of_sales);
  g_test_add_func("/forecast/shocks", test_shocks_to_sales);
  g_test_add_func("/forecast/closed", test_closed_months);
  g_test_add_func("/forecast/exact", test_exact_series);
  g_test_add_func("/forecast/counts", test_counts_stay_positive);
  g_test_add_func("/forecast/other-columns", test_other_columns);
  g_test_add_func("/forecast/several", test_several_series);
  g_test_add_func("/forecast/lacking", test_what_is_lacking_is_named);
  g_test_add_func("/forecast/shortest", test_shortest_series);
  return g_test_run();
}
