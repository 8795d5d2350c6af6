/* Weights from the pixels as images, side by side: every unit of each sheet, or every output of a
 * network that has no hidden unit. */
#include "figures/diagram.h"
#include "figures/painters.h"
#include "figures/pictures/sheet-layout.h"
#include "figures/unit-maps.h"

#define HEADING 16
#define GAP 10
#define MIN_TILE_PITCH 44
#define MIN_LANE_PITCH 14
#define MAX_TILE_PITCH 200

static void draw_sheet(CasCanvas *canvas, const CasScene *scene, int sheet, CasRect room) {
  const CasNetwork *network = cas_scene_frame(scene)->event.network;
  const CasGroup *group = &network->groups[sheet];
  CasImageShape image = cas_encoding_image(scene->run->setup->encoding);
  CasRect box = cas_rect_fit(cas_rect_inset(room, 0, HEADING, 0, 0), image.width, image.height);
  g_autofree char *heading = g_strdup_printf(_("Sheet %d"), sheet + 1);
  cas_draw_text(canvas, box.x + box.width / 2, box.y - 1, heading,
                (CasTextStyle){0.5, 1, CAS_SMALL_TEXT_SIZE, room.width, .bold = TRUE});
  for (int node = group->first_node; node < group->first_node + group->n_units; node++) {
    CasRect cell = cas_cell_box(network, node, box);
    double gap = CLAMP(cell.width / 14, 0.5, 3);
    cell = cas_rect_fit(cas_rect_inset(cell, gap, gap, gap, gap), image.width, image.height);
    int unit = node - network->n_inputs + 1;
    g_auto(CasWeightImage) weights = cas_weights_from_pixels(network, node, image);
    cas_draw_weight_image(canvas, &weights, CAS_ALL_CHANNELS, cell);
    cas_frame_map(canvas, cell, unit == scene->unit ? canvas->theme->ink : canvas->theme->grid,
                  unit == scene->unit ? 2.5 : 1);
    if (!cas_add_unit_target(canvas, cell, unit) || !cas_pointer_in(canvas, canvas->area))
      continue;
    g_autofree char *name = cas_describe_sheet_unit(network, node);
    cas_read_out_weight_image(canvas, &weights, CAS_ALL_CHANNELS, cell, name);
  }
}

void cas_paint_sheet_weights(CasCanvas *canvas, const CasScene *scene) {
  const CasNetwork *network = cas_scene_frame(scene)->event.network;
  cas_draw_weights_caption(canvas, cas_rect_take_bottom(&canvas->area, CAS_LINE_HEIGHT),
                           _("Each square is one unit’s patch"));
  CasRect first = cas_scene_zoomed(scene, canvas->area);
  int n_later = cas_count_sheets(network) - 1;
  CasRect later = n_later == 0                  ? (CasRect){0}
                  : first.width >= first.height ? cas_rect_take_right(&first, first.width / 2)
                                                : cas_rect_take_bottom(&first, first.height / 2);
  later = cas_rect_fit(later, 10, 11);
  cas_clip(canvas, canvas->area);
  draw_sheet(canvas, scene, 0, cas_rect_inset(first, GAP / 2.0, 0, GAP / 2.0, 0));
  int columns = (int)ceil(sqrt(n_later));
  for (int i = 0; i < n_later; i++) {
    int rows = (n_later + columns - 1) / columns;
    CasRect room = cas_patch_box((CasPatch){i % columns, i / columns, 1, 1}, later, columns, rows);
    draw_sheet(canvas, scene, i + 1, cas_rect_inset(room, GAP / 2.0, 0, GAP / 2.0, 0));
  }
  cairo_restore(canvas->cr);
}

static void draw_output(CasCanvas *canvas, const CasEncoding *encoding, const CasNetwork *network,
                        int output, CasRect room, double heading) {
  CasImageShape image = cas_encoding_image(encoding);
  CasRect box =
      cas_rect_fit(cas_rect_inset(room, 2, 1, 2, fmax(heading - 1, 2)), image.width, image.height);
  g_auto(CasWeightImage) weights =
      cas_weights_from_pixels(network, network->n_inputs + output, image);
  g_autofree char *name = cas_output_label(encoding, output);
  cas_draw_weight_image(canvas, &weights, CAS_ALL_CHANNELS, box);
  cas_frame_map(canvas, box, canvas->theme->muted, 1);
  if (heading > 0)
    cas_draw_text(canvas, box.x + box.width / 2, box.y + box.height + 1, name,
                  (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, .max_width = room.width - 2});
  if (cas_pointer_in(canvas, box) && cas_pointer_in(canvas, canvas->area))
    cas_read_out_weight_image(canvas, &weights, CAS_ALL_CHANNELS, box, name);
}

gboolean cas_draw_class_weights(CasCanvas *canvas, const CasScene *scene,
                                const CasNetwork *network) {
  const CasEncoding *encoding = scene->run->setup->encoding;
  if (cas_encoding_image(encoding).width == 0 || cas_network_hidden_units(network) > 0 ||
      !network->weights || cas_plane_of(canvas, scene->run)->image.width == 0)
    return FALSE;
  CasRect line = cas_rect_take_top(&canvas->area, scene->is_lane ? 0 : CAS_LINE_HEIGHT);
  CasRect area = cas_scene_zoomed(scene, canvas->area);
  /* A lane has no room for names. */
  double heading = scene->is_lane ? 0 : HEADING;
  double least = scene->is_lane ? MIN_LANE_PITCH : MIN_TILE_PITCH;
  int count = (int)CLAMP(floor(area.width / least) * floor(area.height / (least + heading)), 1,
                         network->n_outputs);
  g_autofree char *remark =
      count < network->n_outputs
          ? g_strdup_printf(_("Outputs 1–%d of %d"), count, network->n_outputs)
          : g_strdup(_("Each output’s weights; no hidden unit"));
  if (!scene->is_lane)
    cas_draw_weights_caption(canvas, line, remark);
  int columns = cas_rect_best_columns(area, count, 0.85);
  int rows = (count + columns - 1) / columns;
  double width = fmin(area.width, columns * MAX_TILE_PITCH * scene->zoom);
  double height = fmin(area.height, rows * (width / columns + heading));
  area = cas_rect_inset(area, (area.width - width) / 2, (area.height - height) / 2,
                        (area.width - width) / 2, (area.height - height) / 2);
  cas_clip(canvas, canvas->area);
  for (int o = 0; o < count; o++)
    draw_output(canvas, encoding, network, o,
                cas_patch_box((CasPatch){o % columns, o / columns, 1, 1}, area, columns, rows),
                heading);
  cairo_restore(canvas->cr);
  return TRUE;
}
