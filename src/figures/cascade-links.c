/* The links of a drawn network, coloured by sign, by Casper's regions, or by what a mutation
 * changed. */
#include "figures/cascade-view.h"

/* Beyond these, the weakest links are left out: they would be slow to draw and no help to see. */
#define MAX_SCREEN_LINKS 450
#define MAX_PRINT_LINKS 4000
#define MAX_LINKS_AMONG_MAPS 120
#define MAX_LINKS_AMONG_LOOPS 200
/* With more than this, a brief view draws only a few links into each unit, and one out of it. */
#define MAX_BRIEF_LINKS 70
#define FULL_LOOP 4

CasColour cas_region_colour(const CasTheme *theme, CasRegion region) {
  const CasColour colours[] = {theme->highlight, theme->series[3], theme->muted};
  return colours[region];
}

static CasRegion region_of(const CasCascadeView *view, const CasLink *link) {
  const CasBand *from = &view->diagram->bands[link->from];
  const CasBand *to = &view->diagram->bands[link->to];
  return cas_cascade_region(view->network, from->first_node + from->n_nodes - 1,
                            to->first_node + to->n_nodes - 1);
}

static void trace_link(const CasCascadeView *view, CasCanvas *canvas, const CasLink *link) {
  const CasBand *from = &view->diagram->bands[link->from];
  const CasBand *to = &view->diagram->bands[link->to];
  double width = to->x - from->x;
  cairo_move_to(canvas->cr, from->x, from->y);
  if (view->diagram->n_layers > 0) {
    cairo_curve_to(canvas->cr, from->x + 0.45 * width, from->y, to->x - 0.45 * width, to->y, to->x,
                   to->y);
  } else if (from->kind == to->kind) {
    /* Between units of one kind, a bow keeps the link clear of those in between. */
    double height = to->y - from->y;
    double bow = link->to - link->from > 1 || width == 0 ? 0.22 : 0;
    cairo_curve_to(canvas->cr, from->x + width / 3 - bow * height,
                   from->y + height / 3 + bow * width, to->x - width / 3 - bow * height,
                   to->y - height / 3 + bow * width, to->x, to->y);
  } else if (from->kind == CAS_BAND_HIDDEN) {
    cairo_curve_to(canvas->cr, from->x + 0.25 * width, from->y + 0.55 * (to->y - from->y),
                   to->x - 0.45 * width, to->y, to->x, to->y);
  } else {
    gboolean up = to->kind == CAS_BAND_HIDDEN;
    cairo_curve_to(canvas->cr, from->x + 0.45 * width, from->y, to->x - (up ? 0.25 : 0.45) * width,
                   to->y + (up ? 0.55 * (from->y - to->y) : 0), to->x, to->y);
  }
}

gboolean cas_links_are_bundled(const CasCascadeView *view) {
  return view->network->sketch && (!view->member || !view->network->weights);
}

static void draw_link(const CasCascadeView *view, CasCanvas *canvas, const CasLink *link,
                      double crowding) {
  const CasTheme *theme = canvas->theme;
  CasColour colour =
      link->weight < 0 && !cas_links_are_bundled(view) ? theme->negative : theme->positive;
  /* So many weights have no one sign. */
  if (view->diagram->bands[link->from].is_whole && !cas_links_are_bundled(view))
    colour = theme->muted;
  double alpha = 0.14 + 0.6 * pow(link->emphasis, 0.7);
  double width = 0.6 + 2.8 * link->emphasis * crowding;
  if (view->diagram->bands[link->from].is_whole ||
      (link->to >= view->diagram->first_output && link->from >= view->diagram->first_hidden)) {
    alpha = fmax(alpha, 0.4);
    width = fmax(width, 1);
  }
  if (view->by_region) {
    colour = cas_region_colour(theme, region_of(view, link));
    gboolean old = region_of(view, link) == CAS_REGION_L3;
    alpha = old ? 0.5 * alpha + 0.12 : 0.9;
    width += old ? 0 : 0.6;
  }
  if (view->change && link->change != 0) {
    colour = link->change > 0 ? theme->highlight : theme->removed;
    alpha = 0.95;
    width += 1;
  } else if (view->change) {
    colour = theme->muted;
    alpha *= 0.55;
  }
  if (view->focus >= 0)
    alpha = link->from == view->focus || link->to == view->focus ? 0.5 + alpha / 2 : alpha / 5;
  alpha *= fmin(cas_band_arrival(view, link->from), cas_band_arrival(view, link->to));
  trace_link(view, canvas, link);
  cas_set_colour(canvas, colour, alpha);
  cairo_set_line_width(canvas->cr, width);
  cas_set_dash(canvas, link->change < 0);
  cairo_stroke(canvas->cr);
  cas_set_dash(canvas, 0);
}

