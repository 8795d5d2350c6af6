/* Both exports of models of tables. */
#include "algorithms/committee.h"
#include "model/export.h"
#include "model/results.h"
#include "run/run-file.h"
#include "run/threshold.h"
#include "tests/model/exports.h"
#include "tests/support/command.h"
#include "tests/support/members.h"
#include "tests/support/support.h"

#include <math.h>

#define TRAINING_ROWS 150
#define N_CODES 70
#define NEW_ROWS 60

enum {
  WIDTH,
  COLOUR,
  STAMP,
  SWITCH,
  DEPTH,
  THREE,
  TWO,
  AMOUNT,
  OTHER_AMOUNT,
  CODE,
  INCOME,
  WHEN,
  TICK,
  LAP,
  MASS,
  N_COLUMNS
};

static const char *const names[N_COLUMNS] = {"a\"); system(\"x\"); /*",
                                             "*/ #include <nothing> \\",
                                             "größe 温度 ?\?/ %s%n",
                                             "@weights@",
                                             "numbers",
                                             "label",
                                             "int",
                                             "=1+1",
                                             "<b>&amp;\\x4",
                                             "code",
                                             "income",
                                             "when",
                                             "tick",
                                             "lap",
                                             "mass"};
static const char *const colours[] = {"re\"d", "gr\\een?\?)", "blå\nline", "02134",
                                      "1.10",  "1.1",         "never seen"};
static const char *const classes[] = {"\"; exit(1); //", "@prefix@ é1", "*/\\"};

static void make_row(CasRandom *random, gboolean is_new, char **cells) {
  double width = (is_new ? 30 : 10) * cas_random_unit(random) - 5;
  double days = cas_random_unit(random);
  double depth = cas_random_unit(random);
  int colour = cas_random_below(random, 6 + is_new);
  int on = cas_random_below(random, 2 + is_new);
  double score = width / 5 + sin(6 * days) + 0.25 * colour - 0.5 * on;
  int code = depth > 0.8 ? 0 : cas_random_below(random, N_CODES + 20 * is_new);
  score += code % 3 - 1;
  double income = pow(cas_random_unit(random), is_new ? -3 : -1.2) - (is_new ? 5 : 0);
  /* To the minute, and on both sides of 1970. */
  double when = floor((is_new ? 9000 : 1500) * 1440 * cas_random_unit(random)) / 1440 - 700;
  gboolean ticked = cas_random_below(random, 3) == 0;
  int lap = cas_random_below(random, 9000);
  score += 0.5 * (sin(2 * G_PI * when) + ticked) + ((int)(when + 700) % 7 == 2) - lap / 9000.0;
  cells[WHEN] = depth > 0.3 && depth < 0.35 ? g_strdup("") : cas_date_label(when);
  cells[TICK] = g_strdup(ticked ? "x" : "");
  cells[LAP] = g_strdup_printf("%d:%02d:%02d", lap / 3600, lap / 60 % 60, lap % 60);
  cells[MASS] = g_strdup_printf("%.1f kg", 50 + 40 * cas_random_unit(random));
  cells[CODE] = days > 0.9 ? g_strdup("") : g_strdup_printf("c%d", code);
  cells[INCOME] = g_strdup_printf("%.3f", depth > 0.5 && depth < 0.55 && is_new ? -1e20 : income);
  cells[WIDTH] = depth < (is_new ? 0.2 : 0.1) ? g_strdup("") : g_strdup_printf("%.3f", width);
  cells[COLOUR] = g_strdup(is_new && days < 0.1 ? "" : colours[colour]);
  /* Floats cannot tell these apart. */
  cells[STAMP] = g_strdup_printf("%.2f", 1.7e9 + 100 * days);
  cells[SWITCH] = g_strdup(((const char *[]){"off", "on", "neither"})[on]);
  cells[DEPTH] = g_strdup_printf("%.4g", 1e-6 * depth);
  cells[THREE] = g_strdup(classes[(score > -0.2) + (score > 0.8)]);
  cells[TWO] = g_strdup(score > 0.3 ? "-1" : "+\"");
  cells[AMOUNT] = g_strdup_printf("%.3f", 50 + 3 * score);
  cells[OTHER_AMOUNT] = g_strdup_printf("%.5f", -score * score / 10);
}

