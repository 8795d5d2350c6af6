/* The nodes of a drawn network: dots, maps, or a picture. */
#include "figures/cascade-view.h"
#include "figures/legend.h"
#include "figures/picture-band.h"

#define MIN_NUMBERED_RADIUS 5.5

static gboolean is_new(const CasCascadeView *view, int index) {
  return index >= view->first_new && index < view->first_new + view->n_new;
}

double cas_band_arrival(const CasCascadeView *view, int index) {
  double arrived = view->scene->arrival * view->n_new - (index - view->first_new);
  return is_new(view, index) ? CLAMP(arrived, 0, 1) : 1;
}

int cas_band_unit(const CasCascadeView *view, int index) {
  const CasBand *band = &view->diagram->bands[index];
  if (band->kind != CAS_BAND_HIDDEN || band->n_nodes > 1)
    return 0;
  int unit = band->first_node - view->units.first_node + 1;
  for (int node = 0; view->individual && view->change && node <= band->first_node; node++)
    if (view->change->nodes[node] < 0)
      unit = node == band->first_node ? 0 : unit - 1;
  /* A damaged run's tags need not match its parent's. */
  return unit >= 1 && unit <= view->units.n_units ? unit : 0;
}

double cas_band_radius(const CasCascadeView *view, int index) {
  const CasDiagram *diagram = view->diagram;
  if (diagram->bands[index].kind == CAS_BAND_HIDDEN)
    return view->hidden_radius *
           (view->winner.width > 0 ? 1 : 0.3 + 0.7 * cas_band_arrival(view, index));
  int first = index < diagram->first_hidden ? 0 : diagram->first_output;
  double spacing =
      first + 1 < diagram->n_bands ? diagram->bands[first + 1].y - diagram->bands[first].y : 100;
  return fmin(0.36 * spacing, (first == 0 ? 8 : 10) - (view->member ? 3 : 0));
}

/* It hangs among the lines, so it gets a ground of its own. */
static void draw_hanging_label(CasCanvas *canvas, double x, double top, const char *text) {
  const double size = 9;
  cas_fill_rect(
      canvas,
      (CasRect){x - 0.55 * size, top - 1, 1.1 * size, cas_text_width(canvas, text, size) + 2},
      canvas->theme->paper);
  cas_draw_text(canvas, x, top, text, (CasTextStyle){1, 0.5, size, .angle = -G_PI_2});
}

static CasRect box_of(const CasCascadeView *view, int index) {
  const CasBand *band = &view->diagram->bands[index];
  double radius = cas_band_radius(view, index);
  return (CasRect){round(band->x - radius), round(band->y - radius), floor(2 * radius),
                   floor(2 * radius)};
}

/* 1 for a band that is new or was added, and -1 for one that was removed. */
static int change_of(const CasCascadeView *view, int index) {
  const CasBand *band = &view->diagram->bands[index];
  int change = is_new(view, index);
  for (int i = 0; view->change && band->kind == CAS_BAND_HIDDEN && i < band->n_nodes; i++)
    change += view->change->nodes[band->first_node + i];
  return change;
}

/* A pool's winner travels from its place among the candidates. */
static void draw_mapped_unit(const CasCascadeView *view, CasCanvas *canvas, int index) {
  const CasTheme *theme = canvas->theme;
  CasRect box = box_of(view, index);
  double away = view->winner.width > 0 ? 1 - cas_band_arrival(view, index) : 0;
  box = (CasRect){box.x + away * (view->winner.x - box.x), box.y + away * (view->winner.y - box.y),
                  box.width + away * (view->winner.width - box.width),
                  box.height + away * (view->winner.height - box.height)};
  int unit = cas_band_unit(view, index);
  int change = change_of(view, index);
  cas_draw_map(canvas, unit > 0 ? view->maps : NULL, view->units.first_node + unit - 1, box);
  if (unit > 0 && unit == view->scene->unit)
    cas_frame_map(canvas, box, theme->ink, 3);
  else
    cas_frame_map(canvas, box,
                  change > 0   ? theme->highlight
                  : change < 0 ? theme->removed
                               : theme->muted,
                  change != 0 ? 2 : 1);
  if (change < 0)
    cas_draw_cross(canvas, box.x + box.width / 2, box.y + box.height / 2, box.width / 4,
                   theme->removed);
  if (unit > 0)
    cas_number_map(canvas, box, unit);
}