/* A ring over the unit, with an arrow back into it. */
static void draw_loop(const CasCascadeView *view, CasCanvas *canvas, int index) {
  const CasBand *band = &view->diagram->bands[index];
  double radius = cas_band_radius(view, index);
  double ring = fmax(0.8 * radius, 2.5);
  double y = band->y - radius - 0.7 * ring;
  double strength = fmin(fabs(band->loop) / FULL_LOOP, 1);
  gboolean is_faint = view->focus >= 0 && view->focus != index;
  cas_draw_marker(canvas, band->x, y, 1.25 * ring, 0, canvas->theme->paper);
  cas_set_colour(canvas, band->loop < 0 ? canvas->theme->negative : canvas->theme->positive,
                 (is_faint ? 0.25 : 1) * cas_band_arrival(view, index));
  cairo_set_line_width(canvas->cr, 1 + strength * fmin(2, 0.2 * ring));
  cairo_new_path(canvas->cr);
  cairo_arc(canvas->cr, band->x, y, ring, 0, 2 * G_PI);
  cairo_stroke(canvas->cr);
  double head = 0.3 * ring + 1.5;
  cairo_move_to(canvas->cr, band->x - ring - head, y - 0.9 * head);
  cairo_line_to(canvas->cr, band->x - ring + head, y - 0.9 * head);
  cairo_line_to(canvas->cr, band->x - ring + 0.2 * head, y + 0.9 * head);
  cairo_fill(canvas->cr);
}

static gboolean stands_out(const CasCascadeView *view, const CasLink *link) {
  return link->change != 0 || link->from == view->focus || link->to == view->focus ||
         (view->by_region && view->n_new > 0 && region_of(view, link) != CAS_REGION_L3);
}

void cas_choose_cascade_links(CasCascadeView *view, const CasCanvas *canvas) {
  int count = (int)view->diagram->links->len;
  int most = view->member                                 ? MAX_BRIEF_LINKS
             : canvas->for_print && !view->scene->is_lane ? MAX_PRINT_LINKS
             : view->maps                                 ? MAX_LINKS_AMONG_MAPS
                                                          : MAX_SCREEN_LINKS;
  if (cas_network_has_memory(view->network))
    most = MAX_LINKS_AMONG_LOOPS;
  if (count > most)
    view->is_chief = cas_diagram_chief_links(view->diagram, view->member ? 0 : most);
  for (int i = 0; i < count; i++)
    view->n_drawn += !view->is_chief || view->is_chief[i];
}

void cas_draw_cascade_links(const CasCascadeView *view, CasCanvas *canvas) {
  const GArray *links = view->diagram->links;
  double crowding = view->member && view->is_chief
                        ? 0.35
                        : CLAMP(7 / sqrt(view->n_drawn + 1), 0.45, view->member ? 0.8 : 1.3);
  cairo_set_tolerance(canvas->cr, canvas->for_print ? 0.1 : 0.4);
  for (int on_top = 0; on_top <= 1; on_top++)
    for (guint i = 0; i < links->len; i++) {
      const CasLink *link = &g_array_index(links, CasLink, i);
      if (stands_out(view, link) == on_top && (on_top || !view->is_chief || view->is_chief[i]))
        draw_link(view, canvas, link, crowding);
    }
  cairo_set_tolerance(canvas->cr, 0.1);
  for (int b = 0; b < view->diagram->n_bands; b++)
    if (view->diagram->bands[b].has_loop)
      draw_loop(view, canvas, b);
}

static void draw_tag(CasCanvas *canvas, double x, double y, const char *text, CasRegion region) {
  cas_path_rounded(canvas, (CasRect){x - 13, y - 9, 26, 18}, 9);
  cas_set_colour(canvas, cas_region_colour(canvas->theme, region), 1);
  cairo_fill(canvas->cr);
  cas_draw_text(
      canvas, x, y, text,
      (CasTextStyle){0.5, 0.5, CAS_SMALL_TEXT_SIZE, .bold = TRUE, .colour = &canvas->theme->paper});
}

void cas_draw_region_tags(const CasCascadeView *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  const CasBand *input = &diagram->bands[diagram->first_hidden / 2];
  const CasBand *output = &diagram->bands[diagram->first_output];
  double middle_x = (input->x + output->x) / 2;
  double middle_y = (diagram->bands[diagram->first_hidden - 1].y + output->y) / 2;
  if (view->n_new == 0) {
    draw_tag(canvas, middle_x, middle_y, "L1", CAS_REGION_L1);
    return;
  }
  const CasBand *unit = &diagram->bands[view->first_new];
  draw_tag(canvas, unit->x - 0.22 * (unit->x - input->x), unit->y + 0.4 * (input->y - unit->y),
           "L1", CAS_REGION_L1);
  draw_tag(canvas, unit->x + 0.42 * (output->x - unit->x), unit->y + 0.65 * (output->y - unit->y),
           "L2", CAS_REGION_L2);
  draw_tag(canvas, middle_x, middle_y, "L3", CAS_REGION_L3);
}
