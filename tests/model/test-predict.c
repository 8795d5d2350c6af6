#include "data/load.h"
#include "model/importance.h"
#include "model/results.h"
#include "model/scores.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <math.h>

#define HEADER "size,zip,fuel type,noise"

/* The price is 100 + 10 size, 50 more in zip 20 and 20 less on gas; above 150 it is dear. */
static CasModel *train(const char *target, const char *settings) {
  g_autoptr(GString) text = g_string_new("id," HEADER ",price,kind\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 300; row++) {
    int size = cas_random_below(&random, 11);
    int zip = 10 + 10 * cas_random_below(&random, 3);
    int gas = cas_random_below(&random, 2);
    int price = 100 + 10 * size + 50 * (zip == 20) - 20 * gas;
    g_string_append_printf(text, "r%d,%d,%d,%s,%d,%d,%s\n", row, size, zip, gas ? "gas" : "diesel",
                           cas_random_below(&random, 10), price, price > 155 ? "dear" : "-1");
  }
  g_autofree char *path = cas_test_write("cars.csv", text->str);
  g_autoptr(CasTable) table = cas_table_load(
      path, &(CasReadOptions){.typed[CAS_COLUMN_CATEGORY] = (const char *[]){"zip", NULL}}, NULL,
      NULL);
  const char *const ignored[] = {g_str_equal(target, "kind") ? "price" : "kind", NULL};
  g_autoptr(CasProblem) problem =
      cas_problem_new(table, &(CasTaskOptions){target, .ignored = ignored}, NULL);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"linear", .settings = settings, .seed = 1});
  /* What the model knows must survive saving. */
  g_autofree char *saved = cas_test_path("cars.cascade");
  g_assert_true(cas_run_save(run, saved, NULL));
  return cas_run_load_model(saved, NULL);
}

static CasPrediction *predict_source(CasModel *model, const char *source) {
  g_autoptr(GError) error = NULL;
  CasCases *cases = cas_cases_load(model, source, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  return cas_predict(cases, NULL, NULL);
}

static CasPrediction *predict(CasModel *model, const char *text) {
  g_autofree char *path = cas_test_write("new.csv", text);
  return predict_source(model, path);
}

static void assert_refused(CasModel *model, const char *text, const char *message) {
  g_autofree char *path = cas_test_write("new.csv", text);
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_cases_load(model, path, &(CasReadOptions){0}, NULL, &error));
  cas_assert_contains(error->message, message);
}

static void assert_flags(const CasPrediction *prediction, int row, const char *expected) {
  g_autofree char *flags = cas_prediction_describe_flags(prediction, row);
  g_assert_cmpstr(flags, ==, expected);
}

static void test_any_form_of_a_row(void) {
  static const char *const forms[] = {
      HEADER "\n4.5,20,gas,3\n",
      "Noise,extra,FUEL_TYPE,  Zip ,SIZE\n3,x,GAS,020,4.5\n",
      "fueltype;size;zip;noise;price\ngas;4,5;20,0;3;\n",
      "4.5,20,gas,3\n",
      "4.5,20,gas,3,\n",
      "r1,4.5,20,gas,3,dear\n",
      "r1,4.5,20,gas,3,175,dear\n",
      ",4.5,20,gas,3,,\n",
  };
  g_autoptr(CasModel) model = train("price", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_test_message("form %zu", i);
    g_autoptr(CasPrediction) prediction = predict(model, forms[i]);
    g_assert_cmpint(prediction->n_rows, ==, 1);
    g_assert_cmpfloat_with_epsilon(cas_prediction_value(prediction, 0, 0), 175, 0.5);
    assert_flags(prediction, 0, "");
  }
}

