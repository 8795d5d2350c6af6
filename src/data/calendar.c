/* A cycle is on offer where the dates span it and lie close enough together to resolve it. A large
 * table takes all of those. In a small one idle inputs cost too much, so each must also explain
 * more of the target than Akaike's criterion charges for it, in a linear fit beside the other
 * columns. */
#include "data/calendar.h"

#include "data/spread.h"

#include <stdlib.h>

#define MOST_ROWS 1000 /* are looked at; a table with more is large */
#define DAILY_WAVES 6
#define YEARLY_WAVES 4
#define SHORTEST_MONTH 28

/* The trend is followed for this many of its own spans past either end, and then held. */
#define FOLLOWED_SPANS 2
/* A date this many spans from the middle nine tenths, such as 9999-12-31, sets no scale. */
#define STRAY_SPANS 5

#define ROWS_A_TERM 3
#define DATES_A_TERM 2
#define MOST_OTHER_TERMS 40
#define MOST_TARGETS 16
#define LEAST_F 2
#define LEAST_NEW_SHARE 0.05 /* of a term's variance, that the earlier terms must lack */

/* Some of the rows that have a date. */
typedef struct {
  int rows[MOST_ROWS];
  double sorted[MOST_ROWS];
  int count;
  int n_dates;        /* distinct ones */
  double finest_step; /* between those */
} Sample;

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A prime step visits each row once, and falls in with no period of the data. */
static void draw_sample(const GArray *rows, const CasColumn *dates, Sample *sample) {
  for (guint64 i = 0; i < rows->len && sample->count < MOST_ROWS; i++) {
    guint64 place = i * G_GUINT64_CONSTANT(2654435761) % rows->len;
    int row = g_array_index(rows, int, place);
    sample->rows[sample->count] = row;
    sample->sorted[sample->count] = cas_column_value(dates, row);
    sample->count += !isnan(sample->sorted[sample->count]);
  }
  qsort(sample->sorted, sample->count, sizeof(double), compare_doubles);
  sample->n_dates = 1;
  sample->finest_step = INFINITY;
  for (int i = 1; i < sample->count; i++)
    if (sample->sorted[i] > sample->sorted[i - 1]) {
      sample->n_dates++;
      sample->finest_step = fmin(sample->finest_step, sample->sorted[i] - sample->sorted[i - 1]);
    }
}

static CasSpread spread_without_strays(const GArray *rows, const CasColumn *dates,
                                       const Sample *sample) {
  double low = sample->sorted[sample->count / 20];
  double high = sample->sorted[MAX(sample->count - 1 - sample->count / 20, 0)];
  double reach = high > low ? STRAY_SPANS * (high - low) : INFINITY;
  return cas_column_spread(dates, rows, low - reach, high + reach);
}

static CasFeature trend(CasSpread spread) {
  double reach = FOLLOWED_SPANS * (spread.high - spread.low);
  return (CasFeature){CAS_FEATURE_TREND,
                      .offset = spread.mean,
                      .factor = 1 / spread.deviation,
                      .fill = spread.mean,
                      .low = spread.low,
                      .high = spread.high,
                      .limits = {-INFINITY, INFINITY, spread.low - reach, spread.high + reach}};
}

/* Inputs that are taken or left together. */
typedef struct {
  CasFeature features[7];
  int count;
  gboolean is_taken;
} Cycle;

/* A gap stands for a moment at which the feature is 0. */
static CasFeature periodic(CasFeatureKind kind, double period, double origin, double gap) {
  return (CasFeature){kind,
                      .factor = 1,
                      .fill = gap,
                      .low = NAN,
                      .high = NAN,
                      .limits = CAS_NO_LIMITS,
                      .origin = origin,
                      .width = period};
}

static Cycle waves(double period) {
  return (Cycle){{periodic(CAS_FEATURE_WAVE, period, 0, 0),
                  periodic(CAS_FEATURE_WAVE, period, -period / 4, -period / 4)},
                 .count = 2};
}

static Cycle weekdays(void) {
  Cycle week = {.count = 7};
  for (int day = 0; day < 7; day++)
    week.features[day] =
        periodic(CAS_FEATURE_WEEKDAY, 7, CAS_FIRST_MONDAY + day, CAS_FIRST_MONDAY + day + 1);
  return week;
}

