#include "figures/axis.h"

#include "data/column.h"

#include <math.h>

#define SLACK 1e-9
/* Cairo's coordinates are fixed-point, so points far off the plot are pulled in. */
#define MAX_OVERSHOOT 50
/* A range this small beside its values gets an offset. */
#define NARROW 1e-5

/* Counts get a logarithmic axis where the largest passes both of these, the second as a multiple.
 */
#define MAX_LINEAR_COUNT 200
#define MAX_LINEAR_RATIO 50
#define PLACE_OF_ZERO 0.6

/* In days. */
#define SECOND (1.0 / 86400)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define YEAR 365.2425
#define MONTH (YEAR / 12)

void cas_axis_include(CasAxis *axis, double value) {
  if (!isfinite(value) || (axis->logarithmic && value <= 0))
    return;
  axis->min = fmin(axis->min, value);
  axis->max = fmax(axis->max, value);
}

gboolean cas_axis_spread_counts(CasAxis *axis) {
  axis->logarithmic = axis->max > fmax(MAX_LINEAR_COUNT, MAX_LINEAR_RATIO * axis->min);
  if (axis->logarithmic)
    axis->min = fmax(axis->min, PLACE_OF_ZERO);
  return axis->logarithmic;
}

static void mend_range(CasAxis *axis) {
  if (!(axis->min <= axis->max) || !isfinite(axis->max - axis->min)) {
    axis->min = axis->logarithmic ? 0.1 : 0;
    axis->max = 1;
  }
  if (axis->max - axis->min > fmax((axis->logarithmic ? 1e-7 : 1e-14) * fabs(axis->max), 1e-300))
    return;
  double margin = axis->max != 0 && !axis->is_date ? 0.05 * fabs(axis->max) : 1;
  axis->min -= axis->whole_numbers || axis->max == 0 ? 0 : margin;
  axis->max += axis->whole_numbers ? fmax(margin, 1) : margin;
}

