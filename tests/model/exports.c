#include "tests/model/exports.h"

#include "model/export.h"
#include "tests/support/support.h"

#define TOLERANCE 1e-4
#define PYTHON CAS_BUILD_DIR "/venv/bin/python"

void shell(const char *line) {
  g_autofree char *folder = cas_test_path("");
  g_autofree char *complaint = NULL;
  int status = 0;
  g_assert_true(g_spawn_sync(folder, (char *[]){"/bin/sh", "-c", (char *)line, NULL}, NULL, 0, NULL,
                             NULL, NULL, &complaint, &status, NULL));
  g_assert_cmpstr(status == 0 ? "" : complaint, ==, "");
  g_assert_cmpint(status, ==, 0);
}

static void assert_answer(const CasPrediction *prediction, int row, char **cells) {
  const CasModel *model = prediction->model;
  g_autofree float *probabilities = g_new0(float, cas_model_n_outputs(model));
  if (model->n_classes > 0) {
    cas_model_probabilities(model, cas_prediction_outputs(prediction, row), probabilities);
    g_assert_cmpstr(cells[0], ==,
                    model->encoding->classes->pdata[cas_prediction_class(prediction, row)]);
  }
  for (int o = 0; o < cas_model_n_outputs(model); o++)
    g_assert_cmpfloat_with_epsilon(g_ascii_strtod(cells[1 + o], NULL),
                                   model->n_classes > 0 ? probabilities[o]
                                                        : cas_prediction_value(prediction, row, o),
                                   TOLERANCE);
}

void assert_answers(const CasPrediction *prediction, const char *stem, const char *format) {
  g_autofree char *name = g_strconcat(stem, ".", format, ".out", NULL);
  g_autofree char *path = cas_test_path(name);
  g_autofree char *text = NULL;
  g_test_message("%s", name);
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(text, ROW_END, -1);
  g_assert_cmpuint(g_strv_length(lines), ==, 1 + prediction->n_rows + 1);
  for (int row = -1; row < prediction->n_rows; row++) {
    g_auto(GStrv) cells = g_strsplit(lines[row + 1], CELL_END, -1);
    g_assert_cmpuint(g_strv_length(cells), ==, 1 + cas_model_n_outputs(prediction->model) + 1);
    for (int o = 0; row < 0 && o < cas_model_n_outputs(prediction->model); o++) {
      g_autofree char *output = cas_model_output_name(prediction->model, o);
      g_assert_cmpstr(cells[1 + o], ==, output);
    }
    if (row >= 0)
      assert_answer(prediction, row, cells);
  }
}

/* In C, an unknown category may be a gap. */
static void assert_flags(const CasPrediction *prediction, const char *stem) {
  static const char letters[CAS_N_FLAGS] = {'-', 'm', 'm', 'm', 'o', 'x'};
  g_autoptr(GString) expected = g_string_new(NULL);
  for (int row = 0; row < prediction->n_rows; row++) {
    int first = -1;
    for (int input = 0; input < (int)prediction->model->inputs->len; input++) {
      CasFlag flag = cas_cases_flag(prediction->cases, input, row);
      g_string_append_c(expected, letters[flag]);
      first = first < 0 && flag != CAS_FLAG_NONE ? input : first;
    }
    g_string_append_printf(expected, " %d\n", first);
  }
  g_autofree char *name = g_strconcat(stem, ".flags", NULL);
  g_autofree char *path = cas_test_path(name);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_assert_cmpstr(text, ==, expected->str);
}

void export_and_check_c(const CasPrediction *prediction, const char *stem) {
  g_autoptr(GError) error = NULL;
  for (int i = 0; cas_model_format_at(i); i++) {
    g_autofree char *name = g_strconcat(stem, cas_model_format_at(i)->extension, NULL);
    g_autofree char *path = cas_test_path(name);
    cas_model_export(prediction->model, cas_model_format_at(i), "tried", path, &error);
    g_assert_no_error(error);
  }
  g_autofree char *harness = g_shell_quote(CAS_SOURCE_DIR "/tests/model/run-export.c.in");
  g_autofree char *line = g_strdup_printf(
      "s=%s; cc -std=c99 -pedantic -Wall -Wextra -Wshadow -Werror -I. -DMODEL_FILE=\\\"$s.c\\\" "
      "$s.c -x c %s -lm -o $s && ./$s <$s.rows >$s.c.out 2>$s.flags",
      stem, harness);
  shell(line);
  assert_answers(prediction, stem, "c");
  if (prediction->model->encoding->sequences != CAS_SEQUENCES_WHOLE)
    assert_flags(prediction, stem);
}

gboolean run_onnx_runtime(void) {
  if (!g_file_test(PYTHON, G_FILE_TEST_IS_EXECUTABLE)) {
    g_test_skip("ONNX Runtime is missing; ./run test installs it");
    return FALSE;
  }
  g_autofree char *python = g_shell_quote(PYTHON);
  g_autofree char *script = g_shell_quote(CAS_SOURCE_DIR "/tests/model/run_onnx.py");
  g_autofree char *line = g_strjoin(" ", python, script, "*.onnx", NULL);
  shell(line);
  return TRUE;
}
