#include "cli/figure.h"
#include "figures/race/timeline.h"
#include "figures/study/figures.h"
#include "study/folder.h"

static gboolean read_course(const char *text, const CasStudyPlan *plan, CasCourse *course,
                            GError **error) {
  static const char *const ids[] = {
      [CAS_BY_EPOCH] = "epochs", [CAS_BY_SECONDS] = "seconds", [CAS_BY_UNITS] = "units"};
  *course = text ? 0 : cas_race_usual_course(plan);
  while (text && g_ascii_strcasecmp(text, ids[*course]) != 0)
    if (++*course == CAS_N_COURSES)
      return cas_fail(error, CAS_ERROR_USAGE, _("--by is units, epochs or seconds, not “%s”."),
                      text);
  return *course != CAS_BY_UNITS || cas_race_can_go_by_units(plan) ||
         cas_fail(error, CAS_ERROR_FIGURE, _("None of these algorithms adds units one by one."));
}

static gboolean draw_race(const CasFigureArguments *arguments, const CasStudy *study, int dataset,
                          GError **error) {
  CasCourse course = CAS_BY_EPOCH;
  if (!(arguments->at >= 0) || (arguments->animate && isfinite(arguments->at)))
    return cas_fail(error, CAS_ERROR_USAGE, _("--at takes a number from 0, for a still figure."));
  g_autoptr(CasRace) read = read_course(arguments->by, study->plan, &course, error)
                                ? cas_race_read(study, dataset, error)
                                : NULL;
  if (!read)
    return FALSE;
  g_autoptr(CasRace) race = cas_race_with_course(read, course);
  if (arguments->animate)
    return cas_race_animate(race, &arguments->page, arguments->output, NULL, NULL, error);
  CasScene scene = cas_race_scene(race);
  scene.epoch = fmin(arguments->at, race->end);
  return cas_cli_write_figure(arguments, &cas_race_figure, &scene, error);
}

gboolean cas_cli_draw_study(const CasFigureArguments *arguments, const char *folder,
                            GError **error) {
  g_autoptr(CasStudy) study = cas_study_open(folder, error);
  if (!study)
    return FALSE;
  CasScene scene = arguments->scene;
  scene.study = study;
  while (arguments->dataset &&
         !g_str_equal(cas_plan_data(study->plan, scene.dataset)->name, arguments->dataset))
    if (++scene.dataset == (int)study->plan->datasets->len)
      return cas_fail(error, CAS_ERROR_FIGURE, _("The study has no data set “%s”."),
                      arguments->dataset);
  if (arguments->kind ? g_ascii_strcasecmp(arguments->kind, cas_race_figure.id) == 0
                      : study->plan->is_race)
    return draw_race(arguments, study, scene.dataset, error);
  /* A learning curve is a sweep too. */
  gboolean of_sweep = study->plan->axes->len > 0 &&
                      (!arguments->kind || g_ascii_strcasecmp(arguments->kind, "sweep") == 0);
  const CasStudyFigure *figure =
      of_sweep ? cas_study_main_figure(study)
               : cas_study_figure_find(arguments->kind ? arguments->kind : "error", error);
  const char *objection = figure ? cas_study_figure_objection(figure, study, scene.dataset) : NULL;
  if (objection)
    return cas_fail(error, CAS_ERROR_FIGURE, _("This study has no “%s” figure: %s."),
                    figure->figure.id, objection);
  return figure && cas_cli_write_figure(arguments, &figure->figure, &scene, error);
}
