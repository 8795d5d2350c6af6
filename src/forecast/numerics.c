#include "forecast/numerics.h"

#include <stdlib.h>

/* A share of a sum of squares that is no more than rounding. */
#define ROUNDING 1e-10

double cas_mean_of(const double *values, int count) {
  double total = 0;
  for (int i = 0; i < count; i++)
    total += values[i];
  return total / MAX(count, 1);
}

double cas_slope_of(const double *values, int count) {
  double moment = 0;
  for (int i = 0; i < count; i++)
    moment += (i - (count - 1) / 2.0) * values[i];
  return count > 1 ? 12 * moment / (count * ((double)count * count - 1)) : 0;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double cas_quantile_of(double *values, int count, double share) {
  qsort(values, count, sizeof *values, compare);
  return values[MIN((int)(share * count), count - 1)];
}

void cas_interpolate(double *values, int count) {
  int last = -1;
  for (int i = 0; i < count; i++) {
    if (isnan(values[i]))
      continue;
    double from = values[last < 0 ? i : last];
    for (int gap = last + 1; gap < i; gap++)
      values[gap] = from + (values[i] - from) * (gap - last) / (i - last);
    last = i;
  }
  for (int gap = last + 1; gap < count; gap++)
    values[gap] = last < 0 ? 0 : values[last];
}

CasSums cas_sums_new(int n_inputs) {
  gsize n = n_inputs;
  return (CasSums){n_inputs, .gram = g_new0(double, (n * n) + 1), .moments = g_new0(double, n + 1)};
}

void cas_sums_add(CasSums *sums, const double *inputs, double target) {
  for (int i = 0; i < sums->n; i++) {
    double *restrict row = sums->gram + (gsize)i * sums->n;
    double input = inputs[i];
    for (int j = 0; j <= i; j++)
      row[j] += input * inputs[j];
    sums->moments[i] += input * target;
  }
  sums->squares += target * target;
  sums->n_rows++;
}

void cas_sums_clear(CasSums *sums) {
  g_free(sums->gram);
  g_free(sums->moments);
}

static double dot(const double *a, const double *b, gsize count) {
  double total = 0;
  for (gsize i = 0; i < count; i++)
    total += a[i] * b[i];
  return total;
}

/* Cholesky's factor of the Gram matrix with `penalty` on its diagonal. */
static double *factorise(const CasSums *sums, double penalty) {
  gsize n = sums->n;
  double *lower = g_new0(double, (n * n) + 1);
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j <= i; j++) {
      double rest = sums->gram[i * n + j] - dot(lower + i * n, lower + j * n, j);
      lower[i * n + j] = i == j ? sqrt(fmax(rest, 0) + penalty) : rest / lower[j * n + j];
    }
  return lower;
}

static double trace_of_inverse(const double *lower, gsize n) {
  g_autofree double *column = g_new0(double, n + 1);
  double trace = 0;
  for (gsize j = 0; j < n; j++)
    for (gsize i = j; i < n; i++) {
      column[i] = ((i == j) - dot(lower + i * n + j, column + j, i - j)) / lower[i * n + i];
      trace += column[i] * column[i];
    }
  return trace;
}

double cas_sums_solve(const CasSums *sums, double ridge, double *weights) {
  gsize n = sums->n;
  double penalty = ROUNDING;
  for (gsize i = 0; i < n; i++)
    penalty += ridge * sums->gram[i * n + i] / (double)n;
  g_autofree double *lower = factorise(sums, penalty);
  for (gsize i = 0; i < n; i++)
    weights[i] = (sums->moments[i] - dot(lower + i * n, weights, i)) / lower[i * n + i];
  for (gsize i = n; i-- > 0;) {
    for (gsize j = i + 1; j < n; j++)
      weights[i] -= lower[j * n + i] * weights[j];
    weights[i] /= lower[i * n + i];
  }
  double error =
      sums->squares - dot(weights, sums->moments, n) - penalty * dot(weights, weights, n);
  double freedom = sums->n_rows - ((double)n - penalty * trace_of_inverse(lower, n));
  return freedom > 1 ? fmax(error, 0) * sums->n_rows / (freedom * freedom) : INFINITY;
}

/* Gauss-Jordan elimination on the Gram matrix with the moments as one more column. */
static void eliminate(double *matrix, gsize n, gsize pivot) {
  double *own = matrix + pivot * (n + 1);
  double scale = own[pivot];
  for (gsize j = 0; j <= n; j++)
    own[j] /= scale;
  for (gsize i = 0; i < n; i++) {
    double *row = matrix + i * (n + 1);
    double factor = row[pivot];
    for (gsize j = 0; i != pivot && j <= n; j++)
      row[j] -= factor * own[j];
  }
}

void cas_sums_select(const CasSums *sums, double penalty, double *weights) {
  gsize n = sums->n;
  g_autofree double *matrix = g_new0(double, (n + 1) * (n + 1));
  g_autofree gboolean *taken = g_new0(gboolean, n + 1);
  for (gsize i = 0; i < n; i++) {
    for (gsize j = 0; j < n; j++)
      matrix[i * (n + 1) + j] = sums->gram[MAX(i, j) * n + MIN(i, j)];
    matrix[i * (n + 1) + n] = sums->moments[i];
  }
  double error = sums->squares;
  for (int n_taken = 0; 3 * n_taken < sums->n_rows && error > ROUNDING * sums->squares; n_taken++) {
    gsize best = 0;
    double gain = 0;
    for (gsize i = 0; i < n; i++) {
      const double *row = matrix + i * (n + 1);
      if (!taken[i] && row[i] > ROUNDING * sums->gram[i * n + i] &&
          row[n] * row[n] > gain * row[i]) {
        best = i;
        gain = row[n] * row[n] / row[i];
      }
    }
    if (gain <= error * -expm1(-penalty / sums->n_rows))
      break;
    eliminate(matrix, n, best);
    taken[best] = TRUE;
    error -= gain;
  }
  for (gsize i = 0; i < n; i++)
    weights[i] = taken[i] ? matrix[i * (n + 1) + n] : 0;
}
