/* The network as nodes and links, coloured by sign, by Casper's regions, or by what a mutation
 * changed. */
#include "algorithms/epnet/genome.h"
#include "figures/cascade-layout.h"
#include "figures/encoder-view.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "network/cascade.h"
#include "network/trim.h"

/* Beyond these, the weakest links are left out: they would be slow to draw and no help to see. */
#define MAX_SCREEN_LINKS 450
#define MAX_PRINT_LINKS 4000
#define MAX_LABEL_SHARE 0.2
#define MIN_NUMBERED_RADIUS 5.5

typedef struct {
  const CasScene *scene;
  const CasNetwork *network;
  gboolean by_region;
  const CasIndividual *individual; /* or NULL */
  const CasChange *change;         /* NULL unless a mutation or pruning changed the structure */
  CasDiagram *diagram;
  double hidden_radius;
  double label_widths[2]; /* of inputs and of outputs */
  int newest;             /* the band that is drawn as new, or -1 */
  int hovered;            /* a band, or -1 */
  guint first_link;
} View;

static CasColour region_colour(const CasTheme *theme, CasRegion region) {
  const CasColour colours[] = {theme->highlight, theme->series[3], theme->muted};
  return colours[region];
}

static CasRegion region_of(const View *view, const CasLink *link) {
  const CasBand *from = &view->diagram->bands[link->from];
  const CasBand *to = &view->diagram->bands[link->to];
  return cas_cascade_region(view->network, from->first_node + from->n_nodes - 1,
                            to->first_node + to->n_nodes - 1);
}

static double radius_of(const View *view, int index) {
  const CasDiagram *diagram = view->diagram;
  if (diagram->bands[index].kind == CAS_BAND_HIDDEN)
    return view->hidden_radius * (index == view->newest ? 0.3 + 0.7 * view->scene->arrival : 1);
  int first = index < diagram->first_hidden ? 0 : diagram->first_output;
  double spacing =
      first + 1 < diagram->n_bands ? diagram->bands[first + 1].y - diagram->bands[first].y : 100;
  return fmin(0.36 * spacing, first == 0 ? 8 : 10);
}

