/* Both exports of models of pictures. */
#include "data/load.h"
#include "data/pictures/picture.h"
#include "model/export.h"
#include "tests/model/exports.h"
#include "tests/support/support.h"
#include "tests/support/tiny-resnet.h"

#include <glib/gstdio.h>

#define N_PICTURES 30
#define WIDTH 40
#define HEIGHT 32

/* Noise over one of three bright bands, and a table that names the files beside other columns. */
static char *write_pictures(void) {
  g_autoptr(GString) table = g_string_new("file,weight,side,band\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int i = 0; i < N_PICTURES; i++) {
    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int at = 0; at < WIDTH * HEIGHT * 3; at++)
      g_string_append_c(file, (char)(1 + cas_random_below(&random, 100) +
                                     (at / (WIDTH * HEIGHT) == i % 3 ? 50 * (1 + at % 3) : 0)));
    g_autofree char *name = g_strdup_printf("%d.ppm", i);
    g_free(cas_test_write(name, file->str));
    g_string_append_printf(table, "%s,%d,%s,b%d\n", name, cas_random_below(&random, 50),
                           cas_random_below(&random, 2) ? "left" : "right", i % 3);
  }
  return cas_test_write("pictures.csv", table->str);
}

/* The C file takes the model's own inputs, and the ONNX file each picture at the model's size. */
static void write_inputs(const CasCases *cases, const char *stem) {
  const CasModel *model = cases->model;
  const CasPictureFormat *format = model->encoding->pictures;
  g_autoptr(GString) rows = g_string_new(NULL);
  g_autoptr(GString) pixels = g_string_new(NULL);
  for (int row = -1; row < N_PICTURES; row++) {
    for (int f = 0; f < (int)model->inputs->len; f++) {
      const CasField *field = cas_model_input(model, f);
      double value = row < 0 ? 0 : cas_cases_value(cases, f, row);
      char number[G_ASCII_DTOSTR_BUF_SIZE];
      g_string_append_printf(rows, "%s" CELL_END,
                             row < 0             ? field->name
                             : field->categories ? (char *)field->categories->pdata[(int)value]
                                                 : g_ascii_dtostr(number, sizeof number, value));
      if (row >= 0 && f < format->n_values && !format->features)
        g_string_append_c(pixels, (char)(guint8)value);
    }
    g_string_append(rows, ROW_END);
    if (row < 0 || !format->features)
      continue;
    g_autoptr(CasPicture) picture =
        cas_picture_read(cases->table->picture_paths->pdata[row], format->shape.width,
                         format->shape.height, cas_picture_framing(format), NULL);
    g_string_append_len(pixels, (char *)picture->pixels, 3L * picture->width * picture->height);
  }
  g_autofree char *rows_name = g_strconcat(stem, ".rows", NULL);
  g_autofree char *pixels_name = g_strconcat(stem, ".pixels", NULL);
  g_autofree char *path = cas_test_path(pixels_name);
  g_free(cas_test_write(rows_name, rows->str));
  g_assert_true(g_file_set_contents(path, pixels->str, (gssize)pixels->len, NULL));
}

static CasPrediction *check(const char *stem, const char *algorithm, CasReadOptions reading,
                            const char *ignored) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = write_pictures();
  g_autoptr(CasTable) table = cas_table_load(path, &reading, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(CasProblem) problem = cas_problem_new(
      table, &(CasTaskOptions){"band", .ignored = (const char *[]){ignored, NULL}}, &error);
  g_assert_no_error(error);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){algorithm, .seed = 1});
  g_autoptr(CasModel) model = cas_run_model(run);
  CasCases *cases = cas_cases_load(model, path, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  write_inputs(cases, stem);
  CasPrediction *prediction = cas_predict(cases, NULL, NULL);
  export_and_check_c(prediction, stem);
  return prediction;
}

static void test_pixels(void) {
  g_autoptr(CasPrediction) sheets =
      check("sheets", "locc", (CasReadOptions){.image = {32, 32, 1}}, "weight,side");
  g_autoptr(CasPrediction) mirrored =
      check("mirrored", "symlocc", (CasReadOptions){.image = {20, 16, 3}}, "weight,side");
  g_autoptr(CasPrediction) beside =
      check("beside", "linear", (CasReadOptions){.image = {5, 4, 3}}, NULL);
  g_assert_cmpuint(beside->model->inputs->len, ==, 5 * 4 * 3 + 2);
  shell("grep -q 'IMAGE_WIDTH 20' mirrored.c && grep -q 'IMAGE_HEIGHT 16' mirrored.c");
  if (!run_onnx_runtime())
    return;
  assert_answers(sheets, "sheets", "onnx");
  assert_answers(mirrored, "mirrored", "onnx");
  assert_answers(beside, "beside", "onnx");
}

static void test_features(void) {
  g_autofree char *folder = cas_test_path("");
  g_autofree char *weights = write_tiny_resnet(folder, 1);
  g_autoptr(CasPrediction) prediction =
      check("features", "linear", (CasReadOptions){.features = weights}, "side");
  const CasModel *model = prediction->model;
  const CasModelFormat *c = cas_model_format_find("c", NULL, NULL);
  const CasModelFormat *onnx = cas_model_format_find("onnx", NULL, NULL);
  shell("grep -q 'It takes features, not pixels' features.c");
  cas_assert_contains(cas_model_export_note(model, c), "takes features");
  g_assert_null(cas_model_export_note(model, onnx));
  if (run_onnx_runtime())
    assert_answers(prediction, "features", "onnx");

  g_autoptr(GError) error = NULL;
  g_autofree char *path = cas_test_path("without.onnx");
  g_assert_cmpint(g_remove(weights), ==, 0);
  g_assert_false(cas_model_export(model, onnx, "tried", path, &error));
  g_assert_error(error, CAS_ERROR, CAS_ERROR_WEIGHTS);
  g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/export/pictures/pixels", test_pixels);
  g_test_add_func("/export/pictures/features", test_features);
  return g_test_run();
}
