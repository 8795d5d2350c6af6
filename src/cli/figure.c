#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "cli/studies.h"
#include "figures/animation.h"
#include "figures/committee.h"
#include "figures/importance.h"
#include "figures/study/figures.h"
#include "run/run-file.h"
#include "study/folder.h"

static char *describe_kinds(void) {
  GString *text = g_string_new(_("Kinds for a run:\n"));
  for (int i = 0; cas_figure_at(i); i++)
    g_string_append_printf(text, "  %-24s%s\n", cas_figure_at(i)->id, _(cas_figure_at(i)->title));
  g_string_append_printf(text, _("\nFor a run and --data:\n  %-24s%s\n"), cas_importance_figure.id,
                         _(cas_importance_figure.title));
  g_string_append(text, _("\nKinds for a study:\n"));
  for (int i = 0; cas_study_figure_at(i); i++)
    g_string_append_printf(text, "  %-24s%s\n", cas_study_figure_at(i)->figure.id,
                           _(cas_study_figure_at(i)->figure.title));
  return g_string_free(text, FALSE);
}

/* Either number is -1 where it is not asked for. */
static gboolean go_to(CasScene *scene, int units, int generation, GError **error) {
  const CasHistory *history = &scene->run->history;
  for (int index = 0; index < (int)history->frames->len; index++) {
    const CasEvent *event = &cas_history_frame(history, index)->event;
    if (generation >= 0 ? event->population && event->population->generation == generation
                        : event->kind == CAS_EVENT_SIZE_TRAINED &&
                              cas_network_hidden_units(event->network) == units) {
      scene->frame = index;
      scene->epoch = event->epoch;
      return TRUE;
    }
  }
  if (generation >= 0)
    return cas_fail(error, CAS_ERROR_FIGURE, _("The run has no generation %d."), generation);
  return cas_fail(error, CAS_ERROR_FIGURE, _("The run grew no network with %d hidden units."),
                  units);
}

typedef struct {
  char *kind;
  char *output;
  char *size;
  char *dataset;
  char *data;
  CasDataArguments reading;
  int units;
  int generation;
  gboolean animate;
  CasScene scene;
  CasPage page;
} Arguments;

static const CasOption options[] = {
    {"kind", 0, G_OPTION_ARG_STRING, offsetof(Arguments, kind),
     N_("One of those below (default: the first)"), N_("KIND")},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output), N_("The file to write"),
     "FILE.{svg,pdf,png}"},
    CAS_OPTIONS_OF_PAGE,
    {"animate", 0, G_OPTION_ARG_NONE, offsetof(Arguments, animate),
     N_("Show the run’s growth as an animated PNG"), NULL},
    {"linear", 0, G_OPTION_ARG_NONE, offsetof(Arguments, scene.linear_loss),
     N_("Draw the loss on a linear axis"), NULL},
    {"units", 0, G_OPTION_ARG_INT, offsetof(Arguments, units),
     N_("Show a run as it stood at this size (default: its end)"), "N"},
    {"generation", 0, G_OPTION_ARG_INT, offsetof(Arguments, generation),
     N_("Show an EPNet run as it stood in this generation"), "N"},
    {"individual", 0, G_OPTION_ARG_INT, offsetof(Arguments, scene.selected),
     N_("Select this EPNet individual (default: the best)"), N_("ID")},
    {"member", 0, G_OPTION_ARG_INT, offsetof(Arguments, scene.member),
     N_("Show this member of a committee large (default: the one that counts most)"), "N"},
    {"dataset", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, dataset),
     N_("A study’s data set (default: its first)"), N_("NAME")},
    {"panels", 0, G_OPTION_ARG_NONE, offsetof(Arguments, scene.side_by_side),
     N_("Give each algorithm of a study its own panel"), NULL},
    {"data", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, data),
     N_("The rows to measure importance on; the options below say how to read them"), N_("DATA")},
    {0},
};

static gboolean write_figure(const Arguments *arguments, const CasFigure *figure,
                             const CasScene *scene, GError **error) {
  return (arguments->animate ? cas_figure_animate : cas_figure_write)(
      figure, scene, &arguments->page, arguments->output, error);
}

