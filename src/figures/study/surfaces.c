/* What the entrants predict after training on one split, side by side. */
#include "figures/figure.h"
#include "figures/legend.h"
#include "figures/plane.h"
#include "figures/race/fit.h"
#include "figures/race/slice.h"
#include "figures/study/painters.h"

/* With more than two inputs, classes get a slice, and numbers their predictions against the truth.
 * Both need the rows that a run keeps. NULL if there is nothing to show. */
static CasPainter *painter_for(const CasRun *run) {
  const CasSetup *setup = run->setup;
  const CasEncoding *encoding = setup->encoding;
  CasPart part = cas_setup_shown_part(setup);
  if (!cas_figure_objection(cas_figure_find("surface", NULL), setup))
    return cas_paint_surface;
  /* A recurrent network's answer is no function of one row. */
  if (setup->algorithm->takes == CAS_TAKES_SEQUENCES)
    return NULL;
  if (encoding->task == CAS_TASK_CLASSIFICATION)
    return setup->kept[CAS_TRAIN] && encoding->classes->len <= CAS_N_SERIES ? cas_paint_slice
                                                                            : NULL;
  return setup->kept[part] && cas_setup_row_use(setup, part, FALSE) != CAS_USE_FOLDS ? cas_paint_fit
                                                                                     : NULL;
}

/* The first entrant's typical trial, so that all have the same rows; or failing that, its own. */
static int trial_of(const CasScene *scene, const GArray *entrants, guint index) {
  int entrant = g_array_index(entrants, int, index);
  int shared =
      cas_study_typical_trial(scene->study, scene->dataset, g_array_index(entrants, int, 0));
  const CasTrial *trial = cas_study_trial(scene->study, (CasJob){scene->dataset, entrant, shared});
  return trial && trial->result ? shared
                                : cas_study_typical_trial(scene->study, scene->dataset, entrant);
}

static const CasRun *run_of(const CasScene *scene, const GArray *entrants, guint index) {
  CasJob job = {scene->dataset, g_array_index(entrants, int, index),
                trial_of(scene, entrants, index)};
  return cas_study_trial(scene->study, job)->result;
}

static const CasRun *first_shown(const CasScene *scene, const GArray *entrants) {
  for (guint i = 0; i < entrants->len; i++)
    if (painter_for(run_of(scene, entrants, i)))
      return run_of(scene, entrants, i);
  return NULL;
}

const char *cas_surfaces_objection(const CasScene *scene) {
  g_autoptr(GArray) entrants = cas_scene_trained_entrants(NULL, scene);
  if (entrants->len == 0)
    return _("it has no trained network");
  return first_shown(scene, entrants) ? NULL : _("its data cannot be shown on a plane");
}

/* Panels have no room for the colour bar that a fit over a plane would get. */
static void draw_surface_legend(CasCanvas *canvas, const CasScene *scene) {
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

static void draw_legend(CasCanvas *canvas, const CasRun *run) {
  CasScene own = cas_scene_new(run);
  CasPainter *painter = painter_for(run);
  if (painter != cas_paint_fit)
    draw_surface_legend(canvas, &own);
  else
    cas_draw_fit_legend(canvas, run->setup->encoding);
  if (painter == cas_paint_surface)
    return;
  g_autofree char *caption =
      painter == cas_paint_slice
          ? cas_slice_describe(cas_plane_of(canvas, run))
          : g_strdup_printf(_("Points: %s; the line is exact"),
                            cas_row_use_describe(cas_setup_row_use(
                                run->setup, cas_setup_shown_part(run->setup), TRUE)));
  cas_draw_legend(canvas, &(CasLegendEntry){caption, .swatch = CAS_SWATCH_NONE}, 1);
}

void cas_paint_typical_surfaces(CasCanvas *canvas, const CasScene *scene) {
  g_autoptr(GArray) entrants = cas_scene_trained_entrants(canvas, scene);
  const CasRun *first = first_shown(scene, entrants);
  if (first)
    draw_legend(canvas, first);
  CasRect area = canvas->area;
  for (guint i = 0; i < entrants->len; i++) {
    CasScene own = cas_scene_new(run_of(scene, entrants, i));
    CasPainter *painter = painter_for(own.run);
    own.is_lane = TRUE;
    cas_begin_panel(canvas, area, scene, entrants, (int)i);
    /* A square in the middle of a tall panel would stand far from its title. */
    canvas->area.height = fmin(canvas->area.height, canvas->area.width);
    /* The panel's own read-out takes the place of the run's. */
    cas_offer_trial(canvas, scene, canvas->area, g_array_index(entrants, int, i),
                    trial_of(scene, entrants, i));
    if (painter && (painter != cas_paint_slice || cas_plane_of(canvas, own.run)->n_axes == 2))
      painter(canvas, &own);
    else
      cas_draw_placeholder(canvas, _("It has no surface to show."));
  }
}
