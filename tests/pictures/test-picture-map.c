/* The map finds a planted patch, and the misclassified pictures are the wrong ones. */
#include "data/load.h"
#include "explain/errors.h"
#include "explain/picture-map.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/planted.h"
#include "tests/support/tiny-resnet.h"

static CasRun *train(const char *source, const char *features, CasTestPlan plan) {
  g_autoptr(GError) error = NULL;
  CasReadOptions options = {.features = features};
  if (!features)
    options.image = (CasImageShape){PLANTED_SIDE, PLANTED_SIDE, 0};
  g_autoptr(CasTable) table = cas_table_load(source, &options, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(CasProblem) problem =
      cas_problem_new(table, &(CasTaskOptions){.split_by = CAS_SPLIT_RANDOM}, &error);
  g_assert_no_error(error);
  plan.seed = plan.threads = 1;
  return cas_test_train(problem, plan);
}

static CasExplainedRows *read_rows(CasRun *run, const char *name) {
  g_autofree char *path = cas_test_path(name);
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(GError) error = NULL;
  CasCases *cases = cas_cases_load(model, path, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(CasPrediction) prediction = cas_predict(cases, NULL, NULL);
  return cas_explained_rows_of_file(run, prediction);
}

static CasPictureMap *map_row(CasExplainedRows *rows, int output, GError **error) {
  g_autoptr(CasBackground) background = cas_background_new(rows, NULL, NULL);
  return cas_picture_map_new(&(CasQuestion){rows, background, .output = output}, NULL, error);
}

/* The map adds up, and peaks within `slack` pixels of a square that is planted there. */
static void check_map(CasRun *run, int left, int top, double slack, const char *part) {
  plant_picture("new.pgm", left, top, 180);
  g_autoptr(CasExplainedRows) rows = read_rows(run, "new.pgm");
  g_autoptr(GError) error = NULL;
  g_autoptr(CasPictureMap) map = map_row(rows, 0, &error);
  g_assert_no_error(error);
  double sum = map->contributions->base;
  int peak = 0;
  for (int place = 0; place < map->width * map->height; place++) {
    sum += map->shares[place];
    peak = map->shares[place] > map->shares[peak] ? place : peak;
  }
  g_assert_cmpfloat_with_epsilon(sum, map->contributions->prediction, 1e-3 * MAX(fabs(sum), 1));
  int line = peak / map->width;
  g_assert_cmpfloat_with_epsilon((peak % map->width + 0.5) * PLANTED_SIDE / map->width,
                                 left + PATCH_SIDE / 2.0, PATCH_SIDE / 2.0 + slack);
  g_assert_cmpfloat_with_epsilon((line + 0.5) * PLANTED_SIDE / map->height, top + PATCH_SIDE / 2.0,
                                 PATCH_SIDE / 2.0 + slack);
  g_autofree char *reasons = cas_picture_map_reasons(map);
  cas_assert_contains(reasons, part);
}

static void test_pixels(void) {
  static const CasTestPlan plans[] = {
      {.algorithm = "linear"}, {"cascor", .settings = "max-hidden=1"}, {.algorithm = "locc"}};
  g_autofree char *folder = plant_folder("squares", 20);
  for (gsize i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(CasRun) run = train(folder, NULL, plans[i]);
    check_map(run, PATCH_LEFT, PATCH_TOP, 0, "Raised most by its top right");
  }
}

static void test_numbers(void) {
  g_autofree char *table = plant_table(60);
  g_autoptr(CasRun) run = train(table, NULL, (CasTestPlan){.algorithm = "linear"});
  check_map(run, PATCH_LEFT, PATCH_TOP, 0, "Raised most by its top right");
}

/* The square is anywhere, so the map must follow it. */
static void test_features(void) {
  g_autofree char *folder = plant_folder("squares", 20);
  for (int i = 0; i < 20; i++) {
    g_autofree char *name = g_strdup_printf("squares/marked/%02d.pgm", i);
    plant_picture(name, 1 + i % 5 * 4, 1 + i / 5 * 5, 180);
  }
  g_autofree char *home = cas_test_path("");
  g_autofree char *weights = write_tiny_resnet(home, 1);
  g_autoptr(CasRun) run = train(folder, weights, (CasTestPlan){.algorithm = "linear"});
  check_map(run, PATCH_LEFT, PATCH_TOP, 2, "Raised most by its top right");
  check_map(run, 2, 16, 2, "Raised most by its bottom left");

  g_autoptr(CasExplainedRows) rows = read_rows(run, "new.pgm");
  g_autoptr(GError) error = NULL;
  plant_picture("new.pgm", -1, 0, 0);
  g_assert_null(map_row(rows, 0, &error));
  cas_assert_contains(error->message, "new.pgm” has changed");
  g_clear_error(&error);
  g_assert_cmpint(g_remove(weights), ==, 0);
  g_assert_null(map_row(rows, 0, &error));
  g_assert_error(error, CAS_ERROR, CAS_ERROR_WEIGHTS);
}

static void test_misclassified(void) {
  g_autofree char *folder = plant_folder("squares", 20);
  g_autoptr(CasRun) run = train(folder, NULL, (CasTestPlan){.algorithm = "linear"});
  g_free(plant_folder("others", 3));
  plant_picture("others/plain/wrong.pgm", PATCH_LEFT, PATCH_TOP, 180);
  g_autoptr(CasExplainedRows) rows = read_rows(run, "others");
  g_autoptr(CasErrors) errors =
      cas_errors_with_pictures(&(CasQuestion){rows, .output = -1, .column = -1}, NULL, NULL);
  g_assert_cmpint(errors->n_pictures, ==, 1);
  g_autofree char *name = cas_explained_row_name(rows, errors->worst[0]);
  g_assert_cmpstr(name, ==, "plain/wrong.pgm");
  g_assert_cmpint(errors->pictures[0]->pixels[3L * (PATCH_TOP * PLANTED_SIDE + PATCH_LEFT)], >,
                  180);
}

/* At this size, other parts keep 53 pictures. */
static void test_every_test_picture_is_kept(void) {
  g_autofree char *folder = plant_folder("many", 40);
  g_autoptr(CasTable) table =
      cas_table_load(folder, &(CasReadOptions){.image = {56, 56, 3}}, NULL, NULL);
  g_autoptr(CasProblem) problem =
      cas_problem_new(table, &(CasTaskOptions){.split = {15, 10, 75}}, NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .settings = "epochs=1"});
  g_autofree char *path = cas_test_path("many.cascade");
  g_assert_true(cas_run_save_as(run, FALSE, path, NULL));
  g_autoptr(CasRun) opened = cas_run_load(path, NULL);
  g_assert_cmpint(opened->setup->kept[CAS_TEST]->table->n_rows, ==, 60);
}

static void check_command(const char *arguments, gboolean succeeds, const char *said) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(succeeds && *result.out ? result.out : result.err, said);
  g_assert_cmpint(result.status == 0, ==, succeeds);
}

