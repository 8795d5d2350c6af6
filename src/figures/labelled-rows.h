#pragma once

/* A plot of one row for each of some things, with their names at the left. */

#include "figures/plot.h"

/* Fill in the first part, and the x axis's title and range. */
typedef struct {
  CasPlot plot;
  int count;
  const char *const *labels;
  const char *const *short_labels; /* for where those would be cut; or NULL */
  const char *const *notes;        /* a second line for each, where there is room; or NULL */
  double margin;                   /* pixels to keep free at either end of the axis's range */

  double left, pitch;
} CasLabelledRows;

/* How many of `count` rows the canvas has room for; at least one. */
int cas_count_fitting_rows(const CasCanvas *canvas, int count, double least_pitch);

/* Lays them out, and paints the axis and the names. */
void cas_labelled_rows_begin(CasLabelledRows *rows, CasCanvas *canvas);

/* From its name to the end of the axis. */
CasRect cas_labelled_row(const CasLabelledRows *rows, int index);

/* Makes it a target, and tints it if it is selected. Returns whether the pointer is on it. */
gboolean cas_offer_labelled_row(const CasLabelledRows *rows, CasCanvas *canvas, int index, int id,
                                int selected);

/* From 0 to the value. */
void cas_draw_labelled_bar(const CasLabelledRows *rows, CasCanvas *canvas, int index, double value,
                           CasColour colour);
