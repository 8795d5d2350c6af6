/* A row does not explain the answer of a recurrent network, or a forecast. */
#include "tests/support/command.h"
#include "tests/support/support.h"

static void check(const char *arguments, const char *refusal) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(result.err, refusal ? refusal : "");
  g_assert_cmpint(result.status != 0, ==, refusal != NULL);
  g_assert_true(!refusal || !*result.out);
}

static void check_figures(const char *const *kinds, const char *refusal) {
  for (; *kinds; kinds++) {
    g_autofree char *arguments = g_strdup_printf("figure a.cascade --kind %s -o a.svg", *kinds);
    check(arguments, refusal);
  }
}

static void test_recurrent(void) {
  g_autoptr(GString) text = g_string_new("id,x,kind\n");
  for (int step = 0; step < 160; step++)
    g_string_append_printf(text, "s%d,%d,%s\n", step / 4, step * step % 7 + step / 4 % 2 * 3,
                           step / 4 % 2 ? "odd" : "even");
  g_free(cas_test_write("steps.csv", text->str));
  json_node_unref(cas_command_json("train steps.csv --algorithm rcc --group id --target kind "
                                   "--set max-hidden=1 -o a.cascade --json"));
  check("explain a.cascade steps.csv", "earlier steps");
  check_figures((const char *[]){"waterfall", "importance", "response", "pair", NULL},
                "earlier steps");
  check("figure a.cascade --kind errors -o a.svg", "a whole sequence");
  check_figures((const char *[]){"roc", "worst-rows", NULL}, NULL);
  check("figure a.cascade --kind worst-rows --data steps.csv -o a.svg", NULL);
}

static void test_forecast(void) {
  g_autoptr(GString) text = g_string_new("month,sales\n");
  for (int month = 0; month < 48; month++)
    g_string_append_printf(text, "%d-%02d-01,%d\n", 2000 + month / 12, 1 + month % 12,
                           100 + month + month % 12 * 5 + month * month % 7);
  g_free(cas_test_write("sales.csv", text->str));
  json_node_unref(
      cas_command_json("train sales.csv --forecast 3 --algorithm linear -o a.cascade --json"));
  check("explain a.cascade sales.csv", "forecaster");
  check_figures((const char *[]){"waterfall", "importance", "residuals", "intervals", NULL},
                "forecaster");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/refusals/recurrent", test_recurrent);
  g_test_add_func("/refusals/forecast", test_forecast);
  return g_test_run();
}
