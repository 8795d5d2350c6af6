#include "study/statistics.h"

#include <math.h>

#define MAX_TERMS 1000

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

double cas_paired_test(const double *a, const double *b, int count, double overlap) {
  g_autofree double *differences = g_new0(double, count + 1);
  for (int i = 0; i < count; i++)
    differences[i] = a[i] - b[i];
  CasSummary summary = cas_summarise(differences, count);
  if (summary.count < 2)
    return NAN;
  if (summary.sd == 0)
    return summary.mean == 0;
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
