#include "data/series/series.h"

#include "core/error.h"

#include <math.h>

#define HORIZONS_A_SERIES 3 /* leave enough to learn from and to test on */
#define LONGEST_USUAL_HORIZON 200

CasSeriesSet *cas_series_set_new(const char *name, CasSeriesFormat *format, int n_series) {
  CasSeriesSet *set = g_atomic_rc_box_new0(CasSeriesSet);
  *set =
      (CasSeriesSet){g_strdup(name), cas_series_format_ref(format), g_new0(CasSeries, n_series + 1),
                     n_series, .remarks = g_ptr_array_new_with_free_func(g_free)};
  return set;
}

CasSeriesSet *cas_series_set_ref(CasSeriesSet *set) {
  return g_atomic_rc_box_acquire(set);
}

static void clear_set(gpointer data) {
  CasSeriesSet *set = data;
  for (CasSeries *series = set->series; series < set->series + set->n_series; series++) {
    for (int o = 0; series->others && o < set->format->n_others; o++)
      g_free(series->others[o]);
    g_free(series->others);
    g_free(series->values);
    g_free(series->name);
  }
  g_free(set->series);
  g_free(set->name);
  cas_series_format_unref(set->format);
  g_ptr_array_unref(set->remarks);
}

void cas_series_set_unref(CasSeriesSet *set) {
  g_atomic_rc_box_release_full(set, clear_set);
}

char *cas_series_describe(const CasSeriesSet *set) {
  const CasClock *clock = &set->format->clock;
  gint64 first = G_MAXINT64;
  gint64 last = G_MININT64;
  int longest = 0;
  for (const CasSeries *series = set->series; series < set->series + set->n_series; series++) {
    first = MIN(first, series->first);
    last = MAX(last, series->first + series->n_steps - 1);
    longest = MAX(longest, series->n_steps);
  }
  g_autofree char *steps = cas_clock_describe(clock, longest);
  g_autofree char *from = cas_clock_label(clock, first);
  g_autofree char *to = cas_clock_label(clock, last);
  if (set->n_series == 1)
    return g_strdup_printf(_("“%s” is a series of %s, from %s to %s."), set->format->target.name,
                           steps, from, to);
  return g_strdup_printf(_("“%s” has %d series of up to %s, from %s to %s."),
                         set->format->target.name, set->n_series, steps, from, to);
}

int cas_series_usual_horizon(const CasSeriesSet *set) {
  const CasClock *clock = &set->format->clock;
  double seasons[CAS_MAX_SEASONS];
  double horizon = clock->unit == CAS_CLOCK_MONTHS ? 5 : 10;
  /* A year of months, a quarter of weeks, two weeks of days, or a day of anything shorter. */
  if (cas_clock_seasons(clock, seasons) > 0 && seasons[0] <= LONGEST_USUAL_HORIZON)
    horizon = seasons[0] * (clock->unit != CAS_CLOCK_DAYS ? 1 : clock->step < 7 ? 2 : 0.25);
  int longest = 0;
  for (int s = 0; s < set->n_series; s++)
    longest = MAX(longest, set->series[s].n_steps);
  return MAX(MIN((int)round(horizon), longest / HORIZONS_A_SERIES), 1);
}
