#pragma once

#include "figures/canvas.h"
#include "figures/diagram.h"

/* Places a diagram's bands in `area`: inputs on the left, outputs on the right, and hidden units
 * stepping down between them, or standing in layers. The others make way as the last `pending`
 * bands arrive. Returns the largest radius at which no two bands touch. */
double cas_lay_out_cascade(CasDiagram *diagram, CasRect area, double pending);

/* Then moves the hidden bands, which are single units, so that each has room for a square map. They
 * zigzag over several lanes where one would make them small. Returns the squares' side. */
double cas_spread_for_maps(CasDiagram *diagram, CasRect area, double pending);

/* How many units can have such maps. */
int cas_room_for_maps(CasRect area);

/* How many bands fit. */
CasDiagramRoom cas_cascade_room(CasRect area);

/* The same for a brief diagram, whose inputs need room for their curves. */
CasDiagramRoom cas_cascade_room_for_brief(CasRect area, double zoom);
#define CAS_MAX_BRIEF_BANDS 24 /* in a column, until the view is zoomed */

/* How many to use for a large network: few enough that every link between them can be seen. */
CasDiagramRoom cas_cascade_room_for_large(CasRect area, double zoom);
