#pragma once

/* A race: a few algorithms' runs on one split, laid along one timeline. Reference-counted and never
 * changed, so a race under way is a series of these. */

#include "figures/export.h"

#define CAS_MIN_RACERS 2
#define CAS_MAX_RACERS 4

/* A point of a racer's curves. */
typedef struct {
  double x;
  double error[CAS_N_PARTS]; /* as cas_racer_error() gives it */
} CasRacePoint;

typedef struct {
  const CasEntrant *entrant;
  const CasRun *run;   /* NULL while it has no network */
  const char *failure; /* or NULL */
  gboolean is_training;
  gboolean adds_units; /* to one network, so that its size tells how far it is */
  GArray *places;      /* double: where each of its frames lies on the course, in order */
  GArray *curve;       /* CasRacePoint */
} CasRacer;

typedef struct {
  CasStudy *study;
  int dataset;
  int n_racers;
  CasRacer racers[CAS_MAX_RACERS];
  gboolean is_live;
  CasCourse course;
  double start, end; /* of the timeline: hidden units, epochs or seconds */
  double reached;    /* by all that still train; with none, the end */
} CasRace;

/* The race of a study's first entrants. `runs` has a run, or NULL, for each of them. It goes by
 * epochs where none can go by units. */
CasRace *cas_race_new(const CasStudy *study, int dataset, CasRun *const *runs, gboolean is_live,
                      CasCourse course);
CasRace *cas_race_with_course(const CasRace *race, CasCourse course);

/* Reads the first trial's runs from the study's folder, for the usual course. */
CasRace *cas_race_read(const CasStudy *study, int dataset, GError **error);

CasRace *cas_race_ref(CasRace *race);
void cas_race_unref(CasRace *race);

int cas_count_racers(const CasStudyPlan *plan);
gboolean cas_race_can_go_by_units(const CasStudyPlan *plan);

/* Units where every racer adds them, and otherwise epochs. */
CasCourse cas_race_usual_course(const CasStudyPlan *plan);

/* The race at its end. The scene's `epoch` is the place on the course. With its `arrival` at 0, new
 * units glide in. */
CasScene cas_race_scene(const CasRace *race);

/* The racer's own scene at a place on the course. It needs a run. */
CasScene cas_racer_scene(const CasRacer *racer, double place);

/* Wrong classes in percent, or the RMSE in the target's units; with several targets, as a share of
 * their standard deviation. NaN without rows. */
double cas_racer_error(const CasRacer *racer, const CasMeasures *measures, CasPart part);

/* FALSE for the first frames, whose measures are blank. */
gboolean cas_racer_is_measured(const CasRacer *racer, const CasFrame *frame);

static inline double cas_racer_place(const CasRacer *racer, int frame) {
  return g_array_index(racer->places, double, frame);
}

extern const CasFigure cas_race_figure;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasRace, cas_race_unref)