static void test_commands(void) {
  g_autofree char *folder = plant_folder("squares", 20);
  json_node_unref(cas_command_json("train squares --algorithm linear -o a.cascade --json"));
  g_free(plant_folder("others", 1));
  check_command("explain a.cascade others", TRUE, "marked/00.pgm,marked,0.");
  /* The run keeps its pixels. */
  g_autofree char *moved = cas_test_path("moved");
  g_assert_cmpint(g_rename(folder, moved), ==, 0);
  check_command("figure a.cascade --kind picture-map --class plain -o map.svg", TRUE, "");
  check_command("figure a.cascade --kind misclassified -o wrong.pdf", TRUE, "");
  json_node_unref(cas_command_json("train sample:iris --algorithm linear -o b.cascade --json"));
  check_command("figure b.cascade --kind picture-map -o no.svg", FALSE, "not learn from pictures");
  check_command("figure b.cascade --kind misclassified -o no.svg", FALSE,
                "not learn from pictures");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/picture-map/pixels", test_pixels);
  g_test_add_func("/picture-map/numbers", test_numbers);
  g_test_add_func("/picture-map/features", test_features);
  g_test_add_func("/picture-map/misclassified", test_misclassified);
  g_test_add_func("/picture-map/every-test-picture", test_every_test_picture_is_kept);
  g_test_add_func("/picture-map/commands", test_commands);
  return g_test_run();
}
