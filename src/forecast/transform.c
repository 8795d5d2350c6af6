#include "forecast/transform.h"

#include "forecast/numerics.h"
#include "forecast/profile.h"
#include "forecast/shocks.h"

#define MIN_VALUES 6
#define MAX_COVARIATES 48
#define MAX_CATEGORIES 31
/* In standard deviations: an outlier of another column moves a forecast no further. */
#define COVARIATE_LIMIT 10

/* The spread of a positive series is expected to follow its level, with this much doubt. */
#define USUAL_SPREAD_SLOPE 0.7
#define SPREAD_SLOPE_DOUBT 0.3
#define LOGARITHM_SLOPE 0.75
#define ROOT_SLOPE 0.25
#define USUAL_BLOCK 12
/* With this share of zeros, a series is intermittent and is left as it is. */
#define MAX_ZEROS 0.2

/* Of the test of Kwiatkowski, Phillips, Schmidt and Shin. */
#define STATIONARY_LIMIT 0.46
#define EFFECT_PENALTY 4

gboolean cas_past_is_enough(CasPast past) {
  int count = 0;
  for (int t = 0; t < past.n_steps && count < MIN_VALUES; t++)
    count += !isnan(past.series->values[t]);
  return count == MIN_VALUES;
}

static double raw_covariate(const CasCovariate *covariate, const CasSeries *series, int step) {
  if (step < 0 || step >= series->n_steps + series->n_ahead)
    return NAN;
  double value = series->others[covariate->column][step];
  return covariate->category < 0 || isnan(value) ? value : value == covariate->category;
}

double cas_covariate_at(const CasCovariate *covariate, const CasSeries *series, int step) {
  double value = (raw_covariate(covariate, series, step) - covariate->mean) / covariate->deviation;
  double limit = covariate->category < 0 ? COVARIATE_LIMIT : INFINITY;
  return isfinite(value) ? CLAMP(value, -limit, limit) : 0;
}

/* Welford's method. */
typedef struct {
  double count, mean, squares;
} Moments;

static void add_value(Moments *moments, double value) {
  if (isnan(value))
    return;
  double change = value - moments->mean;
  moments->mean += change / ++moments->count;
  moments->squares += change * (value - moments->mean);
}

static double deviation_of(const Moments *moments) {
  return sqrt(moments->squares / fmax(moments->count, 1));
}

static void list_covariates(CasPast past, gboolean known_ahead, GArray *covariates) {
  for (int c = 0; c < past.format->n_others; c++) {
    const CasSeriesColumn *column = &past.format->others[c];
    int n_categories = column->categories ? (int)column->categories->len : 0;
    if (!column->is_known_ahead != !known_ahead)
      continue;
    for (int category = n_categories == 2 ? 1 : MIN(n_categories - 1, 0);
         category < MIN(n_categories, MAX_CATEGORIES) && covariates->len < MAX_COVARIATES;
         category++) {
      CasCovariate covariate = {.column = c, .category = category};
      Moments moments = {0};
      for (int t = 0; t < past.n_steps; t++)
        add_value(&moments, raw_covariate(&covariate, past.series, t));
      covariate.mean = moments.mean;
      covariate.deviation = deviation_of(&moments);
      g_array_append_val(covariates, covariate);
    }
  }
}

int cas_likely_season(const CasClock *clock) {
  double seasons[CAS_MAX_SEASONS];
  if (cas_clock_seasons(clock, seasons) > 0)
    return (int)round(seasons[0]);
  return clock->unit == CAS_CLOCK_NUMBERS ? USUAL_BLOCK : 1;
}

/* How the size of the changes grows with the level, from block to block, on logarithmic scales:
 * 1 calls for the logarithm, and 0 for none. */
static double spread_slope(CasPast past, double expected) {
  int block = cas_likely_season(&past.format->clock) >= 7 ? cas_likely_season(&past.format->clock)
                                                          : USUAL_BLOCK;
  block = CLAMP(past.n_steps / 4, 4, block);
  Moments levels = {0};
  Moments spreads = {0};
  double products = 0;
  for (int end = past.n_steps; end > block; end -= block) {
    const double *values = past.series->values + end - block;
    Moments level = {0};
    Moments spread = {0};
    for (int t = 0; t < block; t++) {
      add_value(&level, values[t]);
      add_value(&spread, fabs(values[t] - values[t - 1]));
    }
    if (level.mean <= 0 || spread.mean <= 0)
      continue;
    double change = log(level.mean) - levels.mean;
    add_value(&levels, log(level.mean));
    add_value(&spreads, log(spread.mean));
    products += change * (log(spread.mean) - spreads.mean);
  }
  if (levels.count < 3 || levels.squares <= 0)
    return expected;
  double noise = (spreads.squares - products * products / levels.squares) / (levels.count - 2);
  double prior = fmax(noise, 1e-6) / (SPREAD_SLOPE_DOUBT * SPREAD_SLOPE_DOUBT);
  return (products + prior * expected) / (levels.squares + prior);
}

