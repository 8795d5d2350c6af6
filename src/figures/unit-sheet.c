/* The maps of all hidden units, side by side. */
#include "figures/painters.h"
#include "figures/unit-maps.h"

#define MIN_PITCH 34
#define MIN_PRINT_PITCH 22
#define MAX_PITCH 220
#define GAP 8

void cas_paint_units(CasCanvas *canvas, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  CasUnits units = cas_scene_units(canvas, scene);
  if (cas_units_objection(scene, units)) {
    cas_draw_placeholder(canvas, cas_units_objection(scene, units));
    return;
  }
  if (cas_scene_has_sheets(scene)) {
    cas_paint_sheet_weights(canvas, scene);
    return;
  }
  CasRect line = cas_rect_take_bottom(&canvas->area, CAS_LINE_HEIGHT);
  CasRect area = cas_scene_zoomed(scene, canvas->area);
  double least = canvas->for_print ? MIN_PRINT_PITCH : MIN_PITCH;
  int count = (int)CLAMP(floor(area.width / least) * floor(area.height / least), 1, units.n_units);
  int columns = cas_rect_best_columns(area, count, 1);
  int rows = (count + columns - 1) / columns;
  double pitch = fmin(fmin(area.width / columns, area.height / rows), MAX_PITCH * scene->zoom);
  double side = floor(fmax(pitch - GAP, 1));
  const CasMaps *maps = cas_maps_of(canvas, scene, units.network, units.first_node, count, side);

  cas_clip(canvas, canvas->area);
  for (int u = 0; u < count; u++) {
    int row = u / columns;
    CasRect box = {round(area.x + (area.width + GAP) / 2 + pitch * (u % columns - columns / 2.0)),
                   round(area.y + (area.height + GAP) / 2 + pitch * (row - rows / 2.0)), side,
                   side};
    if (!cas_rect_contains(cas_rect_inset(canvas->area, -side, -side, 0, 0), box.x, box.y))
      continue;
    gboolean is_selected = u + 1 == scene->unit;
    cas_draw_map(canvas, maps, units.first_node + u, box);
    cas_frame_map(canvas, box, is_selected ? theme->ink : theme->muted, is_selected ? 3 : 1);
    cas_number_map(canvas, box, u + 1);
    g_autofree char *name = g_strdup_printf(_("Unit %d"), u + 1);
    if (cas_add_unit_target(canvas, box, u + 1))
      cas_read_out_map(canvas, maps, units.first_node + u, box, name);
  }
  cairo_restore(canvas->cr);

  g_autofree char *part =
      count < units.n_units ? g_strdup_printf(_("Units 1–%d of %d"), count, units.n_units) : NULL;
  cas_draw_maps_caption(canvas, line, maps->plane, part);
}
