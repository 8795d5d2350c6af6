/* The fitted transforms, on tables with extreme cells, long tails, gaps and many categories. */
#include "data/effects.h"
#include "data/spread.h"
#include "model/prediction.h"
#include "tests/support/support.h"

#define N_SEEDS 5
#define MAX_COLUMNS 40

static double normal(CasRandom *random) {
  double radius = sqrt(-2 * log(1 - cas_random_unit(random)));
  return radius * cos(2 * G_PI * cas_random_unit(random));
}

/* A table of numbers. A column whose name starts with "code" has them as categories, and one named
 * "kind" as classes. */
typedef void RowMaker(CasRandom *random, int row, double *cells);

static CasProblem *new_problem(const char *header, int n_rows, RowMaker *make, guint64 seed) {
  g_auto(GStrv) names = g_strsplit(header, ",", -1);
  g_autoptr(GString) text = g_string_append_c(g_string_new(header), '\n');
  CasRandom random = cas_random_new(seed, CAS_STREAM_SAMPLE);
  for (int row = 0; row < n_rows; row++) {
    double cells[MAX_COLUMNS] = {0};
    make(&random, row, cells);
    for (int c = 0; names[c]; c++) {
      gboolean is_word = g_str_has_prefix(names[c], "code") || g_str_equal(names[c], "kind");
      if (!isnan(cells[c]))
        g_string_append_printf(text, is_word ? "k%.0f" : "%.4f", cells[c]);
      g_string_append_c(text, names[c + 1] ? ',' : '\n');
    }
  }
  g_autofree char *path = cas_test_write("table.csv", text->str);
  return cas_test_problem(path, &(CasTaskOptions){.group = strstr(header, "who") ? "who" : NULL});
}

typedef struct {
  CasSplit *split;
  CasEncoding *encoding;
  CasDataset *data;
} Encoded;

static void clear_encoded(Encoded *encoded) {
  cas_split_free(encoded->split);
  cas_encoding_unref(encoded->encoding);
  cas_dataset_free(encoded->data);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Encoded, clear_encoded)

static Encoded encode(const CasProblem *problem, CasScaling scaling) {
  Encoded encoded = {.split = cas_split_new(problem, 1)};
  encoded.data = cas_encode(problem, encoded.split, scaling, &encoded.encoding, NULL);
  g_assert_nonnull(encoded.data);
  return encoded;
}

static void assert_inputs(const CasProblem *problem, CasScaling scaling, const char *expected) {
  g_auto(Encoded) encoded = encode(problem, scaling);
  g_autoptr(GString) labels = g_string_new(NULL);
  for (int f = 0; f < encoded.data->n_inputs; f++) {
    g_autofree char *label = cas_feature_label(cas_encoding_input(encoded.encoding, f));
    g_string_append_printf(labels, "%s%s", f ? ", " : "", label);
  }
  g_assert_cmpstr(labels->str, ==, expected);
}

static double score(CasProblem *problem, const char *algorithm) {
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){algorithm, .seed = 1});
  return cas_test_score(run, CAS_TEST);
}

static char *all_remarks(const CasProblem *problem) {
  GString *all = g_string_new(NULL);
  for (guint i = 0; i < problem->remarks->len; i++)
    g_string_append(all, problem->remarks->pdata[i]);
  return g_string_free(all, FALSE);
}

static void plane(CasRandom *random, G_GNUC_UNUSED int row, double *cells) {
  cells[0] = normal(random);
  cells[1] = normal(random);
  cells[2] = cells[0] + 2 * cells[1] + 0.2 * normal(random);
}

static void one_sentinel(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  cells[0] = row == 11 ? 99999 : cells[0];
}

static void many_slips(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  if (row % 50 == 11)
    cells[0] = copysign(pow(10, 2 + 6 * cas_random_unit(random)), cells[0]);
}

static void mostly_zero(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  double amount = row % 12 == 0 ? -8 * log(1 - cas_random_unit(random)) : 0;
  cells[2] += amount - cells[0];
  cells[0] = row % 200 == 11 ? 99999 : amount;
}