/* Writes STEM.csv, and the same as STEM.rows. */
static char *write_data(const char *stem, int n_rows, gboolean is_new) {
  g_autoptr(GString) csv = g_string_new(NULL);
  g_autoptr(GString) rows = g_string_new(NULL);
  CasRandom random = cas_random_new(is_new, CAS_STREAM_SAMPLE);
  for (int row = -1; row < n_rows; row++) {
    g_auto(GStrv) cells = g_new0(char *, N_COLUMNS + 1);
    if (row >= 0)
      make_row(&random, is_new, cells);
    for (int c = 0; c < N_COLUMNS; c++) {
      g_autoptr(GString) cell = g_string_new(row < 0 ? names[c] : cells[c]);
      g_string_append_printf(rows, "%s" CELL_END, cell->str);
      g_string_replace(cell, "\"", "\"\"", 0);
      g_string_append_printf(csv, "\"%s\"%c", cell->str, c + 1 < N_COLUMNS ? ',' : '\n');
    }
    g_string_append(rows, ROW_END);
  }
  g_autofree char *rows_name = g_strconcat(stem, ".rows", NULL);
  g_autofree char *csv_name = g_strconcat(stem, ".csv", NULL);
  g_free(cas_test_write(rows_name, rows->str));
  return cas_test_write(csv_name, csv->str);
}

typedef struct {
  const char *stem;
  const char *targets; /* these two by number, from 1 */
  const char *ignored;
  const char *settings;
  int n_rows; /* or 0 for TRAINING_ROWS, and without the codes and the last four columns */
} Task;

static const Task tasks[] = {
    {"three-classes", "6", "7-9", NULL, 0},
    {"two-classes", "7", "6,8,9", NULL, 0},
    {"regression", "8", "6,7,9", NULL, 0},
    {"two-targets", "8,9", "2,4,6,7", NULL, 0},
    {"encoded", "6", "7-9", "encoder=6,4 encoder-epochs=5", 0},
};

static CasRun *train_run(const char *algorithm, const Task *task) {
  g_autofree char *path = write_data("training", MAX(task->n_rows, TRAINING_ROWS), FALSE);
  g_autoptr(CasProblem) problem = cas_test_problem(
      path, &(CasTaskOptions){
                task->targets,
                .ignored = (const char *[]){task->ignored, task->n_rows ? NULL : "10,12-15", NULL},
                .inputs = (const char *[]){"3", NULL}});
  return cas_test_train(problem, (CasTestPlan){algorithm, .settings = task->settings, .seed = 1});
}

static CasModel *train(const char *algorithm, const Task *task) {
  g_autoptr(CasRun) run = train_run(algorithm, task);
  return cas_run_model(run);
}