/* A wave needs two dates a period. Months and quarters differ in length, hence the margins. */
static int offer_cycles(double span, double step, Cycle *cycles) {
  int count = 0;
  for (int k = 1; k <= YEARLY_WAVES && span >= 0.9 * CAS_YEAR && 2 * k * step <= 1.02 * CAS_YEAR;
       k++)
    cycles[count++] = waves(CAS_YEAR / k);
  if (span >= 2 * 7 && step < SHORTEST_MONTH - 1)
    cycles[count++] = weekdays();
  for (int k = 1; k <= DAILY_WAVES && span >= 2 && 2 * k * step <= 1.02; k++)
    cycles[count++] = waves(1.0 / k);
  return count;
}

/* A least-squares fit to the sample that grows by terms. Each vector has a double a row. */
typedef struct {
  const Sample *sample;
  GPtrArray *terms;     /* orthonormal */
  GPtrArray *residuals; /* of each target or class */
  guint most_terms;
} Fit;

static double dot(const Fit *fit, const double *a, const double *b) {
  double sum = 0;
  for (int i = 0; i < fit->sample->count; i++)
    sum += a[i] * b[i];
  return sum;
}

static void remove_terms(const Fit *fit, guint first, guint end, double *vector) {
  for (guint t = first; t < end; t++) {
    const double *term = fit->terms->pdata[t];
    double share = dot(fit, vector, term);
    for (int i = 0; i < fit->sample->count; i++)
      vector[i] -= share * term[i];
  }
}

/* Takes the vector. FALSE if it is constant, or all but follows from the terms before it. */
static gboolean add_term(Fit *fit, double *vector) {
  double size = dot(fit, vector, vector) + fit->sample->count;
  remove_terms(fit, 0, MIN(fit->terms->len, 1), vector);
  double variance = dot(fit, vector, vector);
  remove_terms(fit, 1, fit->terms->len, vector);
  double left = dot(fit, vector, vector);
  if (!(left > LEAST_NEW_SHARE * variance && variance > 1e-18 * size)) {
    g_free(vector);
    return FALSE;
  }
  for (int i = 0; i < fit->sample->count; i++)
    vector[i] /= sqrt(left);
  g_ptr_array_add(fit->terms, vector);
  return TRUE;
}

static double *values_of(const Sample *sample, const CasColumn *column, const CasFeature *feature) {
  double *values = g_new0(double, sample->count);
  for (int i = 0; i < sample->count; i++)
    values[i] = cas_feature_apply(feature, cas_column_value(column, sample->rows[i]));
  return values;
}

static double *numbers_of(const Sample *sample, const CasColumn *column) {
  g_autoptr(GArray) rows =
      g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), sample->rows, sample->count);
  double mean = cas_column_spread(column, rows, -INFINITY, INFINITY).mean;
  return values_of(sample, column,
                   &(CasFeature){CAS_FEATURE_NUMBER, .fill = mean, .limits = CAS_NO_LIMITS});
}

static void add_residuals(Fit *fit, const CasProblem *problem) {
  const Sample *sample = fit->sample;
  for (int class = 0; class < MIN((int)problem->classes->len, MOST_TARGETS); class ++) {
    double *members = g_new0(double, sample->count);
    for (int i = 0; i < sample->count; i++)
      members[i] = cas_problem_class(problem, sample->rows[i]) == class;
    g_ptr_array_add(fit->residuals, members);
  }
  for (int c = 0; problem->task == CAS_TASK_REGRESSION && c < (int)problem->table->columns->len;
       c++)
    if (problem->roles[c] == CAS_ROLE_TARGET && fit->residuals->len < MOST_TARGETS)
      g_ptr_array_add(fit->residuals, numbers_of(sample, cas_table_column(problem->table, c)));
}

/* As many as leave most of the rows for the calendar. */
static void add_other_inputs(Fit *fit, const CasProblem *problem) {
  guint most = MIN(fit->sample->count / (3 * ROWS_A_TERM), MOST_OTHER_TERMS);
  for (int c = 0; c < (int)problem->table->columns->len && fit->terms->len < most; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    if (problem->roles[c] != CAS_ROLE_INPUT || fit->terms->len + column->categories->len > most)
      continue;
    if (column->type == CAS_COLUMN_NUMBER)
      add_term(fit, numbers_of(fit->sample, column));
    for (int level = 0; level < (int)column->categories->len; level++)
      add_term(fit,
               values_of(fit->sample, column, &(CasFeature){CAS_FEATURE_CATEGORY, .level = level}));
  }
}

