/* The splits that the rows call for: by time, with copies together, or none. */
#include "data/encoding.h"
#include "study/folds.h"
#include "tests/support/support.h"

static CasProblem *problem_of(const GString *text, const CasTaskOptions *options) {
  g_autofree char *path = cas_test_write("a.csv", text->str);
  return cas_test_problem(path, options);
}

static CasSplitBy split_of(const GString *text, const CasTaskOptions *options) {
  g_autoptr(CasProblem) problem = problem_of(text, options);
  return problem->split_by;
}

/* Random labels. Each of the first `n_copied` rows comes `times` over. */
static GString *new_copies(int n_rows, int n_inputs, int n_values, int n_copied, int times) {
  CasRandom random = cas_random_new(n_rows, CAS_STREAM_SAMPLE);
  GString *text = g_string_new(NULL);
  for (int c = 0; c < n_inputs; c++)
    g_string_append_printf(text, "x%d,", c);
  g_string_append(text, "y\n");
  for (int row = 0; row < n_rows; row++) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (int c = 0; c < n_inputs; c++)
      g_string_append_printf(line, "%d,", cas_random_below(&random, n_values));
    for (int i = 0, label = cas_random_below(&random, 2); i < (row < n_copied ? times : 1); i++)
      g_string_append_printf(text, "%s%c\n", line->str, "ab"[label]);
  }
  return text;
}

static void test_copies_and_chance(void) {
  static const struct {
    int n_rows, n_inputs, n_values, n_copied, times;
    CasSplitBy split_by;
  } tables[] = {
      {300, 5, 10000, 300, 4, CAS_SPLIT_GROUP}, {30, 2, 10000, 30, 2, CAS_SPLIT_GROUP},
      {1000, 4, 1000, 60, 2, CAS_SPLIT_GROUP},  {300, 10, 2, 300, 4, CAS_SPLIT_GROUP},
      {500, 9, 4, 200, 3, CAS_SPLIT_GROUP},     {70000, 3, 1000, 9000, 2, CAS_SPLIT_GROUP},
      {1000, 4, 1000, 5, 2, CAS_SPLIT_RANDOM},  {400, 3, 2, 0, 1, CAS_SPLIT_RANDOM},
      {2000, 3, 5, 0, 1, CAS_SPLIT_RANDOM},     {1000, 10, 2, 0, 1, CAS_SPLIT_RANDOM},
      {1000, 1, 300, 0, 1, CAS_SPLIT_RANDOM},   {1000, 2, 60, 0, 1, CAS_SPLIT_RANDOM},
      {3000, 4, 12, 0, 1, CAS_SPLIT_RANDOM},    {70000, 2, 500, 0, 1, CAS_SPLIT_RANDOM},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_test_message("table %zu", i);
    g_autoptr(GString) text = new_copies(tables[i].n_rows, tables[i].n_inputs, tables[i].n_values,
                                         tables[i].n_copied, tables[i].times);
    g_assert_cmpint(split_of(text, NULL), ==, tables[i].split_by);
  }
}

/* Such columns are far from independent, and repeat by nature all the same. */
static void test_one_hot_columns_are_no_copies(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("a,b,c,d,e,f,g,h,i,j,k,l,y\n");
  for (int row = 0; row < 500; row++) {
    for (int factor = 0; factor < 3; factor++)
      g_string_append_len(text, &"0,0,0,1,0,0,0,"[2L * cas_random_below(&random, 4)], 8);
    g_string_append_printf(text, "%c\n", "ab"[cas_random_below(&random, 2)]);
  }
  g_assert_cmpint(split_of(text, NULL), ==, CAS_SPLIT_RANDOM);
}

static void test_copies_stay_together(void) {
  g_autoptr(GString) text = new_copies(300, 5, 10000, 300, 4);
  g_autoptr(CasProblem) problem = problem_of(text, &(CasTaskOptions){.split = {2, 1, 1}});
  for (int folds = 0; folds <= 4; folds += 4) {
    g_autoptr(CasSplit) split = cas_fold_split(problem, folds, 3, 1);
    g_autoptr(CasEncoding) encoding = NULL;
    g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
    g_assert_cmpint(split->rows[CAS_TEST]->len, ==, 300);
    for (int part = 0; part < CAS_N_PARTS; part++)
      for (guint i = 0; i < split->rows[part]->len; i++) {
        g_assert_cmpint(g_array_index(split->rows[part], int, i) % 4, ==, i % 4);
        g_assert_cmpint(data->parts[part].folds[i], ==, data->parts[part].folds[i - i % 4]);
      }
  }
  g_assert_cmpint(cas_count_folds(problem, CAS_LEAVE_ONE_GROUP_OUT, NULL), ==, 0);
  g_autoptr(CasProblem) asked = problem_of(text, &(CasTaskOptions){.split_by = CAS_SPLIT_RANDOM});
  g_assert_null(asked->groups);
  cas_assert_contains(asked->remarks->pdata[0], "flatters the score");
}

