#include "algorithms/input-spread.h"

#include <math.h>

#define MAX_SAMPLED_ROWS 512
#define POWER_ITERATIONS 6

static double dot(const float *row, const double *vector, int count) {
  double sum = vector[count];
  for (int i = 0; i < count; i++)
    sum += row[i] * vector[i];
  return sum;
}

/* Replaces the direction by the mean products times it, at length 1. Returns the length it had. */
static double iterate(const float *const *rows, int n_rows, int count, double *direction) {
  g_autofree double *next = g_new0(double, count + 1);
  for (int r = 0; r < n_rows; r++) {
    double along = dot(rows[r], direction, count) / n_rows;
    for (int i = 0; i < count; i++)
      next[i] += along * rows[r][i];
    next[count] += along;
  }
  double length = 0;
  for (int i = 0; i <= count; i++)
    length = hypot(length, next[i]);
  for (int i = 0; length > 0 && i <= count; i++)
    direction[i] = next[i] / length;
  return length;
}

CasInputSpread cas_input_spread(const CasDataset *data) {
  const CasRows *training = &data->parts[CAS_TRAIN];
  int n_rows = MIN(training->n_rows, MAX_SAMPLED_ROWS);
  int count = data->n_inputs;
  const float *rows[MAX_SAMPLED_ROWS];
  g_autofree double *direction = g_new0(double, count + 1);
  CasInputSpread spread = {.energy = 1};
  for (int r = 0; r < n_rows; r++) {
    rows[r] = training->inputs + (gsize)r * training->n_rows / n_rows * count;
    for (int i = 0; i < count; i++) {
      spread.energy += (double)rows[r][i] * rows[r][i] / n_rows;
      /* Centred rows would cancel, so they are mixed unevenly. */
      direction[i] += rows[r][i] / (1.0 + r);
    }
  }
  direction[count] = 1;
  for (int i = 0; i < POWER_ITERATIONS; i++)
    spread.curvature = MAX(iterate(rows, n_rows, count, direction), 1);
  spread.leverage = sqrt((1 + count) * spread.curvature);
  return spread;
}