static void test_extremes_are_gaps(void) {
  static const struct {
    RowMaker *make;
    int n_rows;
  } cases[] = {{one_sentinel, 1000}, {one_sentinel, 4000}, {many_slips, 1000}, {mostly_zero, 1000}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    for (guint64 seed = 0; seed < N_SEEDS; seed++) {
      g_autoptr(CasProblem) problem = new_problem("a,b,y", cases[i].n_rows, cases[i].make, seed);
      g_autofree char *remarks = all_remarks(problem);
      cas_assert_contains(remarks, "“a” is far from all its other values: ");
      cas_assert_contains(remarks, " in row 12");
      g_assert_cmpfloat(score(problem, "linear"), >, 0.95);
    }
}

/* The splits of these seeds put the odd row into each of the parts. */
static void test_extreme_in_any_part(void) {
  g_autoptr(CasProblem) problem = new_problem("a,b,y", 30, one_sentinel, 1);
  guint parts = 0;
  for (guint64 seed = 0; seed < 20; seed++) {
    g_auto(Encoded) encoded = {.split = cas_split_new(problem, seed)};
    encoded.data =
        cas_encode(problem, encoded.split, CAS_SCALING_STANDARD, &encoded.encoding, NULL);
    g_assert_cmpfloat_with_epsilon(cas_encoding_input(encoded.encoding, 0)->factor, 1, 0.5);
    for (int part = 0; part < CAS_N_PARTS; part++)
      for (gsize i = 0; i < encoded.split->rows[part]->len; i++)
        if (g_array_index(encoded.split->rows[part], int, i) == 11) {
          g_assert_cmpfloat(encoded.data->parts[part].inputs[2 * i], ==, 0);
          parts |= 1U << part;
        }
  }
  g_assert_cmpuint(parts, ==, 7);
}

static void test_which_tables_get_logarithms(void) {
  static const struct {
    const char *name, *header, *separator, *inputs;
    int n_rows;
  } cases[] = {{"long.csv", "a,kind\n", ",", "a, a (log)", 500},
               {"short.csv", "a,kind\n", ",", "a (log)", 30},
               {"encoded.data", "500 1 1\n", "\n", NULL, 500}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) text = g_string_new(cases[i].header);
    for (int row = 0; row < cases[i].n_rows; row++)
      g_string_append_printf(text, "%f%s%d\n", pow(1000.0 / (1 + row), 1.5), cases[i].separator,
                             row % 2);
    g_autofree char *path = cas_test_write(cases[i].name, text->str);
    g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
    g_auto(Encoded) encoded = encode(problem, CAS_SCALING_STANDARD);
    if (cases[i].inputs)
      assert_inputs(problem, CAS_SCALING_STANDARD, cases[i].inputs);
    else
      g_assert_true(encoded.data->n_inputs == 1 &&
                    cas_encoding_input(encoded.encoding, 0)->kind == CAS_FEATURE_NUMBER);
  }
}

static void test_plain_scaling_tames_nothing(void) {
  g_autoptr(CasProblem) problem = new_problem("a,b,y", 2000, many_slips, 1);
  assert_inputs(problem, CAS_SCALING_PLAIN, "a, b");
  g_auto(Encoded) encoded = encode(problem, CAS_SCALING_PLAIN);
  const GArray *rows = encoded.split->rows[CAS_TRAIN];
  const CasColumn *a = cas_table_column(problem->table, 0);
  CasSpread spread = cas_column_spread(a, rows, -INFINITY, INFINITY);
  for (gsize i = 0; i < rows->len; i++)
    g_assert_cmpfloat_with_epsilon(
        encoded.data->parts[CAS_TRAIN].inputs[2 * i],
        (cas_column_value(a, g_array_index(rows, int, i)) - spread.mean) / spread.deviation, 1e-4);
}

static void counts_with_sentinels(CasRandom *random, int row, double *cells) {
  for (int c = 0; c < MAX_COLUMNS - 1; c++)
    cells[c] = (row + c) % 50 == 0 ? 99999 : cas_random_below(random, 10);
  cells[MAX_COLUMNS - 1] = normal(random);
}

static void test_sentinels_are_no_bright_pixels(void) {
  g_autoptr(GString) header = g_string_new(NULL);
  for (int c = 0; c < MAX_COLUMNS; c++)
    g_string_append_printf(header, "%sx%d", c ? "," : "", c);
  g_autoptr(CasProblem) problem = new_problem(header->str, 300, counts_with_sentinels, 1);
  g_auto(Encoded) encoded = encode(problem, CAS_SCALING_STANDARD);
  for (int f = 0; f < encoded.data->n_inputs; f++)
    g_assert_cmpfloat(cas_encoding_input(encoded.encoding, f)->high, ==, 9);
}

