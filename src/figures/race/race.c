/* Lays each racer's frames and curves along the race's course. */
#include "figures/race/race.h"

#include "core/error.h"
#include "study/folder.h"

/* By units, what follows a racer's last size takes this much of the timeline. */
#define FINISH_UNITS 0.5
/* A logarithmic timeline needs a start, and little happens before these. */
#define FIRST_EPOCH 10
#define FIRST_SECOND 0.001
#define MIN_SPAN 10

static gboolean adds_units(const CasEntrant *entrant) {
  return entrant->algorithm->grows && !entrant->algorithm->cross_validates;
}

int cas_count_racers(const CasStudyPlan *plan) {
  return MIN((int)plan->entrants->len, CAS_MAX_RACERS);
}

static int count_growing(const CasStudyPlan *plan) {
  int count = 0;
  for (int i = 0; i < cas_count_racers(plan); i++)
    count += adds_units(cas_plan_entrant(plan, i));
  return count;
}

gboolean cas_race_can_go_by_units(const CasStudyPlan *plan) {
  return count_growing(plan) > 0;
}

CasCourse cas_race_usual_course(const CasStudyPlan *plan) {
  return count_growing(plan) == cas_count_racers(plan) ? CAS_BY_UNITS : CAS_BY_EPOCH;
}

double cas_racer_error(const CasRacer *racer, const CasMeasures *measures, CasPart part) {
  const CasSetup *setup = racer->run->setup;
  const CasEncoding *encoding = setup->encoding;
  double score = cas_setup_score(setup, measures, part);
  if (encoding->task == CAS_TASK_CLASSIFICATION)
    return 100 - score;
  if (encoding->outputs->len > 1 || setup->n_rows[part] == 0)
    return sqrt(1 - score);
  return sqrt((double)measures->parts[part].loss) / fabs(cas_encoding_output(encoding, 0)->factor);
}

gboolean cas_racer_is_measured(const CasRacer *racer, const CasFrame *frame) {
  const CasHistory *history = &racer->run->history;
  return cas_frame_is_structural(frame) ||
         (frame->event.kind != CAS_EVENT_ENCODING && history->points->len > 0 &&
          frame->event.epoch >= cas_history_point(history, 0)->epoch);
}

static const CasEvent *event_at(const CasRacer *racer, int frame) {
  return &cas_history_frame(&racer->run->history, frame)->event;
}

static int count_frames(const CasRacer *racer) {
  return racer->run ? (int)racer->run->history.frames->len : 0;
}

static double last_place(const CasRacer *racer) {
  return racer->places->len > 0 ? cas_racer_place(racer, (int)racer->places->len - 1) : 0;
}

static void add_place(CasRacer *racer, double place) {
  g_array_append_vals(racer->places, &(double){fmax(place, last_place(racer))}, 1);
}

static void add_point(CasRacer *racer, double x, const CasMeasures *measures) {
  CasRacePoint point = {.x = x};
  for (int part = 0; part < CAS_N_PARTS; part++)
    point.error[part] = cas_racer_error(racer, measures, part);
  g_array_append_val(racer->curve, point);
}

/* Spreads the frames that have no place yet, up to `last`, by their epochs. */
static void spread_frames(CasRacer *racer, int last, double to) {
  int first = (int)racer->places->len;
  double from = last_place(racer);
  double before = first > 0 ? event_at(racer, first - 1)->epoch : 0;
  double length = event_at(racer, last)->epoch - before + 1;
  for (int frame = first; frame < last; frame++)
    add_place(racer, from + (to - from) * (event_at(racer, frame)->epoch - before + 0.5) / length);
  add_place(racer, to);
}

static void lay_by_units(CasRacer *racer) {
  int last = count_frames(racer) - 1;
  for (int frame = 0; frame <= last; frame++) {
    const CasEvent *event = event_at(racer, frame);
    if (event->kind != CAS_EVENT_SIZE_TRAINED)
      continue;
    spread_frames(racer, frame, cas_network_hidden_units(event->network));
    add_point(racer, last_place(racer), &event->measures);
  }
  if ((int)racer->places->len <= last)
    spread_frames(racer, last, last_place(racer) + FINISH_UNITS);
}

/* Only frames are timed, so a point lies between its neighbours, by its epoch. A size ends on its
 * best weights, which need not be those of its last point. */
static void trace_between_frames(CasRacer *racer) {
  const CasHistory *history = &racer->run->history;
  for (int frame = 0, i = 0; frame < count_frames(racer); frame++) {
    const CasEvent *event = event_at(racer, frame);
    double before = frame > 0 ? event_at(racer, frame - 1)->epoch : 0;
    double from = frame > 0 ? cas_racer_place(racer, frame - 1) : 0;
    double to = cas_racer_place(racer, frame);
    for (; i < (int)history->points->len && cas_history_point(history, i)->epoch <= event->epoch;
         i++) {
      const CasPoint *point = cas_history_point(history, i);
      double share = (point->epoch - before) / fmax(event->epoch - before, 1);
      add_point(racer, fmin(from + fmax(share, 0) * (to - from), to), &point->measures);
    }
    if (event->kind >= CAS_EVENT_SIZE_TRAINED)
      add_point(racer, to, &event->measures);
  }
}

static void lay_by_time(CasRacer *racer, CasCourse course) {
  for (int frame = 0; frame < count_frames(racer); frame++)
    add_place(racer, course == CAS_BY_EPOCH
                         ? event_at(racer, frame)->epoch
                         : cas_history_frame(&racer->run->history, frame)->seconds);
  trace_between_frames(racer);
}

static gboolean is_measured_by(const CasRacer *racer, CasCourse course) {
  return course != CAS_BY_UNITS || racer->adds_units;
}

