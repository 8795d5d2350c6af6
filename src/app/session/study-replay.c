#include "app/session/study-replay.h"

#include "figures/race/timeline.h"

#define TICK_MILLISECONDS 40
/* After a stall the replay carries on where it was. */
#define MAX_TICK_SECONDS 0.25

struct _CasReplay {
  GObject parent;
  CasRace *race;
  double place;
  double speed;
  gboolean stays_at_end;
  guint ticker; /* while it plays */
  gint64 last_tick;
};

G_DEFINE_FINAL_TYPE(CasReplay, cas_replay, G_TYPE_OBJECT)

CasRace *cas_replay_get_race(CasReplay *self) {
  return self->race;
}

CasScene cas_replay_get_scene(CasReplay *self) {
  CasScene scene = cas_race_scene(self->race);
  scene.epoch = CLAMP(self->place, self->race->start, self->race->end);
  scene.arrival = self->ticker && self->place < self->race->reached ? 0 : 1;
  return scene;
}

gboolean cas_replay_is_playing(CasReplay *self) {
  return self->ticker || (self->stays_at_end && self->race->is_live);
}

static gboolean on_tick(gpointer replay) {
  CasReplay *self = replay;
  gint64 now = g_get_monotonic_time();
  double seconds = MIN((double)(now - self->last_tick) / G_USEC_PER_SEC, MAX_TICK_SECONDS);
  double before = self->place;
  self->last_tick = now;
  self->place = cas_race_advance(self->race, self->place, seconds * self->speed);
  gboolean goes_on = self->race->is_live || self->place < self->race->end;
  if (!goes_on)
    self->ticker = 0;
  if (self->place != before || !goes_on)
    g_signal_emit_by_name(self, "changed");
  return goes_on;
}

static void move(CasReplay *self, double place, gboolean plays) {
  self->place = place;
  self->stays_at_end = FALSE;
  self->last_tick = g_get_monotonic_time();
  g_clear_handle_id(&self->ticker, g_source_remove);
  /* Below redrawing, so that a slow display is never flooded. */
  if (plays)
    self->ticker =
        g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, TICK_MILLISECONDS, on_tick, self, NULL);
  g_signal_emit_by_name(self, "changed");
}

static void set_race(CasReplay *self, CasRace *race) {
  if (race)
    cas_race_ref(race);
  g_clear_pointer(&self->race, cas_race_unref);
  self->race = race;
}

void cas_replay_begin(CasReplay *self, CasRace *race) {
  set_race(self, race);
  move(self, race && !race->is_live ? race->end : 0, race && race->is_live);
}

void cas_replay_update(CasReplay *self, CasRace *race) {
  set_race(self, race);
  if (self->stays_at_end)
    self->place = race->reached;
  g_signal_emit_by_name(self, "changed");
}

void cas_replay_set_course(CasReplay *self, CasCourse course) {
  g_autoptr(CasRace) race = cas_race_with_course(self->race, course);
  self->place = cas_race_place(race, cas_race_share(self->race, self->place));
  cas_replay_update(self, race);
}

void cas_replay_set_speed(CasReplay *self, double speed) {
  self->speed = speed;
}

void cas_replay_toggle_play(CasReplay *self) {
  gboolean is_over = !self->race->is_live && self->place >= self->race->end;
  move(self, is_over ? 0 : self->place, !cas_replay_is_playing(self));
}

void cas_replay_seek(CasReplay *self, double share) {
  move(self, fmin(cas_race_place(self->race, share), self->race->reached), FALSE);
}

void cas_replay_go_to_start(CasReplay *self) {
  cas_replay_seek(self, 0);
}

void cas_replay_go_to_end(CasReplay *self) {
  cas_replay_seek(self, 1);
  self->stays_at_end = TRUE;
  g_signal_emit_by_name(self, "changed");
}

void cas_replay_step_back(CasReplay *self) {
  move(self, cas_race_step(self->race, self->place, -1), FALSE);
}

void cas_replay_step(CasReplay *self) {
  move(self, cas_race_step(self->race, fmax(self->place, self->race->start), 1), FALSE);
}

static void finalize(GObject *object) {
  g_clear_handle_id(&CAS_REPLAY(object)->ticker, g_source_remove);
  set_race(CAS_REPLAY(object), NULL);
  G_OBJECT_CLASS(cas_replay_parent_class)->finalize(object);
}

static void cas_replay_class_init(CasReplayClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void cas_replay_init(CasReplay *self) {
  self->speed = 1;
}
