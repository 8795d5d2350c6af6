#include "cli/figure.h"
#include "figures/study/figures.h"
#include "study/folder.h"

gboolean cas_cli_draw_study(const CasFigureArguments *arguments, const char *folder,
                            GError **error) {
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
  return cas_cli_write_figure(arguments, &figure->figure, &scene, error);
}
