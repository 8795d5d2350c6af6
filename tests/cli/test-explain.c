#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <stdio.h>

static char *output_of(const char *arguments, int status, const char *remark) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(result.err, remark);
  g_assert_cmpint(result.status, ==, status);
  return g_steal_pointer(&result.out);
}

static void train(const char *options) {
  g_autoptr(GString) text = g_string_new("base,=1+1,prediction,\"a,b\",cost,gain,kind\n");
  for (int row = 0; row < 120; row++) {
    int size = row * 7 % 20;
    g_string_append_printf(text, "%d,%s,%d,%d,%d,%d,%s\n", size, row % 3 ? "red" : "blue",
                           row * 11 % 13, row * 5 % 17, 100 + 10 * size + 50 * (row % 3 == 0),
                           row * 11 % 13 * 3 + row % 2, size < 10 ? "small" : "large");
  }
  g_free(cas_test_write("things.csv", text->str));
  g_free(cas_test_write("new.csv", "=1+1,base,prediction,\"a,b\"\nblue,19,3,2\ngreen,,3,2\n"));
  g_free(cas_test_write("one.csv", "=1+1,base,prediction,\"a,b\"\ngreen,,3,2\n"));
  g_autofree char *arguments =
      g_strconcat("train things.csv --algorithm linear --split-by random -o run.cascade --json ",
                  options, NULL);
  json_node_unref(cas_command_json(arguments));
}

static char *cell_of(const char *csv, int line, int column) {
  g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);
  g_auto(GStrv) cells = g_strsplit(lines[line], ",", -1);
  return g_strdup(cells[column]);
}

static double number_of(const char *csv, int line, int column) {
  g_autofree char *cell = cell_of(csv, line, column);
  return g_ascii_strtod(cell, NULL);
}

static double total_of(const char *csv, int line) {
  double total = 0;
  for (int column = 1; column < 6; column++)
    total += number_of(csv, line, column);
  return total;
}

static void test_targets(void) {
  train("--target cost --target gain --ignore kind");
  g_autofree char *predicted = output_of("predict run.cascade new.csv", 0, "");
  g_autofree char *cost = output_of("explain run.cascade new.csv", 0, "Explaining “cost”");
  g_autofree char *gain =
      output_of("explain run.cascade new.csv --target gain", 0, "training and validation rows");
  g_assert_true(
      g_str_has_prefix(cost, "prediction,base,input:base,'=1+1,input:prediction,\"a,b\"\n"));
  for (int line = 1; line <= 2; line++) {
    g_assert_cmpfloat_with_epsilon(number_of(cost, line, 0), number_of(predicted, line, 0), 1e-8);
    g_assert_cmpfloat_with_epsilon(total_of(cost, line), number_of(cost, line, 0), 1e-9);
    g_assert_cmpfloat_with_epsilon(total_of(gain, line), number_of(predicted, line, 1), 1e-8);
  }
  g_assert_cmpfloat_with_epsilon(number_of(cost, 1, 2), 10 * (19 - 9.5), 6);
  g_assert_cmpfloat_with_epsilon(number_of(cost, 1, 3), 50 * 2.0 / 3, 4);
  g_assert_cmpfloat_with_epsilon(number_of(cost, 1, 5), 0, 0.5);

  g_autofree char *alone = output_of("explain run.cascade one.csv --threads 1", 0, "");
  g_assert_true(g_str_has_suffix(cost, strchr(alone, '\n')));
  g_free(output_of("explain run.cascade new.csv --target loss", 2, "cost, gain"));
  g_free(output_of("explain run.cascade new.csv --class small", 2, "--class"));
  g_free(output_of("explain run.cascade new.csv -o new.csv", 2, "replace the input"));
  g_free(output_of("explain run.cascade", 2, "data file"));
}

static void test_classes(void) {
  train("--target kind --ignore cost --ignore gain");
  g_autofree char *predicted = output_of("predict run.cascade new.csv", 0, "");
  g_autofree char *own = output_of("explain run.cascade new.csv", 0, "predicted class");
  g_autofree char *small = output_of("explain run.cascade new.csv --class small", 0, "");
  g_autofree char *name = cell_of(own, 1, 0);
  g_assert_cmpstr(name, ==, "large");
  g_assert_cmpfloat_with_epsilon(total_of(own, 1), number_of(predicted, 1, 1), 1e-5);
  g_assert_cmpfloat_with_epsilon(total_of(small, 2), number_of(predicted, 2, 2), 1e-5);
  g_assert_cmpfloat_with_epsilon(total_of(small, 2), number_of(small, 2, 0), 1e-9);
  g_free(output_of("figure run.cascade --kind confusion --data things.csv -o f.svg", 0, ""));
  g_free(output_of("figure run.cascade --kind residuals -o f.svg", 1, "classification"));
}

