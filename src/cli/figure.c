#include "cli/figure.h"

#include "cli/studies.h"
#include "figures/animation.h"
#include "figures/explain/figures.h"
#include "figures/race/race.h"
#include "figures/study/figures.h"

static char *describe_kinds(void) {
  GString *text = g_string_new(_("Kinds for a run:\n"));
  for (int i = 0; cas_figure_at(i); i++)
    g_string_append_printf(text, "  %-24s%s\n", cas_figure_at(i)->id, _(cas_figure_at(i)->title));
  g_string_append(text, _("\nKinds for a run, on the rows that it keeps or on --data:\n"));
  for (int i = 0; cas_row_figure_at(i); i++)
    g_string_append_printf(text, "  %-24s%s\n", cas_row_figure_at(i)->figure->id,
                           _(cas_row_figure_at(i)->figure->title));
  g_string_append(text, _("\nKinds for a study:\n"));
  for (int i = 0; cas_study_figure_at(i); i++)
    g_string_append_printf(text, "  %-24s%s\n", cas_study_figure_at(i)->figure.id,
                           _(cas_study_figure_at(i)->figure.title));
  g_string_append_printf(text, "  %-24s%s\n", cas_race_figure.id, _(cas_race_figure.title));
  return g_string_free(text, FALSE);
}

typedef CasFigureArguments Arguments;

static const CasOption options[] = {
    {"kind", 0, G_OPTION_ARG_STRING, offsetof(Arguments, kind),
     N_("One of those below (default: the first)"), N_("KIND")},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output), N_("The file to write"),
     "FILE.{svg,pdf,png}"},
    CAS_OPTIONS_OF_PAGE,
    {"animate", 0, G_OPTION_ARG_NONE, offsetof(Arguments, animate),
     N_("Show a run’s growth, or a race, as an animated PNG"), NULL},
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
    {"unit", 0, G_OPTION_ARG_INT, offsetof(Arguments, scene.unit),
     N_("Select this hidden unit (default: none, or for --kind unit the last)"), "N"},
    {"series", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, series),
     N_("Show this series of a forecast alone (default: as many as fit)"), N_("NAME")},
    {"sequence", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, sequence),
     N_("Show the states along this sequence (default: the first)"), N_("NAME")},
    {"dataset", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, dataset),
     N_("A study’s data set (default: its first)"), N_("NAME")},
    {"by", 0, G_OPTION_ARG_STRING, offsetof(Arguments, by), N_("What a race’s timeline counts"),
     "units|epochs|seconds"},
    {"at", 0, G_OPTION_ARG_DOUBLE, offsetof(Arguments, at),
     N_("Show a race after this many of those (default: its end)"), "N"},
    {"panels", 0, G_OPTION_ARG_NONE, offsetof(Arguments, scene.side_by_side),
     N_("Give each algorithm of a study its own panel"), NULL},
    {0},
};

gboolean cas_cli_write_figure(const Arguments *arguments, const CasFigure *figure,
                              const CasScene *scene, GError **error) {
  return (arguments->animate ? cas_figure_animate : cas_figure_write)(
      figure, scene, &arguments->page, arguments->output, error);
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
  if (cas_cli_wants_rows(arguments) && !cas_cli_maps_units(arguments->kind))
    return cas_cli_draw_rows(arguments, source, error);
  return (g_file_test(source, G_FILE_TEST_IS_DIR) ? cas_cli_draw_study
                                                  : cas_cli_draw_run)(arguments, source, error);
}

const CasCommand cas_command_figure = {
    .name = "figure",
    .brief = N_("Draw a figure of a saved run or a study"),
    .usage = N_("RUN|STUDY_DIR"),
    .summary = N_("Draw a figure of a saved run or a study."),
    .describe = describe_kinds,
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .defaults =
        &(const Arguments){
            .at = INFINITY, .units = -1, .generation = -1, .page = {.dpi = CAS_USUAL_DPI}},
    .options = {{options, 0},
                {cas_row_figure_options, offsetof(Arguments, rows)},
                {cas_explain_options, offsetof(Arguments, rows.explaining)},
                {cas_reading_options, offsetof(Arguments, rows.reading)}},
    .run = draw,
};