static void test_flags(void) {
  g_autoptr(CasModel) model = train("price", NULL);
  g_autoptr(CasPrediction) prediction = predict(model, HEADER "\n"
                                                              "10,10,diesel,0\n"
                                                              "12,10,diesel,-1\n"
                                                              "5,40,steam,1\n"
                                                              ",10,diesel,1\n"
                                                              "big,10,diesel,1\n");
  assert_flags(prediction, 0, "");
  assert_flags(prediction, 1,
               "size: 12 is out of range, above 10; noise: -1 is out of range, below 0");
  assert_flags(prediction, 2, "zip: “40” is unseen; fuel type: “steam” is unseen");
  assert_flags(prediction, 3, "size: missing");
  assert_flags(prediction, 4, "size: “big” is not a number");
  g_assert_cmpuint(prediction->flagged->len, ==, 4);
  double mean_size = cas_encoding_input(model->encoding, 0)->fill;
  for (int row = 3; row <= 4; row++)
    g_assert_cmpfloat_with_epsilon(cas_prediction_value(prediction, row, 0), 100 + 10 * mean_size,
                                   0.5);
  g_autoptr(CasPrediction) other_units =
      predict(model, HEADER "\n100,10,gas,1\n200,10,gas,1\n300,10,gas,11\n");
  g_autoptr(GPtrArray) remarks = cas_prediction_remarks(other_units);
  assert_flags(other_units, 0, "size: 100 is far out of range, taken as missing");
  g_assert_cmpfloat_with_epsilon(cas_prediction_value(other_units, 0, 0), 80 + 10 * mean_size, 0.5);
  g_assert_cmpuint(remarks->len, ==, 3);
  cas_assert_contains(remarks->pdata[1],
                      "far outside the training range, taken as missing: 3 of 3");
  cas_assert_contains(remarks->pdata[2], "“size” is out of range in most rows");
  g_autoptr(CasPrediction) bare = predict(model, ",10,diesel,1\n");
  assert_flags(bare, 0, "size: missing");
}

static void test_refusals(void) {
  g_autoptr(CasModel) model = train("price", NULL);
  assert_refused(model, "size,noise\n1,2\n",
                 "new.csv: The model needs the columns “zip”, “fuel type”");
  assert_refused(model, "a,b,c,d\n1,10,gas,2\n", "“size”");
  assert_refused(model, HEADER "\nbig,10,gas,1\n", "a number in “size”, not “big”");
  assert_refused(model, "1,10,gas\n2,10,gas\n", "3 of them where the model has 4 inputs");
  assert_refused(model, "size,zip,fuel_type,FuelType,noise\n1,10,gas,gas,1\n", "Rename one");
  assert_refused(model, HEADER "\n", "no rows");
}

static CasModel *train_on(const char *name, const char *text, CasHeader header) {
  g_autofree char *path = cas_test_write(name, text);
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){.header = header}, NULL, NULL);
  g_autoptr(CasProblem) problem =
      cas_problem_new(table, &(CasTaskOptions){.split = {1, 0, 0}}, NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  return cas_run_model(run);
}

static void assert_label(CasModel *model, const char *text, const char *expected) {
  g_autoptr(CasPrediction) prediction = predict(model, text);
  g_autofree char *label = cas_prediction_label(prediction, 0, 0);
  g_assert_cmpstr(label, ==, expected);
  assert_flags(prediction, 0, "");
}

static void test_headers_that_mislead(void) {
  g_autoptr(CasModel) words = train_on(
      "w.csv", "sky,wind,go\nsun,low,y\nsun,high,y\nrain,low,n\nrain,high,n\n", CAS_HEADER_YES);
  assert_label(words, "rain,low\n", "n");
  assert_label(words, "sun,low\nrain,high\n", "y");
  g_autoptr(CasModel) numbers =
      train_on("n.csv", "400,500,kind\n1,9,a\n2,8,a\n8,1,b\n9,3,b\n", CAS_HEADER_YES);
  assert_label(numbers, "500,400\n2,8\n", "b");
  g_autoptr(CasModel) bare = train_on("b.csv", "1,9,a\n2,8,a\n8,1,b\n9,3,b\n", CAS_HEADER_NO);
  assert_label(bare, "left,right\n8,2\n", "b");
  g_autoptr(CasModel) sparse =
      train_on("s.svm", "1 1:1\n1 1:2 2:1\n-1 2:2 3:1\n-1 3:2\n", CAS_HEADER_GUESS);
  g_autofree char *path = cas_test_write("new.svm", "1 1:2\n");
  g_autoptr(CasPrediction) shorter = predict_source(sparse, path);
  g_assert_cmpfloat(cas_prediction_scores(shorter, 0).error_percent, ==, 0);
  assert_flags(shorter, 0, "");
}

