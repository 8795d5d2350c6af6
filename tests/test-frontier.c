/* The frontier of sizes that Auto finds, the limit on connections, and choosing a point. */
#include "algorithms/auto/student.h"
#include "algorithms/cut.h"
#include "core/zip.h"
#include "devices/devices.h"
#include "network/measures.h"
#include "run/choice.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/made-up.h"

#define QUICK "effort=quick"

static CasRun *train(CasMadeUp kind, int n_rows, const char *settings) {
  g_autoptr(CasProblem) problem = cas_test_made_up(kind, n_rows, 5, 1);
  return cas_test_train(problem, (CasTestPlan){"auto", .settings = settings, .seed = 1});
}

static int count_connections(const CasRun *run) {
  g_autoptr(CasModel) model = cas_run_model(run);
  return cas_network_connections(model->network);
}

static void assert_same_result(const CasRun *a, const CasRun *b) {
  const CasFrame *first = cas_run_last_frame(a);
  const CasFrame *second = cas_run_last_frame(b);
  g_assert_true(cas_test_same_network(first->event.network, second->event.network));
  g_assert_cmpmem(&first->event.measures, sizeof(CasMeasures), &second->event.measures,
                  sizeof(CasMeasures));
  g_assert_cmpmem(first->predictions->data, first->predictions->len * sizeof(float),
                  second->predictions->data, second->predictions->len * sizeof(float));
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_assert_cmpfloat_with_epsilon(a->scores[part].error, b->scores[part].error, 1e-9);
}

static void test_points_are_unbeaten(void) {
  g_autoptr(CasRun) run = train(CAS_MADE_UP_CURVE, 800, QUICK);
  int last = cas_frontier_length(run->frontier) - 1;
  g_assert_cmpint(last, >=, 3);
  g_assert_cmpint(run->chosen_point, ==, last);
  for (int i = 0; i <= last; i++) {
    const CasFrontierPoint *point = cas_frontier_point(run->frontier, i);
    g_assert_true(i == 0 || point->connections > point[-1].connections);
    g_assert_true(i == 0 || i == last || point->loss < point[-1].loss);
    g_assert_cmpfloat(fabs(log(point->trained.measures.parts[CAS_VALIDATION].loss / point->loss)),
                      <, 1);
    g_autoptr(CasRun) chosen = cas_run_choose(run, i);
    g_assert_cmpint(count_connections(chosen), ==, point->connections);
    g_assert_cmpuint(chosen->history.frames->len, ==, run->history.frames->len);
    g_assert_cmpfloat_with_epsilon(pow(chosen->rmse[CAS_TEST] / run->rmse[CAS_TEST], 2) *
                                       cas_run_last_frame(run)->event.measures.parts[CAS_TEST].loss,
                                   point->trained.measures.parts[CAS_TEST].loss, 1e-3);
  }
  g_autofree char *sentence = cas_run_describe_choice(run);
  cas_assert_contains(sentence, "% below the linear model’s.");
}

static GBytes *change_member(GBytes *zip, const char *from, const char *to) {
  g_autoptr(GBytes) json = cas_zip_extract(zip, CAS_RUN_JSON, G_MAXSIZE, NULL);
  g_autoptr(GBytes) numbers = cas_zip_extract(zip, CAS_RUN_NUMBERS, G_MAXSIZE, NULL);
  GString *text = g_string_new_len(g_bytes_get_data(json, NULL), (gssize)g_bytes_get_size(json));
  g_assert_cmpint(g_string_replace(text, from, to, 1), ==, 1);
  g_autoptr(GBytes) changed = g_string_free_to_bytes(text);
  return cas_zip_pack((CasZipEntry[]){{CAS_RUN_JSON, changed}, {CAS_RUN_NUMBERS, numbers}}, 2,
                      NULL);
}

