#include "cli/figure.h"
#include "figures/committee.h"
#include "figures/given-rows.h"
#include "figures/time/states.h"
#include "figures/unit-maps.h"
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

gboolean cas_cli_maps_units(const char *kind) {
  return kind && (g_ascii_strcasecmp(kind, "unit") == 0 || g_ascii_strcasecmp(kind, "units") == 0);
}

static CasRun *load_run(const CasFigureArguments *arguments, const char *source, GError **error) {
  const char *data = arguments->rows.data;
  g_autoptr(CasRun) run = cas_run_load(source, error);
  if (!run || !data)
    return g_steal_pointer(&run);
  if (!cas_cli_check_output(arguments->output, data, error))
    return NULL;
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) rows =
      cas_data_arguments_predict(&arguments->rows.reading, model, data, error);
  return rows ? cas_run_with_given_rows(run, rows, error) : NULL;
}

static gboolean check_unit(const CasFigure *figure, const CasScene *scene, GError **error) {
  if (scene->unit == 0 && !g_str_equal(figure->id, "unit"))
    return TRUE;
  const CasSetup *setup = scene->run->setup;
  if (g_str_equal(figure->id, "unit") && !setup->kept[CAS_TRAIN] && setup->scatter->len == 0)
    g_printerr("%s\n", _("This run holds no rows. With --data, the figure also shows the errors "
                         "that the unit removes."));
  int count = cas_scene_count_units(scene);
  if (count == 0)
    return cas_fail(error, CAS_ERROR_FIGURE, _("The network has no hidden unit at that point."));
  return (scene->unit >= 0 && scene->unit <= count) ||
         cas_fail(error, CAS_ERROR_FIGURE,
                  _("There is no unit %d at that point of the run; the last is %d."), scene->unit,
                  count);
}

static gboolean choose_part(const CasFigureArguments *arguments, CasScene *scene, GError **error) {
  if (arguments->sequence) {
    scene->part = cas_find_shown_sequence(scene->run->setup, arguments->sequence);
    if (scene->part < 0)
      return cas_fail(error, CAS_ERROR_FIGURE, _("The run keeps no sequence “%s”."),
                      arguments->sequence);
  }
  if (!arguments->series)
    return TRUE;
  const CasSeriesSet *set = scene->run->forecast ? scene->run->forecast->history : NULL;
  for (int s = 0; set && s < set->n_series; s++)
    if (g_strcmp0(set->series[s].name, arguments->series) == 0) {
      scene->part = s + 1;
      return TRUE;
    }
  return cas_fail(error, CAS_ERROR_FIGURE, _("The run has no series “%s”."), arguments->series);
}

gboolean cas_cli_draw_run(const CasFigureArguments *arguments, const char *source, GError **error) {
  const CasFigure *figure = cas_figure_find(arguments->kind ? arguments->kind : "topology", error);
  g_autoptr(CasRun) run = figure ? load_run(arguments, source, error) : NULL;
  if (!run)
    return FALSE;
  CasScene scene = cas_scene_new(run);
  scene.linear_loss = arguments->scene.linear_loss;
  scene.selected = arguments->scene.selected;
  scene.member = arguments->scene.member;
  scene.unit = arguments->scene.unit;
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
  return choose_part(arguments, &scene, error) && check_unit(figure, &scene, error) &&
         cas_cli_write_figure(arguments, figure, &scene, error);
}
