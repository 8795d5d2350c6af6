#include "forecast/smoothing.h"

#include "forecast/numerics.h"

/* Older steps have no say in constants that describe how quickly the past is forgotten. */
#define FITTED_STEPS 2000
#define FIRST_STEPS 5
#define FIRST_TREND_STEPS 24
#define THETA_SHARE 0.5
/* The error that smoothing implies counts for so many spans of measured ones. */
#define IMPLIED_SPANS 2

typedef struct {
  const double *values;
  int count;
} Stretch;

static Stretch latest(const double *values, int count, int most) {
  return (Stretch){values + MAX(count - most, 0), MIN(count, most)};
}

typedef struct {
  double level, trend, error;
} State;

static State smooth(Stretch x, double alpha, double beta, double damping, State state) {
  state.error = 0;
  for (int t = 0; t < x.count; t++) {
    state.trend *= damping;
    double miss = x.values[t] - state.level - state.trend;
    state.level += state.trend + alpha * miss;
    state.trend += alpha * beta * miss;
    state.error += miss * miss;
  }
  return state;
}

/* The level that smoothing backwards arrives at. */
static double first_level(Stretch x, double alpha, double drift) {
  int count = MIN(x.count, (int)(FIRST_STEPS / alpha));
  double sum = 0;
  double total = 0;
  double weight = 1;
  for (int t = 0; t < count; t++) {
    sum += weight * (x.values[t] - drift * (t + 1));
    total += weight;
    weight *= 1 - fmin(alpha, 0.5);
  }
  return sum / total;
}

static State smooth_with_drift(Stretch x, double alpha, double drift) {
  return smooth(x, alpha, 0, 1, (State){first_level(x, alpha, drift), drift, 0});
}

static State smooth_with_trend(Stretch x, double alpha, double beta, double damping) {
  double trend = cas_slope_of(x.values, MIN(x.count, FIRST_TREND_STEPS));
  return smooth(x, alpha, beta, damping, (State){first_level(x, alpha, trend), trend, 0});
}

/* The mean of some candidates by their likelihoods, which varies less than the best of them. */
typedef struct {
  int n_errors;
  double least;
  double total;
  double sums[3];
} Vote;

static void vote_for(Vote *vote, double error, double first, double second, double third) {
  double evidence = vote->n_errors / 2.0;
  error += G_MINFLOAT;
  double old = error < vote->least ? pow(error / vote->least, evidence) : 1;
  vote->least = fmin(vote->least, error);
  double weight = pow(vote->least / error, evidence);
  vote->total = old * vote->total + weight;
  vote->sums[0] = old * vote->sums[0] + weight * first;
  vote->sums[1] = old * vote->sums[1] + weight * second;
  vote->sums[2] = old * vote->sums[2] + weight * third;
}

static const double alphas[] = {0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.9, 1};

static void fit_theta(CasSmoothing *fit, Stretch x) {
  fit->drift = THETA_SHARE * cas_slope_of(x.values, x.count);
  Vote vote = {x.count, .least = INFINITY};
  for (gsize a = 0; a < G_N_ELEMENTS(alphas); a++)
    vote_for(&vote, smooth_with_drift(x, alphas[a], fit->drift).error, alphas[a], 0, 0);
  fit->alpha = vote.sums[0] / vote.total;
}

static void fit_damped(CasSmoothing *fit, Stretch x) {
  static const double betas[] = {0.01, 0.04, 0.1, 0.25, 0.6};
  static const double dampings[] = {0.8, 0.9, 0.95, 0.98};
  Vote vote = {x.count, .least = INFINITY};
  for (gsize a = 0; a < G_N_ELEMENTS(alphas); a++)
    for (gsize b = 0; b < G_N_ELEMENTS(betas); b++)
      for (gsize d = 0; d < G_N_ELEMENTS(dampings); d++)
        vote_for(&vote, smooth_with_trend(x, alphas[a], betas[b], dampings[d]).error, alphas[a],
                 betas[b], dampings[d]);
  fit->trend_alpha = vote.sums[0] / vote.total;
  fit->trend_beta = vote.sums[1] / vote.total;
  fit->trend_damping = vote.sums[2] / vote.total;
}

