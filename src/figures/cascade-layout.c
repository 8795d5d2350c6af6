#include "figures/cascade-layout.h"

#include <math.h>

#define MIN_ROW_SPACING 11.5
#define MAX_ROW_SPACING 64
#define CURVE_SPACING 16.5
#define DOT_SPACING 7
#define MIN_STEP 11
#define MAX_RADIUS 14
#define MAP_PITCH 1.18  /* in sides */
#define MAP_HEIGHT 0.84 /* of the area, for a cascade: its direct links pass beneath */
#define AMPLE_MAP_SIDE 46
#define AREA_OF_A_MAP 420
#define MAX_MAPS 160
#define LARGE_EDGE_BANDS 6
#define LARGE_HIDDEN_BANDS 10
#define LARGE_LAYER_BANDS 8

CasDiagramRoom cas_cascade_room(CasRect area) {
  int rows = (int)(area.height / MIN_ROW_SPACING);
  return (CasDiagramRoom){rows - 1, (int)(area.width / MIN_STEP), rows, .layer = rows,
                          .ranks_inputs = TRUE};
}

CasDiagramRoom cas_cascade_room_for_brief(CasRect area, double zoom) {
  CasDiagramRoom room = cas_cascade_room(area);
  return (CasDiagramRoom){
      (int)CLAMP(area.height / CURVE_SPACING - 1, 2, CAS_MAX_BRIEF_BANDS * zoom), room.hidden,
      room.outputs, (int)fmin(area.height / DOT_SPACING, CAS_MAX_BRIEF_BANDS * zoom),
      .is_brief = TRUE};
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

int cas_room_for_maps(CasRect area) {
  return (int)fmin(area.width * area.height / AREA_OF_A_MAP, MAX_MAPS);
}

/* Of `count` squares that follow each other along `length`, taking turns in lanes across it. */
static double side_in_lanes(int count, int lanes, double length, double breadth) {
  return fmin(length * lanes / (count - 1 + lanes), breadth / lanes) / MAP_PITCH;
}

static double largest_side(int count, double length, double breadth) {
  double side = 0;
  for (int lanes = 1; lanes <= count; lanes++)
    side = fmax(side, side_in_lanes(count, lanes, length, breadth));
  return side;
}

static int fewest_lanes(int count, double length, double breadth, double side) {
  int lanes = 1;
  while (lanes < count && side_in_lanes(count, lanes, length, breadth) < side)
    lanes++;
  return lanes;
}

static double ample_side(CasRect area) {
  return fmax(AMPLE_MAP_SIDE, 0.16 * area.height);
}

typedef struct {
  CasRect area;
  int count, lanes;
  double side;
} Stairs;

static Stairs plan_stairs(CasRect area, int count) {
  double indent = fmin(0.07 * area.width, 40) + 8;
  Stairs stairs = {cas_rect_inset(area, indent, 3, indent, (1 - MAP_HEIGHT) * area.height),
                   .count = MAX(count, 1)};
  double width = stairs.area.width;
  double height = stairs.area.height;
  stairs.lanes =
      fewest_lanes(stairs.count, width, height,
                   0.85 * fmin(largest_side(stairs.count, width, height), ample_side(area)));
  stairs.side = fmin(side_in_lanes(stairs.count, stairs.lanes, width, height), ample_side(area));
  return stairs;
}

/* What height the lanes leave goes to an arc, which keeps links off the units in between. */
static CasRect place_on_stairs(const Stairs *stairs, int index) {
  double side = stairs->side;
  double run = stairs->area.width - side;
  double step = fmin(run / MAX(stairs->count - 1, 1), run / (stairs->count + 1) + side / 2);
  double x = run / 2 + step * (index - (stairs->count - 1) / 2.0);
  double lane = fmin((stairs->area.height - side) / MAX(stairs->lanes - 1, 1), 1.5 * side);
  double drop = 0.6 * (stairs->area.height - side - lane * (stairs->lanes - 1));
  double progress = run > 0 ? x / run : 0;
  return (CasRect){stairs->area.x + side / 2 + x,
                   stairs->area.y + side / 2 + lane * (index % stairs->lanes) +
                       drop * progress * progress,
                   side, side};
}

/* The older units glide from where they stood without the newest. */
static double spread_cascade(CasBand *bands, int count, CasRect area, double pending) {
  Stairs now = plan_stairs(area, count);
  Stairs before = plan_stairs(area, count - 1);
  pending = fmin(pending, 1);
  for (int i = 0; i < count; i++) {
    CasRect to = place_on_stairs(&now, i);
    CasRect from = i + 1 < count ? place_on_stairs(&before, i) : to;
    bands[i].x = to.x + pending * (from.x - to.x);
    bands[i].y = to.y + pending * (from.y - to.y);
  }
  return now.side + pending * (before.side - now.side);
}

static int count_in_layer(const CasDiagram *diagram, int first) {
  int end = first;
  while (end < diagram->first_output && diagram->bands[end].layer == diagram->bands[first].layer)
    end++;
  return end - first;
}

static double spread_layers(CasDiagram *diagram, CasRect area) {
  double breadth = 0.85 * area.width / (diagram->n_layers + 1);
  double height = area.height - 6;
  double side = ample_side(area);
  for (int b = diagram->first_hidden; b < diagram->first_output; b += count_in_layer(diagram, b)) {
    int count = count_in_layer(diagram, b);
    /* Lanes could be taken for layers, so they are spared for as long as maps stay legible. */
    double legible = fmin(0.6 * ample_side(area), largest_side(count, height, breadth));
    side = fmin(
        side, side_in_lanes(count, fewest_lanes(count, height, breadth, legible), height, breadth));
  }
  for (int b = diagram->first_hidden; b < diagram->first_output; b += count_in_layer(diagram, b)) {
    int count = count_in_layer(diagram, b);
    int lanes = fewest_lanes(count, height, breadth, side);
    double step = fmin((height - side) / MAX(count - 1, 1), 1.5 * side / lanes);
    for (int i = 0; i < count; i++) {
      diagram->bands[b + i].x += MAP_PITCH * side * (i % lanes - (lanes - 1) / 2.0);
      diagram->bands[b + i].y = area.y + area.height / 2 + step * (i - (count - 1) / 2.0);
    }
  }
  return side;
}

double cas_spread_for_maps(CasDiagram *diagram, CasRect area, double pending) {
  return diagram->n_layers > 0
             ? spread_layers(diagram, area)
             : spread_cascade(diagram->bands + diagram->first_hidden,
                              diagram->first_output - diagram->first_hidden, area, pending);
}
