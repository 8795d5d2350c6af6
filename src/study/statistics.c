#include "study/statistics.h"

#include <math.h>

#define MAX_TERMS 1000
/* Errors are worked out in single precision. */
#define ROUNDING 1e-6
#define RANGE_STEP 0.125
#define RANGE_STEPS 64

static int compare_doubles(gconstpointer a, gconstpointer b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static GArray *sorted_numbers(const double *values, int count) {
  GArray *sorted = g_array_new(FALSE, FALSE, sizeof(double));
  for (int i = 0; i < count; i++)
    if (!isnan(values[i]))
      g_array_append_val(sorted, values[i]);
  g_array_sort(sorted, compare_doubles);
  return sorted;
}

static double quantile(const double *sorted, int count, double share) {
  double place = share * (count - 1);
  int below = (int)place;
  return sorted[below] + (place - below) * (sorted[MIN(below + 1, count - 1)] - sorted[below]);
}

CasSummary cas_summarise(const double *values, int count) {
  g_autoptr(GArray) numbers = sorted_numbers(values, count);
  const double *sorted = (const double *)numbers->data;
  int n = (int)numbers->len;
  if (n == 0)
    return (CasSummary){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
  double mean = 0;
  double squares = 0;
  for (int i = 0; i < n; i++) {
    double change = sorted[i] - mean;
    mean += change / (i + 1);
    squares += change * (sorted[i] - mean);
  }
  return (CasSummary){n,
                      mean,
                      n > 1 ? sqrt(squares / (n - 1)) : 0,
                      sorted[0],
                      quantile(sorted, n, 0.25),
                      quantile(sorted, n, 0.5),
                      quantile(sorted, n, 0.75),
                      sorted[n - 1]};
}

/* The regularised incomplete beta function by its continued fraction (DLMF 8.17.22), summed from
 * the tail. It converges quickly for x < (a + 1) / (a + b + 2). */
static double incomplete_beta(double x, double a, double b) {
  double tail = 0;
  for (int m = MAX_TERMS; m >= 0; m--) {
    tail = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / (1 + tail);
    if (m > 0)
      tail = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / (1 + tail);
  }
  int sign = 0;
  double log_beta = lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
  return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * (1 + tail));
}

double cas_student_two_sided(double t, double degrees) {
  double x = degrees / (degrees + t * t);
  double a = degrees / 2;
  return x < (a + 1) / (a + 2.5) ? incomplete_beta(x, a, 0.5) : 1 - incomplete_beta(1 - x, 0.5, a);
}

/* `rounding` gets the size of a difference that is no difference. */
static CasSummary summarise_differences(const double *a, const double *b, int count,
                                        double *rounding) {
  g_autofree double *differences = g_new0(double, count + 1);
  *rounding = 0;
  for (int i = 0; i < count; i++) {
    differences[i] = a[i] - b[i];
    if (!isnan(differences[i]))
      *rounding = fmax(*rounding, ROUNDING * fmax(fabs(a[i]), fabs(b[i])));
  }
  return cas_summarise(differences, count);
}

gboolean cas_differ_by_constant(const double *a, const double *b, int count) {
  double rounding = 0;
  CasSummary summary = summarise_differences(a, b, count, &rounding);
  return summary.count > 1 && summary.sd <= rounding && fabs(summary.mean) > rounding;
}

double cas_paired_test(const double *a, const double *b, int count, double overlap) {
  double rounding = 0;
  CasSummary summary = summarise_differences(a, b, count, &rounding);
  if (summary.count < 2)
    return NAN;
  /* Errors are counts of rows, so a few differences can be equal by chance. t is then infinite. */
  if (summary.sd <= rounding)
    return cas_differ_by_constant(a, b, count) ? cas_sign_test(summary.count, 0) : 1;
  return cas_student_two_sided(summary.mean / (summary.sd * sqrt(1.0 / summary.count + overlap)),
                               summary.count - 1);
}

void cas_holm_adjust(double *p_values, int count) {
  g_autoptr(GArray) numbers = sorted_numbers(p_values, count);
  const double *sorted = (const double *)numbers->data;
  for (int i = 0; i < count; i++) {
    double adjusted = p_values[i];
    for (guint rank = 0; rank < numbers->len && sorted[rank] <= p_values[i]; rank++)
      adjusted = fmax(adjusted, fmin((numbers->len - rank) * sorted[rank], 1));
    p_values[i] = adjusted;
  }
}

/* For whole degrees the tail is a finite sum (DLMF 8.4.10 and 8.4.11). */
double cas_chi_squared_tail(double x, int degrees) {
  if (x <= 0)
    return 1;
  double tail = degrees % 2 ? erfc(sqrt(x / 2)) : 0;
  int sign = 0;
  for (int twice = degrees % 2; twice < degrees; twice += 2)
    tail += exp(twice / 2.0 * log(x / 2) - x / 2 - lgamma_r(twice / 2.0 + 1, &sign));
  return fmin(tail, 1);
}

/* Ties lessen the ranks' own spread, so dividing by that is the usual correction. */
double cas_friedman_statistic(const double *ranks, int n_blocks, int count) {
  double between = 0;
  double within = 0;
  for (int i = 0; i < count; i++) {
    double sum = 0;
    for (int block = 0; block < n_blocks; block++) {
      double centred = ranks[block * count + i] - (count + 1) / 2.0;
      sum += centred;
      within += centred * centred;
    }
    between += sum * sum;
  }
  return within > 0 ? (count - 1) * between / within : 0;
}

double cas_sign_test(int wins, int losses) {
  int tosses = wins + losses;
  double log_chance = -tosses * G_LN2;
  double tail = 0;
  for (int heads = 0; heads <= MIN(wins, losses); heads++) {
    tail += exp(log_chance);
    log_chance += log((double)(tosses - heads) / (heads + 1));
  }
  return fmin(2 * tail, 1);
}

/* Over the place z of the largest value: the chance that the others lie below it, but not all
 * within the range. The integrand is smooth and fades, so the trapezium rule is all but exact. */
double cas_range_tail(double range, int count) {
  double sum = 0;
  for (int i = -RANGE_STEPS; i <= 2 * RANGE_STEPS; i++) {
    double z = i * RANGE_STEP;
    double below = erfc(-z / G_SQRT2) / 2;
    double far_below = erfc((range - z) / G_SQRT2) / 2;
    sum -= exp(-z * z / 2) * pow(below, count - 1) * expm1((count - 1) * log1p(-far_below / below));
  }
  return fmin(count * sum * RANGE_STEP / sqrt(2 * G_PI), 1);
}

double cas_range_quantile(double tail, int count) {
  double low = 0;
  double high = 16;
  for (int halving = 0; halving < 40; halving++) {
    double middle = (low + high) / 2;
    *(cas_range_tail(middle, count) > tail ? &low : &high) = middle;
  }
  return (low + high) / 2;
}
