#include "figures/pictures/sheet-layout.h"

#include "figures/painters.h"
#include "figures/unit-maps.h"

#define STRIP_SHARE 0.36 /* of the height */

gboolean cas_is_sheet_network(const CasEncoding *encoding, const CasNetwork *network) {
  return cas_encoding_image(encoding).width > 0 &&
         network->n_inputs == (int)encoding->inputs->len && cas_network_has_sheets(network);
}

gboolean cas_scene_has_sheets(const CasScene *scene) {
  return cas_is_sheet_network(scene->run->setup->encoding, cas_scene_frame(scene)->event.network);
}

CasSheetPlaces cas_place_sheets(const CasNetwork *network, CasImageShape image, CasRect area,
                                int n_later, double heading) {
  CasSheetPlaces places = {network, image, .n_places = n_later, .right = area.x + area.width};
  double side =
      fmin(0.34 * area.width, (n_later > 0 ? 1 - STRIP_SHARE : 1) * area.height - heading);
  side = fmax(floor(side), CAS_FIRST_SHEET_SIDE);
  double above = n_later > 0 ? fmin(area.height - side - heading, 0.8 * side + heading) : 0;
  double top = area.y + (area.height - above - side - heading) / 2;
  CasRect below = {area.x, top + above, side, side};
  places.picture = cas_rect_fit(below, image.width, image.height);
  double sheet = CAS_FIRST_SHEET_SIDE * fmax(floor(0.85 * side / CAS_FIRST_SHEET_SIDE), 1);
  places.first = (CasRect){round(area.x + 0.61 * area.width - sheet / 2),
                           round(below.y + (side - sheet) / 2), sheet, sheet};

  places.corner = (CasRect){area.x, top + heading, side, fmax(0.72 * (above - heading), 1)};
  places.strip =
      (CasRect){area.x + 0.35 * area.width, top, 0.52 * area.width, places.corner.height + heading};
  places.columns = cas_rect_best_columns(places.strip, MAX(n_later, 1), 1);
  int rows = (MAX(n_later, 1) + places.columns - 1) / places.columns;
  places.pitch = places.strip.width / places.columns;
  double room = fmin(0.72 * places.pitch, (places.strip.height - heading) / rows - 3 * (rows > 1));
  places.side =
      CAS_LATER_SHEET_SIDE * fmax(floor(fmin(room, 0.6 * sheet) / CAS_LATER_SHEET_SIDE), 1);
  places.strip = cas_rect_inset(places.strip, 0, heading, 0, 0);
  return places;
}

CasRect cas_sheet_box(const CasSheetPlaces *places, int sheet) {
  if (sheet == 0)
    return places->first;
  int row = (sheet - 1) / places->columns;
  int column = (sheet - 1) % places->columns;
  return (CasRect){round(places->strip.x + places->pitch * (column + 0.5) - places->side / 2),
                   round(places->strip.y + (places->side + 3) * row), places->side, places->side};
}

CasRect cas_cell_box(const CasNetwork *network, int node, CasRect sheet) {
  int side = cas_sheet_side(cas_sheet_of(network, node));
  int unit = node - cas_network_group_of(network, node)->first_node;
  return cas_patch_box((CasPatch){unit % side, unit / side, 1, 1}, sheet, side, side);
}

CasRect cas_mark_patch(CasCanvas *canvas, CasPatch patch, CasRect box, CasImageShape grid) {
  CasRect marked = cas_patch_box(patch, box, grid.width, grid.height);
  cairo_save(canvas->cr);
  cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
  cairo_rectangle(canvas->cr, marked.x, marked.y, marked.width, marked.height);
  cairo_set_fill_rule(canvas->cr, CAIRO_FILL_RULE_EVEN_ODD);
  cas_set_colour(canvas, canvas->theme->paper, 0.4);
  cairo_fill(canvas->cr);
  cairo_restore(canvas->cr);
  cas_frame_map(canvas, marked, canvas->theme->highlight, box.width > 60 ? 2 : 1.2);
  return marked;
}

char *cas_describe_sheet_unit(const CasNetwork *network, int node) {
  int sheet = cas_sheet_of(network, node);
  int unit = node - network->groups[sheet].first_node;
  return g_strdup_printf(_("Unit %d: sheet %d, row %d, column %d"), node - network->n_inputs + 1,
                         sheet + 1, unit / cas_sheet_side(sheet) + 1,
                         unit % cas_sheet_side(sheet) + 1);
}
