#include "tests/support/command.h"
#include "tests/support/support.h"

static void test_inspect(void) {
  g_free(cas_test_write("t.csv", "größe,kind\n1,b\n,a\n4,b\n7,\n"));
  g_autoptr(JsonNode) json = cas_command_json("inspect t.csv --target kind --json");
  cas_assert_json(json, "$.rows", "4");
  cas_assert_json(json, "$.task", "\"classification\"");
  cas_assert_json(json, "$.classes", "[\"a\",\"b\"]");
  cas_assert_json(json, "$.missing_cells", "2");
  cas_assert_json(json, "$.columns[0].name", "\"größe\"");
  cas_assert_json(json, "$.columns[0].type", "\"number\"");
  cas_assert_json(json, "$.columns[1].role", "\"target\"");
  g_assert_cmpfloat(cas_json_number_at(json, "$.columns[0].mean"), ==, 4);
  g_autoptr(JsonNode) other =
      cas_command_json("inspect t.csv --target größe --task regression --json");
  cas_assert_json(other, "$.task", "\"regression\"");
}

static void test_train_and_figure(void) {
  g_autoptr(JsonNode) json = cas_command_json(
      "train sample:iris --algorithm cascor --seed 7 --set max-hidden=0 --set candidates=2 "
      "--split 50,30,20 --threads 1 --output iris.cascade --json");
  cas_assert_json(json, "$.algorithm", "\"cascor\"");
  cas_assert_json(json, "$.device", "\"cpu\"");
  cas_assert_json(json, "$.seed", "7");
  cas_assert_json(json, "$.hidden_units", "0");
  cas_assert_json(json, "$.connections", "15");
  cas_assert_json(json, "$.validation.rows", "45");
  g_assert_cmpfloat(cas_json_number_at(json, "$.epochs"), >, 5);
  g_assert_cmpfloat(cas_json_number_at(json, "$.train_seconds"), >, 0);
  g_assert_cmpfloat(cas_json_number_at(json, "$.test.error_percent"), <, 25);

  g_auto(CasCommandResult) result =
      cas_command_run("figure iris.cascade --kind loss --output l.svg");
  g_autofree char *path = cas_test_path("l.svg");
  g_assert_cmpint(result.status, ==, 0);
  g_autofree char *drawn = NULL;
  g_assert_true(g_file_get_contents(path, &drawn, NULL, NULL));
  cas_assert_contains(drawn, "</svg>");
}

static void test_regression_and_empty_parts(void) {
  g_autoptr(JsonNode) json = cas_command_json("train sample:surface --split 80,20,0 --json");
  g_assert_cmpfloat(cas_json_number_at(json, "$.validation.r2"), >, 0.98);
  g_assert_cmpfloat(cas_json_number_at(json, "$.validation.rmse"), <, 0.07);
  cas_assert_json(json, "$.test.rows", "0");
  static const char *const figures[] = {"$.test.loss", "$.test.rmse", "$.test.r2",
                                        "$.test.rmse_low", "$.test.baseline_rmse"};
  for (gsize i = 0; i < G_N_ELEMENTS(figures); i++)
    cas_assert_json(json, figures[i], "null");
}

static void test_failures(void) {
  static const struct {
    const char *arguments;
    int status;
    const char *message;
  } failures[] = {
      {"", 2, "Usage:"},
      {"fly", 2, "no command “fly”"},
      {"train", 2, "Name the file"},
      {"train a b", 2, "Unexpected argument “b”"},
      {"devices now", 2, "Unexpected argument “now”"},
      {"train -- -a.csv", 1, "-a.csv"},
      {"reproduce", 2, "Name the paper first"},
      {"reproduce gedeon xiong", 2, "Unexpected argument “xiong”"},
      {"reproduce xiong --data t.csv -o x --threads -1", 2, "--threads"},
      {"train sample:iris --wings", 2, "--wings"},
      {"train sample:iris --algorithm x", 2, "no algorithm “x”"},
      {"train sample:iris --algorithm casper --preset fahlman", 2, "no preset “fahlman”"},
      {"train sample:iris --set max-hidden=-1", 2,
       "“max-hidden” must be a whole number from 0 to 4096"},
      {"train sample:iris --set decay=nan", 2, "“decay” must be a number"},
      {"train sample:iris --set wings=2", 2, "no setting “wings”"},
      {"train sample:iris --set max-hidden", 2, "KEY=VALUE"},
      {"train sample:iris --seed -1", 2, "--seed"},
      {"train sample:iris --split 0,1,1", 2, "--split"},
      {"train sample:iris --device gpu", 2, "auto, cpu, opencl"},
      {"train t.csv --output ./t.csv", 2, "would replace the input"},
      {"train absent.csv", 1, "absent.csv"},
      {"train .", 1, "directory"},
      {"train t.csv", 1, "only one class"},
      {"train sample:parity-99", 1, "no sample “parity-99”"},
      {"train sample:iris --output nowhere/a.cascade", 1, "Cannot write"},
      {"train huge.csv --algorithm cascor --set scaling=none", 1, "values are too large"},
      {"figure t.csv --output a.svg", 1, "not a saved run"},
      {"figure t.csv --output a.gif", 2, ".svg, .pdf or .png"},
      {"figure t.csv --kind pie --output a.svg", 2, "no figure “pie”"},
  };
  g_free(cas_test_write("t.csv", "x,y\n1,a\n2,a\n"));
  g_autoptr(GString) huge = g_string_new("x,y\n");
  for (int row = 0; row < 50; row++)
    g_string_append_printf(huge, "%de28,%d.5\n", row, row);
  g_free(cas_test_write("huge.csv", huge->str));
  for (gsize i = 0; i < G_N_ELEMENTS(failures); i++) {
    g_auto(CasCommandResult) result = cas_command_run(failures[i].arguments);
    cas_assert_contains(result.err, failures[i].message);
    g_assert_cmpint(result.status, ==, failures[i].status);
  }
}

static void test_named_device_is_used_or_fails(void) {
  if (!cas_test_has_opencl())
    return;
  g_autoptr(JsonNode) devices = cas_command_json("devices --json");
  cas_assert_json(devices, "$.devices[1].id", "\"opencl:0\"");
  g_autoptr(JsonNode) json = cas_command_json("train sample:parity-3 --device opencl:0 --json");
  cas_assert_json(json, "$.device", "\"opencl:0\"");
  g_auto(CasCommandResult) result = cas_command_run("train sample:iris --device opencl:99");
  g_assert_cmpint(result.status, ==, 1);
  cas_assert_contains(result.err, "no device opencl:99");
}

static void test_without_a_driver(void) {
  static const char *const lines[] = {"devices", "train sample:iris",
                                      "train sample:iris --device opencl"};
  for (int i = 0; i < 3; i++) {
    g_autoptr(GSubprocess) process =
        cas_command_start(lines[i], "OCL_ICD_VENDORS=./ OCL_ICD_FILENAMES=");
    g_auto(CasCommandResult) result = cas_command_wait(process);
    g_assert_cmpint(result.status, ==, i == 2);
    cas_assert_contains(i == 2 ? result.err : result.out, i == 2 ? "OpenCL" : "CPU");
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/cli/inspect", test_inspect);
  g_test_add_func("/cli/train-and-figure", test_train_and_figure);
  g_test_add_func("/cli/regression", test_regression_and_empty_parts);
  g_test_add_func("/cli/failures", test_failures);
  g_test_add_func("/cli/named-device", test_named_device_is_used_or_fails);
  g_test_add_func("/cli/without-a-driver", test_without_a_driver);
  return g_test_run();
}
