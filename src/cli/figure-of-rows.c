#include "cli/figure.h"
#include "explain/outputs.h"
#include "explain/what-if.h"
#include "figures/explain/figures.h"
#include "run/run-file.h"

const CasOption cas_row_figure_options[] = {
    {"data", 0, G_OPTION_ARG_FILENAME, offsetof(CasRowFigureArguments, data),
     N_("Rows in place of those that the run keeps; the last options say how to read them"),
     N_("DATA")},
    {"part", 0, G_OPTION_ARG_STRING, offsetof(CasRowFigureArguments, part),
     N_("Which of the run’s rows (default: the last part that has any)"), "train|validation|test"},
    {"column", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasRowFigureArguments, columns),
     N_("The input of a response or of errors; twice for a pair"), N_("NAME")},
    {"row", 0, G_OPTION_ARG_INT, offsetof(CasRowFigureArguments, row),
     N_("The row of a waterfall, by its number in the data (default: the first)"), "N"},
    {"value", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasRowFigureArguments, values),
     N_("What if that row had this value; repeatable"), N_("NAME=VALUE")},
    {"interval", 0, G_OPTION_ARG_STRING, offsetof(CasRowFigureArguments, interval),
     N_("The level of intervals and of their coverage (default: 90)"), N_("PERCENT")},
    {0},
};

static CasExplainedRows *load_rows(const CasRowFigureArguments *arguments, CasRun *run,
                                   CasModel *model, GError **error) {
  if (arguments->data && arguments->part) {
    cas_error_set(error, CAS_ERROR_USAGE, _("--part is for the run’s own rows, not for --data."));
    return NULL;
  }
  if (arguments->data)
    return cas_cli_load_rows(&arguments->reading, run, model, arguments->data, error);
  int part = arguments->part ? -1 : cas_run_explained_part(run);
  for (int p = 0; p < CAS_N_PARTS; p++) {
    const CasKeptRows *kept = run->setup->kept[p];
    if (g_strcmp0(arguments->part, cas_part_id(p)) == 0)
      part = p;
    /* A row's number settles its part. */
    for (guint i = 0; !arguments->part && kept && i < kept->numbers->len; i++)
      part = g_array_index(kept->numbers, int, i) == arguments->row ? p : part;
  }
  if (part >= 0 || !arguments->part)
    return cas_explained_rows_of_part(run, model, part, NULL, error);
  cas_error_set(error, CAS_ERROR_USAGE, _("--part takes train, validation or test."));
  return NULL;
}

/* The input whose name the text starts with, up to that character. Names may hold it too, so the
 * longest wins. -1 for none. */
static int find_input(const CasModel *model, const char *text, char end, GError **error) {
  int found = -1;
  gsize longest = 0;
  for (int i = 0; i < (int)model->inputs->len; i++) {
    const char *name = cas_model_input(model, i)->name;
    if (g_str_has_prefix(text, name) && text[strlen(name)] == end && strlen(name) >= longest) {
      found = i;
      longest = strlen(name);
    }
  }
  g_autofree char *shown = g_utf8_make_valid(text, -1);
  if (found < 0)
    cas_error_set(error, CAS_ERROR_USAGE,
                  end ? _("--value takes an input’s name, “=” and its value, not “%s”.")
                      : _("The model has no input “%s”."),
                  shown);
  return found;
}

static gboolean find_columns(char **names, CasQuestion *question, GError **error) {
  int *columns[] = {&question->column, &question->other_column};
  for (gsize i = 0; names && names[i]; i++) {
    if (i == G_N_ELEMENTS(columns))
      return cas_fail(error, CAS_ERROR_USAGE, _("--column can be given twice at most."));
    *columns[i] = find_input(question->rows->model, names[i], '\0', error);
    if (*columns[i] < 0)
      return FALSE;
  }
  return TRUE;
}

/* `values` has room for the row's. */
static gboolean find_row(const CasRowFigureArguments *arguments, CasQuestion *question,
                         double *values, GError **error) {
  CasExplainedRows *rows = question->rows;
  question->row = arguments->row == 0 ? 0 : cas_explained_rows_find(rows, arguments->row);
  if (question->row < 0)
    return cas_fail(error, CAS_ERROR_USAGE,
                    rows->kept && arguments->row > 0
                        ? _("The run does not keep row %d. Name its data file with --data.")
                        : _("The data has no row %d."),
                    arguments->row);
  for (int i = 0; i < (int)rows->model->inputs->len; i++)
    values[i] = cas_input_value(rows->prediction->cases, i, question->row);
  question->values = values;
  for (char **text = arguments->values; text && *text; text++) {
    int input = find_input(rows->model, *text, '=', error);
    if (input < 0 || !cas_read_input(rows->model, input,
                                     *text + strlen(cas_model_input(rows->model, input)->name) + 1,
                                     &values[input], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean answer(const CasFigureArguments *arguments, const CasRowFigure *kind,
                       CasQuestion question, GError **error) {
  const CasRowFigureArguments *own = &arguments->rows;
  /* A row is set against the training rows; a response is drawn over the rows that are named. */
  gboolean is_over_rows =
      !kind->is_of_one_row && !own->explaining.background && (own->data || own->part);
  g_autoptr(CasBackground) background =
      !kind->needs_background ? NULL
      : is_over_rows
          ? cas_background_of_rows(question.rows, NULL, error)
          : cas_cli_load_background(&own->explaining, &own->reading, question.rows, error);
  question.background = background;
  CasScene scene;
  if ((kind->needs_background && !background) || !kind->prepare(&question, &scene, NULL, error))
    return FALSE;
  gboolean written = cas_cli_write_figure(arguments, kind->figure, &scene, error);
  cas_scene_release(&scene);
  return written;
}

gboolean cas_cli_wants_rows(const CasFigureArguments *arguments) {
  return arguments->rows.data || arguments->rows.part ||
         (arguments->kind && cas_row_figure_find(arguments->kind) &&
          !cas_figure_find(arguments->kind, NULL));
}

gboolean cas_cli_draw_rows(const CasFigureArguments *arguments, const char *source,
                           GError **error) {
  const CasRowFigureArguments *own = &arguments->rows;
  const CasRowFigure *kind = cas_row_figure_find(arguments->kind ? arguments->kind : "importance");
  if (!kind)
    return cas_fail(error, CAS_ERROR_USAGE, _("The figure “%s” takes neither --data nor --part."),
                    arguments->kind);
  if (!kind->is_of_one_row && (own->row != 0 || own->values))
    return cas_fail(error, CAS_ERROR_USAGE, _("--row and --value are for a waterfall."));
  const char *inputs[] = {own->data, own->explaining.background};
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++)
    if (inputs[i] && !cas_cli_check_output(arguments->output, inputs[i], error))
      return FALSE;
  g_autoptr(CasRun) run = cas_run_load(source, error);
  if (!run)
    return FALSE;
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasExplainedRows) rows = load_rows(own, run, model, error);
  g_autofree double *values = g_new0(double, model->inputs->len);
  CasQuestion question = {rows, .column = -1, .other_column = -1};
  return rows && cas_cli_find_output(&own->explaining, model, &question.output, error) &&
         find_columns(own->columns, &question, error) && find_row(own, &question, values, error) &&
         (!own->interval || cas_parse_level(own->interval, &question.level, error)) &&
         answer(arguments, kind, question, error);
}
