#include "forecast/mixture.h"

#include "forecast/numerics.h"

/* A method's share is its usual one times exp(-rate (evidence x d)^2), where d is the logarithm of
 * its loss over the best one's. Few origins move the shares little, unless the losses lie far
 * apart. */
#define LEARNING_RATE 0.4
#define MAX_EVIDENCE 40
#define LEAST_SHARE 0.005

/* In standard deviations of chance. */
#define CLEAR_GAIN 2.5
#define SOME_GAIN 1.5
#define CLEAR_ORDER 2
/* In horizons: with less evidence, the baseline has not shown that nothing beats it. */
#define BASELINE_EVIDENCE 3
/* With less, a possible season has not had its chance. */
#define SEASON_EVIDENCE 2

/* An interval is this many spreads wide on either side, until errors say otherwise; and that
 * counts for so many horizons of them. */
#define USUAL_WIDTH 1.75
#define USUAL_WIDTH_WORTH 2
/* By Chebyshev's inequality. Larger errors came of a shock, which the spread has since taken in. */
#define MAX_WIDTH 3.2

static const double usual_shares[CAS_N_METHODS] = {
    [CAS_METHOD_BASELINE] = 0.1,     [CAS_METHOD_THETA] = 1,    [CAS_METHOD_DAMPED_TREND] = 1.6,
    [CAS_METHOD_SEASONAL_ARIMA] = 1, [CAS_METHOD_LAGS] = 0.4,   [CAS_METHOD_ADJUSTED_LAGS] = 0.3,
    [CAS_METHOD_OTHER_COLUMNS] = 1,  [CAS_METHOD_NETWORK] = 0.5};

enum { MIXED = CAS_N_METHODS, GIVEN, N_LOSSES };

static const CasOriginTrial *trial_at(const GArray *trials, guint index) {
  return &g_array_index(trials, CasOriginTrial, index);
}

static int count_seen(const CasOriginTrial *trial, gint64 end) {
  return end > trial->tick + trial->n_actual ? trial->n_actual : (int)MAX(end - trial->tick, 0);
}

/* The root mean squared error of each method, of their mixture, and of what was given. They are
 * relative to the series' changes and to one another, so that no series or shock outweighs the
 * rest. Returns the share of the horizon that they cover. */
static double measure(const CasOriginTrial *trial, gint64 end, double losses[N_LOSSES]) {
  const CasProjection *projection = &trial->projection;
  memset(losses, 0, N_LOSSES * sizeof(double));
  int count = 0;
  for (int h = 0; h < count_seen(trial, end); h++) {
    if (isnan(trial->actual[h]))
      continue;
    count++;
    for (int i = 0; i < N_LOSSES; i++) {
      double miss =
          trial->actual[h] - (i == GIVEN   ? trial->outlook.steps[h].prediction
                              : i == MIXED ? cas_projection_mean(projection, trial->shares, h)
                                           : projection->paths[i][h]);
      losses[i] += miss * miss;
    }
  }
  for (int i = 0; i < N_LOSSES; i++)
    losses[i] = sqrt(losses[i] / MAX(count, 1));
  double unit = projection->stride + (losses[CAS_METHOD_BASELINE] + losses[MIXED]) / 5;
  for (int i = 0; i < N_LOSSES; i++)
    losses[i] = unit > 0 ? losses[i] / unit : 0;
  return (double)count / projection->horizon;
}

typedef struct {
  double losses[N_LOSSES];
  double worth;    /* in horizons that do not overlap, of one series */
  double n_series; /* at a usual origin */
  double gain;     /* of one of the losses over the baseline's, in standard deviations of chance */
} Evidence;

/* Series of one time may err alike, so an origin is one observation of the gain. */
static Evidence weigh(const GArray *trials, gint64 end, double least_cover, int tested) {
  Evidence evidence = {0};
  double total = 0;
  double gains = 0;
  double squares = 0;
  int n_origins = 0;
  gint64 covered = G_MININT64;
  for (guint i = 0; i < trials->len;) {
    gint64 tick = trial_at(trials, i)->tick;
    int horizon = trial_at(trials, i)->projection.horizon;
    double gain = 0;
    double covers = 0;
    double widest = 0;
    for (; i < trials->len && trial_at(trials, i)->tick == tick; i++) {
      double losses[N_LOSSES];
      double cover = measure(trial_at(trials, i), end, losses);
      if (cover == 0 || count_seen(trial_at(trials, i), end) < least_cover * horizon)
        continue;
      for (int j = 0; j < N_LOSSES; j++)
        evidence.losses[j] += cover * losses[j];
      gain += cover * (losses[CAS_METHOD_BASELINE] - losses[tested]);
      covers += cover;
      widest = fmax(widest, cover);
      evidence.n_series++;
    }
    if (covers == 0)
      continue;
    gint64 reach = tick + (gint64)round(widest * horizon);
    evidence.worth += (double)MAX(reach - MAX(covered, tick), 0) / horizon;
    covered = MAX(covered, reach);
    n_origins++;
    total += widest;
    gains += widest * gain / covers;
    squares += widest * pow(gain / covers, 2);
  }
  evidence.n_series /= MAX(n_origins, 1);
  if (gains > 0 && evidence.worth > 1) {
    double variance = fmax(squares / total - pow(gains / total, 2), G_MINFLOAT);
    evidence.gain = gains / total * sqrt((evidence.worth - 1) / variance);
  }
  return evidence;
}

static void normalise(double *shares) {
  double total = 0;
  for (int method = 0; method < CAS_N_METHODS; method++)
    total += shares[method];
  for (int method = 0; method < CAS_N_METHODS; method++)
    shares[method] /= total;
}

