#include "forecast/profile.h"

#include "forecast/numerics.h"

#include <complex.h>

#define MAX_SEASONS_BACK 40
/* A longer season, such as a year of hours, has only a smooth profile. */
#define MAX_SHARP_LENGTH 400
#define SMOOTH_HARMONICS 12
/* The harmonics on either side that share in the estimate of one's power and noise. */
#define NEIGHBOURS 2
#define OWN_SHARE 0.3
#define SHRINKAGE 1.2
/* Deviations are not independent, so they count for less. */
#define DECAY_EVIDENCE 0.15

double *cas_season_deviations(const double *values, int count, double length) {
  int width = MIN((int)round(length), count - 1);
  int reach = width / 2;
  g_autofree double *filled = g_memdup2(values, count * sizeof(double));
  cas_interpolate(filled, count);
  g_autofree double *sums = g_new0(double, count + 1);
  for (int t = 0; t < count; t++)
    sums[t + 1] = sums[t] + filled[t];
  double *trend = g_new0(double, count);
  for (int t = reach; t < count - reach; t++) {
    double ends = width % 2 ? 0 : (filled[t - reach] + filled[t + reach]) / 2;
    trend[t] = (sums[t + reach + 1] - sums[t - reach] - ends) / MAX(width, 1);
  }
  /* At the ends, it goes on as it did over the nearest season. */
  int last = count - reach - 1;
  int span = MIN(width, last - reach);
  for (int step = 1; step <= reach; step++) {
    double share = span > 0 ? (double)step / width : 0;
    trend[reach - step] = trend[reach] + share * (trend[reach] - trend[reach + span]);
    trend[last + step] = trend[last] + share * (trend[last] - trend[last - span]);
  }
  for (int t = 0; t < count; t++)
    trend[t] = values[t] - trend[t];
  return trend;
}

/* The deviations as a table of whole seasons, counted back from the end. */
typedef struct {
  const double *deviations;
  int count;
  double length;
  int n_phases;
  int n_seasons;
} Seasons;

static Seasons lay_out(const double *deviations, int count, double length) {
  return (Seasons){deviations, count, length, (int)round(length),
                   (int)fmin(ceil(count / length), MAX_SEASONS_BACK)};
}

static double cell(const Seasons *seasons, int age, int phase) {
  double back = seasons->length * (age + 1 - (double)phase / seasons->n_phases);
  int t = seasons->count - MAX((int)(back + 0.5), 1);
  return t >= 0 ? seasons->deviations[t] : NAN;
}

static double squared_error(const Seasons *seasons, double decay, int *n_errors) {
  double total = 0;
  *n_errors = 0;
  for (int phase = 0; phase < seasons->n_phases; phase++) {
    double sum = 0;
    double weight = 0;
    for (int age = seasons->n_seasons - 1; age >= 0; age--) {
      double value = cell(seasons, age, phase);
      if (isnan(value))
        continue;
      if (weight > 0) {
        total += (value - sum / weight) * (value - sum / weight);
        ++*n_errors;
      }
      sum = decay * sum + value;
      weight = decay * weight + 1;
    }
  }
  return total;
}

/* The mean of the candidates by their likelihoods, which varies less than the best of them. */
double cas_season_decay(const double *deviations, int count, double length) {
  static const double decays[] = {1, 0.95, 0.9, 0.8, 0.7, 0.55, 0.4};
  Seasons seasons = lay_out(deviations, count, length);
  double errors[G_N_ELEMENTS(decays)];
  double least = INFINITY;
  int n_errors = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(decays); i++) {
    errors[i] = squared_error(&seasons, decays[i], &n_errors) + G_MINFLOAT;
    least = fmin(least, errors[i]);
  }
  double sum = 0;
  double total = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(decays); i++) {
    double weight = pow(least / errors[i], DECAY_EVIDENCE * n_errors);
    sum += weight * decays[i];
    total += weight;
  }
  return sum / total;
}

static double complex harmonic(const double *values, const double complex *turns, int n_phases,
                               int k) {
  double complex sum = 0;
  for (int phase = 0, at = 0; phase < n_phases; phase++, at += at + k < n_phases ? k : k - n_phases)
    sum += values[phase] * turns[at];
  return sum / n_phases;
}

