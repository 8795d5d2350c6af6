#include "forecast/seasons.h"

#include "forecast/numerics.h"
#include "forecast/profile.h"
#include "forecast/spectrum.h"

/* In standard deviations of chance. A doubtful season of the calendar does little harm, since its
 * profile is shrunk. */
#define CALENDAR_EVIDENCE 1.5
#define CLEAR_EVIDENCE 3.5
#define EVIDENCE_A_SEASON 0.4
/* The odds against a season that a search of the spectrum finds by chance. */
#define SEARCH_ODDS 300

#define SEARCHED_STEPS 6000
#define MIN_SEARCHED_SEASONS 3
#define N_PEAKS 3
#define MAX_HARMONIC 12
#define MAX_NEIGHBOURS 8
/* Lost steps blur a season's length by about this share. */
#define BLUR 0.015
/* A profile may change, so it is taken out of so many seasons at a time. */
#define BLOCK_SEASONS 14
#define MIN_FRACTIONAL_LENGTH 4
/* Shares of the surprises' variance. */
#define LEAST_EXPLAINED 0.1
#define PLAINLY_EXPLAINED 0.4
#define LEAST_EXCESS 0.03
#define MULTIPLE_EVIDENCE 4
/* A long season's steps may themselves be seasons, as the days of a week of hours are. */
#define MIN_NESTING_LENGTH 48

/* A season is tried with so many harmonics, and last with a value for each of its steps. */
static const int harmonics[] = {1, 2, 3, 6, 0};
#define N_SHAPES ((int)G_N_ELEMENTS(harmonics))

typedef struct {
  GPtrArray *rests;     /* GArray: each series, less the seasons so far */
  GPtrArray *surprises; /* GArray: what its trend and last value leave of each, at unit variance */
  int longest;
  CasSeasons found;
  gboolean is_clear[CAS_MAX_SEASONS];
} Search;

/* How well a season of some length explains the surprises. */
typedef struct {
  double length;
  double evidence;  /* in standard deviations of chance */
  double merit;     /* Schwarz's criterion, the more the better */
  double explained; /* the share of their variance */
} Trial;

/* The surprises of a random walk, or of noise, are white: which is what the test assumes. */
static GArray *whiten(const GArray *rest) {
  int count = (int)rest->len;
  GArray *surprises = g_array_copy((GArray *)rest);
  double *x = (double *)surprises->data;
  cas_interpolate(x, count);
  double mean = cas_mean_of(x, count);
  double slope = cas_slope_of(x, count);
  double squares = 0;
  double products = 0;
  for (int t = 0; t < count; t++) {
    x[t] -= mean + slope * (t - (count - 1) / 2.0);
    squares += x[t] * x[t];
    products += t > 0 ? x[t] * x[t - 1] : 0;
  }
  double memory = squares > 0 ? products / squares : 0;
  memory = CLAMP(memory + (2 + 4 * memory) / count, 0, 1);
  for (int t = 0; t < count - 1; t++)
    x[t] = x[t + 1] - memory * x[t];
  g_array_set_size(surprises, --count);
  mean = cas_mean_of(x, count);
  squares = 0;
  for (int t = 0; t < count; t++)
    squares += (x[t] - mean) * (x[t] - mean);
  /* The values come standardised, so less than this is rounding. */
  double factor = squares > 1e-12 * count ? sqrt(count / squares) : 0;
  for (int t = 0; t < count; t++)
    x[t] = (x[t] - mean) * factor;
  return surprises;
}

static void whiten_all(Search *search) {
  g_ptr_array_set_size(search->surprises, 0);
  for (guint s = 0; s < search->rests->len; s++)
    g_ptr_array_add(search->surprises, whiten(search->rests->pdata[s]));
}

typedef struct {
  double count, total;
  double explained[N_SHAPES], freedom[N_SHAPES];
} Variance;

