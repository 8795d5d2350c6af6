/* LoCC and SymLoCC. */
#include "algorithms/sheets.h"
#include "model/importance.h"
#include "run/run-file.h"
#include "tests/support/spots.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static CasNetwork *new_sheets(CasSheetLayout layout, int n_later) {
  CasNetwork *network = cas_sheets_grow(NULL, layout, 10, CAS_ACTIVATION_LOGISTIC);
  for (int sheet = 0; sheet < n_later; sheet++) {
    g_autoptr(CasNetwork) smaller = network;
    network = cas_sheets_grow(smaller, layout, 10, CAS_ACTIVATION_LOGISTIC);
  }
  return network;
}

static void test_weight_counts_are_the_papers(void) {
  static const int patches[][3] = {{5, 9, 3}, {6, 10, 4}, {7, 11, 5}};
  for (gsize p = 0; p < G_N_ELEMENTS(patches); p++)
    for (int s = 1; s <= 2; s++) {
      int a = patches[p][0], b = patches[p][1], c = patches[p][2];
      CasSheetLayout layout = {{32, 32, 1}, a, s == 2};
      int wanted = 64 * a * a / s + 64 + 650;
      for (int k = 0; k <= 3; k++) {
        wanted += k > 0 ? 16 * b * b / s + 16 * (c * c + k) + 160 : 0;
        g_autoptr(CasNetwork) network = new_sheets(layout, k);
        g_assert_cmpint(cas_network_connections(network), ==, wanted);
        g_assert_cmpfloat(cas_sheets_count_weights(layout, k, 10), ==, network->n_weights);
        g_assert_true(cas_network_has_sheets(network));
      }
    }
}

static void test_preset_grows_the_published_sizes(void) {
  static const int published[][4] = {{2314, 3930, 5562, 7210}, {1514, 2482, 3466, 4466}};
  g_autoptr(CasProblem) problem = cas_test_spots((CasImageShape){32, 32, 1}, 10, 8);
  for (int s = 0; s < 2; s++) {
    g_autoptr(CasRun) run = cas_test_train(
        problem, (CasTestPlan){s == 0 ? "locc" : "symlocc", "khoo", "epochs=3", .seed = 1});
    int n_sizes = 0;
    for (int i = 0; i < (int)run->history.frames->len; i++) {
      const CasEvent *event = &cas_history_frame(&run->history, i)->event;
      if (event->kind == CAS_EVENT_SIZE_TRAINED && n_sizes++ < 4)
        g_assert_cmpint(cas_network_connections(event->network), ==, published[s][n_sizes - 1]);
    }
    g_assert_cmpint(n_sizes, ==, 4);
    g_assert_cmpint(cas_setup_row_use(run->setup, CAS_VALIDATION, TRUE), ==, CAS_USE_CHOICE);
  }
}

static void test_each_sheet_reads_every_pixel(void) {
  for (int width = 1; width <= 70; width++) {
    CasSheetLayout layout = {{width, 1 + width * 7 % 40, width % 2 ? 1 : 3}, 5 + width % 3, TRUE};
    g_autoptr(CasNetwork) network = new_sheets(layout, 1);
    for (const CasGroup *sheet = network->groups; sheet < network->groups + 2; sheet++) {
      g_autofree gboolean *is_read = g_new0(gboolean, network->n_nodes);
      for (int node = sheet->first_node; node < sheet->first_node + sheet->n_units; node++)
        for (int place = 0; place < sheet->n_sources; place++)
          is_read[cas_network_source(network, sheet, node, place)] = TRUE;
      for (int node = 0; node < network->n_nodes; node++)
        g_assert_cmpint(is_read[node], ==, node < sheet->first_node);
    }
  }
}

static int mirrored(int pixel, CasImageShape image) {
  int x = pixel / image.channels % image.width;
  return pixel + (image.width - 1 - 2 * x) * image.channels;
}