static void lay_out(CasRace *race) {
  CasRacer *end = race->racers + race->n_racers;
  double first = INFINITY;
  for (CasRacer *racer = race->racers; racer < end; racer++) {
    if (racer->run && race->course != CAS_BY_UNITS)
      lay_by_time(racer, race->course);
    else if (racer->run && racer->adds_units)
      lay_by_units(racer);
    race->end = fmax(race->end, last_place(racer));
    if (racer->curve->len > 0)
      first = fmin(first, g_array_index(racer->curve, CasRacePoint, 0).x);
  }
  double least = race->course == CAS_BY_EPOCH ? FIRST_EPOCH : FIRST_SECOND;
  race->end = fmax(race->end, race->course == CAS_BY_UNITS ? FINISH_UNITS : least / MIN_SPAN);
  race->start = race->course == CAS_BY_UNITS ? 0 : fmin(fmax(first, least), race->end / MIN_SPAN);
  race->reached = race->end;
  for (CasRacer *racer = race->racers; racer < end; racer++)
    if (racer->is_training && is_measured_by(racer, race->course))
      race->reached = CLAMP(last_place(racer), race->start, race->reached);
    else if (racer->run && !is_measured_by(racer, race->course))
      spread_frames(racer, count_frames(racer) - 1, race->end);
}

CasRace *cas_race_new(const CasStudy *study, int dataset, CasRun *const *runs, gboolean is_live,
                      CasCourse course) {
  const CasStudyPlan *plan = study->plan;
  CasRace *race = g_atomic_rc_box_new(CasRace);
  *race = (CasRace){
      cas_study_copy(study), dataset, cas_count_racers(plan), .is_live = is_live,
      .course = course == CAS_BY_UNITS && !cas_race_can_go_by_units(plan) ? CAS_BY_EPOCH : course};
  for (int i = 0; i < race->n_racers; i++) {
    const CasTrial *trial = cas_study_trial(race->study, (CasJob){dataset, i, 0});
    race->racers[i] =
        (CasRacer){cas_plan_entrant(plan, i),
                   runs[i] ? cas_run_ref(runs[i]) : NULL,
                   trial ? trial->failure : NULL,
                   is_live && !trial && (!runs[i] || runs[i]->outcome == CAS_OUTCOME_RUNNING),
                   adds_units(cas_plan_entrant(plan, i)),
                   g_array_new(FALSE, FALSE, sizeof(double)),
                   g_array_new(FALSE, FALSE, sizeof(CasRacePoint))};
  }
  lay_out(race);
  return race;
}

CasRace *cas_race_with_course(const CasRace *race, CasCourse course) {
  CasRun *runs[CAS_MAX_RACERS] = {0};
  for (int i = 0; i < race->n_racers; i++)
    runs[i] = (CasRun *)race->racers[i].run;
  return cas_race_new(race->study, race->dataset, runs, race->is_live, course);
}

CasRace *cas_race_read(const CasStudy *study, int dataset, GError **error) {
  const CasStudyPlan *plan = study->plan;
  if (!study->folder || plan->axes->len > 0) {
    cas_error_set(error, CAS_ERROR_FIGURE, _("Only a race or a comparison has a race to show."));
    return NULL;
  }
  CasRun *runs[CAS_MAX_RACERS] = {0};
  for (int i = 0; i < cas_count_racers(plan); i++)
    runs[i] = cas_study_read_run(study->folder, (CasJob){dataset, i, 0}, NULL);
  CasRace *race = cas_race_new(study, dataset, runs, FALSE, cas_race_usual_course(plan));
  for (int i = 0; i < CAS_MAX_RACERS; i++)
    g_clear_pointer(&runs[i], cas_run_unref);
  return race;
}

CasRace *cas_race_ref(CasRace *race) {
  return g_atomic_rc_box_acquire(race);
}

static void clear(gpointer data) {
  CasRace *race = data;
  for (CasRacer *racer = race->racers; racer < race->racers + race->n_racers; racer++) {
    if (racer->run)
      cas_run_unref((CasRun *)racer->run);
    g_array_unref(racer->places);
    g_array_unref(racer->curve);
  }
  cas_study_unref(race->study);
}

void cas_race_unref(CasRace *race) {
  g_atomic_rc_box_release_full(race, clear);
}

CasScene cas_race_scene(const CasRace *race) {
  static const CasSubjectType type = {.ref = g_atomic_rc_box_acquire,
                                      .unref = (GDestroyNotify)cas_race_unref};
  return (CasScene){.epoch = race->end,
                    .arrival = 1,
                    .zoom = 1,
                    .study = race->study,
                    .dataset = race->dataset,
                    .subject_type = &type,
                    .subject = race};
}

/* A new unit arrives during the first half of the training that follows it. */
static double arrival_at(const CasRacer *racer, int frame, double place) {
  int added = frame;
  int trained = frame + 1;
  while (added > 0 && event_at(racer, added)->kind < CAS_EVENT_UNIT_ADDED)
    added--;
  while (trained < count_frames(racer) && event_at(racer, trained)->kind < CAS_EVENT_UNIT_ADDED)
    trained++;
  if (event_at(racer, added)->kind != CAS_EVENT_UNIT_ADDED || trained == count_frames(racer))
    return 1;
  double from = cas_racer_place(racer, added);
  return CLAMP(2 * (place - from) / (cas_racer_place(racer, trained) - from), 0, 1);
}

CasScene cas_racer_scene(const CasRacer *racer, double place) {
  CasScene scene = cas_scene_new(racer->run);
  while (scene.frame > 0 && cas_racer_place(racer, scene.frame) > place)
    scene.frame--;
  scene.epoch = event_at(racer, scene.frame)->epoch;
  scene.arrival = arrival_at(racer, scene.frame, place);
  scene.is_lane = TRUE;
  return scene;
}