static void analyse(const double *x, int count, double length, Variance *variance) {
  int n_phases = (int)round(length);
  g_autofree double *sums = g_new0(double, n_phases);
  g_autofree int *counts = g_new0(int, n_phases);
  double place = 0;
  for (int t = 0; t < count; t++) {
    int phase = MIN((int)(place * n_phases / length + 1e-6), n_phases - 1);
    sums[phase] += x[t];
    counts[phase]++;
    variance->total += x[t] * x[t];
    place += place + 1 < length ? 1 : 1 - length;
  }
  variance->count += count - 1;
  double whole = 0;
  for (int phase = 0; phase < n_phases; phase++)
    whole += sums[phase] * sums[phase] / MAX(counts[phase], 1);
  double smooth = 0;
  for (int shape = 0, k = 1; shape < N_SHAPES; shape++) {
    gboolean is_whole = harmonics[shape] == 0 || 2 * harmonics[shape] >= n_phases - 1;
    for (; !is_whole && k <= harmonics[shape]; k++)
      smooth += 2 * cas_power_at(sums, n_phases, (double)k / n_phases) / count;
    variance->explained[shape] += is_whole ? whole : fmin(smooth, whole);
    variance->freedom[shape] += is_whole ? n_phases - 1 : 2 * harmonics[shape];
  }
}

/* Paulson's normal approximation to Fisher's F. */
static double deviate_of(double f, double upper, double lower) {
  double a = 2 / (9 * upper);
  double b = 2 / (9 * lower);
  return ((1 - b) * cbrt(f) - (1 - a)) / sqrt(a + b * cbrt(f * f));
}

/* On at most the last `n_steps` of each series that holds it twice. */
static Trial try_length(const Search *search, double length, int n_steps) {
  Variance variance = {0};
  for (guint s = 0; s < search->surprises->len; s++) {
    const GArray *surprises = search->surprises->pdata[s];
    int count = MIN((int)surprises->len, n_steps);
    if (count + 1 >= 2 * round(length))
      analyse((double *)surprises->data + surprises->len - count, count, length, &variance);
  }
  Trial trial = {length, -INFINITY, -INFINITY, 0};
  for (int shape = 0; variance.total > 0 && shape < N_SHAPES; shape++) {
    double freedom = variance.freedom[shape];
    double left = fmax(1 - variance.explained[shape] / variance.total, 1e-6);
    double spare = fmax(variance.count - freedom, 1);
    double merit = -spare * log(left) - freedom * log(variance.count);
    trial.evidence =
        fmax(trial.evidence, deviate_of((1 - left) / freedom / (left / spare), freedom, spare));
    if (merit > trial.merit) {
      trial.merit = merit;
      trial.explained = 1 - left;
    }
  }
  return trial;
}

/* Two or three seasons cannot give the evidence that more would. */
static double clear_evidence(const Search *search, double length) {
  return fmin(CALENDAR_EVIDENCE + EVIDENCE_A_SEASON * search->longest / length, CLEAR_EVIDENCE);
}

static void accept(Search *search, Trial trial) {
  CasSeasons *found = &search->found;
  int place = found->count++;
  for (; place > 0 && found->lengths[place - 1] > trial.length; place--) {
    found->lengths[place] = found->lengths[place - 1];
    search->is_clear[place] = search->is_clear[place - 1];
  }
  found->lengths[place] = trial.length;
  search->is_clear[place] = trial.evidence > clear_evidence(search, trial.length);
  for (guint s = 0; s < search->rests->len; s++) {
    GArray *rest = search->rests->pdata[s];
    int count = (int)rest->len;
    if (count < 2 * round(trial.length))
      continue;
    g_autofree double *deviations =
        cas_season_deviations((double *)rest->data, count, trial.length);
    for (int t = 0; t < count; t++)
      deviations[t] = -deviations[t];
    int n_blocks = MAX((int)(count / trial.length / BLOCK_SEASONS), 1);
    for (gint64 block = 0; block < n_blocks; block++) {
      int first = (int)(block * count / n_blocks);
      int size = (int)((block + 1) * count / n_blocks) - first;
      cas_season_add(deviations + first, size, trial.length, 1, (double *)rest->data + first, size);
    }
  }
  whiten_all(search);
}

/* Whether a wave of that period belongs to a season that has been found. */
static gboolean is_known(const Search *search, double period) {
  for (int i = 0; i < search->found.count; i++) {
    double length = search->found.lengths[i];
    double k = fmax(round(length / period), 1);
    double resolution = 1.0 / MIN(search->longest, SEARCHED_STEPS);
    if (k <= MAX_HARMONIC && fabs(1 / period - k / length) < resolution + BLUR / period)
      return TRUE;
  }
  return FALSE;
}