static void test_symmetry_survives_training_and_saving(void) {
  CasImageShape image = {13, 10, 3};
  g_autoptr(CasProblem) problem = cas_test_spots(image, 3, 12);
  g_autoptr(CasRun) trained = cas_test_train(
      problem, (CasTestPlan){"symlocc", .settings = "epochs=20 min-gain=0", .seed = 1});
  g_assert_cmpfloat(cas_test_score(trained, CAS_TEST), ==, 100);
  g_autoptr(GBytes) zip = cas_run_pack(trained, NULL);
  g_autoptr(CasRun) run = cas_run_unpack(zip, FALSE, NULL);
  const CasNetwork *network = cas_test_network(run);
  g_assert_cmpint(network->n_groups, >, 2);
  g_assert_cmpint(cas_network_connections(network), ==,
                  cas_network_connections(cas_test_network(trained)));
  for (int node = network->n_inputs; node < network->n_nodes - network->n_outputs; node++) {
    const CasGroup *sheet = cas_network_group_of(network, node);
    int side = cas_sheet_side((int)(sheet - network->groups));
    int partner = node + side - 1 - 2 * ((node - sheet->first_node) % side);
    const float *weights = cas_network_weights_into(network, node);
    g_assert_cmpfloat(weights[0], !=, cas_network_weights_into(network, partner)[0]);
    for (int place = 0; place < sheet->n_sources; place++) {
      int source = cas_network_source(network, sheet, node, place);
      if (source >= network->n_inputs)
        continue;
      int index = cas_network_weight_index(network, mirrored(source, image), partner);
      g_assert_cmpint(index, >=, 0);
      g_assert_cmpfloat(weights[1 + place], ==, network->weights[index]);
    }
  }
}

static void test_sheets_keep_within_the_limit(void) {
  g_autoptr(CasProblem) problem = cas_test_spots((CasImageShape){8, 8, 1}, 2, 15);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"locc", .settings = "epochs=5 max-hidden=95", .seed = 1});
  g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_SIZE_LIMIT);
  int most = 0;
  for (int i = 0; i < (int)run->history.frames->len; i++)
    most = MAX(most, cas_network_hidden_units(cas_history_frame(&run->history, i)->event.network));
  g_assert_cmpint(most, ==, 80);
}

static void test_decay_grows_with_the_rows(void) {
  const CasAlgorithm *locc = cas_algorithm_find("locc", NULL, NULL);
  static const struct {
    int n_rows;
    const char *given, *decay;
  } cases[] = {
      {400, "auto", "0.3"}, {2000, "auto", "1.2"}, {60000, "auto", "30"}, {2000, "0", "0"}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasSettings) settings = cas_settings_new(locc->settings);
    g_assert_true(cas_settings_set(settings, "decay", cases[i].given, NULL));
    locc->complete(settings, &(CasDataset){.parts[CAS_TRAIN].n_rows = cases[i].n_rows});
    g_assert_cmpstr(cas_settings_text(settings, "decay"), ==, cases[i].decay);
  }
}

static void test_validation_rows_are_learnt_last(void) {
  g_autoptr(CasProblem) problem = cas_test_spots((CasImageShape){8, 8, 1}, 6, 10);
  g_autoptr(CasRun) chosen = cas_test_train(
      problem, (CasTestPlan){"locc", .settings = "epochs=30 final-epochs=0", .seed = 1});
  g_autoptr(CasRun) finished =
      cas_test_train(problem, (CasTestPlan){"locc", .settings = "epochs=30", .seed = 1});
  g_assert_cmpint(cas_setup_row_use(finished->setup, CAS_VALIDATION, TRUE), ==,
                  CAS_USE_CHOICE_FIRST);
  g_assert_cmpint(cas_test_network(finished)->n_weights, ==, cas_test_network(chosen)->n_weights);
  g_assert_cmpfloat(cas_run_last_frame(finished)->event.measures.parts[CAS_VALIDATION].loss, <,
                    cas_run_last_frame(chosen)->event.measures.parts[CAS_VALIDATION].loss);
}

