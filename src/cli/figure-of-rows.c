#include "cli/figure.h"
#include "figures/explain/figures.h"
#include "run/run-file.h"

const CasOption cas_row_figure_options[] = {
    {"data", 0, G_OPTION_ARG_FILENAME, offsetof(CasRowFigureArguments, data),
     N_("Rows in place of those that the run keeps; the last options say how to read them"),
     N_("DATA")},
    {0},
};

static CasExplainedRows *load_rows(const CasRowFigureArguments *arguments, CasRun *run,
                                   GError **error) {
  g_autoptr(CasModel) model = cas_run_model(run);
  if (!arguments->data)
    return cas_explained_rows_of_part(run, model, cas_run_explained_part(run), NULL, error);
  g_autoptr(CasPrediction) prediction =
      cas_data_arguments_predict(&arguments->reading, model, arguments->data, error);
  return prediction ? cas_explained_rows_of_file(run, prediction) : NULL;
}

gboolean cas_cli_draw_rows(const CasFigureArguments *arguments, const char *source,
                           GError **error) {
  const CasRowFigure *kind = cas_row_figure_find(arguments->kind ? arguments->kind : "importance");
  if (!kind)
    return cas_fail(error, CAS_ERROR_USAGE, _("The figure “%s” takes no --data."), arguments->kind);
  if (arguments->rows.data && !cas_cli_check_output(arguments->output, arguments->rows.data, error))
    return FALSE;
  g_autoptr(CasRun) run = cas_run_load(source, error);
  g_autoptr(CasExplainedRows) rows = run ? load_rows(&arguments->rows, run, error) : NULL;
  CasScene scene;
  if (!rows ||
      !kind->prepare(&(CasQuestion){rows, NULL, -1, -1, -1, .row = 0}, &scene, NULL, error))
    return FALSE;
  gboolean written = cas_cli_write_figure(arguments, kind->figure, &scene, error);
  cas_scene_release(&scene);
  return written;
}
