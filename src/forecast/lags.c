#include "forecast/lags.h"

#include "forecast/numerics.h"

#define MAX_ROWS 10000
/* A series earns a further lag for every so many of its steps. */
#define STEPS_A_SINGLE_LAG 12
#define STEPS_A_WINDOW_LAG 8
#define MANY_STEPS 300
#define MAX_SINGLE_LAGS 26
#define MAX_WINDOW_LAG 1000
#define MAX_REPEATS 7
#define WINDOW_GROWTH 1.08

#define MAX_LEAD 12
#define MAX_LEAD_TERMS 160
#define MAX_LEAD_STEPS 24
#define MAX_LEAD_ROWS 2000
#define OWN_LAGS 3

/* Running sums, so that the mean of any window is one subtraction. */
static double *accumulate(const double *values, int count, int room) {
  double *sums = g_new0(double, count + room + 1);
  for (int t = 0; t < count; t++)
    sums[t + 1] = sums[t] + values[t];
  return sums;
}

/* Of the steps before `origin`, which is at least 1. The first stands in for earlier ones. */
static double window_mean(const double *sums, int origin, int nearest, int farthest) {
  int first = MAX(origin - farthest, 0);
  int end = MAX(origin - nearest + 1, first + 1);
  return (sums[end] - sums[first]) / (end - first);
}

static void add_window(GArray *terms, int nearest, int farthest, int reach) {
  for (guint i = 0; i < terms->len; i++)
    if (g_array_index(terms, CasTerm, i).nearest == nearest &&
        g_array_index(terms, CasTerm, i).farthest == farthest)
      return;
  if (farthest <= reach)
    g_array_append_vals(terms, &(CasTerm){CAS_OWN_VALUES, nearest, .farthest = farthest}, 1);
}

/* The latest steps one by one, earlier ones in ever wider windows, and the same step of earlier
 * seasons with its neighbours. */
static GArray *list_windows(const CasPrepared *prepared, gboolean is_adjusted) {
  GArray *terms = g_array_new(FALSE, FALSE, sizeof(CasTerm));
  const CasSeasons *seasons = prepared->seasons;
  int n = prepared->n_steps;
  int n_single = CLAMP(n / STEPS_A_SINGLE_LAG, 2, MAX_SINGLE_LAGS);
  for (int lag = 1; lag <= n_single; lag++)
    add_window(terms, lag, lag, n);
  for (int lag = n_single + 1, next = 0; lag < MIN(n / STEPS_A_WINDOW_LAG, MAX_WINDOW_LAG);
       lag = next) {
    next = (int)(lag * WINDOW_GROWTH) + 2;
    add_window(terms, lag, next - 1, n);
  }
  for (int s = 0; s < seasons->count; s++)
    for (int k = 1; k <= MAX_REPEATS; k++) {
      int lag = (int)round(k * seasons->lengths[s]);
      int reach = k == 1 && !is_adjusted ? n / 2 : n / 3;
      add_window(terms, lag, lag, reach);
      add_window(terms, lag + 1, lag + 1, reach);
      if (n > MANY_STEPS)
        add_window(terms, lag - 1, lag - 1, reach);
    }
  return terms;
}

/* What the values are measured from, and what a strong penalty leaves as the forecast. */
static double anchor_at(const CasPrepared *prepared, const double *sums, int origin) {
  return prepared->transform->is_differenced ? window_mean(sums, origin, 1, 1) : 0;
}

static double input_of(const CasTerm *term, const double *sums, int origin, double anchor) {
  return term->source == CAS_OWN_VALUES
             ? window_mean(sums, origin, term->nearest, term->farthest) - anchor
             : 1;
}

GArray *cas_fit_lags(const CasPrepared *prepared, gboolean is_adjusted) {
  static const double ridges[] = {1e-6, 1e-4, 1e-3, 0.005, 0.02, 0.07, 0.25, 1};
  const double *values = is_adjusted ? prepared->adjusted : prepared->plain;
  int n = prepared->n_steps;
  GArray *terms = list_windows(prepared, is_adjusted);
  int farthest = 1;
  for (guint i = 0; i < terms->len; i++)
    farthest = MAX(farthest, g_array_index(terms, CasTerm, i).nearest);
  g_array_append_vals(terms, &(CasTerm){CAS_CONSTANT, 1, .farthest = 1}, 1);
  g_autofree double *running = accumulate(values, n, 0);
  g_autofree double *inputs = g_new0(double, terms->len);
  g_auto(CasSums) sums = cas_sums_new((int)terms->len);
  int n_rows = MIN(n - farthest, MAX_ROWS);
  for (int row = 0; row < n_rows; row++) {
    int t = farthest + (int)((gint64)row * (n - farthest) / n_rows);
    double anchor = anchor_at(prepared, running, t);
    for (guint i = 0; i < terms->len; i++)
      inputs[i] = input_of(&g_array_index(terms, CasTerm, i), running, t, anchor);
    if (cas_prepared_has_value(prepared, t))
      cas_sums_add(&sums, inputs, values[t] - anchor);
  }
  double least = INFINITY;
  for (gsize r = 0; r < G_N_ELEMENTS(ridges); r++) {
    double error = cas_sums_solve(&sums, ridges[r], inputs);
    for (guint i = 0; error < least && i < terms->len; i++)
      g_array_index(terms, CasTerm, i).weight = (float)inputs[i];
    least = fmin(least, error);
  }
  return terms;
}