static void test_figures(void) {
  static const struct {
    const char *options;
    int status;
    const char *remark;
  } cases[] = {{"importance", 0, ""},
               {"response", 0, "Background"},
               {"response --column =1+1 --data things.csv", 0, ""},
               {"pair --column base --column a,b --part train", 0, ""},
               {"waterfall --row 17 --value =1+1=blue --value base=4", 0, ""},
               {"waterfall --data new.csv --row 2", 0, ""},
               {"errors --column base", 0, ""},
               {"waterfall --data new.csv --row 3", 2, "no row 3"},
               {"response --value base=4", 2, "for a waterfall"},
               {"waterfall --value base=much", 1, "needs a number"},
               {"response --column height", 2, "no input “height”"},
               {"residuals --data new.csv", 1, "no “cost”"},
               {"residuals --part all", 2, "train, validation or test"},
               {"loss --data things.csv", 2, "--data"}};
  train("--target cost --ignore gain --ignore kind");
  g_autofree char *path = cas_test_path("f.svg");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *arguments =
        g_strconcat("figure run.cascade -o f.svg --kind ", cases[i].options, NULL);
    g_free(output_of(arguments, cases[i].status, cases[i].remark));
    g_assert_cmpint(remove(path) == 0, ==, cases[i].status == 0);
  }
}

static void test_run_without_rows(void) {
  const char *old = CAS_SOURCE_DIR "/tests/files/v1-cascor-iris.cascade";
  g_autofree char *explain = g_strdup_printf("explain '%s' sample:iris", old);
  g_autofree char *bare = g_strdup_printf("figure '%s' --kind response -o f.svg", old);
  g_autofree char *with_data = g_strconcat(bare, " --data sample:iris", NULL);
  g_autofree char *csv = output_of(explain, 0, "Background: 150 rows of iris.");
  g_assert_cmpfloat(total_of(csv, 1), >, 0.9);
  g_free(output_of(bare, 2, "--data"));
  g_free(output_of(with_data, 0, ""));
}

static CasRun *load(const char *name) {
  g_autofree char *path = cas_test_path(name);
  return cas_run_load(path, NULL);
}

static void test_rows_of_another_file(void) {
  g_free(cas_test_write("later.csv", "base,=1+1,prediction,\"a,b\",cost,gain,kind\n"
                                     "3,red,1,1,130,3,small\n7,red,1,1,,3,small\n"
                                     "19,blue,1,1,340,3,large\n"));
  train("--target cost --ignore gain --ignore kind --test later.csv");
  g_autoptr(CasRun) run = load("run.cascade");
  const CasKeptRows *test = run->setup->kept[CAS_TEST];
  g_assert_cmpmem(test->numbers->data, test->numbers->len * sizeof(int), ((int[]){1, 3}),
                  2 * sizeof(int));
  g_assert_cmpstr(test->table->name, ==, "later.csv");
  g_assert_cmpstr(run->setup->kept[CAS_VALIDATION]->table->name, ==, "things");
}

/* With one input, a run also plots rows. */
static void test_saved_without_rows(void) {
  train("--target cost --ignore 2-4 --ignore gain --ignore kind");
  g_free(output_of("extract run.cascade --without-rows -o bare.cascade", 0, ""));
  g_autofree char *expected = output_of("predict run.cascade things.csv --interval 90", 0, "");
  train("--target cost --ignore 2-4 --ignore gain --ignore kind --without-rows");
  for (const char *const *name = (const char *[]){"bare.cascade", "run.cascade", NULL}; *name;
       name++) {
    g_autoptr(CasRun) run = load(*name);
    for (int part = 0; part < CAS_N_PARTS; part++)
      g_assert_null(run->setup->kept[part]);
    g_assert_cmpuint(run->setup->scatter->len + run->setup->actual->len, ==, 0);
    g_assert_null(cas_run_last_frame(run)->predictions);
    g_autofree char *predict = g_strdup_printf("predict %s things.csv --interval 90", *name);
    g_autofree char *predicted = output_of(predict, 0, "");
    g_assert_cmpstr(predicted, ==, expected);
  }
  g_free(output_of("explain run.cascade things.csv", 0, "its own background"));
  g_free(output_of("figure run.cascade --kind waterfall -o f.svg", 2, "holds no rows"));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/explain/targets", test_targets);
  g_test_add_func("/explain/classes", test_classes);
  g_test_add_func("/explain/figures", test_figures);
  g_test_add_func("/explain/run-without-rows", test_run_without_rows);
  g_test_add_func("/explain/rows-of-another-file", test_rows_of_another_file);
  g_test_add_func("/explain/saved-without-rows", test_saved_without_rows);
  return g_test_run();
}