static void choose_shares(const Evidence *evidence, const gboolean *has, double *shares) {
  double worth = fmin(evidence->worth * sqrt(evidence->n_series), MAX_EVIDENCE);
  double least = INFINITY;
  for (int method = 0; method < CAS_N_METHODS; method++)
    least = has[method] ? fmin(least, evidence->losses[method]) : least;
  for (int method = 0; method < CAS_N_METHODS; method++) {
    double distance = log((evidence->losses[method] + G_MINFLOAT) / (least + G_MINFLOAT));
    shares[method] =
        has[method] ? usual_shares[method] * exp(-LEARNING_RATE * pow(worth * distance, 2)) : 0;
  }
  normalise(shares);
  for (int method = 0; method < CAS_N_METHODS; method++)
    shares[method] = shares[method] < LEAST_SHARE ? 0 : shares[method];
  normalise(shares);
}

static gboolean has_effects(const CasTransform *transform) {
  for (guint c = 0; c < transform->covariates->len; c++)
    if (g_array_index(transform->covariates, CasCovariate, c).effect != 0)
      return TRUE;
  return FALSE;
}

/* Whether nothing in the series tells them from random walks. */
static gboolean looks_random(const CasForecaster *forecaster) {
  double count = 0;
  double n_ordered = 0;
  for (guint s = 0; s < forecaster->fits->len; s++) {
    const CasSeriesFit *fit = forecaster->fits->pdata[s];
    count += fit != NULL;
    n_ordered += fit && (fit->smoothing.order > CLEAR_ORDER || fit->leads->len > 0 ||
                         has_effects(&fit->transform));
  }
  return forecaster->seasons.main == 1 && 4 * n_ordered <= count;
}

static gboolean prefers_baseline(const Evidence *evidence, const gboolean *has,
                                 const CasForecaster *forecaster) {
  gboolean may_be_seasonal = forecaster->seasons.count > 0 && evidence->worth < SEASON_EVIDENCE;
  if (looks_random(forecaster) && !may_be_seasonal)
    return evidence->gain < SOME_GAIN;
  const double *losses = evidence->losses;
  for (int i = CAS_METHOD_BASELINE + 1; i <= MIXED; i++)
    if ((i == MIXED || has[i]) && losses[i] < losses[CAS_METHOD_BASELINE])
      return FALSE;
  return evidence->worth >= BASELINE_EVIDENCE ||
         (evidence->worth > 0 && losses[CAS_METHOD_BASELINE] == 0);
}

/* The errors within a factor of two of a span, as multiples of their spreads. */
static GArray *list_misses(const GArray *trials, gint64 end, gboolean of_baseline, int span) {
  GArray *misses = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint i = 0; i < trials->len; i++) {
    const CasOriginTrial *trial = trial_at(trials, i);
    const CasProjection *projection = &trial->projection;
    for (int h = span / 2; h < MIN(count_seen(trial, end), 2 * span); h += 1 + span / 16) {
      double mean = of_baseline ? projection->paths[CAS_METHOD_BASELINE][h]
                                : cas_projection_mean(projection, trial->shares, h);
      double miss = fabs(cas_transform_apply(&projection->scaling, trial->actual[h]) -
                         cas_transform_apply(&projection->scaling, mean));
      double spread = cas_at_step(projection->spreads, h + 1);
      if (!isnan(miss) && spread > 0)
        g_array_append_vals(misses, &(double){fmin(miss / spread, MAX_WIDTH)}, 1);
    }
  }
  return misses;
}

/* Each span's width leans on the one before it, as far as its own errors are few. */
static void choose_widths(const GArray *trials, gint64 end, const Evidence *evidence, int horizon,
                          CasMixture *mixture) {
  double width = USUAL_WIDTH;
  for (int s = 0, span = 1; s < CAS_N_SPANS; s++, span *= 2) {
    g_autoptr(GArray) misses =
        list_misses(trials, end, mixture->shares[CAS_METHOD_BASELINE] == 1, span);
    if (misses->len > 0) {
      double worth = fmin(evidence->worth * horizon / span * sqrt(evidence->n_series), misses->len);
      double seen =
          cas_quantile_of((double *)misses->data, (int)misses->len, CAS_FORECAST_LEVEL / 100.0);
      /* Errors that are few and overlap show less than their full range. */
      seen *= 1 + 0.5 / (worth + 2);
      width = (worth * seen + USUAL_WIDTH_WORTH * width) / (worth + USUAL_WIDTH_WORTH);
    }
    mixture->widths[s] = width;
  }
}

CasMixture cas_choose_mixture(const GArray *trials, gint64 end, const CasForecaster *forecaster,
                              gboolean has_network, double *unpreferred) {
  gboolean has[CAS_N_METHODS];
  for (CasForecastMethod method = 0; method < CAS_N_METHODS; method++)
    has[method] =
        method == CAS_METHOD_NETWORK ? has_network : cas_forecaster_has(forecaster, method);
  Evidence evidence = weigh(trials, end, 0, MIXED);
  choose_shares(&evidence, has, unpreferred);
  CasMixture mixture = {.shares = {[CAS_METHOD_BASELINE] = 1}};
  if (!prefers_baseline(&evidence, has, forecaster))
    memcpy(mixture.shares, unpreferred, sizeof mixture.shares);
  choose_widths(trials, end, &evidence, forecaster->horizon, &mixture);
  return mixture;
}

gboolean cas_trials_beat_baseline(const GArray *trials) {
  return weigh(trials, CAS_END_OF_HISTORY, 1, GIVEN).gain > CLEAR_GAIN;
}