void cas_project_lags(const GArray *terms, const CasPrepared *prepared, gboolean is_adjusted,
                      double *path) {
  int n = prepared->n_steps;
  g_autofree double *running =
      accumulate(is_adjusted ? prepared->adjusted : prepared->plain, n, prepared->horizon);
  for (int t = n; t < n + prepared->horizon; t++) {
    double anchor = anchor_at(prepared, running, t);
    double value = anchor;
    for (guint i = 0; i < terms->len; i++) {
      const CasTerm *term = &g_array_index(terms, CasTerm, i);
      value += term->weight * input_of(term, running, t, anchor);
    }
    running[t + 1] = running[t] + value;
    path[t - n] = value + (is_adjusted ? prepared->seasonal[t] : 0);
  }
}

/* Where changes are learnt, they follow from changes. */
static double lead_input(const CasTerm *term, const CasPrepared *prepared, int origin) {
  int t = MAX(origin - term->nearest, 0);
  int before = MAX(origin - term->farthest, 0);
  if (term->source == CAS_CONSTANT)
    return 1;
  if (term->source == CAS_OWN_VALUES)
    return prepared->adjusted[t] -
           (term->farthest > term->nearest ? prepared->adjusted[before] : 0);
  const CasCovariate *covariate =
      &g_array_index(prepared->transform->covariates, CasCovariate, term->source);
  const CasSeries *series = prepared->past.series;
  return cas_covariate_at(covariate, series, t) -
         (term->farthest > term->nearest ? cas_covariate_at(covariate, series, before) : 0);
}

static GArray *list_leads(const CasPrepared *prepared) {
  const GArray *covariates = prepared->transform->covariates;
  GArray *terms = g_array_new(FALSE, FALSE, sizeof(CasTerm));
  for (int lag = 1; lag <= MIN(MAX_LEAD, prepared->n_steps / 4); lag++)
    for (int c = 0; c < (int)covariates->len && terms->len < MAX_LEAD_TERMS; c++)
      if (!cas_covariate_is_known_ahead(&g_array_index(covariates, CasCovariate, c),
                                        prepared->past.format))
        g_array_append_vals(
            terms, &(CasTerm){c, lag, .farthest = lag + prepared->transform->is_differenced}, 1);
  for (int lag = 1; terms->len > 0 && lag <= OWN_LAGS; lag++)
    g_array_append_vals(
        terms,
        &(CasTerm){CAS_OWN_VALUES, lag, .farthest = lag + prepared->transform->is_differenced}, 1);
  if (terms->len > 0)
    g_array_append_vals(terms, &(CasTerm){CAS_CONSTANT, 1, .farthest = 1}, 1);
  return terms;
}

/* Each step's target is its own change or value, so that its errors are nearly independent. */
GArray *cas_fit_leads(const CasPrepared *prepared) {
  g_autoptr(GArray) candidates = list_leads(prepared);
  GArray *terms = g_array_new(FALSE, FALSE, sizeof(CasTerm));
  int count = (int)candidates->len;
  int n_steps = MIN(MIN(prepared->horizon, MAX_LEAD_STEPS), prepared->n_steps / 4);
  int end = prepared->n_steps - n_steps + 1;
  int first = MAX(MIN(MAX_LEAD, prepared->n_steps / 4) + 1, end - MAX_LEAD_ROWS);
  if (count == 0 || first >= end)
    return terms;
  g_autofree double *rows = g_new0(double, (gsize)(end - first) * count);
  g_autofree double *weights = g_new0(double, count);
  g_auto(CasSums) sums = cas_sums_new(count);
  for (int origin = first; origin < end; origin++) {
    double *row = rows + (gsize)(origin - first) * count;
    for (int i = 0; i < count; i++)
      row[i] = lead_input(&g_array_index(candidates, CasTerm, i), prepared, origin);
    cas_sums_add(&sums, row, 0);
  }
  gboolean helps = FALSE;
  for (int step = 0; step < n_steps; step++) {
    memset(sums.moments, 0, count * sizeof(double));
    sums.squares = 0;
    for (int origin = first; origin < end; origin++) {
      const double *value = prepared->adjusted + origin + step;
      double target = value[0] - (prepared->transform->is_differenced ? value[-1] : 0);
      for (int i = 0; i < count; i++)
        sums.moments[i] += rows[(gsize)(origin - first) * count + i] * target;
      sums.squares += target * target;
    }
    cas_sums_select(&sums, 2 * log(count) + log(sums.n_rows) + 2, weights);
    for (int i = 0; i < count; i++) {
      CasTerm term = g_array_index(candidates, CasTerm, i);
      term.step = step;
      term.weight = (float)weights[i];
      if (term.weight != 0)
        g_array_append_val(terms, term);
      helps |= term.weight != 0 && term.source >= 0;
    }
  }
  return g_array_set_size(terms, helps ? terms->len : 0);
}

void cas_project_leads(const GArray *terms, const CasPrepared *prepared, double *path) {
  int n = prepared->n_steps;
  memset(path, 0, prepared->horizon * sizeof(double));
  for (guint i = 0; i < terms->len; i++) {
    const CasTerm *term = &g_array_index(terms, CasTerm, i);
    path[term->step] += term->weight * lead_input(term, prepared, n);
  }
  double level = prepared->adjusted[n - 1];
  for (int h = 0; h < prepared->horizon; h++) {
    level = path[h] + (prepared->transform->is_differenced ? level : 0);
    path[h] = level + prepared->seasonal[n + h];
  }
}