static CasPrediction *export_and_compile(CasModel *model, const char *stem) {
  g_autoptr(GError) error = NULL;
  g_autofree char *data = write_data(stem, NEW_ROWS, TRUE);
  CasCases *cases = cas_cases_load(model, data, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  CasPrediction *prediction = cas_predict(cases, NULL, NULL);
  int n_gaps = 0;
  for (int f = 0; f < (int)model->inputs->len; f++)
    n_gaps += cases->columns[f]->missing;
  g_assert_cmpint(n_gaps, >, 0);
  g_assert_cmpint(
      prediction->flag_rows[CAS_FLAG_OUT_OF_RANGE] + prediction->flag_rows[CAS_FLAG_UNSEEN], >, 0);
  export_and_check_c(prediction, stem);
  return prediction;
}

static void check_tasks(const char *algorithm, const Task *list, int count) {
  g_autoptr(GPtrArray) predictions =
      g_ptr_array_new_with_free_func((GDestroyNotify)cas_prediction_unref);
  for (int t = 0; t < count; t++) {
    g_autoptr(CasModel) model = train(algorithm, &list[t]);
    g_ptr_array_add(predictions, export_and_compile(model, list[t].stem));
  }
  for (int t = run_onnx_runtime() ? 0 : count; t < count; t++)
    assert_answers(predictions->pdata[t], list[t].stem, "onnx");
}

static void test_algorithm(gconstpointer algorithm) {
  check_tasks(((const CasAlgorithm *)algorithm)->id, tasks, G_N_ELEMENTS(tasks));
}

static void test_kinds_of_output(void) {
  const Task kinds[] = {
      {"sigmoid", "6", "7-9", "outputs=sigmoid", 0},
      {"linear", "6", "7-9", "outputs=linear", 0},
      {"one-linear", "7", "6,8,9", "outputs=linear", 0},
      {"multi-label", "4,7", "6,8,9", NULL, 0},
  };
  check_tasks("mlp", kinds, G_N_ELEMENTS(kinds));
}

/* With one output, and then with the same network behind two. */
static void test_threshold(void) {
  static const char *const stems[] = {"one-output", "two-outputs"};
  g_autoptr(CasRun) plain = train_run("linear", &tasks[1]);
  g_autoptr(CasRun) run =
      cas_run_with_threshold(plain, (CasThreshold){CAS_GOAL_TYPED, 0, .wanted = 0.1}, NULL);
  g_autoptr(CasModel) one = cas_run_model(run);
  g_autoptr(CasNetwork) pair = cas_network_new(1, 2);
  cas_network_add_group(pair, 2, CAS_ACTIVATION_LINEAR, 0, 1);
  memcpy(pair->weights, (float[]){0.5f, -0.5f, 0, 0.5f}, 4 * sizeof(float));
  g_autoptr(CasModel) two = cas_model_assemble(one->encoding, pair, one->network, "two");
  two->threshold = one->threshold;
  g_autoptr(GPtrArray) predictions =
      g_ptr_array_new_with_free_func((GDestroyNotify)cas_prediction_unref);
  for (int i = 0; i < 2; i++) {
    CasPrediction *prediction = export_and_compile(i ? two : one, stems[i]);
    int n_overruled = 0;
    for (int row = 0; row < NEW_ROWS; row++)
      n_overruled += cas_prediction_class(prediction, row) !=
                     cas_class_of(cas_prediction_outputs(prediction, row), 1 + i);
    g_assert_cmpint(n_overruled, >, 0);
    g_ptr_array_add(predictions, prediction);
  }
  for (int i = run_onnx_runtime() ? 0 : 2; i < 2; i++)
    assert_answers(predictions->pdata[i], stems[i], "onnx");
}

static void test_every_transform(void) {
  const Task large[] = {{"codes-to-classes", "6", "7-9", NULL, 900},
                        {"codes-to-values", "8,9", "6,7", NULL, 900},
                        {"codes-alone", "7", "1-6,8,9,11-15", NULL, 900}};
  g_autoptr(CasModel) model = train("linear", &large[1]);
  guint kinds = 0;
  for (int f = 0; f < model->network->n_inputs; f++)
    kinds |= 1U << cas_encoding_input(model->encoding, f)->kind;
  g_assert_cmpuint(kinds, ==, (1U << g_strv_length((char **)cas_feature_kind_ids)) - 1);
  const CasField *last = cas_model_input(model, (int)model->inputs->len - 1);
  g_assert_cmpstr(cas_export_unit(last), ==, "kg");
  g_assert_cmpstr(cas_export_unit(last - 1), ==, "seconds");
  g_assert_true(cas_field_has_blank(last - 2));
  g_assert_cmpuint(cas_model_input(model, COLOUR)->categories->len, ==, 6);
  g_autoptr(CasPrediction) prediction = export_and_compile(model, "all-kinds");
  g_assert_cmpint(prediction->flag_rows[CAS_FLAG_EXTREME], >, 0);
  g_assert_cmpint(prediction->flag_rows[CAS_FLAG_UNSEEN], >, 0);
  check_tasks("linear", large, G_N_ELEMENTS(large));
}

/* Groups of every activation, fed by overlapping ranges, by lists or by nothing, with outputs in
 * two. */
static void test_any_network(void) {
  g_autoptr(CasModel) trained = train("linear", &tasks[0]);
  g_autoptr(CasNetwork) network = cas_network_new(trained->network->n_inputs, 3);
  cas_network_add_group(network, 2, CAS_ACTIVATION_SIGMOID, 0, 0);
  for (int activation = 0; cas_activation_ids[activation]; activation++)
    cas_network_add_group(network, 3, activation, 2 * activation + 1, network->n_inputs);
  cas_network_add_listed(network, 2, CAS_ACTIVATION_GAUSSIAN, 0, (int[]){0});
  cas_network_add_listed(network, 2, CAS_ACTIVATION_SILU, 2,
                         (int[]){1, 1, network->n_nodes - 1, 0});
  cas_network_add_group(network, 2, CAS_ACTIVATION_SOFTSIGN, network->n_nodes - 1, 1);
  cas_network_add_group(network, 1, CAS_ACTIVATION_LOGISTIC, 0, network->n_nodes);
  cas_network_add_group(network, 2, CAS_ACTIVATION_LOGISTIC, 3, network->n_nodes - 3);
  CasRandom random = cas_random_new(1, CAS_STREAM_TRAINING);
  cas_random_fill(&random, network->weights, network->n_weights, 0.5);
  g_autoptr(CasModel) model = cas_model_assemble(trained->encoding, network, NULL, "any");
  g_autoptr(CasPrediction) prediction = export_and_compile(model, "any");
  if (run_onnx_runtime())
    assert_answers(prediction, "any", "onnx");
}

/* Moves each step of a network of rules to within its own width of one of the new rows. */
static void put_steps_on_rows(CasNetwork *rules, CasModel *model) {
  g_autofree char *data = write_data("near", NEW_ROWS, TRUE);
  CasCases *cases = cas_cases_load(model, data, &(CasReadOptions){0}, NULL, NULL);
  g_autofree float *inputs = g_new(float, rules->n_inputs);
  for (int u = 0; u < rules->groups->n_units; u++) {
    int node = rules->n_inputs + u;
    float *weights = cas_network_weights_into(rules, node);
    cas_cases_encode(cases, u % NEW_ROWS, inputs);
    weights[0] = 0.3f - weights[1] * inputs[cas_network_source(rules, rules->groups, node, 0)];
  }
  cas_cases_free(cases);
}

/* Each kind of member alone, and then all in a committee. */
static void test_members(gconstpointer task) {
  static const char *const stems[] = {"cascade", "layers", "rules", "committee"};
  g_autoptr(CasModel) trained = train("linear", task);
  const CasNetwork *linear = trained->network;
  CasRandom random = cas_random_new(1, CAS_STREAM_TRAINING);
  CasNetwork *networks[] = {cas_test_cascade(linear, 16, &random),
                            cas_test_layers(linear, 48, &random),
                            cas_test_rules(linear, 3000, &random), NULL};
  put_steps_on_rows(networks[2], trained);
  networks[3] =
      cas_committee_merge((CasNetwork *[]){networks[2], networks[0], networks[1], networks[0]},
                          (float[]){0.5f, 0.2f, 0.3f, 0.1f}, 4, FALSE);
  CasPrediction *predictions[G_N_ELEMENTS(stems)];
  for (gsize i = 0; i < G_N_ELEMENTS(stems); i++) {
    g_autoptr(CasModel) model = cas_model_assemble(trained->encoding, networks[i], NULL, stems[i]);
    predictions[i] = export_and_compile(model, stems[i]);
    cas_network_unref(networks[i]);
  }
  gboolean has_run = run_onnx_runtime();
  for (gsize i = 0; i < G_N_ELEMENTS(stems); i++) {
    if (has_run)
      assert_answers(predictions[i], stems[i], "onnx");
    cas_prediction_unref(predictions[i]);
  }
}

static void assert_fails(const char *arguments, int status, const char *message) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(result.err, message);
  g_assert_cmpint(result.status, ==, status);
}

