#include "forecast/spectrum.h"

#include "forecast/numerics.h"

#include <complex.h>

/* Zeros after the values place a peak this many times more finely. */
#define PADDING 4
/* A peak is this many times the median of so many independent frequencies on either side. */
#define PROMINENCE 10
#define SURROUNDINGS 15
#define MAX_CANDIDATES 200

/* Goertzel's recurrence. */
double cas_power_at(const double *values, int count, double frequency) {
  double factor = 2 * cos(2 * G_PI * frequency);
  double last = 0;
  double before = 0;
  for (int t = 0; t < count; t++) {
    double next = values[t] + factor * last - before;
    before = last;
    last = next;
  }
  return last * last + before * before - factor * last * before;
}

/* A fast Fourier transform of a power of two values, which come in bit-reversed order. */
static void transform(double complex *values, int size) {
  for (int half = 1; half < size; half *= 2) {
    double complex step = cexp(-G_PI * I / half);
    double complex turn = 1;
    for (int k = 0; k < half; k++, turn *= step)
      for (int at = k; at < size; at += 2 * half) {
        double complex odd = turn * values[at + half];
        values[at + half] = values[at] - odd;
        values[at] += odd;
      }
  }
}

static void add_periodogram(const double *values, int count, int size, double *powers) {
  g_autofree double complex *sums = g_new0(double complex, size);
  for (int t = 0, reversed = 0; t < count; t++) {
    sums[reversed] = values[t];
    int bit = size / 2;
    for (; reversed & bit; bit /= 2)
      reversed ^= bit;
    reversed |= bit;
  }
  transform(sums, size);
  for (int k = 0; k <= size / 2; k++)
    powers[k] += creal(sums[k] * conj(sums[k]));
}

static gboolean stands_out(const double *powers, int last, int k, int spacing) {
  double around[2 * SURROUNDINGS + 1];
  int count = 0;
  for (int at = k - SURROUNDINGS * spacing; at <= k + SURROUNDINGS * spacing; at += spacing)
    if (at > 0 && at <= last)
      around[count++] = powers[at];
  return count > 0 && powers[k] > PROMINENCE * cas_quantile_of(around, count, 0.5);
}

static int stronger_first(gconstpointer a, gconstpointer b, gpointer data) {
  const double *powers = data;
  return (powers[*(const int *)a] < powers[*(const int *)b]) -
         (powers[*(const int *)a] > powers[*(const int *)b]);
}

GArray *cas_spectrum_peaks(const GPtrArray *series, int n_steps, double longest_period) {
  int longest = 1;
  for (guint s = 0; s < series->len; s++)
    longest = MAX(longest, MIN((int)((GArray *)series->pdata[s])->len, n_steps));
  int size = 1 << g_bit_storage(PADDING * longest - 1);
  g_autofree double *powers = g_new0(double, size / 2 + 2);
  for (guint s = 0; s < series->len; s++) {
    const GArray *values = series->pdata[s];
    int count = MIN((int)values->len, n_steps);
    add_periodogram((double *)values->data + values->len - count, count, size, powers);
  }
  g_autoptr(GArray) peaks = g_array_new(FALSE, FALSE, sizeof(int));
  for (int k = 1; k <= size / 2; k++)
    if (k * longest_period >= size && powers[k] > powers[k - 1] && powers[k] >= powers[k + 1])
      g_array_append_val(peaks, k);
  g_array_sort_with_data(peaks, stronger_first, powers);
  GArray *periods = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint i = 0; i < MIN(peaks->len, MAX_CANDIDATES); i++) {
    int k = g_array_index(peaks, int, i);
    if (stands_out(powers, size / 2, k, size / longest))
      g_array_append_vals(periods, &(double){(double)size / k}, 1);
  }
  return periods;
}