static double choose_power(CasPast past) {
  double least = INFINITY;
  int n_zeros = 0;
  for (int t = 0; t < past.n_steps; t++) {
    least = fmin(least, past.series->values[t]);
    n_zeros += past.series->values[t] == 0;
  }
  if (least < 0 || n_zeros > MAX_ZEROS * past.n_steps)
    return 1;
  /* Other columns may move the values far and add to them, which the blocks would not show. */
  double slope =
      spread_slope(past, least > 0 && past.format->n_others == 0 ? USUAL_SPREAD_SLOPE : 0);
  if (slope > LOGARITHM_SLOPE && least > 0)
    return 0;
  return slope > ROOT_SLOPE ? 0.5 : 1;
}

gboolean cas_transform_admits(const CasTransform *transform, CasPast past) {
  for (int t = 0; transform->power < 1 && t < past.n_steps; t++)
    if (past.series->values[t] < 0 || (past.series->values[t] == 0 && transform->power == 0))
      return FALSE;
  return TRUE;
}

double cas_transform_apply(const CasTransform *transform, double value) {
  if (transform->power < 1 && !isnan(value))
    value = transform->power == 0 ? log(fmax(value, G_MINFLOAT)) : sqrt(fmax(value, 0));
  return (value - transform->centre) / transform->scale;
}

double cas_transform_undo(const CasTransform *transform, double scaled) {
  double value = scaled * transform->scale + transform->centre;
  if (transform->power < 1)
    value = transform->power == 0 ? exp(value) : value * fmax(value, 0);
  return CLAMP(value, -CAS_MAX_MAGNITUDE, CAS_MAX_MAGNITUDE);
}

static GArray *scale(const CasTransform *transform, CasPast past) {
  GArray *scaled = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(double)), past.n_steps);
  for (int t = 0; t < past.n_steps; t++)
    g_array_index(scaled, double, t) = cas_transform_apply(transform, past.series->values[t]);
  return scaled;
}

void cas_transform_clear(CasTransform *transform) {
  g_clear_pointer(&transform->covariates, g_array_unref);
}

/* The change since the step before, less the same change a season earlier. */
static double surprise(const double *values, int season) {
  return values[0] - values[-1] - (season > 1 ? values[-season] - values[-season - 1] : 0);
}

/* Surprises are regressed on surprises, so that a trend or a season in common is no effect. */
static void fit_effects(CasTransform *transform, CasPast past, int main_season) {
  CasCovariate *covariates = (CasCovariate *)transform->covariates->data;
  int count = 0;
  while (count < (int)transform->covariates->len &&
         cas_covariate_is_known_ahead(&covariates[count], past.format))
    count++;
  if (count == 0)
    return;
  int season = 3 * main_season <= past.n_steps ? main_season : 1;
  g_autoptr(GArray) scaled = scale(transform, past);
  g_auto(CasSums) sums = cas_sums_new(count);
  double inputs[MAX_COVARIATES];
  for (int t = season + 1; t < past.n_steps; t++) {
    double target = surprise(&g_array_index(scaled, double, t), season);
    for (int c = 0; c < count; c++) {
      inputs[c] = 0;
      for (int back = 0; back <= (season > 1 ? season : 0); back += season)
        inputs[c] +=
            (back > 0 ? -1 : 1) * (cas_covariate_at(&covariates[c], past.series, t - back) -
                                   cas_covariate_at(&covariates[c], past.series, t - back - 1));
    }
    if (!isnan(target))
      cas_sums_add(&sums, inputs, target);
  }
  cas_sums_select(&sums, EFFECT_PENALTY, inputs);
  for (int c = 0; c < count; c++)
    covariates[c].effect = inputs[c];
}