/* ARIMA works on the changes from step to step. A season's moving average is a running mean of each
 * phase's changes, and without a season there is a single phase, whose mean is the drift. */
typedef struct {
  int season;
  double *means; /* one a phase */
  double *rests; /* one a change: what the mean before it left of it */
  int count;
} Changes;

static Changes take_changes(const CasPrepared *prepared, double seasonal_ma) {
  int season = prepared->seasons->main;
  season = 2 * season < prepared->n_steps ? season : 1;
  Stretch x = latest(season > 1 ? prepared->plain : prepared->adjusted, prepared->n_steps,
                     MAX(FITTED_STEPS, 12 * season));
  Changes changes = {season, g_new0(double, season), g_new0(double, x.count), x.count - 1};
  for (int t = 0; t < changes.count; t++) {
    int n_seen = t / season;
    double *mean = &changes.means[t % season];
    double rest = x.values[t + 1] - x.values[t] - *mean;
    *mean += rest * fmax(season > 1 ? 1 - seasonal_ma : 0, 1.0 / (n_seen + 1));
    changes.rests[t] = rest * sqrt(n_seen / (n_seen + 1.0));
  }
  return changes;
}

static void clear_changes(Changes *changes) {
  g_free(changes->means);
  g_free(changes->rests);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Changes, clear_changes)

/* Its `trend` is the rest that is expected next. */
static State filter(const Changes *changes, double ar, double ma) {
  State state = {0};
  for (int t = changes->season; t < changes->count; t++) {
    double miss = changes->rests[t] - state.trend;
    state.trend = ar * changes->rests[t] - ma * miss;
    state.error += miss * miss;
  }
  return state;
}

static void fit_arima(CasSmoothing *fit, const CasPrepared *prepared) {
  static const double seasonal_mas[] = {0.9, 0.75, 0.6, 0.4, 0.15};
  static const double mas[] = {-0.3, 0, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.9, 0.97};
  static const double ars[] = {-0.3, 0, 0.25, 0.5, 0.75};
  Vote vote = {.least = INFINITY};
  for (gsize s = 0; s < (prepared->seasons->main > 1 ? G_N_ELEMENTS(seasonal_mas) : 1); s++) {
    g_auto(Changes) changes = take_changes(prepared, seasonal_mas[s]);
    vote.n_errors = MAX(changes.count - changes.season, 1);
    for (gsize a = 0; a < G_N_ELEMENTS(ars); a++)
      for (gsize m = 0; m < G_N_ELEMENTS(mas); m++) {
        double akaike = ars[a] == 0 ? 1 : 1 + 2.0 / vote.n_errors;
        vote_for(&vote, akaike * filter(&changes, ars[a], mas[m]).error, ars[a], mas[m],
                 seasonal_mas[s]);
      }
  }
  fit->ar = vote.sums[0] / vote.total;
  fit->ma = vote.sums[1] / vote.total;
  fit->seasonal_ma = vote.sums[2] / vote.total;
}

/* A random walk's changes have no mean, and neither follow nor undo the ones before. */
static double measure_order(Stretch x) {
  static const int spans[] = {2, 6};
  int count = x.count - 1;
  double mean = (x.values[count] - x.values[0]) / MAX(count, 1);
  double squares = 0;
  for (int t = 1; t <= count; t++)
    squares += pow(x.values[t] - x.values[t - 1] - mean, 2);
  if (squares <= 0)
    return mean != 0 ? G_MAXFLOAT : 0;
  double order = fabs(mean) * count / sqrt(squares);
  /* Lo and MacKinlay's ratio of variances. */
  for (gsize i = 0; i < G_N_ELEMENTS(spans) && 2 * spans[i] < count; i++) {
    double span = spans[i];
    double sum = 0;
    for (int t = spans[i]; t <= count; t++)
      sum += pow(x.values[t] - x.values[t - spans[i]] - span * mean, 2);
    double ratio = sum / (span * (count - span + 1) * (1 - span / count)) / (squares / (count - 1));
    order =
        fmax(order, fabs(ratio - 1) / sqrt(2 * (2 * span - 1) * (span - 1) / (3 * span * count)));
  }
  return order;
}

