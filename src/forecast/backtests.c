#include "forecast/backtests.h"

#include "forecast/mixture.h"

/* The origins cover this many horizons or a tenth of the history, but at most its later half. */
#define COVERED_HORIZONS 40
#define MAX_ORIGINS 60
#define MIN_ORIGINS 6
#define MAX_FITS 12
#define MIN_FITS 3

/* These thin out the origins and fits of large data. They count steps over all series. */
#define FORECAST_STEPS 2e5
#define READ_STEPS 1e7
#define FITTED_STEPS 3e5

/* The longest of those that end last. */
static const CasSeries *leading_series(const CasSeriesSet *set) {
  const CasSeries *best = set->series;
  for (const CasSeries *series = best; series < set->series + set->n_series; series++) {
    gint64 later = series->first + series->n_steps - (best->first + best->n_steps);
    best = later > 0 || (later == 0 && series->n_steps > best->n_steps) ? series : best;
  }
  return best;
}

gint64 cas_first_origin(const CasSeriesSet *set, int horizon) {
  const CasSeries *series = leading_series(set);
  int span = MAX(COVERED_HORIZONS * MAX(horizon, 4), series->n_steps / 10);
  span = MIN(span, MIN(series->n_steps / 2, series->n_steps - CAS_LEAST_PAST));
  /* A season shows only once it has passed twice, so earlier origins would test another method. */
  int unseen = 2 * cas_likely_season(&set->format->clock);
  if (series->n_steps - unseen >= horizon)
    span = MIN(span, series->n_steps - unseen);
  return series->first + series->n_steps - MAX(span, horizon);
}

static double count_steps(const CasSeriesSet *set) {
  double count = 0;
  for (int s = 0; s < set->n_series; s++)
    count += set->series[s].n_steps;
  return count;
}

static void spread_out(GArray *ticks, gint64 first, gint64 last, gint64 count) {
  count = MIN(count, last - first + 1);
  for (gint64 i = count - 1; i >= 0; i--)
    g_array_append_vals(ticks, &(gint64){last - (last - first) * i / MAX(count - 1, 1)}, 1);
}

/* The last few are too late for a whole horizon, and serve only to choose. */
static GArray *list_origins(const CasSeriesSet *set, int horizon) {
  const CasSeries *series = leading_series(set);
  gint64 first = cas_first_origin(set, horizon);
  gint64 end = series->first + series->n_steps;
  double affordable = fmin(FORECAST_STEPS / horizon / set->n_series, READ_STEPS / count_steps(set));
  gint64 count = (gint64)CLAMP(affordable, MIN_ORIGINS, MAX_ORIGINS);
  gint64 n_late = MIN(count * (horizon - 1) / (end - first), count - 2);
  GArray *ticks = g_array_new(FALSE, FALSE, sizeof(gint64));
  spread_out(ticks, first, end - horizon, count - n_late);
  if (n_late > 0) {
    gint64 spacing = MAX(horizon / (n_late + 1), 1);
    spread_out(ticks, end - horizon + spacing, end - spacing, n_late);
  }
  return ticks;
}

static void clear_trial(gpointer data) {
  CasOriginTrial *trial = data;
  g_free(trial->outlook.steps);
  cas_projection_clear(&trial->projection);
}

static void try_origin(GArray *trials, const CasSeriesSet *set, gint64 tick,
                       const CasForecaster *forecaster, const CasForecaster *early) {
  CasOriginTrial trial = {.tick = tick};
  CasMixture mixture =
      cas_choose_mixture(trials, tick, forecaster, early->network != NULL, trial.shares);
  for (int s = 0; s < set->n_series; s++) {
    CasPast past = cas_past_before(set, s, tick);
    if (past.n_steps == past.series->n_steps || !cas_past_is_enough(past))
      continue;
    trial.actual = past.series->values + past.n_steps;
    trial.n_actual = MIN(past.series->n_steps - past.n_steps, forecaster->horizon);
    trial.projection = cas_project(forecaster, forecaster->fits->pdata[s], past);
    if (early->network && early != forecaster)
      cas_project_network(&trial.projection, early, early->fits->pdata[s], past);
    trial.outlook = (CasOutlook){s, past.n_steps, cas_projection_mix(&trial.projection, &mixture)};
    g_array_append_val(trials, trial);
  }
}

