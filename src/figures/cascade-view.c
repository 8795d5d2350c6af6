/* The network as nodes and links: where they stand, and in what order they are drawn. */
#include "figures/cascade-view.h"

#include "figures/cascade-layout.h"
#include "figures/committee.h"
#include "figures/contest.h"
#include "figures/encoder-view.h"
#include "figures/painters.h"
#include "figures/picture-band.h"
#include "network/steps.h"
#include "network/trim.h"

#define MAX_BRIEF_RADIUS 10
#define LOOP_SPACING 15
#define LOOPED_SHARE 0.62 /* of a unit's radius, to leave room for its ring */
#define LOOP_HEIGHT 20
#define MAX_OUTPUT_LABEL_SHARE 0.2
#define MAX_LABELS_SHARE 0.42 /* of both sides together */
#define MIN_HEIGHT_FOR_POOL 120
#define MIN_LANE_FOR_OUTPUT_LABELS 260

static double widest_label(const CasCascadeView *view, CasCanvas *canvas, int first, int end) {
  double width = 0;
  for (int b = first; b < end; b++)
    width =
        fmax(width,
             cas_text_width(canvas, view->diagram->bands[b].label, cas_band_label_size(view)) + 1);
  return width;
}

/* The inputs get what the outputs leave, whose names a race has in its legend too. */
static void measure_labels(CasCascadeView *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  double room = canvas->area.width;
  if (!view->scene->is_lane || room >= MIN_LANE_FOR_OUTPUT_LABELS)
    view->label_widths[1] =
        fmin(widest_label(view, canvas, diagram->first_output, diagram->n_bands),
             MAX_OUTPUT_LABEL_SHARE * room);
  view->label_widths[0] = fmin(widest_label(view, canvas, 0, diagram->first_hidden),
                               MAX_LABELS_SHARE * room - view->label_widths[1]);
}

static int find_selected(const CasCascadeView *view) {
  for (int b = 0; view->scene->unit > 0 && b < view->diagram->n_bands; b++)
    if (cas_band_unit(view, b) == view->scene->unit)
      return b;
  return -1;
}

static int find_hovered(const CasCascadeView *view, const CasCanvas *canvas) {
  for (int b = 0; cas_pointer_in(canvas, canvas->area) && b < view->diagram->n_bands; b++) {
    const CasBand *band = &view->diagram->bands[b];
    if (fmax(fabs(band->x - canvas->pointer_x), fabs(band->y - canvas->pointer_y)) <=
        cas_band_radius(view, b) + 1)
      return b;
  }
  return -1;
}

static CasDiagramRoom find_room(const CasCascadeView *view, CasRect area, gboolean has_maps) {
  if (cas_links_are_bundled(view))
    return cas_cascade_room_for_large(area, view->scene->zoom);
  CasDiagramRoom room =
      view->member ? cas_cascade_room_for_brief(area, view->scene->zoom) : cas_cascade_room(area);
  if (has_maps)
    room.hidden = room.layer = G_MAXINT16;
  /* A ring says most of a single unit, so blocks stay whole for as long as their rings fit. */
  if (cas_network_has_memory(view->network)) {
    room.layer = (int)fmax(area.height / LOOP_SPACING, 1);
    if (view->network->n_groups - 1 <= MIN(room.hidden, CAS_MAX_DRAWN_LAYERS))
      room.hidden = G_MAXINT16;
  }
  return room;
}

/* In a brief view or a recurrent network, all bands of the newest block; otherwise the last band.
 */
static void mark_new(CasCascadeView *view) {
  const CasDiagram *diagram = view->diagram;
  int first_node = cas_cascade_first_newest(view->network);
  gboolean is_block = view->member || cas_network_has_memory(view->network);
  view->first_new = diagram->first_output;
  while (view->first_new > diagram->first_hidden &&
         (view->n_new == 0 ||
          (is_block && diagram->bands[view->first_new - 1].first_node >= first_node))) {
    view->first_new--;
    view->n_new++;
  }
}

/* The pool keeps its place for as long as the network grows, so that nothing jumps. A still picture
 * of a finished size has no need of it, and recurrent candidates have no maps to show. */
