#include "cli/explaining.h"
#include "core/file.h"
#include "core/text-table.h"
#include "explain/outputs.h"
#include "explain/shapley.h"
#include "run/run-file.h"

#include <unistd.h>

#define BATCH_ROWS 32
#define CLEAR_LINE "\r\033[K"
#define LOG_MICROSECONDS (30 * (gint64)G_USEC_PER_SEC)

typedef struct {
  char *output;
  int threads;
  CasExplainArguments explaining;
  CasDataArguments reading;
} Arguments;

static const CasOption options[] = {
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("Write the CSV to a file, not to stdout"), N_("FILE")},
    {"threads", 0, G_OPTION_ARG_INT, offsetof(Arguments, threads),
     N_("The number of threads (default: all)"), "N"},
    {0},
};

static void add_text(GString *out, const char *text) {
  cas_csv_append_cell(out, &(CasCell){(char *)text, NAN});
}

/* With digits enough that they still add up beside a large base. */
static void add_number(GString *out, double number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (isfinite(number))
    g_string_append(out, g_ascii_formatd(text, sizeof text, "%.15g", number + 0.0));
}

static gboolean is_input(const CasModel *model, const char *name) {
  for (int i = 0; i < (int)model->inputs->len; i++)
    if (g_str_equal(cas_model_input(model, i)->name, name))
      return TRUE;
  return FALSE;
}

static gboolean names_files(const CasExplainedRows *rows) {
  return cas_table_file_column(rows->prediction->cases->table) != NULL;
}

/* Untranslated, for scripts. No two columns share a name. */
static void add_header(GString *out, const CasExplainedRows *rows) {
  const CasModel *model = rows->model;
  g_string_append(out, names_files(rows) ? "file,prediction,base" : "prediction,base");
  for (int i = 0; i < (int)model->inputs->len; i++) {
    g_autoptr(GString) name = g_string_new(cas_model_input(model, i)->name);
    gboolean is_taken = g_str_equal(name->str, "prediction") || g_str_equal(name->str, "base") ||
                        (names_files(rows) && g_str_equal(name->str, "file"));
    for (; is_taken; is_taken = is_input(model, name->str))
      g_string_prepend(name, "input:");
    add_text(g_string_append_c(out, ','), name->str);
  }
  g_string_append_c(out, '\n');
}

static void add_line(GString *out, const CasModel *model, const CasShapleyRow *row,
                     gboolean names_class) {
  gboolean has_answer = isfinite(row->prediction);
  if (!names_class)
    add_number(out, row->prediction);
  else if (has_answer)
    add_text(out, model->encoding->classes->pdata[row->output]);
  add_number(g_string_append_c(out, ','), has_answer ? row->base : NAN);
  for (guint i = 0; i < model->inputs->len; i++)
    add_number(g_string_append_c(out, ','), has_answer ? row->contributions[i] : NAN);
  g_string_append_c(out, '\n');
}

static void add_batch(GString *out, const CasQuestion *question, int first, int count,
                      int threads) {
  const CasPrediction *prediction = question->rows->prediction;
  const CasModel *model = prediction->model;
  gsize width = model->network->n_inputs;
  gsize n_inputs = model->inputs->len;
  g_autofree float *inputs = g_new0(float, count *width);
  g_autofree double *contributions = g_new0(double, count *n_inputs);
  CasShapleyRow rows[BATCH_ROWS];
  for (int r = 0; r < count; r++) {
    cas_cases_encode(prediction->cases, first + r, inputs + r * width);
    int output = question->output >= 0
                     ? question->output
                     : cas_row_output(model, cas_prediction_outputs(prediction, first + r));
    rows[r] = (CasShapleyRow){inputs + r * width, output, contributions + r * n_inputs, 0, 0};
  }
  cas_find_shapley_values(question->background, rows, count, threads, NULL, NULL);
  for (int r = 0; r < count; r++) {
    if (names_files(question->rows)) {
      g_autofree char *file =
          cas_column_text(cas_table_file_column(prediction->cases->table), first + r);
      add_text(out, file);
      g_string_append_c(out, ',');
    }
    add_line(out, model, &rows[r], model->n_classes > 0 && question->output < 0);
  }
}

