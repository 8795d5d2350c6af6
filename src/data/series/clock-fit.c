/* The usual gap between times gives the unit and the step. The times themselves then show where the
 * steps fall, and which days and hours have none. Every rule goes by the great majority, so that
 * holidays, slips and jitter change nothing. */
#include "data/series/clock-fit.h"

#include "data/series/days.h"

#include <stdlib.h>

#define MOST 0.8
#define SHORTEST_MONTH 27
#define CLOSED_SHARE 0.1 /* of the busiest day's or hour's rows */
#define LEAST_FILLED 0.25
#define LATEST_TIMES 200
#define LONG_WEEKEND 4 /* days */

/* The distinct times of each series, and the gaps between them. */
typedef struct {
  GArray *times, *gaps; /* double; the gaps are in the order of the times */
  double last;
  double span; /* of the longest series, in which no gap counts for more than a long weekend */
} Times;

static GArray *new_doubles(void) {
  return g_array_new(FALSE, FALSE, sizeof(double));
}

static double at(const GArray *values, guint i) {
  return g_array_index(values, double, i);
}

static void push(GArray *values, double value) {
  g_array_append_val(values, value);
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct {
  double mode, share; /* the commonest value, and how common it is */
  double median;
} Usual;

/* Of values that are multiplied by `scale` and rounded. */
static Usual find_usual(const GArray *values, double scale) {
  g_autoptr(GArray) sorted = new_doubles();
  for (guint i = 0; i < values->len; i++)
    push(sorted, round(at(values, i) * scale));
  g_array_sort(sorted, compare_doubles);
  Usual usual = {.median = sorted->len > 0 ? at(sorted, (sorted->len - 1) / 2) : 0};
  for (guint i = 0, start = 0; i < sorted->len; i++) {
    start = at(sorted, i) == at(sorted, start) ? start : i;
    if ((i - start + 1.0) / sorted->len > usual.share)
      usual = (Usual){at(sorted, i), (i - start + 1.0) / sorted->len, usual.median};
  }
  return usual;
}

/* The mean of the gaps that are one step, in which jitter cancels out. */
static double mean_step(const GArray *gaps, double scale, Usual usual) {
  double middle = usual.share > 0.3 ? usual.mode : usual.median;
  double sum = 0;
  int count = 0;
  for (guint i = 0; i < gaps->len; i++)
    if (fabs(at(gaps, i) * scale - middle) <= middle / 2) {
      sum += at(gaps, i) * scale;
      count++;
    }
  return count > 0 ? sum / count : middle;
}

/* Either the times lie near the steps, or they drift but keep their distances. */
static gboolean keeps_to(const Times *times, const CasClock *clock, double slack) {
  double stride = cas_clock_stride(clock);
  guint n_near = 0;
  guint n_even = 0;
  for (guint i = 0; i < times->times->len; i++) {
    double time = at(times->times, i);
    n_near += fabs(cas_clock_time(clock, cas_clock_tick(clock, time)) - time) <= 0.3 * stride;
  }
  for (guint i = 0; i < times->gaps->len; i++) {
    double steps = at(times->gaps, i) / stride;
    n_even += steps > 0.5 && fabs(steps - round(steps)) <= slack;
  }
  return n_near >= 0.9 * times->times->len || n_even >= MOST * times->gaps->len;
}

/* Where in a period the times fall, of the latest: exactly if most agree, and otherwise on average,
 * rounded to `grain`. Times are multiplied by `scale` first, and agree if they round alike. */
static double find_phase(const Times *times, double scale, double period, double grain,
                         double *share) {
  g_autoptr(GArray) phases = new_doubles();
  double x = 0;
  double y = 0;
  for (guint i = times->times->len; i > 0 && phases->len < LATEST_TIMES; i--) {
    double phase = cas_modulo(round(at(times->times, i - 1) * scale), period);
    push(phases, phase);
    x += cos(2 * G_PI * phase / period);
    y += sin(2 * G_PI * phase / period);
  }
  Usual usual = find_usual(phases, 1);
  *share = usual.share;
  return usual.share >= 0.5
             ? usual.mode
             : cas_modulo(grain * round(atan2(y, x) / 2 / G_PI * period / grain), period);
}

static gboolean fit_numbers(const Times *times, CasClock *clock) {
  /* Long columns are kept as floats, so fractions agree only to a few digits. */
  gboolean are_whole = TRUE;
  for (guint i = 0; i < times->times->len; i++)
    are_whole &= at(times->times, i) == floor(at(times->times, i));
  double least = INFINITY;
  for (guint i = 0; i < times->gaps->len; i++)
    least = fmin(least, at(times->gaps, i));
  double scale = are_whole ? 1 : pow(10, 2 - floor(log10(fmax(least, 1e-30))));
  Usual usual = find_usual(times->gaps, scale);
  double mean = mean_step(times->gaps, scale, usual);
  gboolean is_round = (are_whole && usual.share > 0.3) || fabs(mean / usual.mode - 1) < 1e-4;
  clock->step = fmax(is_round ? usual.mode : mean, 1) / scale;
  clock->origin = clock->step == 1 && are_whole ? 0 : round(times->last * scale) / scale;
  return keeps_to(times, clock, 0.2);
}

/* The days that have steps, where the times span enough weeks to tell; 0 for all. */
static guint8 find_weekdays(const Times *times, double day_start) {
  double counts[7] = {0};
  double most = 0;
  for (guint i = 0; i < times->times->len; i++)
    most = fmax(most, ++counts[cas_weekday(at(times->times, i) - day_start)]);
  guint8 open = 0;
  for (int day = 0; day < 7; day++)
    open |= (counts[day] > CLOSED_SHARE * most) << day;
  return open != 0x7f && times->span >= (open == CAS_MONDAY_TO_FRIDAY ? 7 : 14) ? open : 0;
}

/* The longest stretch of a day's steps that have next to no rows is the night. */
static void find_opening_hours(const Times *times, CasClock *clock) {
  int n_slots = (int)(CAS_DAY_SECONDS / clock->step);
  g_autofree int *counts = g_new0(int, n_slots);
  int most = 0;
  for (guint i = 0; i < times->times->len; i++) {
    int slot = (int)cas_modulo((double)cas_clock_tick(clock, at(times->times, i)), n_slots);
    counts[slot]++;
    most = MAX(most, counts[slot]);
  }
  int night = 0;
  int morning = 0;
  for (int slot = 0, closed = 0; most >= 3 && slot < 2 * n_slots; slot++) {
    closed = counts[slot % n_slots] <= CLOSED_SHARE * most ? closed + 1 : 0;
    if (closed > night) {
      night = closed;
      morning = (slot + 1) % n_slots;
    }
  }
  double opening = clock->origin + morning * clock->step;
  clock->weekdays = find_weekdays(times, (opening - clock->step / 2) / CAS_DAY_SECONDS);
  if (night > 0 || clock->weekdays) {
    clock->steps_a_day = n_slots - night;
    clock->origin = opening;
  }
}

static gboolean fit_seconds(const Times *times, CasClock *clock) {
  static const double round_steps[] = {1,    2,     5,     10,    15,    20,   30,   60,
                                       120,  180,   300,   600,   900,   1200, 1800, 3600,
                                       7200, 10800, 14400, 21600, 28800, 43200};
  const double scale = 1000.0 * CAS_DAY_SECONDS;
  Usual usual = find_usual(times->gaps, scale);
  double mean = mean_step(times->gaps, scale, usual);
  gboolean is_exact = usual.share > 0.3 && fabs(mean / usual.mode - 1) < 0.002;
  double step = fmax(is_exact ? usual.mode : round(mean), 1);
  for (gsize i = 0; i < G_N_ELEMENTS(round_steps); i++)
    if (fabs(step / 1000 / round_steps[i] - 1) < (is_exact ? 0.002 : 0.03))
      step = 1000 * round_steps[i];
  double share = 0;
  *clock = (CasClock){CAS_CLOCK_SECONDS, CAS_LABEL_TIME, step / 1000,
                      .origin = find_phase(times, scale, step, step / 2, &share) / 1000};
  gboolean is_regular = keeps_to(times, clock, 0.2);
  if (clock->step >= 1 && fmod(CAS_DAY_SECONDS, clock->step) == 0)
    find_opening_hours(times, clock);
  return is_regular;
}

static gboolean fit_days(const Times *times, CasClock *clock) {
  double share = 0;
  double hour = find_phase(times, CAS_DAY_SECONDS, CAS_DAY_SECONDS, 3600, &share) / CAS_DAY_SECONDS;
  g_autoptr(GArray) phases = new_doubles();
  double step = fmax(find_usual(times->gaps, 1).mode, 1);
  for (guint i = 0; i < times->times->len; i++)
    push(phases, cas_modulo(round(at(times->times, i) - hour), step));
  *clock =
      (CasClock){CAS_CLOCK_DAYS, clock->style, step, .origin = find_usual(phases, 1).mode + hour};
  if (clock->style != CAS_LABEL_WEEK)
    clock->style = hour > 0 && share >= MOST ? CAS_LABEL_TIME : CAS_LABEL_DATE;
  if (step > 1 && keeps_to(times, clock, 0.01))
    return TRUE;
  clock->step = 1;
  clock->origin = hour;
  clock->weekdays = find_weekdays(times, hour - 0.5);
  double sum = 0;
  for (guint i = 0; i < times->gaps->len; i++)
    sum += fmin(at(times->gaps, i), SHORTEST_MONTH);
  double open_share = clock->weekdays ? __builtin_popcount(clock->weekdays) / 7.0 : 1;
  return times->gaps->len >= LEAST_FILLED * sum * open_share;
}

static double share_on_the_day(const Times *times, const CasClock *clock) {
  guint count = 0;
  for (guint i = 0; i < times->times->len; i++) {
    double time = at(times->times, i);
    count += cas_clock_time(clock, cas_clock_tick(clock, time)) == floor(time);
  }
  return (double)count / times->times->len;
}

/* The commonest day, the first or the last, each as it is or moved off a weekend. Times that keep
 * to none are put in the middle of their months. */
static double choose_day(const Times *times, CasClock *clock) {
  g_autoptr(GArray) days = new_doubles();
  for (guint i = 0; i < times->times->len; i++)
    push(days, floor(at(times->times, i) - cas_month_start(cas_month_of(at(times->times, i)))) + 1);
  const int choices[] = {31, (int)find_usual(days, 1).mode, 1};
  CasClock trial = *clock;
  double best = -1;
  for (int i = 0; i < 9; i++) {
    trial.day = choices[i % 3];
    trial.weekday_rule = (int[]){0, -1, 1}[i / 3];
    double share = share_on_the_day(times, &trial);
    if (share > best) {
      best = share;
      *clock = trial;
    }
  }
  if (best < 0.3 && !keeps_to(times, clock, 0))
    *clock = (CasClock){CAS_CLOCK_MONTHS, CAS_LABEL_MONTH, 1, .day = 16};
  return best;
}

static gboolean fit_months(const Times *times, CasClock *clock) {
  CasClock months = {CAS_CLOCK_MONTHS, clock->style, .step = 1};
  gboolean has_its_day = choose_day(times, &months) >= MOST;
  /* Four weeks or thirty days are no month. */
  if (!has_its_day && find_usual(times->gaps, 1).share >= 0.9)
    return fit_days(times, clock);
  double step = fmax(find_usual(times->gaps, 1 / cas_clock_stride(&months)).mode, 1);
  g_autoptr(GArray) phases = new_doubles();
  for (guint i = 0; i < times->times->len; i++)
    push(phases, cas_modulo((double)cas_clock_tick(&months, at(times->times, i)), step));
  *clock = months;
  clock->step = step;
  clock->origin = find_usual(phases, 1).mode;
  if (!has_its_day && clock->style == CAS_LABEL_DATE)
    clock->style = CAS_LABEL_MONTH;
  if (clock->style == CAS_LABEL_YEAR && fmod(step, 12) != 0)
    clock->style = step == 3 && clock->origin == 0 ? CAS_LABEL_QUARTER : CAS_LABEL_MONTH;
  return step == 1 || keeps_to(times, clock, 0.05);
}

gboolean cas_clock_fit(const CasStamp *stamps, int count, CasLabelStyle style, CasClock *clock) {
  g_autoptr(GArray) distinct = new_doubles();
  g_autoptr(GArray) gaps = new_doubles();
  Times times = {distinct, gaps, -INFINITY, 0};
  double span = 0;
  for (int i = 0; i < count; i++) {
    double gap = i > 0 && stamps[i].series == stamps[i - 1].series
                     ? stamps[i].time - stamps[i - 1].time
                     : NAN;
    if (gap > 0)
      push(gaps, gap);
    if (gap != 0)
      push(distinct, stamps[i].time);
    span = isnan(gap) ? 0 : span + fmin(gap, LONG_WEEKEND);
    times.span = fmax(times.span, span);
    times.last = fmax(times.last, stamps[i].time);
  }
  *clock = (CasClock){.style = style, .step = 1};
  if (gaps->len == 0)
    return FALSE;
  if (style == CAS_LABEL_NUMBER)
    return fit_numbers(&times, clock);
  double hours = find_usual(gaps, 24).median;
  if (hours < 18)
    return fit_seconds(&times, clock);
  return hours < 24 * SHORTEST_MONTH ? fit_days(&times, clock) : fit_months(&times, clock);
}