static void odd_target(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  cells[2] = row == 3 ? -9999 : cells[2];
}

static void test_extreme_target_gets_a_remark(void) {
  g_autoptr(CasProblem) problem = new_problem("a,b,y", 200, odd_target, 1);
  g_autofree char *remarks = all_remarks(problem);
  cas_assert_contains(remarks, "The target “y” is far from all its other values: -9999 in row 4.");
}

static void honest_columns(CasRandom *random, int row, double *cells) {
  cells[0] = 10 * cas_random_unit(random);
  cells[1] = normal(random);
  cells[2] = floor(-2 * log(1 - cas_random_unit(random)));
  cells[3] = row % 40 == 0;
  cells[4] = row % 10 == 0 ? 1 + (row % 70 == 0) + 3 * (row == 0) : 0;
  cells[5] = fmax(normal(random) + 0.05, 0);
  cells[6] = normal(random);
}

static void test_honest_columns_are_only_scaled(void) {
  for (int n_rows = 200; n_rows < 6000; n_rows *= 3) {
    g_autoptr(CasProblem) problem =
        new_problem("trend,bell,count,flag,rare,half,y", n_rows, honest_columns, n_rows);
    g_assert_cmpuint(problem->remarks->len, ==, 0);
    assert_inputs(problem, CAS_SCALING_STANDARD, "trend, bell, count, flag, rare, half");
    g_auto(Encoded) encoded = encode(problem, CAS_SCALING_STANDARD);
    for (int f = 0; f < encoded.data->n_inputs; f++) {
      const CasFeature *feature = cas_encoding_input(encoded.encoding, f);
      for (int row = 0; row < n_rows; row++) {
        double value = cas_column_value(cas_table_column(problem->table, f), row);
        g_assert_true(cas_limits_admit(&feature->limits, value));
      }
      g_assert_cmpfloat(cas_feature_apply(feature, feature->high), ==, feature->high);
    }
    /* A trend is followed for as far again as it was seen, then held, and at last given up. */
    const CasFeature *trend = cas_encoding_input(encoded.encoding, 0);
    g_assert_cmpfloat(cas_feature_apply(trend, 20), ==, 20);
    g_assert_cmpfloat(cas_feature_apply(trend, -10), ==, -10);
    g_assert_cmpfloat_with_epsilon(cas_feature_apply(trend, 26), 22, 2);
    g_assert_cmpfloat(cas_feature_encode(trend, 99), ==, 0);
  }
}

static void log_of_income(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  cells[1] = exp(8 + 2 * cells[1]);
}

static void share_of_income(CasRandom *random, int row, double *cells) {
  log_of_income(random, row, cells);
  cells[2] = cells[1] / 3000 + cells[0];
}

static void idle_tail(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  cells[2] -= cells[0];
  cells[0] /= normal(random);
}

/* A few giants, far from all the rest, whose targets are as large. */
static void giants(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  double size = row % 40 == 0 ? 1000 * (1 + cas_random_unit(random)) : 0;
  cells[0] += size;
  cells[2] += size;
}

static void test_long_tails_keep_their_information(void) {
  RowMaker *const makers[] = {log_of_income, share_of_income, idle_tail, giants};
  const double least[] = {0.9, 0.9, 0.95, 0.99};
  for (gsize i = 0; i < G_N_ELEMENTS(makers); i++)
    for (guint64 seed = 0; seed < N_SEEDS; seed++) {
      g_autoptr(CasProblem) problem = new_problem("a,b,y", 1000, makers[i], seed);
      g_assert_cmpfloat(score(problem, "linear"), >, least[i]);
      if (makers[i] == log_of_income)
        assert_inputs(problem, CAS_SCALING_STANDARD, "a, b, b (log)");
    }
}

static void telling_gaps(CasRandom *random, int row, double *cells) {
  gboolean gap = cas_random_unit(random) < 0.3;
  cells[0] = gap ? NAN : normal(random);
  cells[1] = gap ? NAN : normal(random);
  cells[2] = row == 0 ? NAN : normal(random);
  cells[3] = normal(random);
  cells[4] = gap != (cells[3] > 0);
}

static void test_gaps(void) {
  g_autoptr(CasProblem) problem = new_problem("a,twin,lone,b,kind", 1000, telling_gaps, 1);
  assert_inputs(problem, CAS_SCALING_STANDARD, "a, a is missing, twin, lone, b");
  assert_inputs(problem, CAS_SCALING_NONE, "a, twin, lone, b");
  g_assert_cmpfloat(score(problem, "auto"), >, 90);
}

