/* What each entrant's run of median size computes, next to the others. */
#include "figures/figure.h"
#include "figures/study/painters.h"

void cas_paint_typical_surfaces(CasCanvas *canvas, const CasScene *scene) {
  const CasFigure *surface = cas_figure_find("surface", NULL);
  g_autoptr(GArray) entrants = cas_scene_trained_entrants(canvas, scene);
  for (guint i = 0; entrants->len > 1 && i < entrants->len; i++) {
    CasScene own =
        cas_scene_new(cas_scene_typical_trial(scene, g_array_index(entrants, int, i))->result);
    if (!cas_figure_objection(surface, own.run->setup)) {
      cas_draw_surface_legend(canvas, &own);
      break;
    }
  }
  CasRect area = canvas->area;
  for (guint i = 0; i < entrants->len; i++) {
    int entrant = g_array_index(entrants, int, i);
    const CasRun *run = cas_scene_typical_trial(scene, entrant)->result;
    cas_begin_panel(canvas, area, scene, entrants, (int)i);
    /* The surface's own read-out takes the place of the run's. */
    cas_offer_trial(canvas, scene, canvas->area, entrant,
                    cas_study_typical_trial(scene->study, scene->dataset, entrant));
    CasScene own = cas_scene_new(run);
    own.is_lane = entrants->len > 1;
    if (cas_figure_objection(surface, run->setup))
      cas_draw_placeholder(canvas, _("It has no surface to show."));
    else
      surface->draw(canvas, &own);
  }
}
