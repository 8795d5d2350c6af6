#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "core/file.h"
#include "model/importance.h"
#include "model/results.h"
#include "model/scores.h"
#include "run/run-file.h"

typedef struct {
  char **values;
  char *output;
  char *interval;
  gboolean with_data;
  gboolean importance;
  gboolean json;
  CasDataArguments data;
} Arguments;

static const CasOption options[] = {
    {"value", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(Arguments, values),
     N_("One input of a single row, in place of DATA; repeatable"), N_("NAME=VALUE")},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("Write the CSV to a file, not to stdout"), N_("FILE")},
    {"with-data", 0, G_OPTION_ARG_NONE, offsetof(Arguments, with_data),
     N_("Add the file’s own columns to the CSV"), NULL},
    {"interval", 0, G_OPTION_ARG_STRING, offsetof(Arguments, interval),
     N_("Add the columns low and high: an interval that holds this share of new values"),
     N_("PERCENT")},
    {"importance", 0, G_OPTION_ARG_NONE, offsetof(Arguments, importance),
     N_("Give each input’s permutation importance, not the predictions"), NULL},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, json),
     N_("Print the scores as JSON, not the CSV"), NULL},
    {0},
};

/* Names and categories may hold equals signs too, so a known name decides where the value starts.
 */
static const char *find_equals(const CasModel *model, const char *assignment) {
  const char *equals = strchr(assignment, '=');
  for (int f = 0; f < cas_model_n_fields(model); f++) {
    const char *name = cas_model_field(model, f)->name;
    if (g_str_has_prefix(assignment, name) && assignment[strlen(name)] == '=')
      equals = MAX(equals, assignment + strlen(name));
  }
  return equals;
}

static CasPrediction *predict_values(CasModel *model, char **assignments, GError **error) {
  g_auto(GStrv) names = g_new0(char *, g_strv_length(assignments) + 1);
  g_autofree const char **texts = g_new0(const char *, g_strv_length(assignments) + 1);
  for (int i = 0; assignments[i]; i++) {
    const char *equals = find_equals(model, assignments[i]);
    if (!equals) {
      cas_error_set(error, CAS_ERROR_USAGE, _("--value takes a column’s name, “=” and its value."));
      return NULL;
    }
    names[i] = g_strndup(assignments[i], equals - assignments[i]);
    texts[i] = equals + 1;
  }
  CasCases *cases = cas_cases_of_texts(model, (const char *const *)names, texts, error);
  return cases ? cas_predict(cases, NULL, error) : NULL;
}

static void print_json(const CasPrediction *prediction, double level) {
  const CasModel *model = prediction->model;
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_int(json, "rows", prediction->n_rows);
  cas_json_add_int(json, "flagged_rows", prediction->flagged->len);
  cas_json_begin_array(json, "targets");
  for (int t = 0; t < (int)model->targets->len; t++) {
    CasScores scores = cas_prediction_scores(prediction, t);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "name", cas_model_target(model, t)->name);
    cas_json_add_int(json, "rows", scores.n_rows);
    if (model->n_classes > 0) {
      cas_json_add_real(json, "error_percent", scores.error_percent);
    } else {
      cas_json_add_real(json, "rmse", scores.rmse);
      cas_json_add_real(json, "mae", scores.mae);
      cas_json_add_real(json, "r2", scores.r2);
    }
    if (level > 0) {
      CasCoverage coverage = cas_prediction_coverage(prediction, t, level);
      cas_json_add_real(json, "coverage_percent", coverage.percent);
      cas_json_add_real(json, "mean_interval_width", coverage.mean_width);
    }
    cas_score_write(&scores.score, model->encoding->task, json);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_cli_print_json(json);
}

static gboolean write_results(const Arguments *arguments, const CasPrediction *prediction,
                              double level, GError **error) {
  g_autoptr(CasImportance) importance =
      arguments->importance ? cas_importance_new(prediction, NULL, error) : NULL;
  if (arguments->importance && !importance)
    return FALSE;
  if (importance)
    g_printerr(_("Importance: %s\n"), cas_importance_measure(importance));
  g_autofree char *csv = importance
                             ? cas_importance_to_csv(importance)
                             : cas_prediction_to_csv(prediction, arguments->with_data, level);
  if (arguments->output && !cas_file_write(arguments->output, csv, strlen(csv), error))
    return FALSE;
  if (arguments->json)
    print_json(prediction, level);
  else if (!arguments->output)
    (void)fputs(csv, stdout);
  g_autoptr(GPtrArray) scores = cas_prediction_describe_scores(prediction);
  for (guint i = 0; !arguments->values && i < scores->len; i++)
    g_printerr("%s\n", (const char *)scores->pdata[i]);
  for (guint t = 0; !arguments->values && level > 0 && t < prediction->model->targets->len; t++) {
    g_autofree char *coverage = cas_prediction_describe_coverage(prediction, (int)t, level);
    if (coverage)
      g_printerr("%s\n", coverage);
  }
  return TRUE;
}

static gboolean check(const Arguments *arguments, char **operands, GError **error) {
  guint count = g_strv_length(operands);
  if (count > 2 && cas_is_picture_name(operands[2]))
    return cas_fail(error, CAS_ERROR_USAGE, _("For several pictures, name their folder."));
  if (count != (arguments->values ? 1 : 2))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("Name a saved run, and then either one data file or a row (--value)."));
  if (arguments->json && arguments->importance && !arguments->output)
    return cas_fail(error, CAS_ERROR_USAGE, _("With --json, --importance needs --output."));
  if (arguments->interval && arguments->importance)
    return cas_fail(error, CAS_ERROR_USAGE, _("--importance gives no predictions for --interval."));
  for (guint i = 0; arguments->output && i < count; i++)
    if (!cas_cli_check_output(arguments->output, operands[i], error))
      return FALSE;
  return TRUE;
}

static gboolean run(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  double level = 0;
  if (!check(arguments, call->operands, error) ||
      (arguments->interval && !cas_parse_level(arguments->interval, &level, error)))
    return FALSE;
  g_autoptr(CasModel) model = cas_run_load_model(call->operands[0], error);
  if (!model || (level > 0 && !cas_model_check_level(model, level, error)))
    return FALSE;
  g_autoptr(CasPrediction) prediction =
      arguments->values
          ? predict_values(model, arguments->values, error)
          : cas_data_arguments_predict(&arguments->data, model, call->operands[1], error);
  return prediction && write_results(arguments, prediction, level, error);
}

const CasCommand cas_command_predict = {
    .name = "predict",
    .brief = N_("Apply a saved run to new data"),
    .usage = N_("RUN DATA"),
    .summary = N_("Apply a saved run to new rows, whose columns are matched by name, or to a "
                  "picture or a folder of pictures."),
    .operands = CAS_ANY_OPERANDS,
    .size = sizeof(Arguments),
    .options = {{options, 0}, {cas_reading_options, offsetof(Arguments, data)}},
    .run = run,
};
