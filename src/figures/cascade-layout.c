#include "figures/cascade-layout.h"

#include <math.h>

#define MIN_ROW_SPACING 11.5
#define MAX_ROW_SPACING 64
#define MIN_STEP 11
#define MAX_RADIUS 14

CasDiagramRoom cas_cascade_room(CasRect area) {
  int rows = (int)(area.height / MIN_ROW_SPACING);
  return (CasDiagramRoom){rows - 1, (int)(area.width / MIN_STEP), rows};
}

/* Stacks bands about `centre`, within the area, and returns their spacing. */
static double stack(CasBand *bands, int count, double x, double centre, CasRect area) {
  double spacing = fmin(area.height / count, MAX_ROW_SPACING);
  double top = CLAMP(centre - spacing * count / 2, area.y, area.y + area.height - spacing * count);
  for (int i = 0; i < count; i++) {
    bands[i].x = x;
    bands[i].y = top + spacing * (i + 0.5);
  }
  return spacing;
}

/* The steps lie on an arc, so that no link between two hidden units runs through a third. */
static double step_down(CasBand *bands, int count, CasRect area, double arrival) {
  double places = fmax(count + arrival, 2);
  double top = area.y + MAX_RADIUS + 2;
  for (int i = 0; i < count; i++) {
    double progress = fmin((i + 1) / places, count / (count + 1.0));
    bands[i].x = area.x + area.width * (0.14 + 0.8 * progress);
    bands[i].y = top + 0.6 * area.height * progress * progress;
  }
  return 0.8 * area.width / places;
}

double cas_lay_out_cascade(CasDiagram *diagram, CasRect area, double arrival) {
  CasBand *bands = diagram->bands;
  int n_hidden = diagram->first_output - diagram->first_hidden;
  double low = area.y + 0.72 * area.height;
  stack(bands, diagram->first_hidden, area.x, low, area);
  stack(bands + diagram->first_output, diagram->n_bands - diagram->first_output,
        area.x + area.width, low, area);
  double step = step_down(bands + diagram->first_hidden, n_hidden, area, arrival);
  return fmin(0.46 * step, MAX_RADIUS);
}
