#pragma once

#include "algorithms/event.h"

/* A point of the learning curves. */
typedef struct {
  int epoch;
  int hidden_units;
  CasMeasures measures;
} CasPoint;

/* A moment of a run. Reference-counted and never changed once shared. */
typedef struct {
  CasEvent event;
  double seconds; /* of training, up to here */
  /* Where a size is finished, on the run's shown rows; otherwise NULL. */
  GArray *confusion;   /* CasConfusion, for classification */
  GArray *predictions; /* float, n_outputs for each row of the run's `actual`, for regression */
} CasFrame;

CasFrame *cas_frame_new(const CasEvent *event);
CasFrame *cas_frame_ref(CasFrame *frame);
void cas_frame_unref(CasFrame *frame);

static inline gboolean cas_frame_is_structural(const CasFrame *frame) {
  return frame->event.kind >= CAS_EVENT_UNIT_ADDED;
}

/* The record that the live view, the replay and a saved run all read. It stays bounded by dropping
 * every other point or frame when full; structural frames and the newest entries always stay. */
typedef struct {
  GArray *points;    /* CasPoint, by epoch */
  GPtrArray *frames; /* CasFrame, by epoch */
  int point_spacing; /* in epochs */
  int frame_spacing;
} CasHistory;

#define CAS_MAX_POINTS 4000
#define CAS_MAX_PLAIN_FRAMES 1000
/* Large networks get fewer plain frames, so that their weights stay within this. */
#define CAS_MAX_PLAIN_FRAME_BYTES (32 << 20)

void cas_history_init(CasHistory *history);
void cas_history_init_copy(CasHistory *history, const CasHistory *from);
void cas_history_clear(CasHistory *history);

void cas_history_add_point(CasHistory *history, const CasPoint *point);

/* Takes the reference. */
void cas_history_add_frame(CasHistory *history, CasFrame *frame);

static inline const CasFrame *cas_history_frame(const CasHistory *history, int index) {
  return history->frames->pdata[index];
}

static inline const CasPoint *cas_history_point(const CasHistory *history, int index) {
  return &g_array_index(history->points, CasPoint, index);
}

/* Untranslated names, in the order of CasEventKind and NULL-terminated. */
extern const char *const cas_event_ids[];

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasFrame, cas_frame_unref)