static void test_command(void) {
  g_autoptr(CasRun) run = train_run("cascor", &tasks[0]);
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) prediction = export_and_compile(model, "direct");
  g_autofree char *path = cas_test_path("run.cascade");
  g_assert_true(cas_run_save(run, path, NULL));
  const char *const lines[] = {"export run.cascade --format c --prefix tried --output saved",
                               "export run.cascade --prefix tried -o saved.ONNX",
                               "export run.cascade -o usual.c",
                               "predict run.cascade direct.csv --with-data -o answers.csv"};
  shell("localedef -i de_DE -f ISO-8859-1 ./de_DE && "
        "test $(LOCPATH=$PWD LANGUAGE=en LC_ALL=de_DE locale decimal_point) = ,");
  for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
    g_autoptr(GSubprocess) process =
        cas_command_start(lines[i], "LOCPATH=. LANGUAGE=en LC_ALL=de_DE");
    /* What it says is in the locale's Latin-1, and too short to fill a pipe. */
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
  }
  g_autofree char *csv = cas_prediction_to_csv(prediction, TRUE, 0);
  g_free(cas_test_write("expected.csv", csv));
  shell("(cmp saved direct.c && cmp saved.ONNX direct.onnx && cmp answers.csv expected.csv) >&2");
  shell("cat direct.c usual.c >both.c && cc -std=c99 -Wall -Werror -c both.c");

  assert_fails("export run.cascade --format c", 2, "--output");
  assert_fails("export run.cascade --format java -o x", 2, "c, onnx");
  assert_fails("export run.cascade -o x.c --prefix 'a b'", 2, "prefix");
  assert_fails("export run.cascade --format c -o run.cascade", 2, "replace the input");
  assert_fails("export direct.csv -o usual.c", 1, "not a saved run");
  shell("test ! -e x && test ! -e x.c && grep -q model_predict usual.c");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  for (int i = 0; cas_algorithm_at(i); i++) {
    g_autofree char *path = g_strconcat("/export/", cas_algorithm_at(i)->id, NULL);
    if (cas_algorithm_at(i)->takes == CAS_TAKES_ROWS)
      g_test_add_data_func(path, cas_algorithm_at(i), test_algorithm);
  }
  g_test_add_func("/export/kinds-of-output", test_kinds_of_output);
  g_test_add_func("/export/threshold", test_threshold);
  g_test_add_func("/export/every-transform", test_every_transform);
  g_test_add_func("/export/any-network", test_any_network);
  g_test_add_data_func("/export/members/classes", &tasks[0], test_members);
  g_test_add_data_func("/export/members/values", &tasks[2], test_members);
  g_test_add_func("/export/command", test_command);
  return g_test_run();
}