static void test_is_saved_with_its_choice(void) {
  g_autoptr(CasRun) run = train(CAS_MADE_UP_CURVE, 300, QUICK);
  g_autoptr(CasRun) small = cas_run_choose(run, 1);
  g_autoptr(GBytes) zip = cas_run_pack(small, NULL);
  g_autoptr(CasRun) read = cas_run_unpack(zip, FALSE, NULL);
  assert_same_result(read, small);
  g_assert_cmpint(cas_frontier_length(read->frontier), ==, cas_frontier_length(run->frontier));
  for (int i = 0; i < cas_frontier_length(run->frontier); i++) {
    g_autoptr(CasRun) before = cas_run_choose(run, i);
    g_autoptr(CasRun) after = cas_run_choose(read, i);
    assert_same_result(before, after);
    g_autofree char *said = cas_run_describe_choice(before);
    g_autofree char *said_again = cas_run_describe_choice(after);
    g_assert_cmpstr(said, ==, said_again);
  }

  static const char *const changes[][2] = {
      {"\"chosen\":1", "\"chosen\":99"},
      {"\"chosen\":1", "\"chosen\":0"},
      {"\"points\":[{\"loss\":", "\"points\":[{\"loss\":-"},
      {"\"points\":[{\"loss\":", "\"points\":[],\"other\":[{\"loss\":"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autoptr(GBytes) damaged = change_member(zip, changes[i][0], changes[i][1]);
    g_autoptr(GError) error = NULL;
    g_assert_null(cas_run_unpack(damaged, FALSE, &error));
    g_assert_error(error, CAS_ERROR, CAS_ERROR_RUN_FILE);
  }
}

static void test_a_small_network_learns_the_curve(void) {
  g_autoptr(CasRun) run = train(CAS_MADE_UP_CURVE, 400, QUICK " max-connections=80");
  g_assert_cmpint(count_connections(run), <=, 80);
  g_assert_cmpint(run->chosen_point, ==, cas_frontier_length(run->frontier) - 1);
  g_autoptr(CasRun) line = train(CAS_MADE_UP_CURVE, 400, "max-hidden=0");
  g_assert_cmpfloat(run->rmse[CAS_TEST], <, 0.5 * line->rmse[CAS_TEST]);
}

static void test_no_model_passes_the_limit(void) {
  static const struct {
    const char *settings;
    int limit;
  } cases[] = {
      {QUICK " max-connections=1", 1},
      {QUICK " max-connections=3 max-hidden=0", 3},
      {QUICK " max-connections=2 seconds=1e-6", 2},
      {QUICK " max-connections=30 encoder=3 encoder-epochs=2", 30},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasRun) run = train(CAS_MADE_UP_CURVE, 100, cases[i].settings);
    g_assert_cmpint(count_connections(run), <=, cases[i].limit);
    g_assert_true(isfinite(run->rmse[CAS_TEST]));
    g_assert_true(!run->frontier || cas_frontier_within(run->frontier, cases[i].limit) ==
                                        cas_frontier_length(run->frontier) - 1);
  }
  g_autoptr(JsonNode) table = cas_command_json(
      "train sample:parity-3 --algorithm auto --set max-connections=6 --threads 1 --json");
  g_assert_cmpfloat(cas_json_number_at(table, "$.connections"), <=, 6);
  g_auto(CasCommandResult) result =
      cas_command_run("train sample:iris --algorithm auto --set max-connections=2");
  g_assert_cmpint(result.status, ==, 2);
  cas_assert_contains(result.err, "a bias for each output takes 3");
}

/* A student that had met its held-out rows, even through its teacher, would do far better on them
 * than on the test rows. */
static void test_losses_are_held_out(void) {
  double held = 0;
  double test = 0;
  for (int seed = 1; seed <= 4; seed++) {
    g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_CURVE, 200, 8, seed);
    g_autoptr(CasRun) run =
        cas_test_train(problem, (CasTestPlan){"auto", .settings = QUICK " max-connections=100"});
    const CasFrontierPoint *point = cas_frontier_point(run->frontier, run->chosen_point);
    held += point->loss;
    test += point->trained.measures.parts[CAS_TEST].loss;
  }
  g_assert_cmpfloat(held, >, 0.8 * test);
}

static CasBackend *open_backend(gpointer device, const CasDataset *rows, CasPath path,
                                GError **error) {
  return cas_device_open(device, &(CasDeviceJob){path, rows, .threads = 1}, error);
}