/* The run's measures come from the training kernels, by another way than these scores. */
static void test_scores_agree_with_training(void) {
  const char *const samples[] = {"sample:two-spirals", "sample:iris"};
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
    gboolean classify = i == 0;
    g_autoptr(CasProblem) problem =
        cas_test_problem(samples[i], &(CasTaskOptions){classify ? NULL : "1", .split = {1, 0, 0}});
    g_autoptr(CasRun) run =
        cas_test_train(problem, (CasTestPlan){"cascor", .settings = "max-hidden=2", .seed = 1});
    g_autoptr(CasModel) model = cas_run_model(run);
    g_autoptr(CasPrediction) prediction = predict_source(model, samples[i]);
    CasScores scores = cas_prediction_scores(prediction, 0);
    g_assert_cmpint(scores.n_rows, ==, run->setup->n_rows[CAS_TRAIN]);
    g_assert_cmpfloat_with_epsilon(classify ? 100 - scores.error_percent : scores.r2,
                                   cas_test_score(run, CAS_TRAIN), 1e-4);
    if (!classify)
      g_assert_cmpfloat_with_epsilon(scores.rmse, run->rmse[CAS_TRAIN], 1e-4);
    g_assert_cmpuint(prediction->flagged->len, ==, 0);
  }
}

static void test_probabilities_and_unknown_classes(void) {
  g_autoptr(CasModel) model = train("kind", "outputs=linear");
  g_autoptr(CasPrediction) prediction = predict(model, HEADER ",kind\n"
                                                              "20,20,diesel,1,DEAR\n"
                                                              "-10,10,gas,1,dear\n"
                                                              "0,10,gas,1,-1\n"
                                                              "0,10,gas,1,free\n"
                                                              "0,10,gas,1,\n");
  CasScores scores = cas_prediction_scores(prediction, 0);
  g_assert_cmpint(scores.n_rows, ==, 4);
  g_assert_cmpint(scores.n_unknown, ==, 1);
  g_assert_cmpfloat(scores.error_percent, ==, 50);
  g_assert_cmpfloat(scores.balanced_accuracy_percent, ==, 75);
  g_autofree char *csv = cas_prediction_to_csv(prediction, FALSE, 0);
  cas_assert_contains(csv, "prediction,probability:-1,probability:dear,actual,flags\ndear,0,1,");
  cas_assert_contains(csv, "\n-1,1,1e-30,");
}

static void assert_ranking(const CasPrediction *prediction, gboolean has_targets) {
  static const char *const ranking[] = {"size", "zip", "fuel type", "noise"};
  /* Shuffling a term of the price gives an RMSE of its deviation times the root of 2. */
  const double deviations[] = {10 * sqrt(10), 50 * sqrt(2) / 3, 10, 0};
  g_autoptr(CasImportance) importance = cas_importance_new(prediction, NULL, NULL);
  g_assert_cmpint(importance->has_targets, ==, has_targets);
  for (gsize rank = 0; rank < G_N_ELEMENTS(ranking); rank++) {
    const CasRise *rise = &g_array_index(importance->rises, CasRise, rank);
    g_assert_cmpstr(cas_model_input(prediction->model, rise->input)->name, ==, ranking[rank]);
    g_assert_cmpfloat_with_epsilon(rise->mean, deviations[rank] * G_SQRT2, 3);
  }
}

static void test_importance(void) {
  g_autoptr(CasModel) model = train("price", NULL);
  g_autofree char *path = cas_test_path("cars.csv");
  g_autoptr(CasPrediction) scored = predict_source(model, path);
  assert_ranking(scored, TRUE);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  *strstr(text, "price") = 'q';
  g_autoptr(CasPrediction) unscored = predict(model, text);
  assert_ranking(unscored, FALSE);
}

