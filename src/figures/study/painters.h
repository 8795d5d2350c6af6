#pragma once

/* The functions behind the registry in figures.c, and what they share. */

#include "core/text-table.h"
#include "figures/painters.h"

typedef struct {
  gboolean is_loss;
  CasCourse course;
} CasCurveKind;

void cas_paint_study_curves(CasCanvas *canvas, const CasScene *scene, CasCurveKind kind);
CasTextTable *cas_study_curve_numbers(const CasScene *scene, CasCurveKind kind);

void cas_paint_boxes(CasCanvas *canvas, const CasScene *scene, CasMetric metric);
CasPainter cas_paint_error_by_connections;
CasPainter cas_paint_typical_networks;
CasPainter cas_paint_typical_surfaces;
CasPainter cas_paint_ranks;
CasPainter cas_paint_sweep;
const char *cas_surfaces_objection(const CasScene *scene);
CasTextTable *cas_typical_network_numbers(const CasScene *scene);

/* The entrants (int) that have the metric on the scene's data set, at most CAS_MAX_ENTRANTS: of a
 * sweep its winner, and of a learning curve those with the most rows. With none, it says so on the
 * canvas, unless that is NULL. */
GArray *cas_scene_entrants(CasCanvas *canvas, const CasScene *scene, CasMetric metric);

/* The same for those that have networks and curves. */
GArray *cas_scene_trained_entrants(CasCanvas *canvas, const CasScene *scene);

/* Of such an entrant. */
const CasTrial *cas_scene_typical_trial(const CasScene *scene, int entrant);

/* The number that picks its colour, dash and marker. */
int cas_entrant_style(const CasScene *scene, int entrant);
CasColour cas_style_colour(const CasTheme *theme, int style);

/* One of `count` titled panels in the area, as near to square as may be. The canvas is left with
 * the room under the title. */
void cas_begin_titled_panel(CasCanvas *canvas, CasRect area, const char *const *titles, int count,
                            int index);

/* The same for one of the entrants (int). */
void cas_begin_panel(CasCanvas *canvas, CasRect area, const CasScene *scene, const GArray *entrants,
                     int index);

/* The id of a run's target. */
int cas_trial_target(const CasScene *scene, int entrant, int trial);

/* Gives a run a read-out, and makes it selectable if it can be opened. */
void cas_offer_trial(CasCanvas *canvas, const CasScene *scene, CasRect area, int entrant,
                     int trial);