double *cas_smoothed_levels(const CasSmoothing *smoothing, const double *values, int count) {
  double *levels = g_new0(double, count + 1);
  levels[0] = first_level((Stretch){values, count}, smoothing->alpha, smoothing->drift);
  for (int t = 0; t < count; t++) {
    double expected = levels[t] + smoothing->drift;
    levels[t + 1] = expected + smoothing->alpha * (values[t] - expected);
  }
  return levels;
}

/* Where the past is too short to measure a span, the error grows as the smoothing implies. */
static void measure_spreads(CasSmoothing *fit, Stretch x) {
  g_autofree double *levels = cas_smoothed_levels(fit, x.values, x.count);
  double fading = 1 - 2.0 / x.count;
  for (int s = 0, span = 1; s < CAS_N_SPANS; s++, span *= 2) {
    double squares = 0;
    double total = 0;
    for (int t = span; t < x.count; t++) {
      double miss = x.values[t] - levels[t - span + 1] - span * fit->drift;
      squares = fading * squares + miss * miss;
      total = fading * total + 1;
    }
    double implied = fit->spreads[0] * fit->spreads[0] * (1 + (span - 1) * fit->alpha * fit->alpha);
    double prior = s > 0 ? IMPLIED_SPANS * span : 0;
    fit->spreads[s] = sqrt((squares + prior * implied) / fmax(total + prior, 1));
  }
}

CasSmoothing cas_fit_smoothing(const CasPrepared *prepared) {
  CasSmoothing fit = {0};
  Stretch x = latest(prepared->adjusted, prepared->n_steps, FITTED_STEPS);
  fit_theta(&fit, x);
  fit_damped(&fit, x);
  fit_arima(&fit, prepared);
  fit.order = measure_order(x);
  measure_spreads(&fit, latest(prepared->adjusted, prepared->n_steps,
                               MAX(FITTED_STEPS, 10 * prepared->horizon)));
  return fit;
}

static void continue_from(State state, double damping, const CasPrepared *prepared, double *path) {
  for (int h = 0; h < prepared->horizon; h++) {
    state.trend *= damping;
    state.level += state.trend;
    path[h] = state.level + prepared->seasonal[prepared->n_steps + h];
  }
}

void cas_project_theta(const CasSmoothing *smoothing, const CasPrepared *prepared, double *path) {
  Stretch x = latest(prepared->adjusted, prepared->n_steps, FITTED_STEPS);
  continue_from(smooth_with_drift(x, smoothing->alpha, smoothing->drift), 1, prepared, path);
}

void cas_project_damped(const CasSmoothing *smoothing, const CasPrepared *prepared, double *path) {
  Stretch x = latest(prepared->adjusted, prepared->n_steps, FITTED_STEPS);
  double damping = smoothing->trend_damping;
  continue_from(smooth_with_trend(x, smoothing->trend_alpha, smoothing->trend_beta, damping),
                damping, prepared, path);
}

void cas_project_arima(const CasSmoothing *smoothing, const CasPrepared *prepared, double *path) {
  g_auto(Changes) changes = take_changes(prepared, smoothing->seasonal_ma);
  double rest = filter(&changes, smoothing->ar, smoothing->ma).trend;
  gboolean is_seasonal = changes.season > 1;
  double value = (is_seasonal ? prepared->plain : prepared->adjusted)[prepared->n_steps - 1];
  for (int h = 0; h < prepared->horizon; h++) {
    value += changes.means[(changes.count + h) % changes.season] + rest;
    rest *= smoothing->ar;
    path[h] = value + (is_seasonal ? 0 : prepared->seasonal[prepared->n_steps + h]);
  }
}

double cas_at_step(const double spans[CAS_N_SPANS], int step) {
  double place = log2(step);
  int below = MIN((int)place, CAS_N_SPANS - 2);
  return spans[below] + (place - below) * (spans[below + 1] - spans[below]);
}
