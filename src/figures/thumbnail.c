#include "figures/thumbnail.h"

#include "figures/cascade-layout.h"
#include "figures/member-views.h"
#include "figures/painters.h"
#include "network/members.h"

#include <math.h>

#define ROW_SPACING 5.5
#define PIXELS_A_LINK 130 /* on screen, of the area */

static CasDiagramRoom room_of(int rows, gboolean is_brief) {
  return (CasDiagramRoom){rows, MAX(2 * rows, 16), rows, rows, .is_brief = is_brief};
}

CasDiagram *cas_thumbnail_diagram(const CasEncoding *encoding, const CasNetwork *network,
                                  int rows) {
  return cas_diagram_new(network, encoding, room_of(rows, FALSE), NULL);
}

static void draw_links(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                       const CasNetwork *network, gboolean is_brief) {
  const CasTheme *theme = canvas->theme;
  int rows = (int)CLAMP(area.height / ROW_SPACING, 2, CAS_THUMBNAIL_MAX_BANDS);
  g_autoptr(CasDiagram) diagram = cas_diagram_new(network, encoding, room_of(rows, is_brief), NULL);
  double radius = fmax(fmin(cas_lay_out_cascade(diagram, area, 0), fmin(area.height / 11, 7)), 1.6);
  double end_radius = CLAMP(
      0.3 * area.height / MAX(diagram->first_hidden, diagram->n_bands - diagram->first_output), 1.3,
      4);
  double boldness = CLAMP(area.height / 70, 0.7, 1.6);
  int n_links = (int)diagram->links->len;
  int drawn = canvas->for_print && !is_brief
                  ? n_links
                  : (int)CLAMP(area.width * area.height / PIXELS_A_LINK, 24, 300);
  for (int i = MAX(n_links - drawn, 0); i < n_links; i++) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    const CasBand *from = &diagram->bands[link->from];
    const CasBand *to = &diagram->bands[link->to];
    cas_set_colour(canvas,
                   from->is_whole     ? theme->muted
                   : link->weight < 0 ? theme->negative
                                      : theme->positive,
                   0.15 + 0.55 * link->emphasis);
    cas_draw_line(canvas, from->x, from->y, to->x, to->y, 0.5 + boldness * link->emphasis);
  }
  for (const CasBand *band = diagram->bands; band < diagram->bands + diagram->n_bands; band++) {
    gboolean hidden = band->kind == CAS_BAND_HIDDEN;
    int square = band->n_nodes > 1;
    if (band->has_loop) {
      cas_path_rounded(
          canvas,
          (CasRect){band->x - 0.7 * radius, band->y - 2 * radius, 1.4 * radius, 1.4 * radius},
          0.7 * radius);
      cas_set_colour(canvas, band->loop < 0 ? theme->negative : theme->positive, 1);
      cairo_set_line_width(canvas->cr, 1);
      cairo_stroke(canvas->cr);
    }
    cas_draw_marker(canvas, band->x, band->y, hidden ? radius : end_radius, square,
                    hidden ? theme->ink : theme->muted);
    if (hidden && radius > 2.2)
      cas_draw_marker(canvas, band->x, band->y, radius - 1, square, theme->paper);
  }
}

void cas_draw_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                        const CasNetwork *network) {
  if (cas_is_sheet_network(encoding, network))
    cas_draw_sheets_thumbnail(canvas, area, encoding, network);
  else
    draw_links(canvas, area, encoding, network, FALSE);
}

/* A line of conditions for each group of rules, and a mark for their effect. */
static void draw_rules(CasCanvas *canvas, CasRect area, const CasNetwork *network) {
  const CasTheme *theme = canvas->theme;
  const CasGroup *last = &network->groups[network->n_groups - 2];
  const CasGroup *outputs = last + 1;
  int lines = (int)CLAMP(area.height / 7, 1, 7);
  double cell = area.width / 7;
  for (int line = 0; line < lines; line++) {
    const CasGroup *group =
        network->groups + MIN(1 + line % MAX(network->n_groups - 2, 1), network->n_groups - 2);
    int index = cas_network_weight_index(network, group->first_node + line % group->n_units,
                                         outputs->first_node);
    gboolean lowers = index >= 0 && network->weights && network->weights[index] < 0;
    double y = area.y + area.height * (line + 0.5) / lines - 1.5;
    for (int step = 0; step < MIN(group->n_sources, 5); step++)
      cas_fill_rect(canvas, (CasRect){area.x + step * cell, y, cell - 2.5, 3}, theme->muted);
    cas_fill_rect(canvas, (CasRect){area.x + 6 * cell, y - 0.5, cell, 4},
                  lowers ? theme->negative : theme->positive);
  }
}

static void draw_layers(CasCanvas *canvas, CasRect area, const CasNetwork *network) {
  const CasTheme *theme = canvas->theme;
  int n_layers = network->n_groups - 1;
  double pitch = area.width / (n_layers + 1);
  double middle = area.y + area.height / 2;
  cairo_move_to(canvas->cr, area.x, middle - area.height / 5);
  cairo_line_to(canvas->cr, area.x + pitch, area.y);
  cairo_line_to(canvas->cr, area.x + n_layers * pitch, area.y);
  cairo_line_to(canvas->cr, area.x + area.width, middle);
  cairo_line_to(canvas->cr, area.x + n_layers * pitch, area.y + area.height);
  cairo_line_to(canvas->cr, area.x + pitch, area.y + area.height);
  cairo_line_to(canvas->cr, area.x, middle + area.height / 5);
  cas_set_colour(canvas, theme->positive, 0.22);
  cairo_fill(canvas->cr);
  for (int layer = 1; layer <= n_layers; layer++) {
    cas_path_rounded(canvas, (CasRect){area.x + layer * pitch - 2.5, area.y, 5, area.height}, 2);
    cas_set_colour(canvas, theme->paper, 1);
    cairo_fill_preserve(canvas->cr);
    cas_set_colour(canvas, theme->ink, 1);
    cairo_set_line_width(canvas->cr, 1);
    cairo_stroke(canvas->cr);
  }
}

void cas_draw_member_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                               const CasNetwork *network) {
  if (cas_network_kind(network) == CAS_KIND_RULES)
    draw_rules(canvas, area, network);
  else if (cas_has_wide_layers(network))
    draw_layers(canvas, area, network);
  else
    draw_links(canvas, area, encoding, network, TRUE);
}
