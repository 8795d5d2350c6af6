#pragma once

/* A view zooms most figures by giving them more room than it has. A plot's ticks are then chosen
 * for the part that is in view, and axes that have left the view are drawn again along its edges.
 */

#include "figures/axis.h"
#include "figures/canvas.h"

/* For a plot that has been laid out. It does nothing unless the canvas is zoomed. */
void cas_pin_axes(CasCanvas *canvas, CasRect area, CasAxis *x, CasAxis *y, gboolean bare_y);

/* Once the figure has been painted, and the canvas's area is the view again. It paints the legend
 * too, and takes what it covers off the view. */
void cas_draw_pinned_axes(CasCanvas *canvas);