/* The F statistic of the terms from `first` on, as a mean over the targets. */
static double evidence(const Fit *fit, guint first) {
  double sum = 0;
  for (guint r = 0; r < fit->residuals->len; r++) {
    const double *residual = fit->residuals->pdata[r];
    double total = dot(fit, residual, residual);
    double explained = 0;
    for (guint t = first; t < fit->terms->len; t++)
      explained += pow(dot(fit, residual, fit->terms->pdata[t]), 2);
    if (total > 0)
      sum += explained / fmax(total - explained, 1e-12 * total);
  }
  return sum / fit->residuals->len * (fit->sample->count - fit->terms->len) /
         (fit->terms->len - first);
}

static void keep_terms(Fit *fit, guint first) {
  for (guint r = 0; r < fit->residuals->len; r++)
    remove_terms(fit, first, fit->terms->len, fit->residuals->pdata[r]);
}

static gboolean try_cycle(Fit *fit, const CasColumn *dates, const Cycle *cycle) {
  guint first = fit->terms->len;
  for (int f = 0; f < cycle->count; f++)
    add_term(fit, values_of(fit->sample, dates, &cycle->features[f]));
  if (fit->terms->len > first && fit->terms->len <= fit->most_terms &&
      (fit->sample->count == MOST_ROWS || evidence(fit, first) > LEAST_F)) {
    keep_terms(fit, first);
    return TRUE;
  }
  g_ptr_array_set_size(fit->terms, (int)first);
  return FALSE;
}

static void choose_cycles(const CasProblem *problem, const CasColumn *dates, const Sample *sample,
                          const CasFeature *trend, Cycle *cycles, int n_cycles) {
  g_autoptr(GPtrArray) terms = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) residuals = g_ptr_array_new_with_free_func(g_free);
  Fit fit = {sample, terms, .residuals = residuals};
  double *constant = g_new0(double, sample->count);
  for (int i = 0; i < sample->count; i++)
    constant[i] = 1;
  add_term(&fit, constant);
  add_term(&fit, values_of(sample, dates, trend));
  if (sample->count < MOST_ROWS) {
    add_other_inputs(&fit, problem);
    add_residuals(&fit, problem);
    keep_terms(&fit, 0);
  }
  fit.most_terms =
      MIN((guint)sample->count / ROWS_A_TERM, terms->len + sample->n_dates / DATES_A_TERM);
  /* A strong cycle hides a weaker one until it has been fitted. */
  for (gboolean grew = TRUE; grew;) {
    grew = FALSE;
    for (Cycle *cycle = cycles; cycle < cycles + n_cycles; cycle++)
      if (!cycle->is_taken && try_cycle(&fit, dates, cycle))
        grew = cycle->is_taken = TRUE;
  }
}

static gboolean varies(const Sample *sample, const CasColumn *dates, const CasFeature *feature) {
  g_autofree double *values = values_of(sample, dates, feature);
  for (int i = 1; i < sample->count; i++)
    if (fabs(values[i] - values[0]) > 0.2)
      return TRUE;
  return FALSE;
}

GArray *cas_fit_calendar(const CasProblem *problem, const GArray *rows, const CasColumn *dates) {
  GArray *features = g_array_new(FALSE, FALSE, sizeof(CasFeature));
  g_autofree Sample *sample = g_new0(Sample, 1);
  draw_sample(rows, dates, sample);
  CasSpread spread = spread_without_strays(rows, dates, sample);
  if (!(spread.deviation > 0))
    return features;
  CasFeature line = trend(spread);
  g_array_append_val(features, line);
  Cycle cycles[YEARLY_WAVES + 1 + DAILY_WAVES];
  int n_cycles = offer_cycles(spread.high - spread.low, sample->finest_step, cycles);
  choose_cycles(problem, dates, sample, &line, cycles, n_cycles);
  for (const Cycle *cycle = cycles; cycle < cycles + n_cycles; cycle++)
    for (int f = 0; cycle->is_taken && f < cycle->count; f++)
      if (varies(sample, dates, &cycle->features[f]))
        g_array_append_vals(features, &cycle->features[f], 1);
  return features;
}