static gboolean draw_run(const Arguments *arguments, const char *source, GError **error) {
  const CasFigure *figure = cas_figure_find(arguments->kind ? arguments->kind : "topology", error);
  g_autoptr(CasRun) run = figure ? cas_run_load(source, error) : NULL;
  if (!run)
    return FALSE;
  CasScene scene = cas_scene_new(run);
  scene.linear_loss = arguments->scene.linear_loss;
  scene.selected = arguments->scene.selected;
  scene.member = arguments->scene.member;
  if ((arguments->units >= 0 || arguments->generation >= 0) &&
      !go_to(&scene, arguments->units, arguments->generation, error))
    return FALSE;
  if (scene.selected != 0 &&
      (!cas_scene_individual(&scene) || cas_scene_individual(&scene)->id != scene.selected))
    return cas_fail(error, CAS_ERROR_FIGURE,
                    _("There is no individual %d at that point of the run."), scene.selected);
  if (scene.member != 0 && (scene.member < 0 || cas_scene_member(&scene) != scene.member - 1))
    return cas_fail(error, CAS_ERROR_FIGURE, _("There is no member %d at that point of the run."),
                    scene.member);
  return write_figure(arguments, figure, &scene, error);
}

static gboolean is_importance(const char *kind) {
  return kind && g_ascii_strcasecmp(kind, cas_importance_figure.id) == 0;
}

static gboolean draw_importance(const Arguments *arguments, const char *source, GError **error) {
  if (!arguments->data || (arguments->kind && !is_importance(arguments->kind)))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("--kind importance and --data go together: it shuffles that file’s rows."));
  if (!cas_cli_check_output(arguments->output, arguments->data, error))
    return FALSE;
  g_autoptr(CasRun) run = cas_run_load(source, error);
  g_autoptr(CasModel) model = run ? cas_run_model(run) : NULL;
  g_autoptr(CasPrediction) prediction =
      model ? cas_data_arguments_predict(&arguments->reading, model, arguments->data, error) : NULL;
  g_autoptr(CasImportance) importance =
      prediction ? cas_importance_new(prediction, NULL, error) : NULL;
  if (!importance)
    return FALSE;
  CasScene scene = cas_importance_scene(run, importance);
  return write_figure(arguments, &cas_importance_figure, &scene, error);
}

static gboolean draw_study(const Arguments *arguments, const char *folder, GError **error) {
  const CasStudyFigure *figure =
      cas_study_figure_find(arguments->kind ? arguments->kind : "error", error);
  g_autoptr(CasStudy) study = figure ? cas_study_open(folder, error) : NULL;
  if (!study)
    return FALSE;
  CasScene scene = arguments->scene;
  scene.study = study;
  while (arguments->dataset &&
         !g_str_equal(cas_plan_data(study->plan, scene.dataset)->name, arguments->dataset))
    if (++scene.dataset == (int)study->plan->datasets->len)
      return cas_fail(error, CAS_ERROR_FIGURE, _("The study has no data set “%s”."),
                      arguments->dataset);
  return write_figure(arguments, &figure->figure, &scene, error);
}

static gboolean draw(const CasCall *call, GError **error) {
  Arguments *arguments = call->arguments;
  const char *source = call->operands[0];
  if (!arguments->output)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the file to write with --output."));
  if ((arguments->size && !cas_page_parse_size(&arguments->page, arguments->size, error)) ||
      !cas_figure_check_path(arguments->output, error) ||
      !cas_cli_check_output(arguments->output, source, error))
    return FALSE;
  if (arguments->data || is_importance(arguments->kind))
    return draw_importance(arguments, source, error);
  return (g_file_test(source, G_FILE_TEST_IS_DIR) ? draw_study : draw_run)(arguments, source,
                                                                           error);
}

const CasCommand cas_command_figure = {
    .name = "figure",
    .brief = N_("Draw a figure of a saved run or a study"),
    .usage = N_("RUN|STUDY_DIR"),
    .summary = N_("Draw a figure of a saved run or a study."),
    .describe = describe_kinds,
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .defaults = &(const Arguments){.units = -1, .generation = -1, .page = {.dpi = CAS_USUAL_DPI}},
    .options = {{options, 0}, {cas_reading_options, offsetof(Arguments, reading)}},
    .run = draw,
};