/* The classes lie on either side of a line, and the teacher knows it. */
static void test_a_student_learns(gconstpointer device) {
  if (!g_str_equal(device, "cpu") && !cas_test_has_opencl())
    return;
  g_autoptr(CasDataset) data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, 4, 1, (int[]){20, 0, 500}, NULL);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (CasRows *rows = data->parts; rows < data->parts + CAS_N_PARTS; rows++) {
    cas_random_fill(&random, rows->inputs, 4 * rows->n_rows, 2);
    for (gsize row = 0; row < (gsize)rows->n_rows; row++)
      rows->labels[row] = rows->inputs[4 * row] > rows->inputs[4 * row + 1];
  }
  g_autoptr(CasNetwork) teacher = cas_cascade_new(4, 1, CAS_ACTIVATION_LOGISTIC);
  memcpy(teacher->weights, (float[]){0, 3, -3}, 3 * sizeof(float));
  g_autoptr(CasBackend) backend =
      cas_device_open(device, &(CasDeviceJob){CAS_PATH_WIDE, data, .threads = 1}, NULL);
  g_autoptr(CasSettings) settings = cas_settings_new(cas_algorithm_default(FALSE)->settings);
  g_auto(CasTrainer) trainer;
  cas_trainer_init(&trainer, backend, settings, 1,
                   &(CasObserver){.data = (gpointer)device, .open_backend = open_backend});
  trainer.best.network = cas_network_ref(teacher);

  g_autoptr(CasNetwork) student = cas_student_new(&trainer, 3);
  g_autoptr(GArray) sizes = g_array_append_vals(g_array_new(0, 0, sizeof(int)), (int[]){4, 3}, 2);
  CasCourse course = {{teacher, 0, 1024, 1024}, 3e4, 1};
  g_autoptr(GPtrArray) students = cas_student_train(&trainer, student, &course, sizes);
  g_assert_cmpuint(students->len, ==, 2);
  g_assert_cmpint(cas_network_connections(students->pdata[1]), ==, 3);
  CasMeasures measures = cas_network_measure(
      students->pdata[1], data, (CasObjective){CAS_LOSS_CROSS_ENTROPY, .tolerance = 1}, 1);
  g_assert_cmpfloat(measures.parts[CAS_TEST].wrong, <, 20);
}

static void test_a_cut_keeps_the_mean(void) {
  g_autoptr(CasNetwork) line = cas_cascade_new(3, 1, CAS_ACTIVATION_LINEAR);
  memcpy(line->weights, (float[]){1, 5, 2, 0.5f}, 4 * sizeof(float));
  CasRows rows = {2, .inputs = (float[]){3, 1, -10, 3.2f, -1, 10}};
  g_autoptr(CasNetwork) cut = cas_cut_to_size(line, &rows, NULL, 2);
  g_assert_cmpint(cas_network_connections(cut), ==, 2);
  g_assert_cmpfloat_with_epsilon(cut->weights[0], 1 + 5 * 3.1, 1e-5);
  g_assert_cmpfloat(cut->weights[3], ==, 0.5);
}

static void test_command_line(void) {
  g_autoptr(JsonNode) json = cas_command_json(
      "train sample:surface --algorithm auto --set effort=quick --threads 1 -o all.cascade --json");
  cas_assert_json(json, "$.frontier[1].chosen", "false");
  int size = (int)cas_json_number_at(json, "$.frontier[1].connections");
  g_autofree char *line =
      g_strdup_printf("extract all.cascade --max-connections %d -o one.cascade", size);
  g_auto(CasCommandResult) result = cas_command_run(line);
  g_assert_cmpint(result.status, ==, 0);
  cas_assert_contains(result.out, "Chose ");
  g_autofree char *path = cas_test_path("one.cascade");
  g_autoptr(CasRun) run = cas_run_load(path, NULL);
  g_assert_cmpint(count_connections(run), ==, size);

  static const struct {
    const char *line, *message;
  } failures[] = {
      {"extract one.cascade --max-connections 50 -o x.cascade", "no frontier"},
      {"extract all.cascade --max-connections 0 -o x.cascade", "whole number from 1"},
      {"extract all.cascade --max-connections 9 --individual 1 -o x.cascade", "either"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(failures); i++) {
    g_auto(CasCommandResult) failed = cas_command_run(failures[i].line);
    g_assert_cmpint(failed.status, !=, 0);
    cas_assert_contains(failed.err, failures[i].message);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/frontier/unbeaten", test_points_are_unbeaten);
  g_test_add_func("/frontier/saved", test_is_saved_with_its_choice);
  g_test_add_func("/frontier/small-network", test_a_small_network_learns_the_curve);
  g_test_add_func("/frontier/limit", test_no_model_passes_the_limit);
  g_test_add_func("/frontier/held-out", test_losses_are_held_out);
  g_test_add_data_func("/frontier/student/cpu", "cpu", test_a_student_learns);
  g_test_add_data_func("/frontier/student/opencl", "opencl:0", test_a_student_learns);
  g_test_add_func("/frontier/cut", test_a_cut_keeps_the_mean);
  g_test_add_func("/frontier/command-line", test_command_line);
  return g_test_run();
}
