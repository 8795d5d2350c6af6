#include "cli/figure.h"
#include "figures/committee.h"
#include "run/run-file.h"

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

gboolean cas_cli_draw_run(const CasFigureArguments *arguments, const char *source, GError **error) {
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
  return cas_cli_write_figure(arguments, figure, &scene, error);
}
