#pragma once

/* Reading values off a plot. While the pointer is on it, a cross-hair stands at the nearest point,
 * and a box gives x and each series' value there, above any text from cas_set_readout(). */

#include "figures/plot.h"

/* Offers a series, as given to cas_plot_line(). It is left out where the pointer is beyond its
 * ends. The name may be NULL, for the y axis's title. */
void cas_plot_read(const CasPlot *plot, CasCanvas *canvas, const char *name, const double *points,
                   int n_points, CasColour colour);

/* The index of the point whose x is nearest the pointer, or -1 if the pointer is off the plot or
 * beyond the points' ends. Each point is `stride` numbers, starting with x and y. */
int cas_plot_nearest(const CasPlot *plot, const CasCanvas *canvas, const double *points,
                     int n_points, int stride);

/* Offers one point with a line of the figure's own wording, such as a mean with its band. */
void cas_plot_reading(const CasPlot *plot, CasCanvas *canvas, double x, double y, CasColour colour,
                      const char *format, ...) G_GNUC_PRINTF(6, 7);

/* Paints the cross-hair and the box. */
void cas_draw_readout(CasCanvas *canvas);

/* What the box says, as lines of text. */
char *cas_describe_readout(const CasCanvas *canvas);
