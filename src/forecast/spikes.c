#include "forecast/spikes.h"

#include "forecast/numerics.h"

/* A spike is this many times the change that nine in ten of the latest stay below. */
#define SPIKE_SIZE 6
#define MEASURED_CHANGES 500
#define MIN_CHANGES 20
#define STEPS_A_SPIKE 500

static double usual_change(const double *values, int count) {
  double changes[MEASURED_CHANGES];
  int n_changes = 0;
  for (int t = count - 1; t > 0 && n_changes < MEASURED_CHANGES; t--)
    if (!isnan(values[t] - values[t - 1]))
      changes[n_changes++] = fabs(values[t] - values[t - 1]);
  return n_changes < MIN_CHANGES ? 0 : cas_quantile_of(changes, n_changes, 0.9);
}

void cas_drop_spikes(double *values, int count) {
  double limit = SPIKE_SIZE * usual_change(values, count);
  g_autoptr(GArray) spikes = g_array_new(FALSE, FALSE, sizeof(int));
  for (int t = 1; limit > 0 && t < count - 1; t++) {
    double rise = values[t] - values[t - 1];
    double fall = values[t] - values[t + 1];
    if (fabs(rise) > limit && fabs(fall) > limit && rise * fall > 0)
      g_array_append_val(spikes, t);
  }
  for (guint i = 0; (int)spikes->len <= MAX(count / STEPS_A_SPIKE, 2) && i < spikes->len; i++)
    values[g_array_index(spikes, int, i)] = NAN;
}