/* The best whole length near this one, or the multiple of a known season that it nearly is, if that
 * is not far worse. */
static Trial try_near(const Search *search, double length, int harmonic) {
  double doubt = length * length / harmonic / MIN(search->longest, SEARCHED_STEPS) / 4;
  int reach = (int)fmin(round(doubt), MAX_NEIGHBOURS);
  int stride = MAX((int)(doubt / MAX_NEIGHBOURS), 1);
  Trial best = {.evidence = -INFINITY, .merit = -INFINITY};
  for (int i = -reach; i <= reach; i++) {
    Trial trial = try_length(search, fmax(round(length) + i * stride, 2), SEARCHED_STEPS);
    best = trial.merit > best.merit ? trial : best;
  }
  for (int i = search->found.count - 1; i >= 0 && best.merit > 0; i--) {
    double multiple = round(best.length / search->found.lengths[i]) * search->found.lengths[i];
    if (fabs(multiple - best.length) > 2 * BLUR * length)
      continue;
    Trial trial = try_length(search, multiple, SEARCHED_STEPS);
    trial.merit = trial.merit > best.merit / 3 ? best.merit : 0;
    if (trial.merit > 0)
      return trial;
  }
  return best;
}

/* A short wave may fall between two whole lengths. */
static Trial try_between(const Search *search, double period, Trial whole) {
  if (period < MIN_FRACTIONAL_LENGTH || fabs(period - round(period)) < BLUR * period)
    return whole;
  Trial trial = try_length(search, period, SEARCHED_STEPS);
  trial.merit -= log(search->longest);
  return trial.merit > whole.merit ? trial : whole;
}

/* What the profile of a longer season leaves of it can pass for a short one, but a weak one. */
static gboolean is_new(const Search *search, Trial trial) {
  const CasSeasons *found = &search->found;
  return !is_known(search, trial.length) &&
         (found->count == 0 || trial.length > found->lengths[found->count - 1] ||
          trial.explained > LEAST_EXPLAINED);
}

/* The strongest wave may be any harmonic of its season. */
static Trial search_spectrum(const Search *search) {
  double most = (double)MIN(search->longest, SEARCHED_STEPS) / MIN_SEARCHED_SEASONS;
  double needed = sqrt(2 * log(SEARCH_ODDS * most));
  g_autoptr(GArray) periods = cas_spectrum_peaks(search->surprises, SEARCHED_STEPS, most);
  Trial best = {.merit = 0};
  for (guint i = 0, n_tried = 0; i < periods->len && n_tried < N_PEAKS && best.length == 0; i++) {
    double period = g_array_index(periods, double, i);
    if (is_known(search, period))
      continue;
    n_tried++;
    for (int k = 1; k <= MAX_HARMONIC && k * period <= most; k++) {
      Trial trial = try_near(search, k * period, k);
      trial = k == 1 ? try_between(search, period, trial) : trial;
      if (trial.evidence > needed && trial.merit > best.merit && is_new(search, trial))
        best = trial;
    }
  }
  return best;
}

static double correlation_at(const GPtrArray *surprises, int lag, double *count) {
  double products = 0;
  *count = 0;
  for (guint s = 0; s < surprises->len; s++) {
    const GArray *x = surprises->pdata[s];
    for (int t = lag; t < (int)x->len; t++, ++*count)
      products += g_array_index(x, double, t) * g_array_index(x, double, t - lag);
  }
  return products / fmax(*count, 1);
}

/* A multiple of the longest season at which the first surprises agree better than at the multiples
 * on either side. Unlike the spectrum, this bears steps that were lost without a trace. */
static Trial search_multiples(const Search *search, const GPtrArray *surprises) {
  Trial best = {.evidence = MULTIPLE_EVIDENCE};
  double length = search->found.count > 0 ? search->found.lengths[search->found.count - 1] : 0.5;
  double agreements[MAX_HARMONIC + 2];
  double count = 0;
  for (int k = 1; length == round(length) && k < (int)G_N_ELEMENTS(agreements) &&
                  MIN_SEARCHED_SEASONS * k * length <= search->longest;
       k++) {
    agreements[k] = correlation_at(surprises, k * (int)length, &count);
    double excess = k > 2 ? agreements[k - 1] - fmax(agreements[k - 2], agreements[k]) : 0;
    if (excess > LEAST_EXCESS && excess * sqrt(count) > best.evidence)
      best = (Trial){(k - 1) * length, .evidence = excess * sqrt(count)};
  }
  return best;
}

