#include "data/survey.h"

#include <math.h>
#include <stdlib.h>

#define GOLDEN_RATIO 0.6180339887498949

GArray *cas_survey_places(int count, int most) {
  GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
  gint64 n_places = MIN(count, most);
  for (gint64 i = 0; i < n_places; i++) {
    /* One of each stretch, at a place that keeps step with no cycle in the rows. */
    int first = (int)(i * count / n_places);
    int length = (int)((i + 1) * count / n_places) - first;
    g_array_append_vals(places, &(int){first + (int)(length * fmod((double)i * GOLDEN_RATIO, 1))},
                        1);
  }
  return places;
}

GArray *cas_survey_rows(const GArray *rows, int most) {
  GArray *sample = cas_survey_places((int)rows->len, most);
  for (guint i = 0; i < sample->len; i++)
    g_array_index(sample, int, i) = g_array_index(rows, int, g_array_index(sample, int, i));
  return sample;
}

double *cas_survey_values(const CasColumn *column, const GArray *rows) {
  double *values = g_new0(double, rows->len + 1);
  for (guint i = 0; i < rows->len; i++)
    values[i] = cas_column_value(column, g_array_index(rows, int, i));
  return values;
}

gboolean cas_are_whole(const double *values, int count) {
  for (int i = 0; i < count; i++)
    if (values[i] > floor(values[i]))
      return FALSE;
  return TRUE;
}

typedef struct {
  double value;
  int index;
} Entry;

static int compare_entries(const void *a, const void *b) {
  return (((const Entry *)a)->value > ((const Entry *)b)->value) -
         (((const Entry *)a)->value < ((const Entry *)b)->value);
}

int *cas_number_levels(const double *values, int count, int *n_levels) {
  g_autofree Entry *entries = g_new(Entry, count + 1);
  gboolean sorted = TRUE;
  gboolean falls = count > 0 && values[0] > values[count - 1];
  for (int i = 0; i < count; i++) {
    int index = falls ? count - 1 - i : i;
    entries[i] = (Entry){isnan(values[index]) ? INFINITY : values[index], index};
    sorted &= i == 0 || entries[i - 1].value <= entries[i].value;
  }
  if (!sorted)
    qsort(entries, count, sizeof *entries, compare_entries);
  int *levels = g_new0(int, count + 1);
  *n_levels = 0;
  for (int i = 0; i < count; i++) {
    *n_levels += i == 0 || entries[i].value != entries[i - 1].value;
    levels[entries[i].index] = *n_levels - 1;
  }
  return levels;
}

double *cas_rank(const double *values, int count) {
  int n_levels = 0;
  g_autofree int *levels = cas_number_levels(values, count, &n_levels);
  g_autofree int *below = g_new0(int, n_levels + 1);
  for (int i = 0; i < count; i++)
    below[levels[i] + 1]++;
  for (int level = 0; level < n_levels; level++)
    below[level + 1] += below[level];
  double *ranks = g_new0(double, count + 1);
  for (int i = 0; i < count; i++)
    ranks[i] = isnan(values[i]) ? NAN : (below[levels[i]] + below[levels[i] + 1]) / 2.0;
  return ranks;
}

double cas_correlation(const double *a, const double *b, int count) {
  double means[2] = {0};
  double squares[2] = {0};
  double products = 0;
  for (int i = 0, seen = 0; i < count; i++) {
    if (isnan(a[i]) || isnan(b[i]))
      continue;
    double offsets[] = {a[i] - means[0], b[i] - means[1]};
    seen++;
    means[0] += offsets[0] / seen;
    means[1] += offsets[1] / seen;
    squares[0] += offsets[0] * (a[i] - means[0]);
    squares[1] += offsets[1] * (b[i] - means[1]);
    products += offsets[0] * (b[i] - means[1]);
  }
  return squares[0] * squares[1] > 0 ? products / sqrt(squares[0] * squares[1]) : 0;
}

CasScatter cas_scatter(const double *values, const int *levels, int n_levels, int count) {
  g_autofree double *means = g_new0(double, n_levels + 1);
  g_autofree int *counts = g_new0(int, n_levels + 1);
  CasScatter scatter = {0};
  for (int i = 0; i < count; i++) {
    int level = levels ? levels[i] : 0;
    if (isnan(values[i]))
      continue;
    double offset = values[i] - means[level];
    scatter.freedom += counts[level]++ > 0;
    means[level] += offset / counts[level];
    scatter.squares += offset * (values[i] - means[level]);
  }
  return scatter;
}

CasExplained cas_explained(CasScatter coarse, CasScatter fine) {
  int between = coarse.freedom - fine.freedom;
  if (between < 1 || fine.freedom < 1 || coarse.squares <= 0)
    return (CasExplained){0};
  double within = fmax(fine.squares, 1e-12 * coarse.squares) / fine.freedom;
  /* Paulson's normal approximation to the F distribution. */
  double root = cbrt(fmax(coarse.squares - fine.squares, 0) / between / within);
  double a = 2.0 / 9 / between;
  double b = 2.0 / 9 / fine.freedom;
  return (CasExplained){1 - within / (coarse.squares / coarse.freedom),
                        ((1 - b) * root - (1 - a)) / sqrt(b * root * root + a)};
}
