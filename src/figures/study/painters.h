#pragma once

/* The functions behind the registry in figures.c. */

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
CasTextTable *cas_typical_network_numbers(const CasScene *scene);

/* The entrants (int) that have a result on the scene's data set. With none, it says so on the
 * canvas, unless that is NULL. */
GArray *cas_scene_entrants(CasCanvas *canvas, const CasScene *scene);

CasColour cas_entrant_colour(const CasTheme *theme, int entrant);

/* The titled panel of one of the entrants (int) in the area, as near to the given proportions as
 * may be. The canvas is left with the room under the title. */
void cas_begin_panel(CasCanvas *canvas, CasRect area, const CasScene *scene, const GArray *entrants,
                     int index);

/* Makes a run selectable, with a read-out. Its id is 1 + trial * entrants + entrant. */
void cas_offer_trial(CasCanvas *canvas, const CasScene *scene, CasRect area, int entrant,
                     int trial);