#define N_CODES 300

static double effect_of(double code) {
  CasRandom random = cas_random_new((guint64)code, CAS_STREAM_TRAINING);
  return 2 * normal(&random);
}

/* One code is frequent, and a gap means much. */
static void codes_with_effects(CasRandom *random, int row, double *cells) {
  cells[0] = normal(random);
  cells[1] = row % 10 == 0 ? 7 : cas_random_below(random, N_CODES);
  cells[2] = cells[0] + (row % 10 == 1 ? 5 : effect_of(cells[1]));
  cells[1] = row % 10 == 1 ? NAN : cells[1];
}

static void codes_with_classes(CasRandom *random, G_GNUC_UNUSED int row, double *cells) {
  cells[0] = normal(random);
  cells[1] = cas_random_below(random, N_CODES);
  cells[2] = (int)cells[1] % (CAS_MAX_EFFECTS + 4);
}

static void codes_with_two_classes(CasRandom *random, int row, double *cells) {
  codes_with_classes(random, row, cells);
  cells[2] = cells[0] + effect_of(cells[1]) > 0;
}

static void idle_codes(CasRandom *random, int row, double *cells) {
  plane(random, row, cells);
  cells[2] -= 2 * cells[1];
  cells[1] = cas_random_below(random, 1000);
}

static void test_many_categories(void) {
  g_autoptr(CasProblem) values = new_problem("a,code,y", 9000, codes_with_effects, 1);
  assert_inputs(values, CAS_SCALING_STANDARD, "a, code = k7, code is missing, code → y");
  g_assert_cmpfloat(score(values, "linear"), >, 0.96);
  g_auto(Encoded) plain = encode(values, CAS_SCALING_NONE);
  g_assert_cmpint(plain.data->n_inputs, ==, 1 + N_CODES);

  g_autoptr(CasProblem) two = new_problem("a,code,kind", 9000, codes_with_two_classes, 1);
  g_assert_cmpfloat(score(two, "linear"), >, 87);
  g_autoptr(CasProblem) many = new_problem("a,code,kind", 4000, codes_with_classes, 1);
  g_auto(Encoded) mixed = encode(many, CAS_SCALING_STANDARD);
  g_assert_cmpint(mixed.data->n_inputs, ==, 1 + CAS_MAX_EFFECTS);
  g_assert_cmpfloat(score(many, "linear"), >, 95);

  for (guint64 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(CasProblem) idle = new_problem("a,code,y", 3000, idle_codes, seed);
    assert_inputs(idle, CAS_SCALING_STANDARD, "a, code → y");
    g_assert_cmpfloat(score(idle, "linear"), >, 0.95);
  }
}

static void assert_same_inputs(const CasDataset *a, const CasDataset *b) {
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_assert_cmpmem(a->parts[part].inputs, sizeof(float) * a->parts[part].n_rows * a->n_inputs,
                    b->parts[part].inputs, sizeof(float) * b->parts[part].n_rows * b->n_inputs);
}

static void test_only_training_targets_count(void) {
  g_autoptr(CasProblem) problem = new_problem("a,code,y", 2000, codes_with_effects, 1);
  g_auto(Encoded) before = encode(problem, CAS_SCALING_STANDARD);
  CasColumn *target = cas_table_column(problem->table, 2);
  for (int part = CAS_VALIDATION; part < CAS_N_PARTS; part++)
    for (guint i = 0; i < before.split->rows[part]->len; i++) {
      int row = g_array_index(before.split->rows[part], int, i);
      cas_column_set(target, row, -1000 * cas_column_value(target, row));
    }
  g_auto(Encoded) after = encode(problem, CAS_SCALING_STANDARD);
  assert_same_inputs(before.data, after.data);
}

/* Each person has a code and a level of their own, so a code tells nothing of any other person. */
static void codes_of_people(CasRandom *random, int row, double *cells) {
  cells[0] = cells[1] = row % N_CODES;
  cells[2] = normal(random);
  cells[3] = effect_of(cells[0]) + cells[2];
}

/* A few codes show clearly that codes matter, and the others have one row each. */
static void lone_codes(CasRandom *random, int row, double *cells) {
  cells[0] = normal(random);
  cells[1] = row % 4 == 0 ? 1000 + row : row % 100;
  cells[2] = effect_of(cells[1]);
}

