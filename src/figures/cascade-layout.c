#include "figures/cascade-layout.h"

#include <math.h>

#define MIN_ROW_SPACING 11.5
#define MAX_ROW_SPACING 64
#define CURVE_SPACING 16.5
#define DOT_SPACING 7
#define MIN_STEP 11
#define MAX_RADIUS 14
#define LARGE_EDGE_BANDS 6
#define LARGE_HIDDEN_BANDS 10
#define LARGE_LAYER_BANDS 8

CasDiagramRoom cas_cascade_room(CasRect area) {
  int rows = (int)(area.height / MIN_ROW_SPACING);
  return (CasDiagramRoom){rows - 1, (int)(area.width / MIN_STEP), rows, .layer = rows};
}

CasDiagramRoom cas_cascade_room_for_brief(CasRect area, double zoom) {
  CasDiagramRoom room = cas_cascade_room(area);
  return (CasDiagramRoom){
      (int)CLAMP(area.height / CURVE_SPACING - 1, 2, CAS_MAX_BRIEF_BANDS * zoom), room.hidden,
      room.outputs, (int)fmin(area.height / DOT_SPACING, CAS_MAX_BRIEF_BANDS * zoom), TRUE};
}

CasDiagramRoom cas_cascade_room_for_large(CasRect area, double zoom) {
  CasDiagramRoom room = cas_cascade_room(area);
  return (CasDiagramRoom){MIN(room.inputs, (int)(LARGE_EDGE_BANDS * zoom)),
                          MIN(room.hidden, (int)(LARGE_HIDDEN_BANDS * zoom)),
                          MIN(room.outputs, (int)(LARGE_EDGE_BANDS * zoom)),
                          .layer = MIN(room.layer, (int)(LARGE_LAYER_BANDS * zoom))};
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
static double step_down(CasBand *bands, int count, CasRect area, double pending) {
  double places = fmax(count + 1 - pending, 2);
  double top = area.y + fmin(MAX_RADIUS + 2, 0.06 * area.height);
  for (int i = 0; i < count; i++) {
    double progress = fmin((i + 1) / places, count / (count + 1.0));
    bands[i].x = area.x + area.width * (0.14 + 0.8 * progress);
    bands[i].y = top + 0.6 * area.height * progress * progress;
  }
  return 0.8 * area.width / places;
}

static double stack_layers(CasDiagram *diagram, CasRect area, double pending) {
  int n_layers = diagram->n_layers;
  double closest = area.width / (n_layers + 1);
  int n_last = 0;
  for (int b = diagram->first_hidden; b < diagram->first_output; b++)
    n_last += diagram->bands[b].layer == n_layers - 1;
  double places = n_layers + CLAMP(n_last - pending, 0, 1);
  for (int first = diagram->first_hidden, end = first; first < diagram->first_output; first = end) {
    int layer = diagram->bands[first].layer;
    while (end < diagram->first_output && diagram->bands[end].layer == layer)
      end++;
    closest =
        fmin(closest,
             stack(diagram->bands + first, end - first,
                   area.x + area.width * fmin((layer + 1) / places, n_layers / (n_layers + 1.0)),
                   area.y + area.height / 2, area));
  }
  return closest;
}

double cas_lay_out_cascade(CasDiagram *diagram, CasRect area, double pending) {
  CasBand *bands = diagram->bands;
  int n_hidden = diagram->first_output - diagram->first_hidden;
  double centre = area.y + (diagram->n_layers > 0 ? 0.5 : 0.72) * area.height;
  stack(bands, diagram->first_hidden, area.x, centre, area);
  stack(bands + diagram->first_output, diagram->n_bands - diagram->first_output,
        area.x + area.width, centre, area);
  double step = diagram->n_layers > 0
                    ? stack_layers(diagram, area, pending)
                    : step_down(bands + diagram->first_hidden, n_hidden, area, pending);
  return fmin(0.44 * step, MAX_RADIUS);
}