/* The network, which is costly, learns only what lies before the first origin. */
static GArray *run_trials(const CasSeriesSet *set, CasForecaster *early) {
  GArray *trials = g_array_new(FALSE, FALSE, sizeof(CasOriginTrial));
  g_array_set_clear_func(trials, clear_trial);
  g_autoptr(GArray) ticks = list_origins(set, early->horizon);
  double n_fits = CLAMP(FITTED_STEPS / count_steps(set), MIN_FITS, MAX_FITS);
  guint spacing = (guint)ceil(ticks->len / n_fits);
  CasForecaster *forecaster = cas_forecaster_ref(early);
  for (guint i = 0; i < ticks->len; i++) {
    gint64 tick = g_array_index(ticks, gint64, i);
    if (i > 0 && i % spacing == 0) {
      cas_forecaster_unref(forecaster);
      forecaster = cas_forecaster_fit(set, tick, early->horizon);
    }
    try_origin(trials, set, tick, forecaster, early);
  }
  cas_forecaster_unref(forecaster);
  return trials;
}

/* An early origin may not have seen the season yet, but all are scored against the one baseline
 * that the user is told of. */
static void settle_baselines(GArray *trials, const CasSeriesSet *set, int season) {
  for (guint i = 0; i < trials->len; i++) {
    CasOriginTrial *trial = &g_array_index(trials, CasOriginTrial, i);
    double *path = trial->projection.paths[CAS_METHOD_BASELINE];
    cas_repeat_last_season(cas_past_before(set, trial->outlook.series, trial->tick), season,
                           trial->projection.horizon, path);
  }
}

static void add_errors(CasBacktestScore *score, const CasOriginTrial *trial) {
  for (int h = 0; h < trial->n_actual; h++) {
    double actual = trial->actual[h];
    const CasForecastStep *step = &trial->outlook.steps[h];
    if (isnan(actual))
      continue;
    score->n_values++;
    score->mae += fabs(actual - step->prediction);
    score->rmse += pow(actual - step->prediction, 2);
    score->baseline_rmse += pow(actual - trial->projection.paths[CAS_METHOD_BASELINE][h], 2);
    score->inside += step->low <= actual && actual <= step->high;
    for (int method = 0; method < CAS_N_METHODS; method++)
      score->method_mae[method] += fabs(actual - trial->projection.paths[method][h]);
  }
}

static CasBacktestScore score_trials(const GArray *trials, const CasForecaster *final,
                                     gboolean has_network) {
  CasBacktestScore score = {0};
  gint64 last = G_MININT64;
  for (guint i = 0; i < trials->len; i++) {
    const CasOriginTrial *trial = &g_array_index(trials, CasOriginTrial, i);
    if (trial->n_actual < final->horizon)
      continue;
    add_errors(&score, trial);
    score.n_origins += trial->tick != last;
    last = trial->tick;
  }
  double count = score.n_values > 0 ? (double)score.n_values : NAN;
  score.mae /= count;
  score.rmse = sqrt(score.rmse / count);
  score.baseline_rmse = sqrt(score.baseline_rmse / count);
  score.inside *= 100 / count;
  for (CasForecastMethod method = 0; method < CAS_N_METHODS; method++)
    score.method_mae[method] /=
        (method == CAS_METHOD_NETWORK ? has_network : cas_forecaster_has(final, method)) ? count
                                                                                         : NAN;
  score.baseline_mae = score.method_mae[CAS_METHOD_BASELINE];
  if (final->mixture.shares[CAS_METHOD_BASELINE] == 1)
    score.verdict = CAS_FORECAST_BASELINE;
  else
    score.verdict = cas_trials_beat_baseline(trials) ? CAS_FORECAST_BETTER : CAS_FORECAST_UNCLEAR;
  return score;
}

CasForecast *cas_backtest(CasSeriesSet *set, CasForecaster *final, CasForecaster *early) {
  g_autoptr(GArray) trials = run_trials(set, early);
  gboolean has_network = early->network && final->network;
  double unpreferred[CAS_N_METHODS];
  final->mixture = cas_choose_mixture(trials, CAS_END_OF_HISTORY, final, has_network, unpreferred);
  settle_baselines(trials, set, final->seasons.main);
  CasForecast *forecast = cas_forecast_new(set->format, final);
  forecast->score = score_trials(trials, final, has_network);
  cas_forecast_set_history(forecast, set);
  for (guint i = 0; i < trials->len; i++) {
    CasOriginTrial *trial = &g_array_index(trials, CasOriginTrial, i);
    if (trial->n_actual == final->horizon) {
      g_array_append_val(forecast->backtests, trial->outlook);
      trial->outlook.steps = NULL;
    }
  }
  return forecast;
}