static void test_runs_without_ranges(void) {
  g_autoptr(CasModel) model =
      cas_run_load_model(CAS_SOURCE_DIR "/tests/files/v1-cascor-iris.cascade", NULL);
  g_autoptr(CasPrediction) all = predict_source(model, "sample:iris");
  g_assert_cmpfloat(cas_prediction_scores(all, 0).error_percent, <, 8);
  assert_label(model, "5.0,3.4,0.5,0.2\n", "setosa");
}

static char *output_of(const char *arguments, int status, const char *message) {
  g_autoptr(GSubprocess) process = cas_command_start(arguments, "LC_ALL=C.UTF-8");
  g_auto(CasCommandResult) result = cas_command_wait(process);
  cas_assert_contains(result.err, message);
  g_assert_cmpint(result.status, ==, status);
  return g_steal_pointer(&result.out);
}

static void test_command(void) {
  cas_model_unref(train("price", NULL));
  g_free(cas_test_write("new.txt", HEADER ",note\n4,20,gas,none,\"=cmd(\"\"a\"\",\n1)\"\n"));
  g_autofree char *csv =
      output_of("predict cars.cascade new.txt --missing none --with-data", 0, "A missing input: 1");
  g_assert_true(g_str_has_prefix(csv, "prediction,flags," HEADER ",note\n"));
  g_assert_cmpfloat_with_epsilon(g_ascii_strtod(strchr(csv, '\n'), NULL), 170, 0.5);
  cas_assert_contains(csv, ",noise: missing,4,20,gas,none,\"'=cmd(\"\"a\"\",\n1)\"\n");
  g_autofree char *row = output_of("predict cars.cascade --value size=4,5 --value zip=20 "
                                   "--value 'Fuel Type=gas' --value noise=",
                                   0, "");
  g_assert_cmpfloat_with_epsilon(g_ascii_strtod(strchr(row, '\n'), NULL), 175, 0.5);

  g_autoptr(JsonNode) json = cas_command_json("predict cars.cascade cars.csv --json -o out.csv");
  cas_assert_json(json, "$.targets[0].rows", "300");
  g_assert_cmpfloat(cas_json_number_at(json, "$.targets[0].r2"), >, 0.999);
  g_autofree char *written = cas_test_path("out.csv");
  g_autoptr(CasTable) table = cas_table_load(written, &(CasReadOptions){0}, NULL, NULL);
  g_assert_cmpint(table->n_rows, ==, 300);
  g_autofree char *ranking = output_of("predict cars.cascade cars.csv --importance", 0, "RMSE");
  g_assert_true(g_str_has_prefix(ranking, "input,importance,sd\nsize,"));
  g_free(output_of("figure cars.cascade --kind importance --data cars.csv -o i.svg", 0, ""));
  g_autofree char *figure = cas_test_path("i.svg");
  g_assert_true(g_file_test(figure, G_FILE_TEST_IS_REGULAR));

  g_free(output_of("predict cars.cascade", 2, "data file"));
  g_free(output_of("predict cars.cascade cars.csv -o cars.csv", 2, "replace the input"));
  g_free(output_of("predict cars.cascade sample:iris", 1, "“zip”"));
  g_free(output_of("predict cars.csv cars.csv", 1, "not a saved run"));
  g_free(output_of("predict cars.cascade --value size=1,500 --value zip= --value noise=1 "
                   "--value fueltype=gas",
                   1, "decimals or thousands"));
  g_free(output_of("predict cars.cascade new.txt --missing none --importance", 1, "at least two"));
  g_free(output_of("figure cars.cascade --kind importance -o i.svg", 0, ""));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/predict/any-form-of-a-row", test_any_form_of_a_row);
  g_test_add_func("/predict/flags", test_flags);
  g_test_add_func("/predict/refusals", test_refusals);
  g_test_add_func("/predict/headers-that-mislead", test_headers_that_mislead);
  g_test_add_func("/predict/scores-agree-with-training", test_scores_agree_with_training);
  g_test_add_func("/predict/probabilities", test_probabilities_and_unknown_classes);
  g_test_add_func("/predict/importance", test_importance);
  g_test_add_func("/predict/runs-without-ranges", test_runs_without_ranges);
  g_test_add_func("/predict/command", test_command);
  return g_test_run();
}
