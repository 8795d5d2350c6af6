#include "study/racers.h"

#include "core/parallel.h"
#include "study/plan.h"

#define LAST_VERSION G_MAXUINT

typedef struct {
  CasRunner *runner;
  CasRun *run;
  gint64 time; /* that it has had */
  gboolean has_turn;
} Racer;

struct CasRacers {
  GMutex lock;
  int n_lanes;
  gint64 turn_began;
  Racer racers[CAS_MAX_RACERS];
};

CasRacers *cas_racers_new(int n_lanes) {
  CasRacers *self = g_new0(CasRacers, 1);
  g_mutex_init(&self->lock);
  self->n_lanes = n_lanes;
  return self;
}

void cas_racers_free(CasRacers *self) {
  for (int i = 0; i < CAS_MAX_RACERS; i++)
    g_clear_pointer(&self->racers[i].run, cas_run_unref);
  g_mutex_clear(&self->lock);
  g_free(self);
}

/* With the lock held. */
static void deal_turns(CasRacers *self) {
  gint64 now = g_get_monotonic_time();
  Racer *end = self->racers + CAS_MAX_RACERS;
  for (Racer *racer = self->racers; racer < end; racer++)
    racer->time += racer->has_turn ? now - self->turn_began : 0;
  self->turn_began = now;
  for (Racer *racer = self->racers; racer < end; racer++) {
    int ahead = 0;
    for (const Racer *other = self->racers; other < end; other++)
      ahead += other->runner &&
               (other->time < racer->time || (other->time == racer->time && other < racer));
    racer->has_turn = racer->runner && ahead < self->n_lanes;
    if (racer->runner)
      (racer->has_turn ? cas_runner_resume : cas_runner_pause)(racer->runner);
  }
}

void cas_racers_enter(CasRacers *self, int entrant, CasRunner *runner) {
  CAS_LOCK_SCOPE(&self->lock);
  self->racers[entrant].runner = runner;
  deal_turns(self);
}

void cas_racers_leave(CasRacers *self, int entrant, CasRun *run) {
  CAS_LOCK_SCOPE(&self->lock);
  self->racers[entrant] = (Racer){.run = run ? cas_run_ref(run) : NULL};
  deal_turns(self);
}

void cas_racers_take_turns(CasRacers *self) {
  CAS_LOCK_SCOPE(&self->lock);
  if (g_get_monotonic_time() - self->turn_began >= CAS_TURN_MICROSECONDS)
    deal_turns(self);
}

CasRun *cas_racers_watch(CasRacers *self, int entrant, guint *version) {
  CAS_LOCK_SCOPE(&self->lock);
  Racer *racer = &self->racers[entrant];
  if (!racer->runner && !racer->run)
    return NULL;
  guint latest = racer->runner ? cas_runner_state(racer->runner).version : LAST_VERSION;
  if (latest == *version)
    return NULL;
  *version = latest;
  return racer->runner ? cas_runner_snapshot(racer->runner) : cas_run_ref(racer->run);
}
