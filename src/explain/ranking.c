#include "explain/ranking.h"

#include <math.h>

static int compare_keys(gconstpointer a, gconstpointer b, gpointer data) {
  double first = ((const double *)data)[*(const int *)a];
  double second = ((const double *)data)[*(const int *)b];
  if (isnan(first) || isnan(second))
    return !isnan(second) - !isnan(first);
  return (first < second) - (first > second);
}

int *cas_rank_descending(const double *keys, int count) {
  GArray *order = g_array_sized_new(TRUE, FALSE, sizeof(int), count);
  for (int i = 0; i < count; i++)
    g_array_append_val(order, i);
  g_array_sort_with_data(order, compare_keys, (gpointer)keys);
  return (int *)g_array_free(order, FALSE);
}

static int compare_numbers(const void *a, const void *b) {
  double first = *(const double *)a;
  double second = *(const double *)b;
  return (first > second) - (first < second);
}

int cas_sort_numbers(double *numbers, int count) {
  int kept = 0;
  for (int i = 0; i < count; i++)
    if (!isnan(numbers[i]))
      numbers[kept++] = numbers[i];
  if (kept > 0)
    qsort(numbers, kept, sizeof *numbers, compare_numbers);
  return kept;
}

double cas_sorted_quantile(const double *sorted, int count, double share) {
  if (count == 0)
    return NAN;
  double place = share * (count - 1);
  int below = (int)place;
  return sorted[below] + (place - below) * (sorted[MIN(below + 1, count - 1)] - sorted[below]);
}
