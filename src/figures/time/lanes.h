#pragma once

/* A panel of values along the steps of a sequence: as lines, or as lanes of coloured cells. */

#include "data/column.h"
#include "figures/plot.h"

/* The arrays have an entry for each step. */
typedef struct {
  char *name;
  double *values;
  double *shades; /* from -1 to 1 */
  guint8 *marks;
  const CasColumn *column; /* that names the values, from `first_row` on; or NULL */
  int first_row;
  gboolean has_words; /* those names are written into the cells */
} CasLane;

typedef struct {
  const char *title;
  int n_steps;
  GArray *lanes;
  gboolean as_lines;
  gboolean has_scale; /* a colour bar stands beside it */
} CasLanes;

CasLanes cas_lanes_new(const char *title, int n_steps);
void cas_lanes_clear(CasLanes *panel);

/* Takes the name. The lane is all zero, and the pointer holds until the next. */
CasLane *cas_lanes_add(CasLanes *panel, char *name);

/* The room that it wants on the left of its steps. */
double cas_lanes_label_width(const CasLanes *panel, CasCanvas *canvas);

/* The title takes the area's first line. `steps` is fitted, and counts from 1. */
void cas_lanes_draw(const CasLanes *panel, CasCanvas *canvas, CasRect area, const CasAxis *steps);
void cas_lanes_draw_axis(CasCanvas *canvas, const CasAxis *steps, double top);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasLanes, cas_lanes_clear)
