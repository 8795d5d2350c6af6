/* One picture on its way through the sheets: how far each unit is on, and the answer. */
#include "figures/diagram.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/picture-band.h"
#include "figures/pictures/sheet-layout.h"
#include "figures/unit-maps.h"
#include "network/trim.h"

#define HEADING 15
#define MIN_OUTPUT_PITCH 12
#define MAX_OUTPUT_PITCH 30
#define BAR_LENGTH 26
#define MAX_LABEL_SHARE 0.2
#define MIN_LABELLED_WIDTH 260

typedef struct {
  const CasEncoding *encoding;
  const CasNetwork *network;
  CasSheetPlaces places;
  const float *inputs; /* NULL for the average picture */
  float *values;       /* of every unit, for that picture */
  int *outputs;        /* that there is room for */
  int n_outputs;
  double top, pitch; /* of their rows */
  int focus;         /* a node, or -1 */
} View;

static void clear_view(View *view) {
  g_free(view->values);
  g_free(view->outputs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, clear_view)

static float output_value(const View *view, int output) {
  return view->values[cas_network_hidden_units(view->network) + output];
}

static double output_y(const View *view, int index) {
  return view->top + view->pitch * (index + 0.5);
}

/* Where outputs are too many, the largest are shown, in their own order. */
static void follow_picture(View *view, CasRect area, double least_pitch) {
  const CasNetwork *network = view->network;
  g_autofree float *typical = view->inputs ? NULL : g_new(float, network->n_inputs);
  if (typical)
    cas_encode_typical(view->encoding, typical);
  view->values = cas_network_unit_values(network, typical ? typical : view->inputs, 1);
  int room = (int)fmax(area.height / least_pitch, 2);
  int count = network->n_outputs > room ? room - 1 : network->n_outputs;
  g_autofree gboolean *is_shown = g_new0(gboolean, network->n_outputs);
  for (int rank = 0; rank < count; rank++) {
    int best = -1;
    for (int o = 0; o < network->n_outputs; o++)
      if (!is_shown[o] && (best < 0 || output_value(view, o) > output_value(view, best)))
        best = o;
    is_shown[MAX(best, 0)] = TRUE;
  }
  view->outputs = g_new0(int, count);
  for (int o = 0; o < network->n_outputs; o++)
    if (is_shown[o])
      view->outputs[view->n_outputs++] = o;
  int n_rows = MIN(network->n_outputs, room);
  view->pitch = fmin(area.height / n_rows, MAX_OUTPUT_PITCH);
  view->top = area.y + (area.height - view->pitch * n_rows) / 2;
}

static void trace_curve(CasCanvas *canvas, double x1, double y1, double x2, double y2) {
  cairo_move_to(canvas->cr, x1, y1);
  cairo_curve_to(canvas->cr, (x1 + x2) / 2, y1, (x1 + x2) / 2, y2, x2, y2);
}

static void trace_upwards(CasCanvas *canvas, double x1, double y1, double x2, double y2) {
  cairo_move_to(canvas->cr, x1, y1);
  cairo_curve_to(canvas->cr, x1, (y1 + y2) / 2, x2, (y1 + y2) / 2, x2, y2);
}

/* Thousands of links would hide each other, so a few strands stand for them. */
static void draw_strands(const View *view, CasCanvas *canvas) {
  const CasSheetPlaces *places = &view->places;
  CasRect picture = places->picture;
  CasRect first = places->first;
  for (int row = 0; row < CAS_FIRST_SHEET_SIDE; row++) {
    double share = (row + 0.5) / CAS_FIRST_SHEET_SIDE;
    trace_curve(canvas, picture.x + picture.width, picture.y + share * picture.height, first.x,
                first.y + share * first.height);
  }
  for (int sheet = 0; sheet < cas_count_sheets(view->network); sheet++) {
    CasRect box = cas_sheet_box(places, sheet);
    double middle = box.y + box.height / 2;
    if (sheet > 0) {
      trace_upwards(canvas, picture.x + 0.85 * picture.width, picture.y, box.x + 0.3 * box.width,
                    box.y + box.height);
      trace_upwards(canvas, first.x + first.width / 2, first.y, box.x + 0.7 * box.width,
                    box.y + box.height);
    }
    if (sheet > 1) {
      CasRect before = cas_sheet_box(places, sheet - 1);
      trace_curve(canvas, before.x + before.width, before.y + before.height / 2, box.x, middle);
    }
    /* An earlier sheet's strands would run behind the later ones, and show nothing more. */
    for (int i = 0;
         (sheet == 0 || sheet + 1 == cas_count_sheets(view->network)) && i < view->n_outputs; i++)
      trace_curve(canvas, box.x + box.width, box.y + box.height * (i + 0.5) / view->n_outputs,
                  places->right, output_y(view, i));
  }
  cas_set_colour(canvas, canvas->theme->muted, view->focus >= 0 ? 0.14 : 0.4);
  cairo_set_line_width(canvas->cr, first.width > 60 ? 1 : 0.6);
  cairo_stroke(canvas->cr);
}

static void draw_sheet(const View *view, CasCanvas *canvas, int sheet) {
  const CasTheme *theme = canvas->theme;
  const CasGroup *group = &view->network->groups[sheet];
  CasRect box = cas_sheet_box(&view->places, sheet);
  double gap = box.width / cas_sheet_side(sheet) >= 6 ? 0.5 : 0;
  cas_fill_rect(canvas, box, theme->paper);
  for (int node = group->first_node; node < group->first_node + group->n_units; node++) {
    double level = fmin(fmax((view->values[node - view->network->n_inputs] + 1) / 2, 0), 1);
    cas_fill_rect(canvas,
                  cas_rect_inset(cas_cell_box(view->network, node, box), gap, gap, gap, gap),
                  cas_colour_mix(theme->paper, cas_map_colour(theme), 0.05 + 0.95 * level));
  }
  cas_frame_map(canvas, box, theme->muted, 1);
}

static void draw_body(const View *view, CasCanvas *canvas) {
  draw_strands(view, canvas);
  cas_draw_pixels(canvas, view->encoding, view->inputs, view->places.picture);
  cas_frame_map(canvas, view->places.picture, canvas->theme->muted, 1);
  for (int sheet = 0; sheet < cas_count_sheets(view->network); sheet++)
    draw_sheet(view, canvas, sheet);
}

static void draw_output_dots(const View *view, CasCanvas *canvas) {
  for (int i = 0; i < view->n_outputs; i++)
    cas_draw_marker(canvas, view->places.right, output_y(view, i), fmin(0.33 * view->pitch, 5), 0,
                    canvas->theme->ink);
}

void cas_draw_sheets_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                               const CasNetwork *network) {
  g_auto(View) view = {encoding, network, .focus = -1};
  area = cas_rect_fit(area, 3, 2);
  view.places = cas_place_sheets(network, cas_encoding_image(encoding), area,
                                 cas_count_sheets(network) - 1, 0);
  follow_picture(&view, area, MIN_OUTPUT_PITCH / 2.0);
  draw_body(&view, canvas);
  draw_output_dots(&view, canvas);
}

