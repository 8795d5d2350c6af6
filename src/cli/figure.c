#include "cli/cli.h"
#include "figures/export.h"
#include "run/run-file.h"

static char *describe_kinds(void) {
  GString *text = g_string_new(_("Kinds:\n"));
  for (int i = 0; cas_figure_at(i); i++)
    g_string_append_printf(text, "  %-20s%s\n", cas_figure_at(i)->id, _(cas_figure_at(i)->title));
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

gboolean cas_command_figure(int argc, char **argv, GError **error) {
  g_autofree char *kind = NULL;
  g_autofree char *output = NULL;
  gboolean linear = FALSE;
  int units = -1;
  int generation = -1;
  int individual = 0;
  const GOptionEntry entries[] = {
      {"kind", 0, 0, G_OPTION_ARG_STRING, &kind, N_("One of those below (default: topology)"),
       N_("KIND")},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The file to write"),
       "FILE.{svg,pdf,png}"},
      {"units", 0, 0, G_OPTION_ARG_INT, &units,
       N_("Show the run as it stood at this size (default: its end)"), "N"},
      {"generation", 0, 0, G_OPTION_ARG_INT, &generation,
       N_("Show an EPNet run as it stood in this generation"), "N"},
      {"individual", 0, 0, G_OPTION_ARG_INT, &individual,
       N_("Select this EPNet individual (default: the best)"), N_("ID")},
      {"linear", 0, 0, G_OPTION_ARG_NONE, &linear, N_("Draw the loss on a linear axis"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context =
      cas_cli_context(_("RUN"), _("Draw a figure of a saved run."), entries);
  g_autofree char *kinds = describe_kinds();
  g_option_context_set_description(context, kinds);
  const char *source = NULL;
  if (!cas_cli_parse(context, argc, argv, &source, error))
    return FALSE;
  if (!output)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the file to write with --output."));
  const CasFigure *figure = cas_figure_find(kind ? kind : "topology", error);
  if (!figure || !cas_figure_check_path(output, error) ||
      !cas_cli_check_output(output, source, error))
    return FALSE;

  g_autoptr(CasRun) run = cas_run_load(source, error);
  if (!run)
    return FALSE;
  CasScene scene = cas_scene_new(run);
  scene.linear_loss = linear;
  scene.selected = individual;
  if ((units >= 0 || generation >= 0) && !go_to(&scene, units, generation, error))
    return FALSE;
  if (individual != 0 &&
      (!cas_scene_individual(&scene) || cas_scene_individual(&scene)->id != individual))
    return cas_fail(error, CAS_ERROR_FIGURE,
                    _("There is no individual %d at that point of the run."), individual);
  return cas_figure_export(figure, &scene, output, error);
}
