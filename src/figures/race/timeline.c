#include "figures/race/timeline.h"

#include "core/error.h"
#include "figures/animation.h"

/* Seconds of replay. */
#define DOUBLING_SECONDS 1.2
#define SIZE_SECONDS 0.7
#define ALL_SIZES_SECONDS 20
#define PICTURE_SECONDS 0.25
#define STRIDE_SECONDS 0.05

double cas_race_share(const CasRace *race, double place) {
  place = CLAMP(place, race->start, race->end);
  return race->course == CAS_BY_UNITS ? place / race->end
                                      : log(place / race->start) / log(race->end / race->start);
}

double cas_race_place(const CasRace *race, double share) {
  if (share >= 1)
    return race->end;
  return race->course == CAS_BY_UNITS ? share * race->end
                                      : race->start * pow(race->end / race->start, share);
}

/* The pace at which the racer's present size takes long enough to see. */
static double watchable_pace(const CasRacer *racer, double place) {
  double from = 0;
  double to = INFINITY;
  int n_sizes = 0;
  for (int frame = 0; racer->adds_units && frame < (int)racer->places->len; frame++) {
    if (cas_history_frame(&racer->run->history, frame)->event.kind != CAS_EVENT_SIZE_TRAINED)
      continue;
    n_sizes++;
    if (cas_racer_place(racer, frame) <= place)
      from = cas_racer_place(racer, frame);
    else
      to = fmin(to, cas_racer_place(racer, frame));
  }
  return (to - from) / fmin(SIZE_SECONDS, (double)ALL_SIZES_SECONDS / MAX(n_sizes, 1));
}

static double pace_at(const CasRace *race, double place) {
  double pace = INFINITY;
  for (int i = 0; i < race->n_racers; i++)
    pace = fmin(pace, watchable_pace(&race->racers[i], place));
  if (race->course == CAS_BY_UNITS)
    return isfinite(pace) ? pace : 1 / SIZE_SECONDS;
  return fmin(pace, place * G_LN2 / DOUBLING_SECONDS);
}

double cas_race_advance(const CasRace *race, double place, double seconds) {
  int strides = (int)ceil(seconds / STRIDE_SECONDS);
  place = fmax(place, race->start);
  for (int i = 0; i < strides; i++)
    place += pace_at(race, place) * seconds / strides;
  return fmin(place, race->reached);
}

double cas_race_step(const CasRace *race, double place, int direction) {
  double nearest = direction > 0 ? race->reached : race->start;
  for (const CasRacer *racer = race->racers; racer < race->racers + race->n_racers; racer++)
    for (int frame = 0; frame < (int)racer->places->len; frame++) {
      double other = cas_racer_place(racer, frame);
      if (cas_history_frame(&racer->run->history, frame)->event.kind >= CAS_EVENT_SIZE_TRAINED &&
          (race->course != CAS_BY_UNITS || racer->adds_units) && (other - place) * direction > 0 &&
          (other - nearest) * direction < 0)
        nearest = other;
    }
  return nearest;
}

char *cas_race_describe_place(const CasRace *race, double place) {
  if (race->course == CAS_BY_UNITS)
    return g_strdup_printf(_("unit %.0f"), fmin(ceil(place), floor(race->end)));
  if (race->course == CAS_BY_EPOCH)
    return g_strdup_printf(_("epoch %.0f"), floor(place));
  return g_strdup_printf(place < 100 ? _("%.3g s") : _("%.0f s"), place);
}

gboolean cas_race_animate(const CasRace *race, const CasPage *page, const char *path, int *progress,
                          GCancellable *cancellable, GError **error) {
  g_autoptr(GArray) scenes = g_array_new(FALSE, FALSE, sizeof(CasScene));
  CasScene scene = cas_race_scene(race);
  scene.epoch = race->start;
  while (scene.epoch < race->reached) {
    g_array_append_val(scenes, scene);
    scene.epoch = cas_race_advance(race, scene.epoch, PICTURE_SECONDS);
  }
  g_array_append_val(scenes, scene);
  CasFilm film = {&cas_race_figure, scenes, (int)(1000 * PICTURE_SECONDS)};
  return cas_figure_film(&film, page, path, progress, cancellable, error);
}