static gboolean classifies(const View *view) {
  return view->encoding->task == CAS_TASK_CLASSIFICATION;
}

static char *label_output(const View *view, int output) {
  g_autofree char *name = cas_output_label(view->encoding, output);
  if (classifies(view))
    return g_steal_pointer(&name);
  return g_strdup_printf(
      "%s: %.4g", name,
      cas_feature_decode(cas_encoding_output(view->encoding, output), output_value(view, output)));
}

static double measure_labels(const View *view, CasCanvas *canvas) {
  double width = 0;
  for (int i = 0; i < view->n_outputs; i++) {
    g_autofree char *label = label_output(view, view->outputs[i]);
    width = fmax(width, cas_text_width(canvas, label, CAS_SMALL_TEXT_SIZE) + 1);
  }
  return fmin(width, MAX_LABEL_SHARE * canvas->area.width);
}

static void label_outputs(const View *view, CasCanvas *canvas, double width) {
  const CasTheme *theme = canvas->theme;
  double x = view->places.right + 9;
  double indent = classifies(view) ? BAR_LENGTH + 4 : 0;
  for (int i = 0; i < view->n_outputs; i++) {
    double value = output_value(view, view->outputs[i]);
    double y = round(output_y(view, i));
    g_autofree char *label = label_output(view, view->outputs[i]);
    cas_draw_text(canvas, x + indent, y, label,
                  (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, .max_width = width});
    if (!classifies(view))
      continue;
    cas_fill_rect(canvas, (CasRect){x, y - 3, BAR_LENGTH, 6}, theme->grid);
    cas_fill_rect(canvas, (CasRect){x, y - 3, BAR_LENGTH * fmin(fmax(value, 0), 1), 6},
                  cas_map_colour(theme));
    if (cas_pointer_in(canvas,
                       (CasRect){x - 16, y - view->pitch / 2, indent + width + 16, view->pitch}))
      cas_set_readout(canvas, _("%s\nOutput for this picture: %.3f"), label, value);
  }
  int rest = view->network->n_outputs - view->n_outputs;
  g_autofree char *others =
      g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d other", "%d others", rest), rest);
  if (rest > 0)
    cas_draw_text(
        canvas, x, output_y(view, view->n_outputs), others,
        (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, indent + width, .colour = &theme->muted});
}

