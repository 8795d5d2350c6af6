#pragma once

#include "figures/axis.h"
#include "figures/canvas.h"

/* Two axes around a data area. Fill in the axes' titles and ranges first. */
typedef struct {
  CasAxis x, y;
  gboolean square; /* keep the data area square, and centre it */
  gboolean bare_y; /* the caller labels the y axis */
  CasRect area;
} CasPlot;

/* Lays the plot out in the canvas's area and paints its grid, ticks and titles. */
void cas_plot_begin(CasPlot *plot, CasCanvas *canvas);

#define CAS_BASELINE_DASH 5

/* Points are pairs of x and y in the data's units. */
void cas_plot_line(const CasPlot *plot, CasCanvas *canvas, const double *points, int n_points,
                   CasColour colour, int dash);

/* Shades the strip between two lines, given as triples of x, low y and high y. */
void cas_plot_band(const CasPlot *plot, CasCanvas *canvas, const double *triples, int count,
                   CasColour colour);

void cas_plot_vertical(const CasPlot *plot, CasCanvas *canvas, double x, CasColour colour);

/* The colours of an image that fills the data area; `pixels` holds 0xRRGGBB, top row first. */
void cas_draw_image(CasCanvas *canvas, CasRect area, guint32 *pixels, int columns, int rows,
                    gboolean smooth);
guint32 cas_pixel(CasColour colour);

/* The theme's diverging colours from `min` to `max`, beside the data area. It needs this much
 * taken off the canvas's right before the plot begins. */
#define CAS_COLOUR_BAR_WIDTH 76
void cas_draw_colour_bar(CasCanvas *canvas, CasRect beside, CasAxis scale, double strength);