static void draw_pool(CasCascadeView *view, CasCanvas *canvas) {
  const CasScene *scene = view->scene;
  const CasEvent *event = &cas_scene_frame(scene)->event;
  gboolean is_still = canvas->for_print && !scene->is_lane && event->kind == CAS_EVENT_SIZE_TRAINED;
  if (!scene->run->setup->algorithm->has_candidates || event->network->mask || is_still ||
      scene->run->setup->algorithm->takes == CAS_TAKES_SEQUENCES ||
      canvas->area.height < MIN_HEIGHT_FOR_POOL)
    return;
  CasRect strip = cas_rect_take_bottom(&canvas->area, CLAMP(0.2 * canvas->area.height, 32, 84));
  CasContest contest = cas_scene_contest(scene);
  if (contest.event)
    view->winner = cas_draw_contest(canvas, scene, &contest, strip);
  if (contest.is_training)
    view->winner = (CasRect){0};
}

static void lay_out(CasCascadeView *view, CasCanvas *canvas, CasRect area, gboolean growing,
                    gboolean has_maps) {
  measure_labels(view, canvas);
  view->picture_width = cas_picture_band_width(view->diagram, area);
  if (view->by_region || growing)
    mark_new(view);
  double indent = view->responses.swing > 0 ? CAS_RESPONSE_WIDTH + 4 : 14;
  double pending = growing ? view->n_new * (1 - view->scene->arrival) : 0;
  double left = view->picture_width > 0 ? view->picture_width + 12 : view->label_widths[0] + indent;
  double top = cas_network_has_memory(view->network) ? fmin(LOOP_HEIGHT, 0.1 * area.height) : 0;
  area = cas_rect_inset(area, left, top, view->label_widths[1] + 16, 0);
  view->hidden_radius = cas_lay_out_cascade(view->diagram, area, pending);
  cas_make_room_for_picture(view->diagram, area, view->picture_width);
  if (cas_network_has_memory(view->network) && view->diagram->n_layers > 0)
    view->hidden_radius *= LOOPED_SHARE;
  if (view->member)
    view->hidden_radius = fmin(view->hidden_radius, MAX_BRIEF_RADIUS);
  if (!has_maps)
    return;
  view->hidden_radius = cas_spread_for_maps(view->diagram, area, pending) / 2;
  view->maps = cas_maps_of(canvas, view->scene, view->units.network, view->units.first_node,
                           view->units.n_units, 2 * view->hidden_radius);
}

/* Where a mutation or pruning is shown, the drawn network also has what was removed. */
static CasUnits units_of(const CasCascadeView *view) {
  const CasNetwork *network = view->member       ? view->network
                              : view->individual ? view->individual->trained.network
                                                 : cas_scene_frame(view->scene)->event.network;
  int n_steps = view->member ? cas_count_steps(network) : 0;
  return (CasUnits){network, network->n_inputs + n_steps,
                    cas_network_hidden_units(network) - n_steps};
}