static void label_boxes(const View *view, CasCanvas *canvas) {
  const CasSheetPlaces *places = &view->places;
  CasRect picture = places->picture;
  g_autofree char *size =
      g_strdup_printf(_("%d × %d pixels"), places->image.width, places->image.height);
  CasTextStyle style = {0.5, 0, CAS_SMALL_TEXT_SIZE, .max_width = places->corner.width + 16};
  cas_draw_text(canvas, picture.x + picture.width / 2, picture.y + picture.height + 2, size, style);
  for (int sheet = 0; sheet < MIN(cas_count_sheets(view->network), places->columns + 1); sheet++) {
    CasRect box = cas_sheet_box(places, sheet);
    g_autofree char *name = g_strdup_printf(_("Sheet %d"), sheet + 1);
    g_autofree char *number = g_strdup_printf("%d", sheet + 1);
    gboolean fits = sheet == 0 || cas_text_width(canvas, name, style.size) < places->pitch - 4;
    style.align_y = sheet > 0;
    cas_draw_text(canvas, box.x + box.width / 2, sheet > 0 ? box.y - 2 : box.y + box.height + 2,
                  fits ? name : number, style);
  }
}

static CasRect cell_of(const View *view, int node) {
  return cas_cell_box(view->network, node,
                      cas_sheet_box(&view->places, cas_sheet_of(view->network, node)));
}

static void draw_cone(CasCanvas *canvas, CasRect from, CasRect to) {
  cas_set_colour(canvas, canvas->theme->highlight, 0.75);
  for (int right = 0; right <= 1; right++)
    for (int down = 0; down <= 1; down++)
      cas_draw_line(canvas, from.x + right * from.width, from.y + down * from.height,
                    to.x + to.width / 2, to.y + to.height / 2, 0.8);
}

static void draw_outgoing(const View *view, CasCanvas *canvas, CasRect cell) {
  const CasNetwork *network = view->network;
  int first_output = network->n_nodes - network->n_outputs;
  double largest = G_MINFLOAT;
  for (int node = first_output; node < network->n_nodes; node++)
    largest = fmax(largest,
                   fabsf(network->weights[cas_network_weight_index(network, view->focus, node)]));
  for (int i = 0; i < view->n_outputs; i++) {
    float weight = network->weights[cas_network_weight_index(network, view->focus,
                                                             first_output + view->outputs[i])];
    double strength = fmin(fabsf(weight) / largest, 1);
    trace_curve(canvas, cell.x + cell.width, cell.y + cell.height / 2, view->places.right,
                output_y(view, i));
    cas_set_colour(canvas, weight < 0 ? canvas->theme->negative : canvas->theme->positive,
                   0.35 + 0.55 * strength);
    cairo_set_line_width(canvas->cr, 0.6 + 2.4 * strength);
    cairo_stroke(canvas->cr);
  }
}

/* What the unit reads and what it feeds, and its weights in the free corner. */
static void draw_focus(const View *view, CasCanvas *canvas) {
  const CasSheetPlaces *places = &view->places;
  const CasNetwork *network = view->network;
  int sheet = cas_sheet_of(network, view->focus);
  CasRect cell = cell_of(view, view->focus);
  g_auto(CasWeightImage) pixels = cas_weights_from_pixels(network, view->focus, places->image);
  draw_cone(canvas, cas_mark_patch(canvas, pixels.patch, places->picture, places->image), cell);
  for (int earlier = 0; earlier < sheet; earlier++) {
    g_auto(CasWeightImage) units = cas_weights_from_grid(
        network, view->focus, network->groups[earlier].first_node, cas_sheet_grid(earlier));
    CasRect patch = cas_mark_patch(canvas, units.patch, cas_sheet_box(places, earlier),
                                   cas_sheet_grid(earlier));
    if (earlier == 0)
      draw_cone(canvas, patch, cell);
  }
  draw_outgoing(view, canvas, cell);
  cas_frame_map(canvas, cell, canvas->theme->ink, 2);

  CasRect box = cas_rect_fit(places->corner, pixels.patch.width, pixels.patch.height);
  g_autofree char *name =
      g_strdup_printf(_("Weights of unit %d"), view->focus - network->n_inputs + 1);
  cas_draw_weight_image(canvas, &pixels, CAS_ALL_CHANNELS, box);
  cas_frame_map(canvas, box, canvas->theme->highlight, 2);
  cas_draw_text(
      canvas, box.x + box.width / 2, box.y - 3, name,
      (CasTextStyle){0.5, 1, CAS_SMALL_TEXT_SIZE, .max_width = places->corner.width + 16});
  if (cas_pointer_in(canvas, box))
    cas_read_out_weight_image(canvas, &pixels, CAS_ALL_CHANNELS, box, name);
}

