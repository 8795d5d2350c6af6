/* A study's tables claim no more than its rows can show. */
#include "tests/support/command.h"
#include "tests/support/support.h"

/* Three rows in 90 are faults, which the input says nothing of. */
static void test_folds_are_pooled(void) {
  g_autoptr(GString) text = g_string_new("x,fault\n");
  for (int row = 0; row < 90; row++)
    g_string_append_printf(text, "%d.5,%s\n", row * 7 % 90, row % 30 == 11 ? "yes" : "no");
  g_free(cas_test_write("rare.csv", text->str));
  g_autoptr(JsonNode) json =
      cas_command_json("compare rare.csv --algorithms linear --folds 5 --runs 2 --json -o study");
  g_assert_cmpfloat(cas_json_number_at(json, "$.results[0].balanced_accuracy_percent.max"), ==, 50);
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.results[0].f1_percent.mean"),
                                 50 * 2 * 87.0 / (87 + 90), 1e-9);
  /* A second seed tests the same 90 rows. */
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.results[0].error_high_percent"),
                                 cas_error_interval(CAS_TASK_CLASSIFICATION, 100 / 30.0, 90).high,
                                 1e-6);
  g_auto(CasCommandResult) report = cas_command_run("report study");
  cas_assert_contains(report.out, "is never predicted");
  cas_assert_contains(report.out, "no better than its baseline");
}

/* The target is x plus noise. A `shift` of the stamps is too small for a float to notice. */
static void write_series(const char *name, int shift) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("stamp,x,y\n");
  for (int row = 0; row < 200; row++) {
    double x = cas_random_unit(&random);
    g_string_append_printf(text, "%d,%f,%f\n", 1700000000 + row * 37 % 101 * 1280 + shift, x,
                           x + 3 * cas_random_unit(&random));
  }
  g_free(cas_test_write(name, text->str));
}

static void assert_refused(const char *arguments, const char *message) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpint(result.status, ==, 1);
  cas_assert_contains(result.err, message);
}

#define SERIES "compare s.csv --input stamp --algorithms linear --runs 1 --json "

static void test_changed_data_is_refused(void) {
  write_series("s.csv", 0);
  write_series("t.csv", 0);
  json_node_unref(cas_command_json(SERIES "-o study"));
  json_node_unref(cas_command_json(SERIES "-o two --test t.csv"));
  assert_refused(SERIES "-o study --split-by time", "a different study");
  write_series("t.csv", 1);
  assert_refused(SERIES "-o two --test t.csv", "a different study");
  json_node_unref(cas_command_json(SERIES "-o study"));
  write_series("s.csv", 1);
  assert_refused(SERIES "-o study", "has changed since");
}

/* Only the test rows' labels change. */
static void test_xiong_knows_its_data(void) {
  for (int changed = 0; changed <= 1; changed++) {
    g_autoptr(GString) text = g_string_new("a,b,c,d,e,kind\n");
    for (int row = 0; row < 60; row++)
      g_string_append_printf(text, "%d.5,%d,%d,%d,%d,%s\n", row * 7 % 60, row % 7, row % 11,
                             row % 13, row % 17, row % 2 ? "x" : "y");
    g_free(cas_test_write("a.csv", text->str));
    if (changed)
      g_string_replace(text, "x\n", "y\n", 3);
    g_free(cas_test_write("b.csv", text->str));
    g_auto(CasCommandResult) result =
        cas_command_run("reproduce xiong --data a.csv --test b.csv --shorten 100 -o xiong");
    g_assert_cmpint(result.status, ==, changed);
    cas_assert_contains(result.err, changed ? "other data" : "Timing");
  }
}

/* Two fits of one line differ a little, and by the same under every seed. */
static void test_seeds_add_no_test_rows(void) {
  write_series("s.csv", 0);
  g_autoptr(JsonNode) json =
      cas_command_json("compare s.csv --algorithms linear,linear:ridge=20 --split-by time --runs 8 "
                       "--set early-stopping=false "
                       "--json -o study");
  cas_assert_json(json, "$.results[0].split_by", "\"time\"");
  double gap = cas_json_number_at(json, "$.results[1].test_rmse.mean") -
               cas_json_number_at(json, "$.results[0].test_rmse.mean");
  g_assert_cmpfloat(fabs(gap), >, 3 * cas_json_number_at(json, "$.results[0].test_rmse.sd"));
  cas_assert_json(json, "$.results[1].verdict", "\"not significant\"");
  g_auto(CasCommandResult) report = cas_command_run("report study");
  cas_assert_contains(report.out, "split by time");

  g_autoptr(JsonNode) clear = cas_command_json(
      "compare sample:surface --algorithms linear,cascor --split-by time --runs 4 --json");
  cas_assert_json(clear, "$.results[1].verdict", "\"better\"");
}

static void test_steady_gap_of_two_runs(void) {
  g_free(cas_test_write("theirs.csv", "trial,error\n1,50\n2,50\n"));
  g_autoptr(GString) text = g_string_new("x,side\n");
  for (int row = 0; row < 40; row++)
    g_string_append_printf(text, "%d.5,%s\n", row + row % 2 * 900, row % 2 ? "far" : "near");
  g_free(cas_test_write("apart.csv", text->str));
  g_autoptr(JsonNode) own =
      cas_command_json("compare apart.csv --algorithms linear --runs 2 --json -o steady");
  g_assert_cmpfloat(cas_json_number_at(own, "$.results[0].test_error_percent.max"), ==, 0);
  g_auto(CasCommandResult) joined = cas_command_run("import steady theirs.csv");
  cas_assert_contains(joined.out, "the sign test stands in");
  g_autoptr(JsonNode) json = cas_command_json("report steady --json");
  cas_assert_json(json, "$.results[1].verdict", "\"not significant\"");
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(json, "$.results[1].p"), 0.5, 1e-9);
}

static void test_no_test_rows_no_verdict(void) {
  g_free(cas_test_write("xor.csv", "a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"));
  g_autoptr(JsonNode) json =
      cas_command_json("compare xor.csv --algorithms linear,cascor --runs 4 --json -o study");
  cas_assert_json(json, "$.results[1].test_error_percent.mean", "null");
  cas_assert_json(json, "$.results[1].verdict", "null");
  g_auto(CasCommandResult) report = cas_command_run("report study");
  cas_assert_contains(report.out, "Training error");
  cas_assert_contains(report.out, "has no test rows");
  g_auto(CasCommandResult) chosen = cas_command_run(
      "compare sample:iris --algorithms auto --runs 1 --split 80,20,0 --all-metrics");
  cas_assert_contains(chosen.out, "Macro F1 on rows that chose the model");
  cas_assert_contains(chosen.out, "cross-validated rows");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/study-scores/pooled-folds", test_folds_are_pooled);
  g_test_add_func("/study-scores/changed-data", test_changed_data_is_refused);
  g_test_add_func("/study-scores/xiong", test_xiong_knows_its_data);
  g_test_add_func("/study-scores/time", test_seeds_add_no_test_rows);
  g_test_add_func("/study-scores/steady-gap", test_steady_gap_of_two_runs);
  g_test_add_func("/study-scores/no-test-rows", test_no_test_rows_no_verdict);
  return g_test_run();
}
