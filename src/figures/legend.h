#pragma once

#include "figures/canvas.h"

typedef enum {
  CAS_SWATCH_LINE,   /* `variant` is the dash */
  CAS_SWATCH_MARKER, /* `variant` is the shape */
  CAS_SWATCH_MARKED_LINE,
  CAS_SWATCH_BLOCK,
  CAS_SWATCH_CROSS,
  CAS_SWATCH_TICK,
  CAS_SWATCH_NONE,
} CasSwatch;

typedef struct {
  const char *label;
  CasSwatch swatch;
  CasColour colour;
  int variant;
} CasLegendEntry;

/* Takes as many lines as it needs off the top of the canvas's area, so it hides no data. */
void cas_draw_legend(CasCanvas *canvas, const CasLegendEntry *entries, int n_entries);

gboolean cas_legend_fits_a_line(CasCanvas *canvas, const CasLegendEntry *entries, int n_entries);

void cas_draw_cross(CasCanvas *canvas, double x, double y, double radius, CasColour colour);
