#pragma once

/* The runs of a race, for any thread. They take turns on the processors, so that they stay level
 * and none's seconds count another's work. */

#include "run/runner.h"

#define CAS_TURN_MICROSECONDS 30000

typedef struct CasRacers CasRacers;

/* `n_lanes` of them train at a time. */
CasRacers *cas_racers_new(int n_lanes);
void cas_racers_free(CasRacers *self);

/* The runner is borrowed until it leaves. */
void cas_racers_enter(CasRacers *self, int entrant, CasRunner *runner);

/* `run`, which gets a new reference, is what there is to watch from now on; or NULL. */
void cas_racers_leave(CasRacers *self, int entrant, CasRun *run);

/* Lets those train that have had the least time. */
void cas_racers_take_turns(CasRacers *self);

/* As cas_study_runner_watch(). */
CasRun *cas_racers_watch(CasRacers *self, int entrant, guint *version);
