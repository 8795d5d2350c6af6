#include "figures/contest.h"

#include "core/error.h"
#include "figures/memo.h"

#define LABEL_WIDTH 76
#define MIN_LABELLED_WIDTH 330
#define BAR_HEIGHT 5
#define GAP 6
#define MIN_PITCH 20

static const CasEvent *event_at(const CasScene *scene, int index) {
  return &cas_history_frame(&scene->run->history, index)->event;
}

static int latest_search(const CasScene *scene) {
  const CasEvent *shown = event_at(scene, scene->frame);
  int kept =
      shown->kind == CAS_EVENT_FINISHED ? cas_network_hidden_units(shown->network) : G_MAXINT;
  for (int index = scene->frame; index >= 0; index--) {
    const CasEvent *event = event_at(scene, index);
    if (event->kind == CAS_EVENT_SEARCHING && event->n_scores > 0 &&
        cas_network_hidden_units(event->network) < MAX(kept, 1))
      return index;
  }
  return -1;
}

CasContest cas_scene_contest(const CasScene *scene) {
  int search = latest_search(scene);
  if (search < 0)
    return (CasContest){0};
  const CasEvent *event = event_at(scene, search);
  CasContest contest = {event, search == scene->frame,
                        .unit = cas_network_hidden_units(event->network) + 1};
  for (int c = 1; c < event->n_scores; c++)
    contest.leader = event->scores[c] > event->scores[contest.leader] ? c : contest.leader;
  for (int index = search; index < (int)scene->run->history.frames->len &&
                           event_at(scene, index)->kind == CAS_EVENT_SEARCHING;
       index++)
    for (int c = 0; c < event_at(scene, index)->n_scores; c++)
      contest.top_score = fmax(contest.top_score, event_at(scene, index)->scores[c]);
  return contest;
}

/* The cascade with the candidates in place of its outputs. */
static CasNetwork *with_candidates(const CasEvent *event) {
  const CasNetwork *cascade = event->network;
  int n_sources = cascade->n_nodes - cascade->n_outputs;
  CasNetwork *network = cas_network_new(cascade->n_inputs, event->n_scores);
  g_autofree int *places = g_new0(int, cascade->n_nodes);
  for (int input = 0; input < cascade->n_inputs; input++)
    places[input] = input;
  for (const CasGroup *group = cascade->groups; group->first_node < n_sources; group++)
    cas_network_add_placed(network, cascade, group, places);
  const float *row = (const float *)event->candidates->data;
  for (int c = 0; c < event->n_scores; c++, row += cas_candidate_floats(cascade)) {
    cas_network_add_group(network, 1, (CasActivation)row[0], 0, n_sources);
    memcpy(cas_network_weights_into(network, n_sources + c), row + 1,
           (1 + n_sources) * sizeof(float));
  }
  return network;
}

const CasMaps *cas_contest_maps(CasCanvas *canvas, const CasScene *scene, const CasContest *contest,
                                double side) {
  const CasEvent *event = contest->event;
  if (!event->candidates || !event->network->weights)
    return NULL;
  CasMemoKey key = {event->network, "candidates", .index = event->epoch};
  const CasNetwork *network = cas_memo_find(canvas, key);
  if (!network)
    network = cas_memo_keep(canvas, key, with_candidates(event), (GDestroyNotify)cas_network_unref);
  return cas_maps_of(canvas, scene, network, network->n_nodes - event->n_scores, event->n_scores,
                     side);
}

static void draw_label(CasCanvas *canvas, const CasContest *contest, int n_shown, CasRect box) {
  g_autofree char *place = g_strdup_printf(_("for unit %d"), contest->unit);
  g_autofree char *part = g_strdup_printf(_("%d of %d"), n_shown, contest->event->n_scores);
  const char *const lines[] = {contest->is_training ? _("Candidates") : _("Winner"), place, part};
  int count = n_shown < contest->event->n_scores && box.height >= 36 ? 3 : 2;
  for (int i = 0; i < count; i++)
    cas_draw_text(canvas, box.x, box.y + box.height / 2 + 12 * (i - (count - 1) / 2.0), lines[i],
                  (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, box.width, .bold = i == 0,
                                 .colour = i > 0 ? &canvas->theme->muted : NULL});
}

CasRect cas_draw_contest(CasCanvas *canvas, const CasScene *scene, const CasContest *contest,
                         CasRect area) {
  const CasTheme *theme = canvas->theme;
  const CasEvent *event = contest->event;
  CasRect label = {area.x, area.y, area.width >= MIN_LABELLED_WIDTH ? LABEL_WIDTH : 0, area.height};
  area = cas_rect_inset(area, label.width + 2, 3, 0, 0);
  int count = (int)CLAMP(area.width / fmax(MIN_PITCH, 0.6 * area.height), 1, event->n_scores);
  double pitch = fmin(area.width / count, 1.5 * area.height);
  double side = floor(fmax(fmin(pitch - GAP, area.height - BAR_HEIGHT - 3), 1));
  const CasMaps *maps = cas_contest_maps(canvas, scene, contest, side);
  if (label.width > 0)
    draw_label(canvas, contest, count, label);

  CasRect leader = {0};
  for (int place = 0; place < count; place++) {
    /* Where not all fit, the last place is the leader's. */
    int c = place == count - 1 ? MAX(contest->leader, place) : place;
    gboolean leads = c == contest->leader;
    CasRect box = {round(area.x + place * pitch), round(area.y), side, side};
    CasRect bar = {box.x - 1, box.y + side + 3, side + 2, BAR_HEIGHT};
    cas_draw_map(canvas, maps, maps ? maps->first_node + c : 0, box);
    cas_frame_map(canvas, box, leads ? theme->highlight : theme->muted, leads ? 2 : 1);
    cas_fill_rect(canvas, bar, theme->grid);
    bar.width *= fmin(fmax(event->scores[c] / contest->top_score, 0), 1);
    cas_fill_rect(canvas, bar, leads ? theme->highlight : theme->muted);
    if (!contest->is_training && !leads) {
      cairo_rectangle(canvas->cr, box.x - 1, box.y - 1, side + 2, side + BAR_HEIGHT + 4);
      cas_set_colour(canvas, theme->paper, 0.7);
      cairo_fill(canvas->cr);
    }
    leader = leads ? box : leader;
    if (cas_pointer_in(canvas, cas_rect_inset(box, 0, 0, 0, -BAR_HEIGHT - 3)))
      cas_set_readout(canvas, _("Candidate %d\nScore: %.4g"), c + 1, event->scores[c]);
  }
  return leader;
}
