#include "run/history.h"

#define MIN_PLAIN_FRAMES 8
#define MAX_SKETCHED_FRAMES 400
/* Plain frames of heavy networks lie further apart, or they would be most of a saved run. */
#define BYTES_AN_EPOCH 1024

const char *const cas_event_ids[] = {"encoding",   "training",     "searching",
                                     "unit-added", "size-trained", "milestone",
                                     "pruned",     "finished",     NULL};

CasFrame *cas_frame_new(const CasEvent *event) {
  CasFrame *frame = g_atomic_rc_box_new0(CasFrame);
  frame->event = *event;
  frame->event.network = cas_network_ref(event->network);
  frame->event.scores = g_memdup2(event->scores, event->n_scores * sizeof(float));
  if (event->candidates)
    g_array_ref(event->candidates);
  if (event->population)
    cas_population_ref(event->population);
  return frame;
}

CasFrame *cas_frame_ref(CasFrame *frame) {
  return g_atomic_rc_box_acquire(frame);
}

static void clear_frame(gpointer data) {
  CasFrame *frame = data;
  cas_network_unref(frame->event.network);
  g_free(frame->event.scores);
  g_clear_pointer(&frame->event.candidates, g_array_unref);
  g_clear_pointer(&frame->event.population, cas_population_unref);
  g_clear_pointer(&frame->confusion, g_array_unref);
  g_clear_pointer(&frame->predictions, g_array_unref);
}

void cas_frame_unref(CasFrame *frame) {
  g_atomic_rc_box_release_full(frame, clear_frame);
}

static GPtrArray *new_frames(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)cas_frame_unref);
}

void cas_history_init(CasHistory *history) {
  *history =
      (CasHistory){.points = g_array_new(FALSE, FALSE, sizeof(CasPoint)), .frames = new_frames()};
}

void cas_history_init_copy(CasHistory *history, const CasHistory *from) {
  *history = *from;
  history->points = g_array_copy(from->points);
  history->frames = new_frames();
  for (guint i = 0; i < from->frames->len; i++)
    g_ptr_array_add(history->frames, cas_frame_ref(from->frames->pdata[i]));
}

void cas_history_clear(CasHistory *history) {
  g_array_unref(history->points);
  g_ptr_array_unref(history->frames);
}

/* Each size keeps its first and last point, so the curves still show where units came in. */
static gboolean point_is_needed(const CasPoint *before, const CasPoint *point,
                                const CasPoint *after, int spacing) {
  return point->epoch - before->epoch >= spacing || point->hidden_units != before->hidden_units ||
         point->hidden_units != after->hidden_units;
}

static void thin_points(CasHistory *history) {
  CasPoint *points = (CasPoint *)history->points->data;
  guint last = history->points->len - 1;
  guint kept = 1;
  history->point_spacing = MAX(2 * history->point_spacing, 2 * CAS_CHECK_EVERY);
  for (guint i = 1; i <= last; i++)
    if (i == last ||
        point_is_needed(&points[kept - 1], &points[i], &points[i + 1], history->point_spacing))
      points[kept++] = points[i];
  g_array_set_size(history->points, kept);
}

void cas_history_add_point(CasHistory *history, const CasPoint *point) {
  int count = (int)history->points->len;
  if (count >= 2 &&
      !point_is_needed(cas_history_point(history, count - 2), cas_history_point(history, count - 1),
                       point, history->point_spacing))
    g_array_set_size(history->points, count - 1);
  g_array_append_vals(history->points, point, 1);
  if (history->points->len > CAS_MAX_POINTS)
    thin_points(history);
}

static double bytes_of(const CasNetwork *network) {
  return network->sketch ? 0
                         : (double)network->n_weights * (1 + !!network->sources + !!network->ties) *
                               sizeof(float);
}

/* The frame before a new unit holds the pool's final scores. */
static gboolean frame_is_needed(const CasHistory *history, int index) {
  const CasFrame *frame = cas_history_frame(history, index);
  return cas_frame_is_structural(frame) ||
         cas_history_frame(history, index + 1)->event.kind == CAS_EVENT_UNIT_ADDED ||
         frame->event.epoch - cas_history_frame(history, index - 1)->event.epoch >=
             MAX(history->frame_spacing, (int)(bytes_of(frame->event.network) / BYTES_AN_EPOCH));
}

/* A plain frame's part of the room for them all. Auto shows networks of very different sizes. */
static double room_for(const CasEvent *event) {
  const CasNetwork *network = event->network;
  double pool = event->candidates ? (double)event->candidates->len * sizeof(float) : 0;
  return MAX((bytes_of(network) + pool) / CAS_MAX_PLAIN_FRAME_BYTES,
             1.0 / (network->sketch ? MAX_SKETCHED_FRAMES : CAS_MAX_PLAIN_FRAMES));
}

static gboolean has_too_many_frames(const CasHistory *history) {
  double taken = 0;
  int count = 0;
  for (guint i = 0; i < history->frames->len; i++) {
    const CasFrame *frame = history->frames->pdata[i];
    taken += cas_frame_is_structural(frame) ? 0 : room_for(&frame->event);
    count += !cas_frame_is_structural(frame);
  }
  return count > MIN_PLAIN_FRAMES && taken > 1;
}

void cas_history_add_frame(CasHistory *history, CasFrame *frame) {
  int count = (int)history->frames->len;
  g_ptr_array_add(history->frames, frame);
  if (count >= 2 && !frame_is_needed(history, count - 1))
    g_ptr_array_remove_index(history->frames, count - 1);
  while (history->frame_spacing <= frame->event.epoch / 2 && has_too_many_frames(history)) {
    history->frame_spacing = MAX(2 * history->frame_spacing, 2);
    for (int i = 1; i < (int)history->frames->len - 1; i++)
      if (!frame_is_needed(history, i))
        g_ptr_array_remove_index(history->frames, i--);
  }
}