static void test_resuming_changes_nothing(void) {
  g_autoptr(CasProblem) problem = cas_test_spots((CasImageShape){9, 8, 1}, 3, 10);
  CasTestPlan plan = {"symlocc", .settings = "epochs=20", .seed = 1};
  g_autoptr(CasRun) straight = cas_test_train(problem, plan);
  const CasAlgorithm *algorithm = cas_algorithm_find(plan.algorithm, NULL, NULL);
  g_autoptr(CasSettings) settings = cas_algorithm_settings(algorithm, NULL, problem->task, NULL);
  g_assert_true(cas_settings_set(settings, "epochs", "20", NULL));
  g_autofree char *folder = cas_test_path("checkpoints");
  CasExperiment experiment = {problem,
                              algorithm,
                              .settings = settings,
                              .seed = 1,
                              .device = "cpu",
                              .checkpoints = folder,
                              .checkpoint_seconds = 1e-9};
  g_autoptr(CasRunner) first = cas_runner_start(&experiment, TRUE);
  for (CasRunnerState state = {0}; !state.paused || state.checkpoints == 0;) {
    if (state.paused)
      cas_runner_step(first);
    g_assert_false(cas_runner_wait(first, 1000));
    state = cas_runner_state(first);
  }
  cas_runner_stop(first);
  cas_runner_wait(first, -1);
  g_autoptr(CasRunner) second = cas_runner_start(&experiment, FALSE);
  g_autoptr(CasRun) resumed = cas_test_finish(second);
  g_assert_true(cas_runner_state(second).resumed);
  g_assert_true(cas_test_same_network(cas_test_network(straight), cas_test_network(resumed)));
  g_assert_cmpint(g_rmdir(folder), ==, 0);
}

static void test_importance_is_by_region(void) {
  CasImageShape image = {16, 12, 3};
  g_autoptr(CasProblem) problem = cas_test_spots(image, 3, 20);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"locc", .settings = "max-hidden=64 epochs=30", .seed = 1});
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_kept_rows_cases(run->setup->kept[CAS_TRAIN], model), NULL, NULL);
  g_autoptr(CasImportance) importance = cas_importance_new(prediction, NULL, NULL);
  g_assert_cmpint(importance->rises->len, ==, 64);
  int n_pixels = 0;
  for (guint rank = 0; rank < importance->rises->len; rank++) {
    CasPatch patch =
        cas_importance_region(image, g_array_index(importance->rises, CasRise, rank).input);
    n_pixels += patch.width * patch.height;
    if (rank < 4)
      g_assert_cmpint(patch.y, <, image.height / 4);
  }
  g_assert_cmpint(n_pixels, ==, (gint64)image.width * image.height);
  g_autofree char *sentence = cas_importance_describe(importance);
  cas_assert_contains(sentence, "the top");
  g_autofree char *csv = cas_importance_to_csv(importance);
  cas_assert_contains(csv, "x 15–16, y 11–12");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/locc/weight-counts", test_weight_counts_are_the_papers);
  g_test_add_func("/locc/published-sizes", test_preset_grows_the_published_sizes);
  g_test_add_func("/locc/every-pixel", test_each_sheet_reads_every_pixel);
  g_test_add_func("/locc/symmetry", test_symmetry_survives_training_and_saving);
  g_test_add_func("/locc/limit", test_sheets_keep_within_the_limit);
  g_test_add_func("/locc/decay", test_decay_grows_with_the_rows);
  g_test_add_func("/locc/final-epochs", test_validation_rows_are_learnt_last);
  g_test_add_func("/locc/resuming", test_resuming_changes_nothing);
  g_test_add_func("/locc/importance", test_importance_is_by_region);
  return g_test_run();
}
