#include "figures/axis.h"

#include <math.h>

#define SLACK 1e-9
/* Cairo's coordinates are fixed-point, so points far off the plot are pulled in. */
#define MAX_OVERSHOOT 50

void cas_axis_include(CasAxis *axis, double value) {
  if (!isfinite(value) || (axis->logarithmic && value <= 0))
    return;
  axis->min = fmin(axis->min, value);
  axis->max = fmax(axis->max, value);
}

static void mend_range(CasAxis *axis) {
  if (!(axis->min <= axis->max) || !isfinite(axis->max - axis->min)) {
    axis->min = axis->logarithmic ? 0.1 : 0;
    axis->max = 1;
  }
  if (axis->max - axis->min > fmax(1e-7 * fabs(axis->max), 1e-300))
    return;
  double margin = axis->max != 0 ? 0.05 * fabs(axis->max) : 1;
  axis->min -= axis->whole_numbers || axis->max == 0 ? 0 : margin;
  axis->max += axis->whole_numbers ? fmax(margin, 1) : margin;
}

static double round_step(double at_least) {
  double power = pow(10, floor(log10(at_least)));
  double leading = at_least / power;
  return power * (leading <= 1 + SLACK ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static void fit_linear(CasAxis *axis, double intervals) {
  axis->step = round_step((axis->max - axis->min) / intervals);
  if (axis->whole_numbers)
    axis->step = fmax(axis->step, 1);
  if (!axis->tight && !axis->logarithmic) {
    axis->min = axis->step * floor(axis->min / axis->step + SLACK);
    axis->max = axis->step * ceil(axis->max / axis->step - SLACK);
  }
  double first = ceil(axis->min / axis->step - SLACK);
  while (axis->n_ticks < CAS_MAX_TICKS && first + axis->n_ticks <= axis->max / axis->step + SLACK) {
    axis->ticks[axis->n_ticks] = (first + axis->n_ticks) * axis->step + 0.0;
    axis->n_ticks++;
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
  axis->step = 0;
  mend_range(axis);
  double intervals = CLAMP(fabs(end - start) / spacing, 2.5, CAS_MAX_TICKS - 4);
  if (axis->logarithmic) {
    double margin = pow(axis->max / axis->min, 0.04);
    axis->min /= margin;
    axis->max *= margin;
  }
  if (axis->logarithmic && axis->max / axis->min >= 6)
    fit_logarithmic(axis, intervals);
  else
    fit_linear(axis, intervals);
}

double cas_axis_pixel(const CasAxis *axis, double value) {
  double place = axis->logarithmic ? log(value / axis->min) / log(axis->max / axis->min)
                                   : (value - axis->min) / (axis->max - axis->min);
  return axis->start + fmin(fmax(place, -MAX_OVERSHOOT), MAX_OVERSHOOT) * (axis->end - axis->start);
}

double cas_axis_value(const CasAxis *axis, double pixel) {
  double place = (pixel - axis->start) / (axis->end - axis->start);
  return axis->logarithmic ? axis->min * pow(axis->max / axis->min, place)
                           : axis->min + place * (axis->max - axis->min);
}

char *cas_axis_label(const CasAxis *axis, int tick) {
  double value = axis->ticks[tick];
  const char *sign = value < 0 ? "−" : "";
  if (axis->step < 1e-6 || fmax(fabs(axis->min), fabs(axis->max)) >= 1e9)
    return g_strdup_printf("%s%.9g", sign, fabs(value));
  int decimals = (int)fmax(ceil(-log10(axis->step) - SLACK), 0);
  return g_strdup_printf("%s%.*f", sign, decimals, fabs(value));
}
