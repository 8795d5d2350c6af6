#include "figures/thumbnail.h"

#include "figures/cascade-layout.h"

#include <math.h>

#define ROW_SPACING 5.5
#define PIXELS_A_LINK 130 /* on screen, of the area */

CasDiagram *cas_thumbnail_diagram(const CasEncoding *encoding, const CasNetwork *network,
                                  int rows) {
  return cas_diagram_new(network, encoding, (CasDiagramRoom){rows, MAX(2 * rows, 16), rows, rows},
                         NULL);
}

void cas_draw_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                        const CasNetwork *network) {
  const CasTheme *theme = canvas->theme;
  g_autoptr(CasDiagram) diagram = cas_thumbnail_diagram(
      encoding, network, (int)CLAMP(area.height / ROW_SPACING, 2, CAS_THUMBNAIL_MAX_BANDS));
  double radius = fmax(fmin(cas_lay_out_cascade(diagram, area, 1), fmin(area.height / 11, 7)), 1.6);
  double end_radius = CLAMP(
      0.3 * area.height / MAX(diagram->first_hidden, diagram->n_bands - diagram->first_output), 1.3,
      4);
  double boldness = CLAMP(area.height / 70, 0.7, 1.6);
  int n_links = (int)diagram->links->len;
  int drawn =
      canvas->for_print ? n_links : (int)CLAMP(area.width * area.height / PIXELS_A_LINK, 24, 300);
  for (int i = MAX(n_links - drawn, 0); i < n_links; i++) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    const CasBand *from = &diagram->bands[link->from];
    const CasBand *to = &diagram->bands[link->to];
    cas_set_colour(canvas, link->weight < 0 ? theme->negative : theme->positive,
                   0.15 + 0.55 * link->strength);
    cas_draw_line(canvas, from->x, from->y, to->x, to->y, 0.5 + boldness * link->strength);
  }
  for (const CasBand *band = diagram->bands; band < diagram->bands + diagram->n_bands; band++) {
    gboolean hidden = band->kind == CAS_BAND_HIDDEN;
    int square = band->n_nodes > 1;
    cas_draw_marker(canvas, band->x, band->y, hidden ? radius : end_radius, square,
                    hidden ? theme->ink : theme->muted);
    if (hidden && radius > 2.2)
      cas_draw_marker(canvas, band->x, band->y, radius - 1, square, theme->paper);
  }
}
