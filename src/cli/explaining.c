#include "cli/explaining.h"

#define MOST_LISTED 20

const CasOption cas_explain_options[] = {
    {"class", 0, G_OPTION_ARG_FILENAME, offsetof(CasExplainArguments, class_name),
     N_("The class whose probability is explained"), N_("NAME")},
    {"target", 0, G_OPTION_ARG_FILENAME, offsetof(CasExplainArguments, target),
     N_("The one of several targets that is explained (default: the first)"), N_("NAME")},
    {"background", 0, G_OPTION_ARG_FILENAME, offsetof(CasExplainArguments, background),
     N_("The rows to compare with (default: the training rows that the run keeps)"), N_("DATA")},
    {0},
};

static gboolean find_output(const CasModel *model, const char *wanted, int *output,
                            GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (*output = 0; *output < cas_model_n_outputs(model); ++*output) {
    g_autofree char *name = cas_model_output_name(model, *output);
    if (g_str_equal(name, wanted) ||
        (model->n_classes == 0 && g_str_equal(cas_model_target(model, *output)->name, wanted)))
      return TRUE;
    if (*output <= MOST_LISTED)
      g_string_append_printf(names, "%s%s", *output ? ", " : "",
                             *output < MOST_LISTED ? name : "…");
  }
  g_autofree char *shown = g_utf8_make_valid(wanted, -1);
  return cas_fail(error, CAS_ERROR_USAGE,
                  model->n_classes > 0 ? _("The model has no class “%s”. Its classes are: %s.")
                                       : _("The model has no target “%s”. Its targets are: %s."),
                  shown, names->str);
}

gboolean cas_cli_find_output(const CasExplainArguments *arguments, const CasModel *model,
                             int *output, GError **error) {
  *output = -1;
  if (model->n_classes == 0 && arguments->class_name)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("The model predicts numbers, so it takes no --class."));
  if (model->n_classes > 0 && arguments->target &&
      !g_str_equal(arguments->target, cas_model_target(model, 0)->name))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("The model’s only target is “%s”. Name one of its classes with --class."),
                    cas_model_target(model, 0)->name);
  const char *wanted = model->n_classes > 0 ? arguments->class_name : arguments->target;
  return !wanted || find_output(model, wanted, output, error);
}

CasExplainedRows *cas_cli_load_rows(const CasDataArguments *reading, CasRun *run, CasModel *model,
                                    const char *source, GError **error) {
  g_autoptr(CasPrediction) prediction = cas_data_arguments_predict(reading, model, source, error);
  return prediction ? cas_explained_rows_of_file(run, prediction) : NULL;
}

CasBackground *cas_cli_load_background(const CasExplainArguments *arguments,
                                       const CasDataArguments *reading,
                                       const CasExplainedRows *rows, GError **error) {
  CasBackground *background = NULL;
  if (arguments->background) {
    g_autoptr(CasExplainedRows) other =
        cas_cli_load_rows(reading, rows->run, rows->model, arguments->background, error);
    background = other ? cas_background_of_rows(other, NULL, error) : NULL;
  } else {
    if (cas_run_explained_part(rows->run) < 0)
      g_printerr("%s\n", _("The run holds no training rows, so the data is its own background. "
                           "Name the training file with --background."));
    background = cas_background_new(rows, NULL, error);
  }
  if (background)
    g_printerr(_("Background: %s.\n"), background->description);
  return background;
}