static void draw_node(const CasCascadeView *view, CasCanvas *canvas, int index) {
  const CasTheme *theme = canvas->theme;
  const CasBand *band = &view->diagram->bands[index];
  double radius = cas_band_radius(view, index);
  double arrival = cas_band_arrival(view, index);
  if (arrival == 0 && index > view->first_new)
    return;
  if (cas_band_unit(view, index) > 0 && view->units.network->weights)
    cas_add_unit_target(canvas, box_of(view, index), cas_band_unit(view, index));
  if (view->maps && band->kind == CAS_BAND_HIDDEN) {
    draw_mapped_unit(view, canvas, index);
    return;
  }
  if (arrival < 1) {
    cairo_arc(canvas->cr, band->x, band->y, radius + 26 * arrival, 0, 2 * G_PI);
    cas_set_colour(canvas, theme->highlight, 0.5 * (1 - arrival));
    cairo_fill(canvas->cr);
  }
  CasColour fill = band->kind == CAS_BAND_OUTPUT ? theme->ink : theme->paper;
  if (band->kind == CAS_BAND_BIAS)
    fill = theme->muted;
  cas_path_rounded(canvas, (CasRect){band->x - radius, band->y - radius, 2 * radius, 2 * radius},
                   band->n_nodes > 1 ? radius / 4 : radius);
  int change = change_of(view, index);
  if (change != 0)
    fill = change > 0 ? theme->highlight : theme->removed;
  cas_set_colour(canvas, fill, 1);
  cairo_fill_preserve(canvas->cr);
  cas_set_colour(canvas, theme->ink, 1);
  cairo_set_line_width(canvas->cr, CLAMP(radius / 7, 1, 1.6));
  cairo_stroke(canvas->cr);
  if (band->kind != CAS_BAND_HIDDEN)
    return;
  if (band->n_nodes > 1 && view->diagram->n_layers == 0)
    draw_hanging_label(canvas, band->x, band->y + radius + 3, band->label);
  else if (band->n_nodes == 1 && radius >= MIN_NUMBERED_RADIUS)
    cas_draw_text(canvas, band->x, band->y, band->label,
                  (CasTextStyle){0.5, 0.5, fmin(1.15 * radius, CAS_TEXT_SIZE),
                                 .colour = change != 0 ? &theme->paper : NULL});
}

void cas_draw_layer_grounds(const CasCascadeView *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  double margin = view->hidden_radius + 4;
  for (int first = diagram->first_hidden, end = first; first < diagram->first_output; first = end) {
    const CasBand *top = &diagram->bands[first];
    double right = top->x;
    for (; end < diagram->first_output && diagram->bands[end].layer == top->layer; end++)
      right = fmax(right, diagram->bands[end].x);
    if (right == top->x)
      continue;
    cas_path_rounded(canvas,
                     (CasRect){top->x - margin, top->y - margin, right - top->x + 2 * margin,
                               diagram->bands[end - 1].y - top->y + 2 * margin},
                     5);
    cas_set_colour(canvas, canvas->theme->grid, 0.85);
    cairo_fill(canvas->cr);
  }
}

double cas_band_label_size(const CasCascadeView *view) {
  return view->member || view->scene->is_lane || view->diagram->first_hidden > 12
             ? CAS_SMALL_TEXT_SIZE
             : CAS_TEXT_SIZE;
}

void cas_draw_cascade_band(const CasCascadeView *view, CasCanvas *canvas, int index) {
  const CasBand *band = &view->diagram->bands[index];
  if (band->is_picture) {
    cas_draw_picture_band(canvas, view->scene->run, band, view->picture_width);
    return;
  }
  if (cas_band_has_response(&view->responses, band))
    cas_draw_response(canvas, &view->responses, band, cas_response_box(view->diagram, band));
  else
    draw_node(view, canvas, index);
  gboolean is_output = band->kind == CAS_BAND_OUTPUT;
  if (band->kind == CAS_BAND_HIDDEN || view->label_widths[is_output] == 0)
    return;
  double gap = cas_band_has_response(&view->responses, band) ? CAS_RESPONSE_WIDTH + 4
                                                             : cas_band_radius(view, index) + 5;
  /* A label without a curve may take the curve's place. */
  double spare = !is_output && view->responses.swing > 0 ? CAS_RESPONSE_WIDTH + 4 - gap : 0;
  cas_diagram_draw_label(view->diagram, band, canvas, band->x + (is_output ? gap : -gap), band->y,
                         (CasTextStyle){!is_output, 0.5, cas_band_label_size(view),
                                        .max_width = view->label_widths[is_output] + spare});
}
