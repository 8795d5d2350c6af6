#pragma once

/* The playhead of a race, which follows at a watchable pace. It emits "changed" whenever the race
 * or the playhead moves. For the main thread only. */

#include "figures/race/race.h"

#include <glib-object.h>

G_DECLARE_FINAL_TYPE(CasReplay, cas_replay, CAS, REPLAY, GObject)

/* Shows another race, or with NULL none. A live one plays from its start, and any other stands at
 * its end. */
void cas_replay_begin(CasReplay *self, CasRace *race);

/* A later state of the same race, on the same course. */
void cas_replay_update(CasReplay *self, CasRace *race);

/* NULL if there is none. The rest need one. */
CasRace *cas_replay_get_race(CasReplay *self);
CasScene cas_replay_get_scene(CasReplay *self);
gboolean cas_replay_is_playing(CasReplay *self);

void cas_replay_set_course(CasReplay *self, CasCourse course);
void cas_replay_set_speed(CasReplay *self, double speed);

void cas_replay_toggle_play(CasReplay *self);
void cas_replay_seek(CasReplay *self, double share);
void cas_replay_go_to_start(CasReplay *self);
/* In a live race, it stays with the latest. */
void cas_replay_go_to_end(CasReplay *self);
void cas_replay_step_back(CasReplay *self);
void cas_replay_step(CasReplay *self);