static void trace_link(const View *view, CasCanvas *canvas, const CasLink *link) {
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

static void draw_link(const View *view, CasCanvas *canvas, const CasLink *link, double crowding) {
  const CasTheme *theme = canvas->theme;
  CasColour colour = link->weight < 0 && !view->network->sketch ? theme->negative : theme->positive;
  double alpha = 0.14 + 0.6 * pow(link->strength, 0.7);
  double width = 0.6 + 2.8 * link->strength * crowding;
  if (view->by_region) {
    colour = region_colour(theme, region_of(view, link));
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
  if (view->hovered >= 0)
    alpha = link->from == view->hovered || link->to == view->hovered ? 0.5 + alpha / 2 : alpha / 6;
  if (link->from == view->newest || link->to == view->newest)
    alpha *= view->scene->arrival;
  trace_link(view, canvas, link);
  cas_set_colour(canvas, colour, alpha);
  cairo_set_line_width(canvas->cr, width);
  cas_set_dash(canvas, link->change < 0);
  cairo_stroke(canvas->cr);
  cas_set_dash(canvas, 0);
}

static gboolean stands_out(const View *view, const CasLink *link) {
  return link->change != 0 || link->from == view->hovered || link->to == view->hovered ||
         (view->by_region && view->newest >= 0 && region_of(view, link) != CAS_REGION_L3);
}

static void draw_links(const View *view, CasCanvas *canvas) {
  const GArray *links = view->diagram->links;
  double crowding = CLAMP(9 / sqrt(links->len - view->first_link + 1), 0.45, 1.3);
  cairo_set_tolerance(canvas->cr, canvas->for_print ? 0.1 : 0.4);
  for (int on_top = 0; on_top <= 1; on_top++)
    for (guint i = on_top ? 0 : view->first_link; i < links->len; i++) {
      const CasLink *link = &g_array_index(links, CasLink, i);
      if (stands_out(view, link) == on_top)
        draw_link(view, canvas, link, crowding);
    }
  cairo_set_tolerance(canvas->cr, 0.1);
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

static void draw_node(const View *view, CasCanvas *canvas, int index) {
  const CasTheme *theme = canvas->theme;
  const CasBand *band = &view->diagram->bands[index];
  double radius = radius_of(view, index);
  if (index == view->newest && view->scene->arrival < 1) {
    cairo_arc(canvas->cr, band->x, band->y, radius + 26 * view->scene->arrival, 0, 2 * G_PI);
    cas_set_colour(canvas, theme->highlight, 0.5 * (1 - view->scene->arrival));
    cairo_fill(canvas->cr);
  }
  CasColour fill = band->kind == CAS_BAND_OUTPUT ? theme->ink : theme->paper;
  if (band->kind == CAS_BAND_BIAS)
    fill = theme->muted;
  cas_path_rounded(canvas, (CasRect){band->x - radius, band->y - radius, 2 * radius, 2 * radius},
                   band->n_nodes > 1 ? radius / 4 : radius);
  int change = index == view->newest;
  for (int i = 0; view->change && band->kind == CAS_BAND_HIDDEN && i < band->n_nodes; i++)
    change += view->change->nodes[band->first_node + i];
  if (change != 0)
    fill = change > 0 ? theme->highlight : theme->removed;
  cas_set_colour(canvas, fill, 1);
  cairo_fill_preserve(canvas->cr);
  cas_set_colour(canvas, theme->ink, 1);
  cairo_set_line_width(canvas->cr, CLAMP(radius / 7, 1, 1.6));
  cairo_stroke(canvas->cr);

  double size = view->diagram->first_hidden > 12 ? CAS_SMALL_TEXT_SIZE : CAS_TEXT_SIZE;
  if (band->kind == CAS_BAND_OUTPUT)
    cas_diagram_draw_label(view->diagram, band, canvas, band->x + radius + 5, band->y,
                           (CasTextStyle){0, 0.5, size, .max_width = view->label_widths[1]});
  else if (band->kind != CAS_BAND_HIDDEN)
    cas_diagram_draw_label(view->diagram, band, canvas, band->x - radius - 5, band->y,
                           (CasTextStyle){1, 0.5, size, .max_width = view->label_widths[0]});
  else if (band->n_nodes > 1 && view->diagram->n_layers == 0)
    draw_hanging_label(canvas, band->x, band->y + radius + 3, band->label);
  else if (band->n_nodes == 1 && radius >= MIN_NUMBERED_RADIUS)
    cas_draw_text(canvas, band->x, band->y, band->label,
                  (CasTextStyle){0.5, 0.5, fmin(1.15 * radius, CAS_TEXT_SIZE),
                                 .colour = change != 0 ? &theme->paper : NULL});
}

static void draw_tag(CasCanvas *canvas, double x, double y, const char *text, CasRegion region) {
  cas_path_rounded(canvas, (CasRect){x - 13, y - 9, 26, 18}, 9);
  cas_set_colour(canvas, region_colour(canvas->theme, region), 1);
  cairo_fill(canvas->cr);
  cas_draw_text(
      canvas, x, y, text,
      (CasTextStyle){0.5, 0.5, CAS_SMALL_TEXT_SIZE, .bold = TRUE, .colour = &canvas->theme->paper});
}

static void draw_region_tags(const View *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  const CasBand *input = &diagram->bands[diagram->first_hidden / 2];
  const CasBand *output = &diagram->bands[diagram->first_output];
  double middle_x = (input->x + output->x) / 2;
  double middle_y = (diagram->bands[diagram->first_hidden - 1].y + output->y) / 2;
  if (view->newest < 0) {
    draw_tag(canvas, middle_x, middle_y, "L1", CAS_REGION_L1);
    return;
  }
  const CasBand *unit = &diagram->bands[view->newest];
  draw_tag(canvas, unit->x - 0.22 * (unit->x - input->x), unit->y + 0.4 * (input->y - unit->y),
           "L1", CAS_REGION_L1);
  draw_tag(canvas, unit->x + 0.42 * (output->x - unit->x), unit->y + 0.65 * (output->y - unit->y),
           "L2", CAS_REGION_L2);
  draw_tag(canvas, middle_x, middle_y, "L3", CAS_REGION_L3);
}

static void draw_legend(const View *view, CasCanvas *canvas) {
  const CasTheme *theme = canvas->theme;
  const CasLegendEntry regions[] = {
      {_("L1: into the new unit"), CAS_SWATCH_LINE, region_colour(theme, CAS_REGION_L1), 0},
      {_("L2: from it to the outputs"), CAS_SWATCH_LINE, region_colour(theme, CAS_REGION_L2), 0},
      {_("L3: all the rest"), CAS_SWATCH_LINE, region_colour(theme, CAS_REGION_L3), 0}};
  const CasLegendEntry signs[] = {{_("Positive weight"), CAS_SWATCH_LINE, theme->positive, 0},
                                  {_("Negative weight"), CAS_SWATCH_LINE, theme->negative, 0},
                                  {_("Width shows size"), .swatch = CAS_SWATCH_NONE}};
  const CasLegendEntry changes[] = {{_("Added"), CAS_SWATCH_LINE, theme->highlight, 0},
                                    {_("Removed"), CAS_SWATCH_LINE, theme->removed, 1},
                                    {_("As in the parent"), CAS_SWATCH_LINE, theme->muted, 0}};
  const CasLegendEntry bundles[] = {
      {_("Weights between two bands"), CAS_SWATCH_LINE, theme->positive, 0},
      {_("Width shows their root mean square"), .swatch = CAS_SWATCH_NONE}};
  if (view->network->sketch && !view->by_region) {
    cas_draw_legend(canvas, bundles, G_N_ELEMENTS(bundles));
    return;
  }
  const CasLegendEntry removals[] = {changes[1],
                                     {_("Remaining"), CAS_SWATCH_LINE, theme->muted, 0}};
  if (view->change && !view->individual) {
    cas_draw_legend(canvas, removals, G_N_ELEMENTS(removals));
    return;
  }
  if (view->individual) {
    g_autofree char *birth = cas_describe_birth(view->individual);
    CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
    cas_draw_text(canvas, line.x, line.y, birth,
                  (CasTextStyle){.max_width = line.width, .bold = TRUE});
  }
  cas_draw_legend(canvas, view->by_region ? regions : view->change ? changes : signs, 3);
}

static void draw_caption(const View *view, CasCanvas *canvas, CasRect line) {
  const CasNetwork *network = view->individual ? view->individual->trained.network
                                               : cas_scene_frame(view->scene)->event.network;
  int units = cas_network_hidden_units(network);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text,
                  g_dngettext(GETTEXT_PACKAGE, "%d hidden unit, %d connections",
                              "%d hidden units, %d connections", units),
                  units, cas_network_connections(network));
  if (view->individual)
    g_string_append_printf(text, _(", fitness %.4g"), view->individual->fitness);
  if (view->diagram->n_layers > 0 &&
      view->diagram->first_output - view->diagram->first_hidden < units)
    g_string_append(text, _("; a square stands for several units"));
  if (view->first_link > 0)
    g_string_append_printf(text, _(" (the %u strongest links are drawn)"),
                           view->diagram->links->len - view->first_link);
  cas_draw_text(
      canvas, line.x + line.width, line.y + line.height / 2, text->str,
      (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, line.width, .colour = &canvas->theme->muted});
}

static void measure_labels(View *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  double size = diagram->first_hidden > 12 ? CAS_SMALL_TEXT_SIZE : CAS_TEXT_SIZE;
  for (int b = 0; b < diagram->n_bands; b++) {
    double *width = &view->label_widths[b >= diagram->first_output];
    if (diagram->bands[b].kind != CAS_BAND_HIDDEN)
      *width = fmin(fmax(*width, cas_text_width(canvas, diagram->bands[b].label, size) + 1),
                    MAX_LABEL_SHARE * canvas->area.width);
  }
}

static void read_out_band(const View *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  g_autofree char *name = cas_diagram_describe_band(&diagram->bands[view->hovered]);
  g_autoptr(GString) text = g_string_new(name);
  int listed = 0;
  for (int i = (int)diagram->links->len - 1; i >= 0 && listed < 5; i--) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    if (link->from != view->hovered && link->to != view->hovered)
      continue;
    gboolean incoming = link->to == view->hovered;
    g_autofree char *other =
        cas_diagram_describe_band(&diagram->bands[incoming ? link->from : link->to]);
    g_string_append_c(text, '\n');
    g_string_append_printf(text, incoming ? _("%+.3g from %s") : _("%+.3g to %s"), link->weight,
                           other);
    listed++;
  }
  cas_set_readout(canvas, "%s", text->str);
}

static int find_hovered(const View *view, const CasCanvas *canvas) {
  for (int b = 0; cas_pointer_in(canvas, canvas->area) && b < view->diagram->n_bands; b++) {
    const CasBand *band = &view->diagram->bands[b];
    if (hypot(band->x - canvas->pointer_x, band->y - canvas->pointer_y) <= radius_of(view, b) + 2)
      return b;
  }
  return -1;
}

static void paint(CasCanvas *canvas, View view) {
  const CasScene *scene = view.scene;
  gboolean growing = scene->run->setup->algorithm->grows && !view.change &&
                     cas_scene_frame(scene)->event.kind != CAS_EVENT_FINISHED;
  const CasSetup *setup = scene->run->setup;
  if (cas_scene_frame(scene)->event.kind == CAS_EVENT_ENCODING) {
    cas_draw_encoder(canvas, setup, canvas->area, TRUE);
    return;
  }
  view.newest = -1;
  draw_legend(&view, canvas);
  CasRect caption = cas_rect_take_bottom(&canvas->area, CAS_LINE_HEIGHT);
  CasRect area = cas_scene_zoomed(scene, cas_rect_inset(canvas->area, 0, 4, 0, 0));
  CasRect encoder = {area.x, area.y, cas_encoder_width(setup, area.width), area.height};
  area = cas_rect_inset(area, encoder.width, 0, 0, 0);
  CasRect room = cas_rect_inset(area, 0.3 * area.width, 0, 0, 0);
  g_autoptr(CasDiagram) diagram = cas_diagram_new(
      view.network, setup->encoding,
      view.network->sketch ? cas_cascade_room_for_large(room, scene->zoom) : cas_cascade_room(room),
      view.change ? view.change->weights : NULL);
  view.diagram = diagram;
  measure_labels(&view, canvas);
  view.hidden_radius = cas_lay_out_cascade(
      diagram, cas_rect_inset(area, view.label_widths[0] + 14, 0, view.label_widths[1] + 16, 0),
      growing ? scene->arrival : 1);
  if (diagram->first_output > diagram->first_hidden && (view.by_region || growing))
    view.newest = diagram->first_output - 1;
  view.hovered = find_hovered(&view, canvas);
  view.first_link =
      MAX((int)diagram->links->len - (canvas->for_print ? MAX_PRINT_LINKS : MAX_SCREEN_LINKS), 0);

  cas_clip(canvas, canvas->area);
  if (encoder.width > 0) {
    /* The funnel points at the bands of its code. */
    double middle = (diagram->bands[1].y + diagram->bands[diagram->first_hidden - 1].y) / 2;
    double reach = fmin(middle - area.y, area.y + area.height - middle);
    cas_draw_encoder(canvas, setup, (CasRect){encoder.x, middle - reach, encoder.width, 2 * reach},
                     FALSE);
  }
  draw_links(&view, canvas);
  for (int b = 0; b < diagram->n_bands; b++)
    draw_node(&view, canvas, b);
  if (view.by_region)
    draw_region_tags(&view, canvas);
  cairo_restore(canvas->cr);
  draw_caption(&view, canvas, caption);
  if (view.hovered >= 0)
    read_out_band(&view, canvas);
}

/* What the latest step of pruning took out. It has no network outside pruning. */
static CasChange latest_removal(const CasScene *scene) {
  CasNetwork *steps[2] = {0}; /* after and before */
  for (int i = scene->frame; i >= 0 && !steps[1]; i--) {
    const CasEvent *event = &cas_history_frame(&scene->run->history, i)->event;
    if (event->kind == CAS_EVENT_PRUNED && event->network->mask)
      steps[steps[0] != NULL] = event->network;
    else if (event->kind != CAS_EVENT_TRAINING)
      break;
  }
  if (!steps[1] || steps[0]->n_weights != steps[1]->n_weights)
    return (CasChange){0};
  CasChange change = {cas_network_ref(steps[1]), g_new0(gint8, steps[1]->n_weights),
                      g_new0(gint8, steps[1]->n_nodes)};
  for (int w = 0; w < steps[1]->n_weights; w++)
    change.weights[w] = (gint8)(steps[0]->mask[w] - steps[1]->mask[w]);
  for (int node = 0; node < steps[1]->n_nodes; node++)
    change.nodes[node] = cas_network_uses_node(steps[0], node) ? 0 : -1;
  return change;
}

void cas_paint_topology(CasCanvas *canvas, const CasScene *scene) {
  g_auto(CasChange) removal = latest_removal(scene);
  paint(canvas, removal.united ? (View){scene, removal.united, .change = &removal}
                               : (View){scene, .network = cas_scene_frame(scene)->event.network});
}

void cas_paint_regions(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, (View){scene, cas_scene_frame(scene)->event.network, .by_region = TRUE});
}

void cas_paint_individual(CasCanvas *canvas, const CasScene *scene) {
  const CasIndividual *individual = cas_scene_individual(scene);
  g_auto(CasChange) change = cas_change_of(individual);
  paint(canvas, (View){scene, change.united, .individual = individual,
                       .change = individual->origin >= CAS_ORIGIN_NODE_DELETION ? &change : NULL});
}
