#include "forecast/shocks.h"

#include "forecast/numerics.h"

/* A shock is this many times both the median change and the surprise that nine in ten stay below.
 */
#define MEDIANS 8
#define DECILES 3
/* Nothing after the last value shows that it was a slip, so it must be this much further out. */
#define LAST_FACTOR 2
#define MEASURED_CHANGES 500
#define MIN_CHANGES 16
#define COMPARED_SEASONS 2
/* With more, they are what the series does. */
#define FEW_SHOCKS 2
#define STEPS_A_SHOCK 500
/* After a jump, so many steps, or a third of a season, stay this share of its size away from as
 * many before it. */
#define SETTLED_STEPS 5
#define CLEAR_SHARE 0.5
/* That is evidence too, so it may be this share of a shock's usual size. */
#define JUMP_SHARE 0.75

typedef struct {
  const double *values;
  int count;
  int season;
} Series;

static double change_at(const Series *series, int t) {
  return t > 0 && t < series->count ? series->values[t] - series->values[t - 1] : NAN;
}

/* The least of a change itself and its differences from the same change in nearby seasons. It is
 * NaN where those seasons show nothing. */
static double surprise_at(const Series *series, int t) {
  double change = change_at(series, t);
  double least = change;
  gboolean is_compared = series->season == 1;
  for (int k = -COMPARED_SEASONS; series->season > 1 && k <= COMPARED_SEASONS; k++) {
    double rest = k == 0 ? NAN : change - change_at(series, t + k * series->season);
    is_compared |= !isnan(rest);
    least = fabs(rest) < fabs(least) ? rest : least;
  }
  return is_compared ? least : NAN;
}

/* Of the latest changes, less those `back` steps earlier if that is not 0. */
static double median_change(const Series *series, int back) {
  double sizes[MEASURED_CHANGES];
  int count = 0;
  for (int t = series->count - 1; t > 0 && count < MEASURED_CHANGES; t--) {
    sizes[count] = fabs(change_at(series, t) - (back > 0 ? change_at(series, t - back) : 0));
    count += !isnan(sizes[count]);
  }
  return 2 * count < MIN_CHANGES ? NAN : cas_quantile_of(sizes, count, 0.5);
}

static double find_limit(const Series *series) {
  double sizes[MEASURED_CHANGES];
  int count = 0;
  for (int t = series->count - 1; t > 0 && count < MEASURED_CHANGES; t--) {
    sizes[count] = fabs(surprise_at(series, t));
    count += !isnan(sizes[count]);
  }
  if (count < MIN_CHANGES)
    return 0;
  double median = median_change(series, 0);
  if (series->season > 1)
    median = fmin(median, median_change(series, series->season) / G_SQRT2);
  return fmax(MEDIANS * median, DECILES * cas_quantile_of(sizes, count, 0.9));
}

typedef struct {
  int step;
  double jump; /* 0 for a spike */
} Shock;

static gboolean is_spike(const Series *series, int t, double limit) {
  double rise = surprise_at(series, t);
  if (t == series->count - 1)
    return fabs(rise) > LAST_FACTOR * limit;
  double fall = -surprise_at(series, t + 1);
  return fall / rise > 0.5 && fabs(rise) > limit / 2 && fabs(rise + fall) > 2 * limit;
}

/* The change of level at that step, against the season before or after; or 0 unless the steps on
 * one side all lie well clear of those on the other. */
static double measure_jump(const Series *series, int t) {
  int span = MAX(SETTLED_STEPS, series->season / 3);
  int back = series->season == 1          ? 0
             : t - span >= series->season ? series->season
                                          : -series->season;
  if (t < span || t + span + MAX(-back, 0) > series->count)
    return 0;
  double rise = surprise_at(series, t);
  double lowest_after = INFINITY;
  double highest_before = -INFINITY;
  double total = 0;
  for (int i = t - span; i < t + span; i++) {
    double value = (series->values[i] - (back != 0 ? series->values[i - back] : 0)) / rise;
    total += i < t ? -value : value;
    if (i < t)
      highest_before = fmax(highest_before, value);
    else
      lowest_after = fmin(lowest_after, value);
  }
  return lowest_after - highest_before > CLEAR_SHARE && !isnan(total) ? rise * total / span : 0;
}

static GArray *list_shocks(const Series *series) {
  GArray *shocks = g_array_new(FALSE, FALSE, sizeof(Shock));
  double limit = find_limit(series);
  /* The values come standardised, so less than this is rounding. */
  for (int t = 1; limit > 1e-9 && t < series->count; t++) {
    if (!(fabs(change_at(series, t)) > JUMP_SHARE * limit))
      continue;
    if (is_spike(series, t, limit))
      g_array_append_vals(shocks, &(Shock){t++, 0}, 1);
    else if (fabs(surprise_at(series, t)) > JUMP_SHARE * limit && measure_jump(series, t) != 0)
      g_array_append_vals(shocks, &(Shock){t, measure_jump(series, t)}, 1);
  }
  return shocks;
}

void cas_smooth_over_shocks(double *values, int count, int season) {
  g_autoptr(GArray) shocks = list_shocks(&(Series){values, count, season});
  if ((int)shocks->len > MAX(count / STEPS_A_SHOCK, FEW_SHOCKS))
    return;
  for (guint i = 0; i < shocks->len; i++) {
    const Shock *shock = &g_array_index(shocks, Shock, i);
    if (shock->jump == 0)
      values[shock->step] = NAN;
    for (int t = 0; shock->jump != 0 && t < shock->step; t++)
      values[t] += shock->jump;
  }
}