typedef enum { RISING, FALLING, BY_DAY, BY_SERIES, SHUFFLED } Order;
typedef enum { DATES, STAMPS, MONTHS } Clock;

typedef struct {
  int n_days, n_series;
  Order order;
  Clock clock;
  int steady_days; /* before the target starts to wander */
  gboolean classifies;
  int seed;
} Series;

static int day_of(Series series, int row) {
  const int days[] = {row, series.n_days - 1 - row, row / series.n_series, row % series.n_days,
                      row * 173 % series.n_days};
  return days[series.order];
}

static GString *new_series(Series series) {
  CasRandom random = cas_random_new(series.seed, CAS_STREAM_SAMPLE);
  int n_rows = series.n_days * series.n_series;
  g_autofree float *values = g_new0(float, n_rows); /* a series after another */
  cas_random_fill(&random, values, n_rows, 1);
  for (int i = 1; i < n_rows; i++)
    values[i] += i % series.n_days > series.steady_days ? values[i - 1] : 0;
  GString *text = g_string_new((const char *[]){"when", "timestamp", "year,month"}[series.clock]);
  g_string_append(text, ",shop,x,y\n");
  for (int row = 0; row < n_rows; row++) {
    int day = day_of(series, row);
    int shop = series.order == BY_DAY ? row % series.n_series : row / series.n_days;
    float value = values[shop * series.n_days + day];
    g_autofree char *date = cas_date_label(19000 + day);
    if (series.clock == MONTHS)
      g_string_append_printf(text, "%d,%d", 1990 + day / 12, 1 + day % 12);
    else if (series.clock == STAMPS)
      g_string_append_printf(text, "%d", 1700000000 + 600 * day);
    else
      g_string_append(text, date);
    g_string_append_printf(text, ",s%d,%.4f,%.4f\n", shop, cas_random_unit(&random),
                           series.classifies ? (float)(sinf(value / 2) > 0) : value);
  }
  return text;
}

static void assert_in_order(Series series, const CasSplit *split) {
  int latest = -1;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    int before = latest;
    for (guint i = 0; i < split->rows[part]->len; i++) {
      int day = day_of(series, g_array_index(split->rows[part], int, i));
      g_assert_cmpint(day, >, before);
      latest = MAX(latest, day);
    }
    g_assert_cmpint(latest, >, before);
  }
}

static void test_drift_is_tested_on_the_latest(void) {
  static const Series tables[] = {
      {500, 1, RISING, .seed = 1},          {60, 1, FALLING, .seed = 2},
      {100, 8, BY_DAY, .seed = 3},          {20, 60, BY_SERIES, .seed = 4},
      {300, 1, RISING, STAMPS, .seed = 5},  {50, 1, RISING, MONTHS, .seed = 6},
      {500, 1, RISING, .classifies = TRUE}, {20000, 1, RISING, .seed = 7}};
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_test_message("table %zu", i);
    g_autoptr(GString) text = new_series(tables[i]);
    g_autoptr(CasProblem) problem =
        problem_of(text, &(CasTaskOptions){.ignored = (const char *[]){i % 2 ? "1" : NULL, NULL}});
    g_assert_cmpint(problem->split_by, ==, CAS_SPLIT_TIME);
    for (int fold = -1; fold < 3; fold++) {
      g_autoptr(CasSplit) split = cas_fold_split(problem, fold < 0 ? 0 : 3, i, fold);
      assert_in_order(tables[i], split);
      g_assert_cmpfloat_with_epsilon(split->rows[CAS_TEST]->len,
                                     problem->rows->len / (fold < 0 ? 5.0 : 4.0), 1);
    }
  }
}

/* The last of these drifts only in the rows that would be tested. */
static void test_time_in_several_columns(void) {
  g_autoptr(GString) one_year = g_string_new("year,month,day,x,y\n");
  g_autoptr(GString) few_days = g_string_new("date,time,x,y\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 280; row++) {
    int x = cas_random_below(&random, 100);
    g_string_append_printf(one_year, "2024,%d,%d,%d,%d\n", 1 + row / 28, 1 + row % 28, x, row + x);
    g_string_append_printf(few_days, "2024-03-0%d,%d:%02d,%d,%d\n", 1 + row / 96, row / 4 % 24,
                           row % 4 * 15, x, row + x);
  }
  g_assert_cmpint(split_of(one_year, NULL), ==, CAS_SPLIT_TIME);
  g_assert_cmpint(split_of(few_days, NULL), ==, CAS_SPLIT_TIME);
}

static void test_no_drift_no_time_split(void) {
  for (int seed = 0; seed < 20; seed++) {
    const Series tables[] = {{40 + 30 * seed, 1, RISING, DATES, 1000, seed % 2, seed},
                             {50, 6, BY_DAY, DATES, 1000, seed % 2, seed},
                             {400, 1, SHUFFLED, .seed = seed},
                             {500, 1, RISING, DATES, 400, .seed = seed}};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
      g_autoptr(GString) text = new_series(tables[i]);
      g_assert_cmpint(split_of(text, NULL), ==, CAS_SPLIT_RANDOM);
    }
  }
}