static double round_step(double at_least) {
  double power = pow(10, floor(log10(at_least)));
  double leading = at_least / power;
  return power * (leading <= 1 + SLACK ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

/* A round number close to the range. */
static double find_offset(const CasAxis *axis) {
  double range = axis->max - axis->min;
  double nearest = axis->min > 0 ? axis->min : axis->max;
  if (range > NARROW * fabs(nearest))
    return 0;
  double unit = pow(10, ceil(log10(range)) + 1);
  return round(nearest / unit) * unit;
}

static void place_ticks(CasAxis *axis) {
  double low = (axis->min - axis->offset) / axis->step;
  double high = (axis->max - axis->offset) / axis->step;
  if (!axis->tight && !axis->logarithmic) {
    low = floor(low + SLACK);
    high = ceil(high - SLACK);
    axis->min = axis->offset + axis->step * low;
    axis->max = axis->offset + axis->step * high;
  }
  double first = ceil(low - SLACK);
  for (; axis->n_ticks < CAS_MAX_TICKS && first + axis->n_ticks <= high + SLACK; axis->n_ticks++)
    axis->ticks[axis->n_ticks] = axis->offset + (first + axis->n_ticks) * axis->step;
}

static void fit_linear(CasAxis *axis, double intervals) {
  axis->step = round_step((axis->max - axis->min) / intervals);
  if (axis->whole_numbers)
    axis->step = fmax(axis->step, 1);
  axis->offset = find_offset(axis);
  place_ticks(axis);
}

/* The day on which a month begins, both counted from January 1970. */
static double day_of_month(double month) {
  double years = floor(month / 12);
  g_autoptr(GDateTime) start = g_date_time_new_utc((int)CLAMP(1970 + years, 1, 9999),
                                                   1 + (int)(month - 12 * years), 1, 0, 0, 0);
  return (double)g_date_time_to_unix(start) * SECOND;
}

static void fit_dates(CasAxis *axis, double intervals) {
  static const double steps[] = {SECOND,      5 * SECOND, 15 * SECOND, MINUTE,   5 * MINUTE,
                                 15 * MINUTE, HOUR,       3 * HOUR,    6 * HOUR, 12 * HOUR,
                                 1,           2,          7,           14,       MONTH,
                                 2 * MONTH,   3 * MONTH,  6 * MONTH};
  double least = (axis->max - axis->min) / intervals;
  axis->step = YEAR * round_step(fmax(least / YEAR, 1));
  for (int i = G_N_ELEMENTS(steps) - 1; i >= 0 && steps[i] >= least; i--)
    axis->step = steps[i];
  if (axis->step < MONTH) {
    place_ticks(axis);
    return;
  }
  /* Steps of many years fall on round ones. */
  double months = round(axis->step / MONTH);
  double first = (floor((axis->min / MONTH + 1970 * 12) / months) - 1) * months - 1970 * 12;
  for (int i = 0; i < CAS_MAX_TICKS; i++) {
    double day = day_of_month(first + i * months);
    if (day >= axis->min && day <= axis->max)
      axis->ticks[axis->n_ticks++] = day;
  }
}

/* Ticks at 1, 2 and 5 where there is room, else at every power of ten, or every few. */
static void fit_logarithmic(CasAxis *axis, double intervals) {
  static const double leads[] = {1, 2, 5};
  double decades = log10(axis->max / axis->min);
  int n_leads = decades * 3 <= intervals * 1.2 || decades < 2 ? 3 : 1;
  int stride = (int)ceil(decades / intervals);
  for (int power = (int)floor(log10(axis->min)); power <= (int)log10(axis->max) + 1; power++)
    for (int lead = 0; lead < n_leads && power % stride == 0; lead++) {
      double tick = leads[lead] * pow(10, power);
      if (tick >= axis->min && tick <= axis->max && axis->n_ticks < CAS_MAX_TICKS)
        axis->ticks[axis->n_ticks++] = tick;
    }
}

void cas_axis_fit(CasAxis *axis, double start, double end, double spacing) {
  axis->start = start;
  axis->end = end;
  axis->n_ticks = 0;
  axis->step = axis->offset = 0;
  mend_range(axis);
  double intervals = CLAMP(fabs(end - start) / spacing, 2.5, CAS_MAX_TICKS - 4);
  if (axis->logarithmic) {
    double margin = pow(axis->max / axis->min, 0.04);
    axis->min /= margin;
    axis->max *= margin;
  }
  if (axis->is_date)
    fit_dates(axis, intervals);
  else if (axis->logarithmic && axis->max / axis->min >= 6)
    fit_logarithmic(axis, intervals);
  else
    fit_linear(axis, intervals);
  /* A logarithmic axis is not widened to its ticks, and one tick gives no scale. */
  if (axis->logarithmic && axis->step > 0 && axis->n_ticks < 2) {
    axis->n_ticks = 0;
    fit_linear(axis, 2 * intervals);
  }
}

double cas_axis_pixel(const CasAxis *axis, double value) {
  if (axis->logarithmic && axis->whole_numbers && value < PLACE_OF_ZERO)
    value = PLACE_OF_ZERO;
  double place = axis->logarithmic ? log(value / axis->min) / log(axis->max / axis->min)
                                   : (value - axis->min) / (axis->max - axis->min);
  return axis->start + fmin(fmax(place, -MAX_OVERSHOOT), MAX_OVERSHOOT) * (axis->end - axis->start);
}

double cas_axis_value(const CasAxis *axis, double pixel) {
  double place = (pixel - axis->start) / (axis->end - axis->start);
  return axis->logarithmic ? axis->min * pow(axis->max / axis->min, place)
                           : axis->min + place * (axis->max - axis->min);
}

/* As much of the date as tells apart moments that far from each other. */
static char *date_label(double days, double step) {
  g_autofree char *date = cas_date_label(days);
  char *label = g_strconcat(date, strchr(date, ' ') ? "" : " 00:00:00", NULL);
  int cut = step >= YEAR ? 15 : step >= MONTH ? 12 : step >= 1 ? 9 : step >= MINUTE ? 3 : 0;
  label[strlen(label) - cut] = '\0';
  return label;
}

static int decimals_for(double step) {
  return (int)fmax(ceil(-log10(step) - SLACK), 0);
}

char *cas_axis_label(const CasAxis *axis, int tick) {
  double value = axis->ticks[tick] - axis->offset;
  if (axis->is_date)
    return date_label(value, axis->step);
  if (axis->offset != 0)
    value = round(value / axis->step) * axis->step;
  const char *sign = value < 0 ? "−" : "";
  if (axis->step < 1e-6 ||
      fmax(fabs(axis->min - axis->offset), fabs(axis->max - axis->offset)) >= 1e9)
    return g_strdup_printf("%s%.9g", sign, fabs(value));
  return g_strdup_printf("%s%.*f", sign, decimals_for(axis->step), fabs(value));
}

char *cas_axis_title(const CasAxis *axis) {
  if (axis->offset == 0)
    return g_strdup(axis->title);
  return g_strdup_printf("%s %s %.15g", axis->title, axis->offset > 0 ? "−" : "+",
                         fabs(axis->offset));
}

char *cas_axis_describe(const CasAxis *axis, double value) {
  double range = axis->max - axis->min;
  if (axis->is_date)
    return date_label(value, fmin(range / 50, 1));
  double digits = 4 + ceil(log10(fmax(fabs(value) / range, 1)));
  return g_strdup_printf("%.*g", (int)fmin(digits, 17), value);
}