static void test_no_row_sees_its_own_target(void) {
  g_autoptr(CasProblem) people = new_problem("who,code,a,y", 3000, codes_of_people, 1);
  assert_inputs(people, CAS_SCALING_STANDARD, "code → y, a");
  g_auto(Encoded) grouped = encode(people, CAS_SCALING_STANDARD);
  g_assert_cmpfloat(cas_encoding_input(grouped.encoding, 0)->factor, !=, 1);
  for (gsize i = 0; i < grouped.split->rows[CAS_TRAIN]->len; i++)
    g_assert_cmpfloat(grouped.data->parts[CAS_TRAIN].inputs[2 * i], ==, 0);

  g_autoptr(CasProblem) problem = new_problem("a,code,y", 3000, lone_codes, 1);
  assert_inputs(problem, CAS_SCALING_STANDARD, "a, code → y");
  g_auto(Encoded) lone = encode(problem, CAS_SCALING_STANDARD);
  for (gsize i = 0; i < lone.split->rows[CAS_TRAIN]->len; i++)
    g_assert_cmpint(lone.data->parts[CAS_TRAIN].inputs[2 * i + 1] == 0, ==,
                    g_array_index(lone.split->rows[CAS_TRAIN], int, i) % 4 == 0);
}

static void everything(CasRandom *random, int row, double *cells) {
  codes_with_effects(random, row, cells);
  cells[4] = cells[2];
  cells[2] = row % 7 ? exp(2 * normal(random)) : NAN;
  cells[3] = cas_random_below(random, 3);
  cells[0] = row % 90 == 5 ? 1e9 : cells[0];
}

static void test_new_rows_are_encoded_as_test_rows_are(void) {
  g_autoptr(CasProblem) problem = new_problem("a,code,b,code2,y", 900, everything, 1);
  g_auto(Encoded) encoded = encode(problem, CAS_SCALING_STANDARD);
  int width = encoded.data->n_inputs;
  g_autoptr(CasNetwork) network = cas_network_new(width, 1);
  cas_network_add_group(network, 1, CAS_ACTIVATION_LINEAR, 0, width);
  g_autoptr(CasModel) model = cas_model_assemble(encoded.encoding, network, NULL, "table");
  g_autofree char *path = cas_test_path("table.csv");
  g_autoptr(CasCases) cases = cas_cases_load(model, path, &(CasReadOptions){0}, NULL, NULL);
  g_autofree float *inputs = g_new(float, width);
  int flagged[CAS_N_FLAGS] = {0};
  int n_gaps = 0;
  for (gsize i = 0; i < encoded.split->rows[CAS_TEST]->len; i++) {
    int row = g_array_index(encoded.split->rows[CAS_TEST], int, i);
    cas_cases_encode(cases, row, inputs);
    g_assert_cmpmem(inputs, width * sizeof(float), encoded.data->parts[CAS_TEST].inputs + i * width,
                    width * sizeof(float));
    for (int f = 0; f < (int)model->inputs->len; f++) {
      flagged[cas_cases_flag(cases, f, row)]++;
      n_gaps += isnan(cas_cases_value(cases, f, row)) != 0;
    }
  }
  g_assert_true(flagged[CAS_FLAG_UNSEEN] && flagged[CAS_FLAG_EXTREME] && n_gaps > 0);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/encoding/extremes", test_extremes_are_gaps);
  g_test_add_func("/encoding/extreme-in-any-part", test_extreme_in_any_part);
  g_test_add_func("/encoding/logarithms", test_which_tables_get_logarithms);
  g_test_add_func("/encoding/plain", test_plain_scaling_tames_nothing);
  g_test_add_func("/encoding/sentinels", test_sentinels_are_no_bright_pixels);
  g_test_add_func("/encoding/extreme-target", test_extreme_target_gets_a_remark);
  g_test_add_func("/encoding/honest-columns", test_honest_columns_are_only_scaled);
  g_test_add_func("/encoding/long-tails", test_long_tails_keep_their_information);
  g_test_add_func("/encoding/gaps", test_gaps);
  g_test_add_func("/encoding/many-categories", test_many_categories);
  g_test_add_func("/encoding/only-training-targets", test_only_training_targets_count);
  g_test_add_func("/encoding/own-target", test_no_row_sees_its_own_target);
  g_test_add_func("/encoding/new-rows", test_new_rows_are_encoded_as_test_rows_are);
  return g_test_run();
}