static void test_autos_folds_are_periods(void) {
  g_autoptr(GString) text = new_series((Series){500, 1, RISING, .seed = 1});
  g_autoptr(CasProblem) problem = problem_of(text, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  for (int i = 0; i < 300; i++)
    g_assert_cmpint(data->parts[CAS_TRAIN].folds[i], ==, 5 - i / 75);
  for (int i = 0; i < 100; i++)
    g_assert_cmpint(data->parts[CAS_VALIDATION].folds[i], ==, 1);
}

static void test_options_overrule(void) {
  g_autoptr(GString) drifting = new_series((Series){100, 8, BY_DAY, .seed = 3});
  g_assert_cmpint(split_of(drifting, &(CasTaskOptions){.split_by = CAS_SPLIT_RANDOM}), ==,
                  CAS_SPLIT_RANDOM);
  g_assert_cmpint(split_of(drifting, &(CasTaskOptions){.group = "shop"}), ==, CAS_SPLIT_GROUP);
  g_assert_cmpint(split_of(drifting, &(CasTaskOptions){.split = {8, 1, 1}}), ==, CAS_SPLIT_TIME);
  g_assert_cmpint(split_of(drifting, &(CasTaskOptions){.split = {1}}), ==, CAS_SPLIT_NONE);

  Series shuffled = {400, 1, SHUFFLED, .seed = 1};
  g_autoptr(GString) dated = new_series(shuffled);
  g_autoptr(CasProblem) by_date = problem_of(dated, &(CasTaskOptions){.split_by = CAS_SPLIT_TIME});
  g_autoptr(CasSplit) split = cas_split_new(by_date, 1);
  assert_in_order(shuffled, split);

  g_autoptr(GString) plain = new_copies(50, 2, 1000, 0, 1);
  g_autoptr(CasProblem) by_place = problem_of(plain, &(CasTaskOptions){.split_by = CAS_SPLIT_TIME});
  g_autoptr(CasSplit) last = cas_split_new(by_place, 1);
  g_assert_cmpint(g_array_index(last->rows[CAS_TEST], int, 0), ==, 40);
  g_autofree char *reason = cas_problem_describe_split(by_place);
  cas_assert_contains(reason, "No column holds dates");
}

static GString *new_grid(int n_inputs, int n_values, int n_rows) {
  GString *text = g_string_new(NULL);
  for (int c = 0; c < n_inputs; c++)
    g_string_append_printf(text, "x%d,", c);
  g_string_append(text, "y\n");
  for (int row = 0; row < n_rows; row++) {
    for (int c = 0, rest = row; c < n_inputs; c++, rest /= n_values)
      g_string_append_printf(text, "v%d,", rest % n_values);
    g_string_append_printf(text, "%d\n", __builtin_parity(row));
  }
  return text;
}

static void test_tiny_and_truth_tables(void) {
  static const int tables[][4] = {{2, 2, 4, TRUE},    {8, 2, 256, TRUE}, {3, 3, 27, TRUE},
                                  {3, 9, 24, TRUE},   {3, 9, 25, FALSE}, {8, 2, 200, FALSE},
                                  {4, 4, 256, FALSE}, {3, 2, 400, FALSE}};
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_autoptr(GString) text = new_grid(tables[i][0], tables[i][1], tables[i][2]);
    g_autoptr(CasProblem) problem = problem_of(text, NULL);
    g_autoptr(CasSplit) split = cas_split_new(problem, 1);
    g_assert_cmpint(problem->split_by, ==, tables[i][3] ? CAS_SPLIT_NONE : CAS_SPLIT_RANDOM);
    g_assert_cmpint((int)split->rows[CAS_TRAIN]->len == tables[i][2], ==, tables[i][3]);
    g_assert_cmpint(split_of(text, &(CasTaskOptions){.split = {3, 1, 1}}), ==, CAS_SPLIT_RANDOM);
    g_assert_cmpint(split_of(text, &(CasTaskOptions){.split_by = CAS_SPLIT_RANDOM}), ==,
                    CAS_SPLIT_RANDOM);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/split-rules/copies-and-chance", test_copies_and_chance);
  g_test_add_func("/split-rules/one-hot", test_one_hot_columns_are_no_copies);
  g_test_add_func("/split-rules/copies-stay-together", test_copies_stay_together);
  g_test_add_func("/split-rules/drift", test_drift_is_tested_on_the_latest);
  g_test_add_func("/split-rules/no-drift", test_no_drift_no_time_split);
  g_test_add_func("/split-rules/autos-folds", test_autos_folds_are_periods);
  g_test_add_func("/split-rules/options", test_options_overrule);
  g_test_add_func("/split-rules/tiny", test_tiny_and_truth_tables);
  g_test_add_func("/split-rules/time-in-parts", test_time_in_several_columns);
  return g_test_run();
}