CasTransform cas_transform_begin(CasPast past) {
  CasTransform transform = {choose_power(past), .scale = 1,
                            .covariates = g_array_new(FALSE, FALSE, sizeof(CasCovariate))};
  Moments moments = {0};
  for (int t = 0; t < past.n_steps; t++)
    add_value(&moments, cas_transform_apply(&transform, past.series->values[t]));
  transform.centre = moments.mean;
  if (deviation_of(&moments) > 0)
    transform.scale = deviation_of(&moments);
  else
    transform = (CasTransform){1, past.series->values[0], 1, .covariates = transform.covariates};
  list_covariates(past, TRUE, transform.covariates);
  list_covariates(past, FALSE, transform.covariates);
  fit_effects(&transform, past, 1);
  return transform;
}

static void add_effects(const CasTransform *transform, const CasSeries *series, double factor,
                        double *values, int count) {
  for (guint c = 0; c < transform->covariates->len; c++) {
    const CasCovariate *covariate = &g_array_index(transform->covariates, CasCovariate, c);
    for (int t = 0; covariate->effect != 0 && t < count; t++)
      values[t] += factor * covariate->effect * cas_covariate_at(covariate, series, t);
  }
}

GArray *cas_transform_plain(const CasTransform *transform, CasPast past, int season) {
  GArray *values = scale(transform, past);
  add_effects(transform, past.series, -1, (double *)values->data, past.n_steps);
  cas_smooth_over_shocks((double *)values->data, past.n_steps,
                         season > 1 ? season : cas_likely_season(&past.format->clock));
  return values;
}

static gboolean is_stationary(const double *values, int count) {
  double mean = cas_mean_of(values, count);
  int reach = (int)(sqrt(count) / 2);
  double sum = 0;
  double sums = 0;
  double window = 0;
  double windows = 0;
  for (int t = 0; t < count; t++) {
    sum += values[t] - mean;
    sums += sum * sum;
    window += values[t] - (t > reach ? values[t - reach - 1] : mean);
    windows += window * window;
  }
  /* The windows' squares are Bartlett's estimate of the long-run variance. */
  return sums * (reach + 1) <= STATIONARY_LIMIT * count * windows;
}

/* With `fitted`, it chooses the decays too, and leaves them there. */
static CasPrepared prepare(CasPast past, const CasTransform *transform, const CasSeasons *seasons,
                           int horizon, double *fitted) {
  int n = past.n_steps;
  CasPrepared prepared = {
      past,
      transform,
      seasons,
      n,
      horizon,
      (double *)g_array_free(cas_transform_plain(transform, past, seasons->main), FALSE),
      g_new0(double, n),
      g_new0(double, n + horizon),
      g_new0(double, n + horizon)};
  add_effects(transform, past.series, 1, prepared.effects, n + horizon);
  memcpy(prepared.adjusted, prepared.plain, n * sizeof(double));
  for (int s = 0; s < seasons->count && 2 * round(seasons->lengths[s]) <= n; s++) {
    double length = seasons->lengths[s];
    g_autofree double *deviations = cas_season_deviations(prepared.adjusted, n, length);
    if (fitted)
      fitted[s] = cas_season_decay(deviations, n, length);
    cas_season_add(deviations, n, length, transform->decays[s], prepared.seasonal, n + horizon);
    for (int t = 0; t < n; t++)
      prepared.adjusted[t] = prepared.plain[t] - prepared.seasonal[t];
  }
  cas_interpolate(prepared.adjusted, n);
  for (int t = 0; t < n; t++)
    prepared.plain[t] = prepared.adjusted[t] + prepared.seasonal[t];
  return prepared;
}

void cas_transform_finish(CasTransform *transform, CasPast past, const CasSeasons *seasons) {
  fit_effects(transform, past, seasons->main);
  for (int s = 0; s < CAS_MAX_SEASONS; s++)
    transform->decays[s] = 1;
  g_auto(CasPrepared) prepared = prepare(past, transform, seasons, 0, transform->decays);
  transform->is_differenced = !is_stationary(prepared.adjusted, prepared.n_steps);
}

CasPrepared cas_prepare(CasPast past, const CasTransform *transform, const CasSeasons *seasons,
                        int horizon) {
  return prepare(past, transform, seasons, horizon, NULL);
}

void cas_prepared_clear(CasPrepared *prepared) {
  g_free(prepared->plain);
  g_free(prepared->adjusted);
  g_free(prepared->seasonal);
  g_free(prepared->effects);
}