/* Returns whether it drew every link. */
static gboolean paint(CasCanvas *canvas, CasCascadeView view) {
  const CasScene *scene = view.scene;
  gboolean growing = scene->run->setup->algorithm->grows && !view.change &&
                     cas_scene_frame(scene)->event.kind != CAS_EVENT_FINISHED;
  const CasSetup *setup = scene->run->setup;
  if (cas_scene_frame(scene)->event.kind == CAS_EVENT_ENCODING) {
    cas_draw_encoder(canvas, setup, canvas->area, TRUE);
    return TRUE;
  }
  view.units = units_of(&view);
  if (!view.by_region && !view.change && !view.individual &&
      cas_draw_class_weights(canvas, scene, view.network))
    return TRUE;
  /* A brief view's legend depends on its diagram, and its caller draws a caption of its own. */
  if (!view.member && !scene->is_lane)
    cas_draw_cascade_legend(&view, canvas);
  CasRect caption = cas_rect_take_bottom(&canvas->area, scene->is_lane ? 0 : CAS_LINE_HEIGHT);
  CasRect whole = canvas->area;
  if (growing)
    draw_pool(&view, canvas);
  CasRect area = cas_scene_zoomed(
      scene, cas_rect_inset(canvas->area, 0, view.member ? 4 + CAS_LINE_HEIGHT : 4, 0, 0));
  double encoder_width = cas_encoder_width(setup, area.width);
  CasRect room = cas_rect_inset(area, encoder_width + 0.3 * (area.width - encoder_width), 0, 0, 0);
  gboolean has_maps = !cas_links_are_bundled(&view) && !cas_units_objection(scene, view.units) &&
                      view.units.n_units <= cas_room_for_maps(room);
  g_autoptr(CasDiagram) diagram =
      cas_diagram_new(view.network, setup->encoding, find_room(&view, room, has_maps),
                      view.change ? view.change->weights : NULL);
  view.diagram = diagram;
  if (view.member && !scene->is_lane) {
    view.responses = cas_responses_of(canvas, setup->encoding, view.member->model, diagram);
    cas_draw_cascade_legend(&view, canvas);
    whole = canvas->area;
  }
  area = cas_scene_zoomed(scene, cas_rect_inset(canvas->area, 0, 4, 0, 0));
  CasRect encoder = {area.x, area.y, encoder_width, area.height};
  area = cas_rect_inset(area, encoder.width, 0, 0, 0);
  lay_out(&view, canvas, area, growing, has_maps);
  view.hovered = find_hovered(&view, canvas);
  view.focus = view.hovered >= 0 ? view.hovered : find_selected(&view);
  cas_choose_cascade_links(&view, canvas);
  g_autofree gboolean *is_chief = view.is_chief;

  cas_clip(canvas, scene->zoom > 1 ? canvas->area : whole);
  if (encoder.width > 0) {
    /* The funnel points at the bands of its code. */
    double middle = (diagram->bands[1].y + diagram->bands[diagram->first_hidden - 1].y) / 2;
    double reach = fmin(middle - area.y, area.y + area.height - middle);
    cas_draw_encoder(canvas, setup, (CasRect){encoder.x, middle - reach, encoder.width, 2 * reach},
                     FALSE);
  }
  cas_draw_cascade_links(&view, canvas);
  if (view.maps && diagram->n_layers > 0)
    cas_draw_layer_grounds(&view, canvas);
  for (int b = 0; b < diagram->n_bands; b++)
    cas_draw_cascade_band(&view, canvas, b);
  if (view.by_region)
    cas_draw_region_tags(&view, canvas);
  cairo_restore(canvas->cr);
  if (!view.member && !scene->is_lane)
    cas_draw_cascade_caption(&view, canvas, caption);
  else if (view.maps && !scene->is_lane)
    cas_draw_maps_caption(canvas, caption, view.maps->plane, NULL);
  if (view.hovered >= 0)
    cas_read_out_band(&view, canvas);
  return !is_chief;
}

gboolean cas_draw_units(CasCanvas *canvas, const CasMemberView *view) {
  return paint(canvas, (CasCascadeView){view->scene, view->network, .member = view});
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
  if (cas_scene_has_sheets(scene)) {
    cas_paint_sheets(canvas, scene);
    return;
  }
  if (cas_scene_has_members(scene)) {
    cas_paint_committee(canvas, scene);
    return;
  }
  g_auto(CasChange) removal = latest_removal(scene);
  paint(canvas, removal.united
                    ? (CasCascadeView){scene, removal.united, .change = &removal}
                    : (CasCascadeView){scene, .network = cas_scene_frame(scene)->event.network});
}

void cas_paint_regions(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, (CasCascadeView){scene, cas_scene_frame(scene)->event.network, .by_region = TRUE});
}

void cas_paint_individual(CasCanvas *canvas, const CasScene *scene) {
  const CasIndividual *individual = cas_scene_individual(scene);
  g_auto(CasChange) change = cas_change_of(individual);
  paint(canvas, (CasCascadeView){scene, change.united, .individual = individual,
                                 .change = individual->origin >= CAS_ORIGIN_NODE_DELETION ? &change
                                                                                          : NULL});
}