/* Lines reach stdout as they are found; a file is written once it is whole. */
static gboolean write_rows(const Arguments *arguments, const CasQuestion *question,
                           GError **error) {
  int n_rows = question->rows->prediction->n_rows;
  gboolean terminal = isatty(STDERR_FILENO);
  const char *clear = terminal ? CLEAR_LINE : "";
  gint64 started = g_get_monotonic_time();
  gint64 told = started;
  g_autoptr(GString) out = g_string_new(NULL);
  add_header(out, question->rows);
  for (int done = 0; done < n_rows && !ferror(stdout);) {
    int count = MIN(BATCH_ROWS, n_rows - done);
    add_batch(out, question, done, count, arguments->threads);
    done += count;
    g_printerr("%s", clear);
    if (!arguments->output) {
      (void)fputs(out->str, stdout);
      (void)fflush(stdout);
      g_string_truncate(out, 0);
    }
    gint64 now = g_get_monotonic_time();
    if (done == n_rows || (!terminal && now - told < LOG_MICROSECONDS))
      continue;
    told = now;
    g_printerr(_("Row %d of %d · about %.0f s left"), done, n_rows,
               (double)(now - started) / G_USEC_PER_SEC * (n_rows - done) / done);
    g_printerr("%s", terminal ? "" : "\n");
  }
  return !arguments->output || cas_file_write(arguments->output, out->str, out->len, error);
}

static void tell_method(const CasQuestion *question) {
  const CasModel *model = question->rows->model;
  g_autofree char *name = cas_model_output_name(model, MAX(question->output, 0));
  if (model->n_classes > 0 && question->output < 0)
    g_printerr("%s\n", _("Each line adds up to the probability of its predicted class; --class "
                         "picks one class for all."));
  else if (model->n_classes == 0 && model->targets->len > 1)
    g_printerr(_("Explaining “%s”; --target picks another.\n"), name);
  if (model->encoding->pictures)
    g_printerr("%s\n", _("To see them laid over a picture, use: figure RUN --kind picture-map "
                         "--data PICTURE"));
  if (question->background->traces)
    g_printerr("%s\n", _("There are too many columns to permute, so the contributions come from "
                         "backward passes (DeepLIFT). They still add up."));
}

static gboolean check(const Arguments *arguments, char **operands, GError **error) {
  if (g_strv_length(operands) != 2)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name a saved run and a data file."));
  const char *inputs[] = {operands[0], operands[1], arguments->explaining.background};
  for (gsize i = 0; arguments->output && i < G_N_ELEMENTS(inputs); i++)
    if (inputs[i] && !cas_cli_check_output(arguments->output, inputs[i], error))
      return FALSE;
  return cas_cli_check_threads(arguments->threads, error);
}

static gboolean explain(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  if (!check(arguments, call->operands, error))
    return FALSE;
  g_autoptr(CasRun) run = cas_run_load(call->operands[0], error);
  g_autoptr(CasModel) model = run ? cas_run_model(run) : NULL;
  int output = -1;
  if (!model || !cas_check_rows_stand_alone(model, error) ||
      !cas_cli_find_output(&arguments->explaining, model, &output, error))
    return FALSE;
  g_autoptr(CasExplainedRows) rows =
      cas_cli_load_rows(&arguments->reading, run, model, call->operands[1], error);
  g_autoptr(CasBackground) background =
      rows ? cas_cli_load_background(&arguments->explaining, &arguments->reading, rows, error)
           : NULL;
  if (!background)
    return FALSE;
  CasQuestion question = {rows, background, .output = output};
  tell_method(&question);
  return write_rows(arguments, &question, error);
}

const CasCommand cas_command_explain = {
    .name = "explain",
    .brief = N_("Give each column’s share in each prediction"),
    .usage = N_("RUN DATA"),
    .summary = N_("Split each row’s prediction into a base and one contribution for each input "
                  "column (Shapley values), as CSV."),
    .operands = CAS_ANY_OPERANDS,
    .size = sizeof(Arguments),
    .options = {{options, 0},
                {cas_explain_options, offsetof(Arguments, explaining)},
                {cas_reading_options, offsetof(Arguments, reading)}},
    .run = explain,
};
