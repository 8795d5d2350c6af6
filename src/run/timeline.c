#include "run/timeline.h"

#define SECONDS_PER_SIZE 1.1
#define SECONDS_PER_GENERATION 0.3
#define MIN_MOMENTS_PER_SECOND 20

typedef struct {
  const CasHistory *history;
  int index;
  int structural;
  const CasEvent *event, *previous;
  double moment;
} Walk;

static Walk start(const CasHistory *history) {
  return (Walk){history, .index = -1};
}

static gboolean next(Walk *walk) {
  if (walk->index + 1 == (int)walk->history->frames->len)
    return FALSE;
  const CasFrame *frame = cas_history_frame(walk->history, ++walk->index);
  walk->structural += cas_frame_is_structural(frame);
  walk->previous = walk->event;
  walk->event = &frame->event;
  walk->moment = (double)frame->event.epoch + walk->structural;
  return TRUE;
}

double cas_timeline_end(const CasHistory *history) {
  double end = 0;
  for (Walk walk = start(history); next(&walk);)
    end = walk.moment;
  return end;
}

CasTimelinePlace cas_timeline_locate(const CasHistory *history, double moment) {
  CasTimelinePlace place = {0, moment};
  for (Walk walk = start(history); next(&walk);) {
    if (walk.moment > moment) {
      place.epoch = MIN(place.epoch, walk.event->epoch);
      break;
    }
    place = (CasTimelinePlace){walk.index, moment - walk.structural};
  }
  return place;
}

double cas_timeline_next_size(const CasHistory *history, double moment) {
  for (Walk walk = start(history); next(&walk);)
    if (walk.event->kind >= CAS_EVENT_SIZE_TRAINED && walk.moment > moment)
      return walk.moment;
  return -1;
}

double cas_timeline_previous_size(const CasHistory *history, double moment) {
  double previous = -1;
  for (Walk walk = start(history); next(&walk) && walk.moment < moment;)
    if (walk.event->kind >= CAS_EVENT_SIZE_TRAINED)
      previous = walk.moment;
  return previous;
}

double cas_timeline_next_step(const CasHistory *history, double moment, CasStride stride) {
  for (Walk walk = start(history); next(&walk);)
    if (walk.moment > moment && cas_event_ends_step(walk.event, walk.previous, stride))
      return walk.moment;
  return -1;
}

double cas_timeline_previous_step(const CasHistory *history, double moment, CasStride stride) {
  if (stride == CAS_STRIDE_UNIT)
    return cas_timeline_previous_size(history, moment);
  double previous = -1;
  for (Walk walk = start(history); next(&walk) && walk.moment < moment;)
    if (cas_event_ends_step(walk.event, walk.previous, stride))
      previous = walk.moment;
  return previous;
}

double cas_timeline_advance(const CasHistory *history, double moment, double seconds) {
  double end = cas_timeline_end(history);
  while (seconds > 0 && moment < end) {
    double from = MAX(cas_timeline_previous_size(history, floor(moment) + 1), 0);
    double to = cas_timeline_next_size(history, moment);
    to = to < 0 ? end : to;
    const CasEvent *event =
        &cas_history_frame(history, cas_timeline_locate(history, moment).frame)->event;
    double pace = MAX((to - from) / (event->population ? SECONDS_PER_GENERATION : SECONDS_PER_SIZE),
                      MIN_MOMENTS_PER_SECOND);
    double needed = (to - moment) / pace;
    moment = needed <= seconds ? to : moment + pace * seconds;
    seconds -= needed;
  }
  return moment;
}