/* Returns the node under the pointer, or -1. */
static int offer_units(const View *view, CasCanvas *canvas) {
  const CasNetwork *network = view->network;
  int hovered = -1;
  for (int unit = 0; unit < cas_network_hidden_units(network); unit++) {
    if (!cas_add_unit_target(canvas, cell_of(view, network->n_inputs + unit), unit + 1) ||
        !cas_pointer_in(canvas, canvas->area))
      continue;
    hovered = network->n_inputs + unit;
    g_autofree char *name = cas_describe_sheet_unit(network, hovered);
    cas_set_readout(canvas, _("%s\nOutput for this picture: %.3f"), name, view->values[unit]);
  }
  return hovered;
}

static void draw_caption(const View *view, CasCanvas *canvas, CasRect line) {
  int n_sheets = cas_count_sheets(view->network);
  int units = cas_network_hidden_units(view->network);
  int connections = cas_network_connections(view->network);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text,
                  g_dngettext(GETTEXT_PACKAGE, "%d hidden units in %d sheet",
                              "%d hidden units in %d sheets", n_sheets),
                  units, n_sheets);
  g_string_append(text, ", ");
  g_string_append_printf(
      text, g_dngettext(GETTEXT_PACKAGE, "%d connection", "%d connections", connections),
      connections);
  g_string_append(text, _("; every unit feeds every output"));
  cas_draw_text(
      canvas, line.x + line.width, line.y + line.height / 2, text->str,
      (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, line.width, .colour = &canvas->theme->muted});
}

static void draw_legend(const View *view, CasCanvas *canvas) {
  const CasTheme *theme = canvas->theme;
  const CasLegendEntry entries[] = {
      {view->inputs ? _("On for this picture") : _("On for the average picture"), CAS_SWATCH_BLOCK,
       cas_map_colour(theme), 0},
      {_("Positive weight"), CAS_SWATCH_LINE, theme->positive, 0},
      {_("Negative weight"), CAS_SWATCH_LINE, theme->negative, 0}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));
}

/* All sheets that may come have their places from the start, so that nothing jumps. */
static int count_places(const CasScene *scene) {
  const CasEvent *event = &cas_scene_frame(scene)->event;
  int most = cas_settings_common(scene->run->setup->settings)->max_hidden;
  int planned = event->kind == CAS_EVENT_FINISHED
                    ? 1
                    : CLAMP((most - CAS_FIRST_SHEET_UNITS) / CAS_LATER_SHEET_UNITS, 1, 6);
  return MAX(cas_count_sheets(event->network) - 1, planned);
}

void cas_paint_sheets(CasCanvas *canvas, const CasScene *scene) {
  const CasEvent *event = &cas_scene_frame(scene)->event;
  const CasNetwork *network = event->network;
  g_auto(View) view = {scene->run->setup->encoding, network,
                       .inputs = cas_example_picture(canvas, scene->run), .focus = -1};
  if (!scene->is_lane) {
    draw_legend(&view, canvas);
    draw_caption(&view, canvas, cas_rect_take_bottom(&canvas->area, CAS_LINE_HEIGHT));
  }
  CasRect area = cas_scene_zoomed(scene, cas_rect_inset(canvas->area, 8, 2, 2, 2));
  gboolean has_labels = area.width >= MIN_LABELLED_WIDTH;
  follow_picture(&view, area, has_labels ? MIN_OUTPUT_PITCH : MIN_OUTPUT_PITCH / 2.0);
  double label_width = has_labels ? measure_labels(&view, canvas) : 0;
  cas_rect_take_right(&area,
                      9 + label_width + (has_labels && classifies(&view) ? BAR_LENGTH + 4 : 0));
  view.places = cas_place_sheets(network, cas_encoding_image(view.encoding), area,
                                 count_places(scene), has_labels ? HEADING : 0);
  view.focus = offer_units(&view, canvas);
  if (view.focus < 0 && scene->unit > 0 && scene->unit <= cas_network_hidden_units(network))
    view.focus = network->n_inputs + scene->unit - 1;

  cas_clip(canvas, canvas->area);
  draw_body(&view, canvas);
  if (event->kind != CAS_EVENT_FINISHED && cas_count_sheets(network) > 1)
    cas_frame_map(canvas, cas_sheet_box(&view.places, cas_count_sheets(network) - 1),
                  canvas->theme->highlight, 2);
  if (view.focus >= 0)
    draw_focus(&view, canvas);
  draw_output_dots(&view, canvas);
  if (has_labels) {
    label_boxes(&view, canvas);
    label_outputs(&view, canvas, label_width);
  }
  cairo_restore(canvas->cr);
}
