/* The network as nodes and links, coloured by sign, by Casper's regions, or by what a mutation
 * changed. */
#include "algorithms/epnet/genome.h"
#include "figures/cascade-layout.h"
#include "figures/committee.h"
#include "figures/contest.h"
#include "figures/encoder-view.h"
#include "figures/legend.h"
#include "figures/member-views.h"
#include "figures/painters.h"
#include "figures/response.h"
#include "network/cascade.h"
#include "network/steps.h"
#include "network/trim.h"

/* Beyond these, the weakest links are left out: they would be slow to draw and no help to see. */
#define MAX_SCREEN_LINKS 450
#define MAX_PRINT_LINKS 4000
#define MAX_LINKS_AMONG_MAPS 120
/* With more than this, a brief view draws only a few links into each unit, and one out of it. */
#define MAX_BRIEF_LINKS 70
#define MAX_BRIEF_RADIUS 10
#define MAX_LABEL_SHARE 0.2
#define MIN_NUMBERED_RADIUS 5.5
#define MIN_HEIGHT_FOR_POOL 120
#define MIN_LABELLED_LANE 260

typedef struct {
  const CasScene *scene;
  const CasNetwork *network;
  gboolean by_region;
  const CasIndividual *individual; /* or NULL */
  const CasChange *change;         /* NULL unless a mutation or pruning changed the structure */
  const CasMemberView *member;     /* for a brief view; otherwise NULL */
  CasDiagram *diagram;
  CasResponses responses;
  double hidden_radius;
  double label_widths[2]; /* of inputs and of outputs */
  int first_new, n_new;   /* the bands that are drawn as new */
  int hovered;            /* a band, or -1 */
  int focus;              /* the hovered band, or else the selected unit's, or -1 */
  gboolean *is_chief;     /* for each link; NULL where all are drawn */
  int n_drawn;            /* links */
  CasUnits units;         /* of the network whose outputs are mapped */
  const CasMaps *maps;    /* NULL where units are drawn as dots */
  CasRect winner;         /* where the newest unit comes from; it has no width if nowhere */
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

static gboolean is_new(const View *view, int index) {
  return index >= view->first_new && index < view->first_new + view->n_new;
}

/* From 0 to 1. The units of a block arrive one after another. */
static double arrival_of(const View *view, int index) {
  double arrived = view->scene->arrival * view->n_new - (index - view->first_new);
  return is_new(view, index) ? CLAMP(arrived, 0, 1) : 1;
}

/* A hidden band's number among `units`, from 1; 0 for several, or one that a mutation removed. */
static int unit_of(const View *view, int index) {
  const CasBand *band = &view->diagram->bands[index];
  if (band->kind != CAS_BAND_HIDDEN || band->n_nodes > 1)
    return 0;
  int unit = band->first_node - view->units.first_node + 1;
  for (int node = 0; view->individual && view->change && node <= band->first_node; node++)
    if (view->change->nodes[node] < 0)
      unit = node == band->first_node ? 0 : unit - 1;
  return unit;
}

static double radius_of(const View *view, int index) {
  const CasDiagram *diagram = view->diagram;
  if (diagram->bands[index].kind == CAS_BAND_HIDDEN)
    return view->hidden_radius * (view->winner.width > 0 ? 1 : 0.3 + 0.7 * arrival_of(view, index));
  int first = index < diagram->first_hidden ? 0 : diagram->first_output;
  double spacing =
      first + 1 < diagram->n_bands ? diagram->bands[first + 1].y - diagram->bands[first].y : 100;
  return fmin(0.36 * spacing, (first == 0 ? 8 : 10) - (view->member ? 3 : 0));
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

static gboolean is_bundled(const View *view) {
  return view->network->sketch && (!view->member || !view->network->weights);
}

static void draw_link(const View *view, CasCanvas *canvas, const CasLink *link, double crowding) {
  const CasTheme *theme = canvas->theme;
  CasColour colour = link->weight < 0 && !is_bundled(view) ? theme->negative : theme->positive;
  double alpha = 0.14 + 0.6 * pow(link->emphasis, 0.7);
  double width = 0.6 + 2.8 * link->emphasis * crowding;
  if (link->to >= view->diagram->first_output && link->from >= view->diagram->first_hidden) {
    alpha = fmax(alpha, 0.4);
    width = fmax(width, 1);
  }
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
  if (view->focus >= 0)
    alpha = link->from == view->focus || link->to == view->focus ? 0.5 + alpha / 2 : alpha / 5;
  alpha *= fmin(arrival_of(view, link->from), arrival_of(view, link->to));
  trace_link(view, canvas, link);
  cas_set_colour(canvas, colour, alpha);
  cairo_set_line_width(canvas->cr, width);
  cas_set_dash(canvas, link->change < 0);
  cairo_stroke(canvas->cr);
  cas_set_dash(canvas, 0);
}

static gboolean stands_out(const View *view, const CasLink *link) {
  return link->change != 0 || link->from == view->focus || link->to == view->focus ||
         (view->by_region && view->n_new > 0 && region_of(view, link) != CAS_REGION_L3);
}

static void draw_links(const View *view, CasCanvas *canvas) {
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

static CasRect box_of(const View *view, int index) {
  const CasBand *band = &view->diagram->bands[index];
  double radius = radius_of(view, index);
  return (CasRect){round(band->x - radius), round(band->y - radius), floor(2 * radius),
                   floor(2 * radius)};
}

/* 1 for a band that is new or was added, and -1 for one that was removed. */
static int change_of(const View *view, int index) {
  const CasBand *band = &view->diagram->bands[index];
  int change = is_new(view, index);
  for (int i = 0; view->change && band->kind == CAS_BAND_HIDDEN && i < band->n_nodes; i++)
    change += view->change->nodes[band->first_node + i];
  return change;
}

/* A pool's winner travels from its place among the candidates. */
static void draw_mapped_unit(const View *view, CasCanvas *canvas, int index) {
  const CasTheme *theme = canvas->theme;
  CasRect box = box_of(view, index);
  double away = view->winner.width > 0 ? 1 - arrival_of(view, index) : 0;
  box = (CasRect){box.x + away * (view->winner.x - box.x), box.y + away * (view->winner.y - box.y),
                  box.width + away * (view->winner.width - box.width),
                  box.height + away * (view->winner.height - box.height)};
  int unit = unit_of(view, index);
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

static void draw_node(const View *view, CasCanvas *canvas, int index) {
  const CasTheme *theme = canvas->theme;
  const CasBand *band = &view->diagram->bands[index];
  double radius = radius_of(view, index);
  double arrival = arrival_of(view, index);
  if (arrival == 0 && index > view->first_new)
    return;
  if (unit_of(view, index) > 0 && view->units.network->weights)
    cas_add_unit_target(canvas, box_of(view, index), unit_of(view, index));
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

/* Where a layer's maps stand in several lanes, a ground shows that they are one layer. */
static void draw_layer_grounds(const View *view, CasCanvas *canvas) {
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

static double label_size(const View *view) {
  return view->member || view->diagram->first_hidden > 12 ? CAS_SMALL_TEXT_SIZE : CAS_TEXT_SIZE;
}

static void draw_band(const View *view, CasCanvas *canvas, int index) {
  const CasBand *band = &view->diagram->bands[index];
  if (cas_band_has_response(&view->responses, band))
    cas_draw_response(canvas, &view->responses, band, cas_response_box(view->diagram, band));
  else
    draw_node(view, canvas, index);
  gboolean is_output = band->kind == CAS_BAND_OUTPUT;
  if (band->kind == CAS_BAND_HIDDEN || view->label_widths[is_output] == 0)
    return;
  double gap = cas_band_has_response(&view->responses, band) ? CAS_RESPONSE_WIDTH + 4
                                                             : radius_of(view, index) + 5;
  /* A label without a curve may take the curve's place. */
  double spare = !is_output && view->responses.swing > 0 ? CAS_RESPONSE_WIDTH + 4 - gap : 0;
  cas_diagram_draw_label(view->diagram, band, canvas, band->x + (is_output ? gap : -gap), band->y,
                         (CasTextStyle){!is_output, 0.5, label_size(view),
                                        .max_width = view->label_widths[is_output] + spare});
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
  if (is_bundled(view) && !view->by_region) {
    cas_draw_legend(canvas, bundles, G_N_ELEMENTS(bundles));
    return;
  }
  const CasLegendEntry brief[] = {{_("Positive"), CAS_SWATCH_LINE, theme->positive, 0},
                                  {_("Negative"), CAS_SWATCH_LINE, theme->negative, 0},
                                  {cas_responses_label(), .swatch = CAS_SWATCH_NONE}};
  if (view->responses.swing > 0) {
    cas_draw_legend(canvas, brief, G_N_ELEMENTS(brief));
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
  int units = cas_network_hidden_units(view->units.network);
  int connections = cas_network_connections(view->units.network);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, g_dngettext(GETTEXT_PACKAGE, "%d hidden unit", "%d hidden units", units),
                  units);
  g_string_append(text, ", ");
  g_string_append_printf(
      text, g_dngettext(GETTEXT_PACKAGE, "%d connection", "%d connections", connections),
      connections);
  if (view->is_chief)
    g_string_append_printf(text, _(" (%d drawn)"), view->n_drawn);
  if (view->individual)
    g_string_append_printf(text, _(", fitness %.4g"), view->individual->fitness);
  if (view->diagram->n_layers > 0 &&
      view->diagram->first_output - view->diagram->first_hidden < units)
    g_string_append(text, _("; a square stands for several units"));
  if (view->maps)
    cas_draw_maps_caption(canvas, line, view->maps->plane, text->str);
  else
    cas_draw_text(
        canvas, line.x + line.width, line.y + line.height / 2, text->str,
        (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, line.width, .colour = &canvas->theme->muted});
}

static void measure_labels(View *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  double size = label_size(view);
  gboolean has_labels = !view->scene->is_lane || canvas->area.width >= MIN_LABELLED_LANE;
  for (int b = 0; has_labels && b < diagram->n_bands; b++) {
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

static int find_selected(const View *view) {
  for (int b = 0; view->scene->unit > 0 && b < view->diagram->n_bands; b++)
    if (unit_of(view, b) == view->scene->unit)
      return b;
  return -1;
}

static int find_hovered(const View *view, const CasCanvas *canvas) {
  for (int b = 0; cas_pointer_in(canvas, canvas->area) && b < view->diagram->n_bands; b++) {
    const CasBand *band = &view->diagram->bands[b];
    if (fmax(fabs(band->x - canvas->pointer_x), fabs(band->y - canvas->pointer_y)) <=
        radius_of(view, b) + 1)
      return b;
  }
  return -1;
}

static CasDiagramRoom find_room(const View *view, CasRect area, gboolean has_maps) {
  if (is_bundled(view))
    return cas_cascade_room_for_large(area, view->scene->zoom);
  CasDiagramRoom room =
      view->member ? cas_cascade_room_for_brief(area, view->scene->zoom) : cas_cascade_room(area);
  if (has_maps)
    room.hidden = room.layer = G_MAXINT16;
  return room;
}

/* In a brief view, all bands of the newest block; otherwise the last band. */
static void mark_new(View *view) {
  const CasDiagram *diagram = view->diagram;
  int first_node = cas_cascade_first_newest(view->network);
  view->first_new = diagram->first_output;
  while (view->first_new > diagram->first_hidden &&
         (view->n_new == 0 ||
          (view->member && diagram->bands[view->first_new - 1].first_node >= first_node))) {
    view->first_new--;
    view->n_new++;
  }
}

static void choose_links(View *view, const CasCanvas *canvas) {
  int count = (int)view->diagram->links->len;
  int most = view->member                                 ? MAX_BRIEF_LINKS
             : canvas->for_print && !view->scene->is_lane ? MAX_PRINT_LINKS
             : view->maps                                 ? MAX_LINKS_AMONG_MAPS
                                                          : MAX_SCREEN_LINKS;
  if (count > most)
    view->is_chief = cas_diagram_chief_links(view->diagram, view->member ? 0 : most);
  for (int i = 0; i < count; i++)
    view->n_drawn += !view->is_chief || view->is_chief[i];
}

/* The pool keeps its place for as long as the network grows, so that nothing jumps. A still picture
 * of a finished size has no need of it. */
static void draw_pool(View *view, CasCanvas *canvas) {
  const CasScene *scene = view->scene;
  const CasEvent *event = &cas_scene_frame(scene)->event;
  gboolean is_still = canvas->for_print && !scene->is_lane && event->kind == CAS_EVENT_SIZE_TRAINED;
  if (!scene->run->setup->algorithm->has_candidates || event->network->mask || is_still ||
      canvas->area.height < MIN_HEIGHT_FOR_POOL)
    return;
  CasRect strip = cas_rect_take_bottom(&canvas->area, CLAMP(0.2 * canvas->area.height, 32, 84));
  CasContest contest = cas_scene_contest(scene);
  if (contest.event)
    view->winner = cas_draw_contest(canvas, scene, &contest, strip);
  if (contest.is_training)
    view->winner = (CasRect){0};
}

static void lay_out(View *view, CasCanvas *canvas, CasRect area, gboolean growing,
                    gboolean has_maps) {
  measure_labels(view, canvas);
  if (view->by_region || growing)
    mark_new(view);
  double indent = view->responses.swing > 0 ? CAS_RESPONSE_WIDTH + 4 : 14;
  double pending = growing ? view->n_new * (1 - view->scene->arrival) : 0;
  area = cas_rect_inset(area, view->label_widths[0] + indent, 0, view->label_widths[1] + 16, 0);
  view->hidden_radius = cas_lay_out_cascade(view->diagram, area, pending);
  if (view->member)
    view->hidden_radius = fmin(view->hidden_radius, MAX_BRIEF_RADIUS);
  if (!has_maps)
    return;
  view->hidden_radius = cas_spread_for_maps(view->diagram, area, pending) / 2;
  view->maps = cas_maps_of(canvas, view->scene, view->units.network, view->units.first_node,
                           view->units.n_units, 2 * view->hidden_radius);
}

/* Where a mutation or pruning is shown, the drawn network also has what was removed. */
static CasUnits units_of(const View *view) {
  const CasNetwork *network = view->member       ? view->network
                              : view->individual ? view->individual->trained.network
                                                 : cas_scene_frame(view->scene)->event.network;
  int n_steps = view->member ? cas_count_steps(network) : 0;
  return (CasUnits){network, network->n_inputs + n_steps,
                    cas_network_hidden_units(network) - n_steps};
}

/* Returns whether it drew every link. */
static gboolean paint(CasCanvas *canvas, View view) {
  const CasScene *scene = view.scene;
  gboolean growing = scene->run->setup->algorithm->grows && !view.change &&
                     cas_scene_frame(scene)->event.kind != CAS_EVENT_FINISHED;
  const CasSetup *setup = scene->run->setup;
  if (cas_scene_frame(scene)->event.kind == CAS_EVENT_ENCODING) {
    cas_draw_encoder(canvas, setup, canvas->area, TRUE);
    return TRUE;
  }
  view.units = units_of(&view);
  /* A brief view's legend depends on its diagram, and its caller draws a caption of its own. */
  if (!view.member && !scene->is_lane)
    draw_legend(&view, canvas);
  CasRect caption = cas_rect_take_bottom(&canvas->area, scene->is_lane ? 0 : CAS_LINE_HEIGHT);
  CasRect whole = canvas->area;
  if (growing)
    draw_pool(&view, canvas);
  CasRect area = cas_scene_zoomed(
      scene, cas_rect_inset(canvas->area, 0, view.member ? 4 + CAS_LINE_HEIGHT : 4, 0, 0));
  double encoder_width = cas_encoder_width(setup, area.width);
  CasRect room = cas_rect_inset(area, encoder_width + 0.3 * (area.width - encoder_width), 0, 0, 0);
  gboolean has_maps = !is_bundled(&view) && !cas_units_objection(scene, view.units) &&
                      view.units.n_units <= cas_room_for_maps(room);
  g_autoptr(CasDiagram) diagram =
      cas_diagram_new(view.network, setup->encoding, find_room(&view, room, has_maps),
                      view.change ? view.change->weights : NULL);
  view.diagram = diagram;
  if (view.member && !scene->is_lane) {
    view.responses = cas_responses_of(canvas, setup->encoding, view.member->model, diagram);
    draw_legend(&view, canvas);
    whole = canvas->area;
  }
  area = cas_scene_zoomed(scene, cas_rect_inset(canvas->area, 0, 4, 0, 0));
  CasRect encoder = {area.x, area.y, encoder_width, area.height};
  area = cas_rect_inset(area, encoder.width, 0, 0, 0);
  lay_out(&view, canvas, area, growing, has_maps);
  view.hovered = find_hovered(&view, canvas);
  view.focus = view.hovered >= 0 ? view.hovered : find_selected(&view);
  choose_links(&view, canvas);
  g_autofree gboolean *is_chief = view.is_chief;

  cas_clip(canvas, scene->zoom > 1 ? canvas->area : whole);
  if (encoder.width > 0) {
    /* The funnel points at the bands of its code. */
    double middle = (diagram->bands[1].y + diagram->bands[diagram->first_hidden - 1].y) / 2;
    double reach = fmin(middle - area.y, area.y + area.height - middle);
    cas_draw_encoder(canvas, setup, (CasRect){encoder.x, middle - reach, encoder.width, 2 * reach},
                     FALSE);
  }
  draw_links(&view, canvas);
  if (view.maps && diagram->n_layers > 0)
    draw_layer_grounds(&view, canvas);
  for (int b = 0; b < diagram->n_bands; b++)
    draw_band(&view, canvas, b);
  if (view.by_region)
    draw_region_tags(&view, canvas);
  cairo_restore(canvas->cr);
  if (!view.member && !scene->is_lane)
    draw_caption(&view, canvas, caption);
  else if (view.maps && !scene->is_lane)
    cas_draw_maps_caption(canvas, caption, view.maps->plane, NULL);
  if (view.hovered >= 0)
    read_out_band(&view, canvas);
  return !is_chief;
}

gboolean cas_draw_units(CasCanvas *canvas, const CasMemberView *view) {
  return paint(canvas, (View){view->scene, view->network, .member = view});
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
  if (!steps[1] || steps[0]->n_weights != steps[1]->n_weights ||
      steps[1]->n_nodes != cas_scene_frame(scene)->event.network->n_nodes)
    return (CasChange){0};
  CasChange change = {cas_network_ref(steps[1]), g_new0(gint8, steps[1]->n_weights),
                      g_new0(gint8, steps[1]->n_nodes)};
  for (int w = 0; w < steps[1]->n_weights; w++)
    change.weights[w] = (gint8)(steps[0]->mask[w] - steps[1]->mask[w]);
  g_autofree gboolean *is_used = cas_network_used_nodes(steps[0]);
  for (int node = 0; node < MIN(steps[0]->n_nodes, steps[1]->n_nodes); node++)
    change.nodes[node] = is_used[node] ? 0 : -1;
  return change;
}

void cas_paint_topology(CasCanvas *canvas, const CasScene *scene) {
  if (cas_scene_has_members(scene)) {
    cas_paint_committee(canvas, scene);
    return;
  }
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
