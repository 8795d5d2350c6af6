/* New rows are read as the training file was, and every one gets its answer. */
#include "data/load.h"
#include "model/results.h"
#include "model/scores.h"
#include "run/run-file.h"
#include "tests/support/support.h"

#include <math.h>

typedef void RowWriter(GString *text, int a, int b);

static char *write_rows(const char *header, RowWriter *write_row) {
  g_autoptr(GString) text = g_string_new(header);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 120; row++) {
    int a = 1 + cas_random_below(&random, 9);
    write_row(text, a, cas_random_below(&random, 900));
  }
  return cas_test_write("train.csv", text->str);
}

/* Through a saved run, which must keep all that the model needs. */
static CasModel *train(const char *header, RowWriter *write_row, CasReadOptions options) {
  g_autofree char *path = write_rows(header, write_row);
  g_autoptr(CasTable) table = cas_table_load(path, &options, NULL, NULL);
  g_autoptr(CasProblem) problem =
      cas_problem_new(table, &(CasTaskOptions){"y", .split = {1}}, NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_autofree char *saved = cas_test_path("m.cascade");
  g_assert_true(cas_run_save(run, saved, NULL));
  return cas_run_load_model(saved, NULL);
}

static CasPrediction *predict_with(CasModel *model, const char *text, CasReadOptions options) {
  g_autofree char *path = cas_test_write("new.csv", text);
  g_autoptr(GError) error = NULL;
  CasCases *cases = cas_cases_load(model, path, &options, NULL, &error);
  g_assert_no_error(error);
  return cas_predict(cases, NULL, NULL);
}

/* The first input's value and the flags of each row. */
static void assert_read(CasModel *model, const char *text, const char *expected) {
  g_autoptr(CasPrediction) prediction = predict_with(model, text, (CasReadOptions){0});
  const GPtrArray *known = cas_model_input(model, 0)->categories;
  g_autoptr(GString) found = g_string_new(NULL);
  for (int row = 0; row < prediction->n_rows; row++) {
    double value = cas_cases_value(prediction->cases, 0, row);
    g_autofree char *flags = cas_prediction_describe_flags(prediction, row);
    g_autofree char *label = isnan(value) ? g_strdup("?")
                             : known      ? g_strdup(known->pdata[(int)value])
                                          : g_strdup_printf("%g", value);
    g_string_append_printf(found, *flags ? "%s%s [%s]" : "%s%s%s", row ? "|" : "", label, flags);
  }
  g_assert_cmpstr(found->str, ==, expected);
}

static void plain(GString *text, int a, int b) {
  g_string_append_printf(text, "%d,%d,%d\n", a, b, 100 * a - b);
}

static void test_every_row_is_answered(void) {
  g_autoptr(CasModel) model = train("a,b,y\n", plain, (CasReadOptions){0});
#define EMPTY "? [a: missing; b: missing]"
  assert_read(model, "a,b\n,\n1,50\n,\n\n2,50\n#DIV/0!,50\n,\n",
              EMPTY "|1|" EMPTY "|2|? [a: missing]|" EMPTY);
  assert_read(model, "a,b\n1,50\n,\n,\n,\n", "1");
  assert_read(model, "a,b\n1,50\n,\nSource: field notes,\n", "1");
  assert_read(model, "a,b\n#16,50\n2,50\n", "? [a: “#16” is not a number]|2");
}

static void graded(GString *text, int a, int b) {
  g_string_append_printf(text, "%s,%d,%d,%d\n", a % 2 ? "Good" : "Average", a, b, a + b);
}

static int count_answers(CasModel *model, const char *head, int n_usual, const char *tail) {
  g_autoptr(GString) text = g_string_new(head);
  for (int row = 0; row < n_usual; row++)
    graded(text, 1, row * row);
  g_autoptr(CasPrediction) prediction =
      predict_with(model, g_string_append(text, tail)->str, (CasReadOptions){0});
  return prediction->n_rows;
}

static void test_odd_first_and_last_rows_are_answered(void) {
  g_autoptr(CasModel) model = train("grade,a,b,y\n", graded, (CasReadOptions){0});
  g_assert_cmpint(count_answers(model, "grade,a,b,y\n", 3, "Average,2,7,9\n"), ==, 4);
  g_assert_cmpint(count_answers(model, "grade,a,b,y\n", 3, "Poor,,,\n"), ==, 4);
  g_assert_cmpint(count_answers(model, "grade,a,b,y\nResponse,,,\n", 30, ""), ==, 31);
  g_autoptr(CasModel) survey = train("grade,a,b,y\nResponse,,,\n", graded, (CasReadOptions){0});
  g_assert_cmpint(count_answers(survey, "grade,a,b,y\nResponse,,,\n", 30, ""), ==, 30);
}

static void test_cells_are_copied_as_typed(void) {
  g_autoptr(CasModel) model = train("a,b,y\n", plain, (CasReadOptions){0});
  g_autoptr(GString) text = g_string_new("id,account,a,b,sum\n");
  for (int row = 0; row < 1500; row++)
    g_string_append(text, "345989424480745804,00001,1.50,NA,3354201.31\n");
  g_autoptr(CasPrediction) prediction = predict_with(model, text->str, (CasReadOptions){0});
  g_autofree char *csv = cas_prediction_to_csv(prediction, TRUE, 0);
  g_assert_true(g_str_has_suffix(csv, ",345989424480745804,00001,1.50,NA,3354201.31\n"));
}

static void test_exact_names_match_first(void) {
  g_autoptr(CasModel) model = train("T,t,y\n", plain, (CasReadOptions){0});
  assert_read(model, "t,T\n500,3\n", "3");
  g_autofree char *path = write_rows("T,t,y\n", plain);
  g_autofree char *test = cas_test_write("test.csv", "t,y,T\n500,1,3\n");
  g_autoptr(CasTable) table =
      cas_table_load(path, &(CasReadOptions){.part_files[CAS_TEST] = test}, NULL, NULL);
  g_assert_cmpfloat(cas_column_value(cas_table_column(table, 0), table->n_rows - 1), ==, 3);
}

static void german(GString *text, int a, int b) {
  g_string_append_printf(text, "%d.%03d m\xb2;%s;%d,5\n", a, b,
                         b % 2   ? "-999"
                         : b % 4 ? "7"
                                 : "8",
                         a);
}

static void test_conventions_are_remembered(void) {
  g_autoptr(CasModel) model =
      train("area;b;y\n", german,
            (CasReadOptions){"windows-1252", .missing = (const char *[]){"-999", NULL}});
  assert_read(model, "area;b\n3.479 m\xb2;7\n-999;-999\n4.000 ft;8\n",
              "3479|? [area: missing]|? [area: “4.000 ft” is not an amount in “m²”]");
  /* What the new file shows for itself goes first. */
  assert_read(model, "area,b\n3479.5,7\n", "3479.5");
  g_autoptr(CasPrediction) other =
      predict_with(model, "area;b\n3.479 m²;7\n", (CasReadOptions){.encoding = "utf-8"});
  g_assert_cmpfloat(cas_cases_value(other->cases, 0, 0), ==, 3479);
}

static void dated(GString *text, int a, int b) {
  g_string_append_printf(text, "%02d/%02d/1970,%d,0:%02d:00\n", 1 + b % 28, a, b, 5 * a);
}

static void test_dates_and_durations(void) {
  g_autoptr(CasModel) model = train("day,b,y\n", dated, (CasReadOptions){0});
  assert_read(model, "day,b\n03/02/1970,50\n", "33");
  assert_read(model, "day,b\n03/02/1970,50\n03/13/1970,50\n", "60|71");
  assert_read(model, "day,b\n3 Feb 1970,50\nsoon,50\n", "33|? [day: “soon” is not a date]");
  g_autoptr(CasPrediction) scored =
      predict_with(model, "day,b,y\n1970-05-15,50,0:25:00\n", (CasReadOptions){0});
  g_assert_cmpfloat(cas_prediction_actual(scored, 0, 0), ==, 1500);
}

static void labelled(GString *text, const char *const *labels, int count, int a, int b) {
  g_string_append_printf(text, "%s,%d,%s\n", labels[b % count], a, a > 4 ? "yes" : "no");
}

static void codes(GString *text, int a, int b) {
  labelled(text, (const char *[]){"02134", "SW1A", "1.1", "v2"}, 4, a, b);
}

static void genotypes(GString *text, int a, int b) {
  labelled(text, (const char *[]){"AA", "Aa"}, 2, a, b);
}

static void truths(GString *text, int a, int b) {
  labelled(text, (const char *[]){"True", "False"}, 2, a, b);
}

static void digits(GString *text, int a, int b) {
  labelled(text, (const char *[]){"1", "0"}, 2, a, b);
}

static void ticks(GString *text, int a, int b) {
  labelled(text, (const char *[]){"x", ""}, 2, a, b);
}

static void regions(GString *text, int a, int b) {
  labelled(text, (const char *[]){"NA", "EU", "AS", ""}, 4, a, b);
}

static void test_labels(void) {
  static const struct {
    RowWriter *write_row;
    const char *rows, *expected;
  } cases[] = {
      {codes, "02134,5\n2134,5\nsw1a,5\n1.1,5\n1.10,5\n,5\n",
       "02134|02134|SW1A|1.1|? [k: “1.10” is unseen]|? [k: missing]"},
      {genotypes, "Aa,5\nAA,5\naa,5\n", "Aa|AA|? [k: “aa” is unseen]"},
      {truths, "1,5\n0,5\nTRUE,5\nno,5\n", "True|False|True|False"},
      {digits, "True,5\nfalse,5\n", "1|0"},
      {ticks, ",5\nX,5\n0,5\n", "(blank)|x|(blank)"},
      {regions, "NA,5\n,5\n", "NA|?"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasModel) model = train("k,a,y\n", cases[i].write_row, (CasReadOptions){0});
    g_autofree char *text = g_strconcat("k,a\n", cases[i].rows, NULL);
    assert_read(model, text, cases[i].expected);
    g_autoptr(CasPrediction) dotted =
        predict_with(model, "k,a,y\n,9,yes.\n,1,no.\n", (CasReadOptions){0});
    g_assert_cmpfloat(cas_prediction_scores(dotted, 0).error_percent, ==, 0);
  }
}

static void narrow(GString *text, int a, int b) {
  g_string_append_printf(text, "%d,%d,10000000.0%d\n", a, b, a);
}

static void test_narrow_target_keeps_its_digits(void) {
  g_autoptr(CasModel) model = train("a,b,y\n", narrow, (CasReadOptions){0});
  g_autoptr(CasPrediction) prediction = predict_with(model, "a,b\n3,50\n", (CasReadOptions){0});
  g_autofree char *label = cas_prediction_label(prediction, 0, 0);
  g_assert_cmpfloat_with_epsilon(g_ascii_strtod(label, NULL), 10000000.03, 0.002);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/new-rows/every-row", test_every_row_is_answered);
  g_test_add_func("/new-rows/as-typed", test_cells_are_copied_as_typed);
  g_test_add_func("/new-rows/exact-names", test_exact_names_match_first);
  g_test_add_func("/new-rows/conventions", test_conventions_are_remembered);
  g_test_add_func("/new-rows/dates", test_dates_and_durations);
  g_test_add_func("/new-rows/labels", test_labels);
  g_test_add_func("/new-rows/narrow-target", test_narrow_target_keeps_its_digits);
  g_test_add_func("/new-rows/odd-ends", test_odd_first_and_last_rows_are_answered);
  return g_test_run();
}