static double power_of(double complex value) {
  return creal(value) * creal(value) + cimag(value) * cimag(value);
}

static double mean_around(const double *values, int k, int n_harmonics) {
  int first = MAX(k - NEIGHBOURS, 1);
  return cas_mean_of(values + first, MIN(k + NEIGHBOURS, n_harmonics) - first + 1);
}

/* Fills in the weighted mean of each phase. Returns how many seasons that is worth. */
static double average(const Seasons *seasons, double decay, double *means) {
  double worth = 0;
  for (int phase = 0; phase < seasons->n_phases; phase++) {
    double total = 0;
    double squares = 0;
    double weight = 1;
    for (int age = 0; age < seasons->n_seasons; age++) {
      double value = cell(seasons, age, phase);
      if (isnan(value))
        continue;
      means[phase] += weight * value;
      total += weight;
      squares += weight * weight;
      weight *= decay;
    }
    means[phase] = total > 0 ? means[phase] / total : 0;
    worth += total > 0 ? total * total / squares : 0;
  }
  return worth / seasons->n_phases;
}

/* The variance of each harmonic of the means. */
static double *measure_noise(const Seasons *seasons, double decay, const double *means,
                             double worth, const double complex *turns, int n_harmonics) {
  double *noise = g_new0(double, n_harmonics + 1);
  g_autofree double *rest = g_new0(double, seasons->n_phases);
  double total = 0;
  double weight = 1;
  for (int age = 0; age < seasons->n_seasons && weight > 0.01; age++) {
    for (int phase = 0; phase < seasons->n_phases; phase++) {
      double value = cell(seasons, age, phase);
      rest[phase] = isnan(value) ? 0 : value - means[phase];
      total += isnan(value) ? 0 : weight / seasons->n_phases;
    }
    for (int k = 1; k <= n_harmonics; k++)
      noise[k] += weight * power_of(harmonic(rest, turns, seasons->n_phases, k));
    weight *= decay;
  }
  for (int k = 1; total > 0 && k <= n_harmonics; k++)
    noise[k] /= total * fmax(worth - 1, 0.5);
  return noise;
}

static double *find_profile(const Seasons *seasons, double decay) {
  int n_phases = seasons->n_phases;
  int n_harmonics = n_phases > MAX_SHARP_LENGTH ? SMOOTH_HARMONICS : n_phases / 2;
  g_autofree double complex *turns = g_new0(double complex, n_phases);
  for (int phase = 0; phase < n_phases; phase++)
    turns[phase] = cexp(2 * G_PI * I * phase / n_phases);
  g_autofree double *means = g_new0(double, n_phases);
  double worth = average(seasons, decay, means);
  g_autofree double *noise = measure_noise(seasons, decay, means, worth, turns, n_harmonics);
  g_autofree double *powers = g_new0(double, n_harmonics + 1);
  for (int k = 1; k <= n_harmonics; k++)
    powers[k] = power_of(harmonic(means, turns, n_phases, k));

  double *profile = g_new0(double, n_phases);
  for (int k = 1; k <= n_harmonics; k++) {
    double power = OWN_SHARE * powers[k] + (1 - OWN_SHARE) * mean_around(powers, k, n_harmonics);
    double doubt = OWN_SHARE * noise[k] + (1 - OWN_SHARE) * mean_around(noise, k, n_harmonics);
    if (power <= SHRINKAGE * doubt)
      continue;
    double complex kept = harmonic(means, turns, n_phases, k) * (1 - SHRINKAGE * doubt / power) *
                          (2 * k == n_phases ? 1 : 2);
    for (int phase = 0; phase < n_phases; phase++) {
      double complex turn = turns[phase * k % n_phases];
      profile[phase] += creal(kept) * creal(turn) + cimag(kept) * cimag(turn);
    }
  }
  return profile;
}

void cas_season_add(const double *deviations, int count, double length, double decay,
                    double *seasonal, int n_steps) {
  Seasons seasons = lay_out(deviations, count, length);
  g_autofree double *profile = find_profile(&seasons, decay);
  for (int t = 0; t < n_steps; t++) {
    double turns = (t - count) / length;
    seasonal[t] +=
        profile[(int)((turns - floor(turns)) * seasons.n_phases + 0.5) % seasons.n_phases];
  }
}
