#include "network/score.h"

#define Z 1.959964 /* the normal distribution's 97.5% point */
#define FEW_DEGREES 3
#define MIN_STRETCHES 10
#define MAX_STRETCHES 50

/* What is lost by estimating a spread from few values: (Z / t)², with Student's t by its
 * Cornish-Fisher expansion. */
static double discount(double degrees) {
  double d = fmax(degrees, 1);
  double t = Z + 2.372271 / d + 2.822499 / (d * d) + 2.555850 / (d * d * d);
  return Z * Z / (t * t);
}

typedef struct {
  double count, mean;
  double squares; /* about the mean */
} Moments;

static Moments moments_of(const double *losses, int n_rows) {
  Moments moments = {0};
  for (int row = 0; row < n_rows; row++)
    if (!isnan(losses[row])) {
      double change = losses[row] - moments.mean;
      moments.mean += change / ++moments.count;
      moments.squares += change * (losses[row] - moments.mean);
    }
  return moments;
}

/* The rows over their design effect. At worst a group counts as one row, and that is also assumed
 * where the losses are all alike and so tell nothing. */
static double count_independent(const double *losses, const int *groups, int n_rows, Moments all) {
  int last = 0;
  for (int row = 0; row < n_rows; row++)
    last = MAX(last, groups[row]);
  g_autofree double *sizes = g_new0(double, last + 1);
  g_autofree double *excesses = g_new0(double, last + 1);
  for (int row = 0; row < n_rows; row++)
    if (!isnan(losses[row])) {
      sizes[groups[row]]++;
      excesses[groups[row]] += losses[row] - all.mean;
    }
  double n_groups = 0;
  double squared_sizes = 0;
  double squares = 0;
  for (int group = 0; group <= last; group++) {
    n_groups += sizes[group] > 0;
    squared_sizes += sizes[group] * sizes[group];
    squares += excesses[group] * excesses[group];
  }
  double at_worst = all.count * all.count / squared_sizes;
  if (n_groups < 2 || all.squares == 0)
    return at_worst;
  double design_effect = squares * n_groups / (n_groups - 1) / all.squares;
  double count = all.count * discount(n_groups - 1) / fmax(design_effect, 1);
  return fmax(count, at_worst);
}

double cas_effective_rows(CasTask task, const double *losses, const int *groups, int n_rows) {
  Moments all = moments_of(losses, n_rows);
  if (all.count == 0)
    return NAN;
  double count = groups ? count_independent(losses, groups, n_rows, all) : all.count;
  if (task == CAS_TASK_CLASSIFICATION || all.squares == 0)
    return count;
  /* Satterthwaite's degrees of freedom: a few large misses count for less than normal errors. */
  return count * fmin(2 * all.mean * all.mean * (all.count - 1) / all.squares, 1);
}

void cas_group_by_time(int *ranks, int n_rows) {
  int first = G_MAXINT;
  int last = 0;
  for (int row = 0; row < n_rows; row++) {
    first = MIN(first, ranks[row]);
    last = MAX(last, ranks[row]);
  }
  gint64 span = (gint64)last - first + 1;
  gint64 count = (gint64)CLAMP(sqrt(n_rows), MIN_STRETCHES, MAX_STRETCHES);
  for (int row = 0; row < n_rows; row++)
    ranks[row] = (int)((ranks[row] - first) * MIN(count, span) / span);
}

static CasInterval wilson_interval(double percent, double n) {
  double share = percent / 100;
  double centre = share + Z * Z / (2 * n);
  double reach = Z * sqrt(share * (1 - share) / n + Z * Z / (4 * n * n));
  double scale = 100 / (1 + Z * Z / n);
  return (CasInterval){percent > 0 ? scale * (centre - reach) : 0,
                       percent < 100 ? scale * (centre + reach) : 100};
}

/* With Wilson and Hilferty's quantiles, held to the exact lower one at one degree of freedom. Below
 * a few degrees the interval is wide already, and the discount would make it useless. */
static CasInterval chi_squared_interval(double rmse, double n) {
  double variance = 2 / (9 * fmax(n * discount(n), CLAMP(n, 1, FEW_DEGREES)));
  double reach = Z * sqrt(variance);
  return (CasInterval){rmse / pow(1 - variance + reach, 1.5),
                       rmse / pow(fmax(1 - variance - reach, 0.0994), 1.5)};
}

CasInterval cas_error_interval(CasTask task, double error, double effective_rows) {
  if (isnan(error) || !(effective_rows > 0))
    return (CasInterval){NAN, NAN};
  return task == CAS_TASK_CLASSIFICATION ? wilson_interval(error, effective_rows)
                                         : chi_squared_interval(error, effective_rows);
}