/* A short season that makes up most of a long one; or that one. */
static Trial find_nested(const Search *search, Trial whole) {
  int length = (int)whole.length;
  Trial best = {.merit = 0};
  for (int part = 2; length >= MIN_NESTING_LENGTH && 3 * part <= length; part++) {
    Trial trial = length % part == 0 ? try_length(search, part, SEARCHED_STEPS) : best;
    if (trial.merit > best.merit && trial.explained > whole.explained / 2 &&
        !is_known(search, part))
      best = trial;
  }
  return best.length > 0 ? best : whole;
}

/* Step numbers often count quarters, days, months or hours, which need less proof than a search. */
static void try_usual_lengths(Search *search) {
  static const double lengths[] = {4, 7, 12, 24};
  Trial best = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(lengths); i++) {
    Trial trial = try_length(search, lengths[i], G_MAXINT);
    if (trial.evidence > fmax(best.evidence, clear_evidence(search, lengths[i])))
      best = trial;
  }
  if (best.length > 0)
    accept(search, best);
}

static double error_of_repeating(const GPtrArray *series, int length, int horizon) {
  int lag = (horizon / 2 / length + 1) * length;
  double total = 0;
  double count = 0;
  for (guint s = 0; s < series->len; s++) {
    const GArray *values = series->pdata[s];
    for (int t = lag; t < (int)values->len; t++) {
      double miss = g_array_index(values, double, t) - g_array_index(values, double, t - lag);
      total += isnan(miss) ? 0 : fabs(miss);
      count += !isnan(miss);
    }
  }
  return count > 0 ? total / count : G_MAXDOUBLE;
}

static int choose_main(const Search *search, const GPtrArray *series, int horizon) {
  int chosen = 1;
  double least = INFINITY;
  for (int i = 0; i < search->found.count; i++) {
    int length = (int)round(search->found.lengths[i]);
    double error = search->is_clear[i] ? error_of_repeating(series, length, horizon) : INFINITY;
    chosen = error < least ? length : chosen;
    least = fmin(least, error);
  }
  return chosen;
}

static gpointer share_array(gconstpointer array, G_GNUC_UNUSED gpointer data) {
  return g_array_ref((GArray *)array);
}

CasSeasons cas_find_seasons(const GPtrArray *series, const CasClock *clock, int horizon) {
  g_autoptr(GPtrArray) rests = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GPtrArray) surprises = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  Search search = {rests, .surprises = surprises};
  for (guint s = 0; s < series->len; s++) {
    g_ptr_array_add(rests, g_array_copy(series->pdata[s]));
    search.longest = MAX(search.longest, (int)((GArray *)series->pdata[s])->len);
  }
  whiten_all(&search);
  g_autoptr(GPtrArray) first_surprises = g_ptr_array_copy(surprises, share_array, NULL);
  double lengths[CAS_MAX_SEASONS];
  int n_lengths = cas_clock_seasons(clock, lengths);
  for (int i = 0; i < n_lengths; i++) {
    Trial trial = try_length(&search, lengths[i], G_MAXINT);
    if (trial.evidence > (n_lengths == 1 ? CALENDAR_EVIDENCE : CLEAR_EVIDENCE))
      accept(&search, trial);
  }
  while (search.found.count < CAS_MAX_SEASONS) {
    Trial trial = search_spectrum(&search);
    Trial multiple = search_multiples(&search, first_surprises);
    /* A season that is no multiple of the others also makes some of their multiples agree. */
    if (multiple.length > 0 && trial.explained < PLAINLY_EXPLAINED)
      accept(&search, multiple);
    else if (trial.length == 0)
      break;
    else
      accept(&search,
             search.found.count < CAS_MAX_SEASONS - 1 ? find_nested(&search, trial) : trial);
  }
  if (search.found.count == 0 && clock->unit == CAS_CLOCK_NUMBERS)
    try_usual_lengths(&search);
  search.found.main = choose_main(&search, series, horizon);
  return search.found;
}
