/* The .ts reader. */
#include "data/load.h"
#include "model/prediction.h"
#include "tests/support/support.h"

#include <math.h>

#define HEADER "@problemName P\n@classLabel true a B\n@data\n"

static CasTable *load(const char *text, GError **error) {
  g_autofree char *path = cas_test_write("data.ts", text);
  return cas_table_load(path, &(CasReadOptions){0}, NULL, error);
}

/* A line a row. */
static void assert_rows(const char *text, const char *expected) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = load(text, &error);
  g_assert_no_error(error);
  g_autoptr(GString) rows = g_string_new(NULL);
  for (int row = 0; row < table->n_rows; row++)
    for (int c = 0; c < (int)table->columns->len; c++) {
      g_autofree char *cell = cas_column_text(cas_table_column(table, c), row);
      g_string_append_printf(rows, "%s%c", cell ? cell : "?",
                             c + 1 < (int)table->columns->len ? ',' : '\n');
    }
  g_assert_cmpstr(rows->str, ==, expected);
}

static void test_forms(void) {
  assert_rows(HEADER "1,2:3,4:a\n5:6:B\n", "1,1,1,3,a\n1,2,2,4,a\n2,1,5,6,B\n");
  assert_rows("\xef\xbb\xbf# note\r\n% another\r\n\r\n@PROBLEMNAME p\r\n@classlabel\tTRUE  a B\r\n"
              "@Data\r\n 1, ? ,NaN,-2e1 : b \r\n\r\n",
              "1,1,1,B\n1,2,?,B\n1,3,?,B\n1,4,-20,B\n");
  assert_rows(HEADER "1,2:3:a\n:4:?\n", "1,1,1,3,a\n1,2,2,?,a\n2,1,?,4,?\n");
  assert_rows("@classLabel true 1 2\n@data\n7,8:2.0\n", "1,1,7,2\n1,2,8,2\n");
  assert_rows("@targetLabel true\n@classLabel false\n@data\n7,8:0.5\n", "1,1,7,0.5\n1,2,8,0.5\n");
  assert_rows("@classLabel false\n@data\n7,8:1,2\n", "1,1,7,1\n1,2,8,2\n");
}

static void test_time_stamps(void) {
  assert_rows("@timeStamps true\n" HEADER "(5,1),(2,3):(2,4),(9,?):a\n",
              "1,2,3,4,a\n1,5,1,?,a\n1,9,?,?,a\n");
  assert_rows("@timeStamps True\n" HEADER "(2007-01-01 00:01:00,1.5),(2007-01-01 00:00:00,2):B\n",
              "1,2007-01-01,2,B\n1,2007-01-01 00:01:00,1.5,B\n");
}

static void test_faults(void) {
  static const char *const faults[][2] = {
      {"@problemName P\n", "before its @data"},
      {"1,2,3:a\n", "Line 1 should start with “@”"},
      {"@timeStamps maybe\n", "true or false"},
      {"@classLabel true\n@data\n", "must list the classes"},
      {"@targetLabel true\n" HEADER, "both"},
      {"@dimensions 2\n" HEADER "1,2:a\n", "Line 5 has 1 dimension, and should have 2"},
      {HEADER "1:a\n1:2:a\n", "Line 5 has 2 dimensions, and should have 1"},
      {HEADER "1,2:a\n1,2\n", "truncated"},
      {HEADER "1,2:c\n", "“c”, which is not a class"},
      {HEADER "1,x:a\n", "“x” is not a number"},
      {HEADER "1,1e99:a\n", "too large"},
      {HEADER ":a\n", "no values"},
      {"@timeStamps true\n" HEADER "1,2:a\n", "(time,value)"},
      {"@timeStamps true\n" HEADER "(1,2),(1,3):a\n", "twice"},
      {"@timeStamps true\n" HEADER "(01/02/2020,2):a\n", "start with the year"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(faults); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(load(faults[i][0], &error));
    cas_assert_contains(error->message, faults[i][1]);
  }
}

/* Both files number their sequences from 1, and list the classes in their own order. */
static void test_test_file(void) {
  g_autofree char *training = cas_test_write("a.ts", HEADER "1,2:a\n3,4,5:B\n");
  g_autofree char *test = cas_test_write("b.ts", "@classLabel true B a\n@data\n6,7:B\n");
  g_autoptr(CasTable) table =
      cas_table_load(training, &(CasReadOptions){.part_files[CAS_TEST] = test}, NULL, NULL);
  g_autoptr(CasProblem) problem = cas_problem_new(table, &(CasTaskOptions){0}, NULL);
  g_assert_cmpint(problem->sequences, ==, CAS_SEQUENCES_WHOLE);
  g_assert_cmpint(problem->n_groups, ==, 3);
  g_assert_cmpstr(problem->classes->pdata[cas_problem_class(problem, 5)], ==, "B");
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_assert_cmpmem(split->rows[CAS_TEST]->data, split->rows[CAS_TEST]->len * sizeof(int),
                  ((int[]){5, 6}), 2 * sizeof(int));
}

static void test_other_dimensions(void) {
  g_autofree char *one = cas_test_write("one.ts", HEADER "1,2:a\n3,4:B\n2,1:a\n4,5:B\n");
  g_autofree char *two = cas_test_write("two.ts", HEADER "1,2:3,4:a\n");
  g_autoptr(CasProblem) problem = cas_test_problem(one, NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"rcc", .settings = "max-hidden=2"});
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(GError) error = NULL;
  g_assert_null(
      cas_predict(cas_cases_load(model, two, &(CasReadOptions){0}, NULL, NULL), NULL, &error));
  cas_assert_contains(error->message, "more dimensions");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/ts/forms", test_forms);
  g_test_add_func("/ts/time-stamps", test_time_stamps);
  g_test_add_func("/ts/faults", test_faults);
  g_test_add_func("/ts/test-file", test_test_file);
  g_test_add_func("/ts/other-dimensions", test_other_dimensions);
  return g_test_run();
}
