/* What each entrant's run of median size computes, next to the others. */
#include "figures/figure.h"
#include "figures/legend.h"
#include "figures/study/painters.h"

/* Panels have no room for the colour bar that a fit over a plane would get. */
static void draw_legend(CasCanvas *canvas, const CasScene *scene) {
  const CasEncoding *encoding = scene->run->setup->encoding;
  cas_draw_surface_legend(canvas, scene);
  if (encoding->task != CAS_TASK_REGRESSION || cas_encoding_axes(encoding, NULL) == 1)
    return;
  g_autofree char *low = g_strdup_printf(_("Low %s"), cas_encoding_output(encoding, 0)->column);
  g_autofree char *high = g_strdup_printf(_("High %s"), cas_encoding_output(encoding, 0)->column);
  const CasLegendEntry ends[] = {
      {low, CAS_SWATCH_BLOCK, cas_theme_diverging(canvas->theme, -1), 0},
      {high, CAS_SWATCH_BLOCK, cas_theme_diverging(canvas->theme, 1), 0}};
  cas_draw_legend(canvas, ends, G_N_ELEMENTS(ends));
}

void cas_paint_typical_surfaces(CasCanvas *canvas, const CasScene *scene) {
  const CasFigure *surface = cas_figure_find("surface", NULL);
  g_autoptr(GArray) entrants = cas_scene_trained_entrants(canvas, scene);
  for (guint i = 0; entrants->len > 1 && i < entrants->len; i++) {
    CasScene own =
        cas_scene_new(cas_scene_typical_trial(scene, g_array_index(entrants, int, i))->result);
    if (!cas_figure_objection(surface, own.run->setup)) {
      draw_legend(canvas, &own);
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
