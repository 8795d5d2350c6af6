#include "data/timeline.h"

#include "data/names.h"
#include "data/survey.h"

#include <math.h>

#define SURVEYED_ROWS 100
#define MAX_NUMBER_COLUMNS 1000
/* Of the steps from one date to another. Series of five dates, one below the other, reach it. */
#define MIN_SHARE_ONE_WAY 0.75
#define CLEAR_EVIDENCE 3

static gboolean lies_within(const CasColumn *column, const GArray *rows, double low, double high) {
  for (guint i = 0; i < rows->len; i++) {
    double value = cas_column_value(column, g_array_index(rows, int, i));
    if (value < low || value > high)
      return FALSE;
  }
  return TRUE;
}

/* Numbers must be named for a time. Unless the name is plainly a date's, they must also look like
 * one: 2024, 202412, 20241231, or seconds since 1970 or their thousandths. */
static gboolean tells_time(const CasColumn *column, const GArray *rows) {
  static const double scales[] = {1, 100, 10000};
  g_auto(GStrv) words = cas_name_words(column->name);
  if (cas_name_is_in(words, CAS_DATE_WORDS))
    return TRUE;
  if (!cas_any_word_is_in(words, CAS_DATE_WORDS CAS_YEAR_WORDS CAS_MONTH_WORDS CAS_DAY_WORDS
                          " time ts epoch unix period zeit ") ||
      cas_any_word_is_in(words, " birth born built "))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(scales); i++)
    if (lies_within(column, rows, 1600 * scales[i], 2200 * scales[i]))
      return TRUE;
  return lies_within(column, rows, 1e8, INFINITY);
}

/* Adds the column that is named by one of the words, if there is one, as a finer part of the time.
 */
static void refine(const CasProblem *problem, const char *names, double most, double unit,
                   double *times) {
  for (int c = 0; c < (int)MIN(problem->table->columns->len, MAX_NUMBER_COLUMNS); c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    g_auto(GStrv) words = cas_name_words(column->name);
    if (column->type != CAS_COLUMN_NUMBER || problem->roles[c] == CAS_ROLE_TARGET ||
        !cas_name_is_in(words, names) || !lies_within(column, problem->rows, 0, most))
      continue;
    for (guint i = 0; i < problem->rows->len; i++)
      times[i] += unit * cas_column_value(column, g_array_index(problem->rows, int, i));
    return;
  }
}

/* A year with its month and day; or one of too few dates with its time of day. */
static double *read_times(const CasProblem *problem, const CasColumn *column) {
  double *times = cas_survey_values(column, problem->rows);
  g_auto(GStrv) words = cas_name_words(column->name);
  g_autoptr(GArray) few_days =
      column->type == CAS_COLUMN_DATE ? cas_column_levels(column, CAS_MIN_MOMENTS - 1) : NULL;
  if (few_days)
    refine(problem, " time hour uhrzeit zeit heure hora ", 86400, 1.0 / 86401, times);
  if (column->type == CAS_COLUMN_NUMBER && cas_name_is_in(words, CAS_YEAR_WORDS)) {
    refine(problem, CAS_MONTH_WORDS, 12, 1.0 / 16, times);
    refine(problem, CAS_DAY_WORDS, 31, 1.0 / 16 / 32, times);
  }
  return times;
}

/* The share of the steps that go the usual way, or 0 if that might be chance; -1 with no step. */
static double measure_order(const double *times, guint count) {
  double rises = 0;
  double falls = 0;
  double before = NAN;
  for (guint i = 0; i < count; i++) {
    double value = times[i];
    rises += value > before;
    falls += value < before;
    before = isnan(value) ? before : value;
  }
  if (rises + falls == 0)
    return -1;
  gboolean is_clear =
      rises * falls == 0 || fabs(rises - falls) > CLEAR_EVIDENCE * sqrt(rises + falls);
  return is_clear ? MAX(rises, falls) / (rises + falls) : 0;
}

int cas_find_time_column(const CasProblem *problem, gboolean *is_ordered) {
  const CasTable *table = problem->table;
  g_autoptr(GArray) rows = cas_survey_rows(problem->rows, SURVEYED_ROWS);
  int best = -1;
  double highest = -1;
  *is_ordered = FALSE;
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    gboolean is_date = column->type == CAS_COLUMN_DATE;
    if (problem->roles[c] == CAS_ROLE_TARGET || column->problem ||
        column->missing > table->n_rows / 2 ||
        !(is_date || (column->type == CAS_COLUMN_NUMBER && c < MAX_NUMBER_COLUMNS &&
                      tells_time(column, rows))))
      continue;
    g_autofree double *coarse = cas_survey_values(column, problem->rows);
    g_autofree double *fine = read_times(problem, column);
    double order =
        fmax(measure_order(coarse, problem->rows->len), measure_order(fine, problem->rows->len));
    gboolean ordered = order >= MIN_SHARE_ONE_WAY;
    /* An ordered column goes before any other, and then a date before a year. */
    double merit = ordered ? 2 + is_date + order : is_date;
    if (order >= 0 && merit > highest) {
      best = c;
      highest = merit;
      *is_ordered = ordered;
    }
  }
  return best;
}

/* One for each of the problem's rows. */
static double *find_times(const CasProblem *problem) {
  int n_rows = (int)problem->rows->len;
  if (problem->time_column < 0) {
    double *places = g_new0(double, n_rows + 1);
    for (int i = 0; i < n_rows; i++)
      places[i] = i;
    return places;
  }
  double *times = read_times(problem, cas_table_column(problem->table, problem->time_column));
  for (int i = 1; i < n_rows; i++)
    times[i] = isnan(times[i]) ? times[i - 1] : times[i];
  for (int i = n_rows - 2; i >= 0; i--)
    times[i] = isnan(times[i]) ? times[i + 1] : times[i];
  return times;
}

void cas_find_moments(CasProblem *problem) {
  const int *rows = (const int *)problem->rows->data;
  int n_rows = (int)problem->rows->len;
  g_autofree double *times = find_times(problem);
  if (problem->groups) {
    g_autofree double *starts = g_new(double, problem->n_groups + 1);
    for (int group = 0; group < problem->n_groups; group++)
      starts[group] = INFINITY;
    for (int i = 0; i < n_rows; i++)
      starts[problem->groups[rows[i]]] = fmin(starts[problem->groups[rows[i]]], times[i]);
    for (int i = 0; i < n_rows; i++)
      times[i] = starts[problem->groups[rows[i]]];
  }
  g_autofree int *levels = cas_number_levels(times, n_rows, &problem->n_moments);
  problem->moments = g_new0(int, problem->table->n_rows + 1);
  for (int i = 0; i < n_rows; i++)
    problem->moments[rows[i]] = levels[i];
  /* A step without a target goes with the next one that has one. */
  for (int i = problem->steps ? (int)problem->steps->len - 1 : -1, next = n_rows; i >= 0; i--) {
    int row = g_array_index(problem->steps, int, i);
    next -= next > 0 && rows[next - 1] == row;
    problem->moments[row] = levels[next];
  }
}

static double share_of(const double *shares, int period, int n_periods) {
  return shares ? shares[period] : 1.0 / n_periods;
}

int *cas_deal_periods(const CasProblem *problem, const int *rows, int n_rows, const double *shares,
                      int n_periods) {
  g_autofree int *sizes = g_new0(int, problem->n_moments + 1);
  int moments_left = 0;
  for (int i = 0; i < n_rows; i++)
    moments_left += sizes[problem->moments[rows[i]]]++ == 0;
  int periods_left = 0;
  for (int period = 0; period < n_periods; period++)
    periods_left += share_of(shares, period, n_periods) > 0;

  /* A period ends as near to its share as the moments allow, and leaves one for each later one. */
  g_autofree int *period_of = g_new0(int, problem->n_moments + 1);
  double end = 0;
  for (int moment = 0, period = -1, dealt = 0; moment < problem->n_moments; moment++) {
    if (sizes[moment] == 0)
      continue;
    if (periods_left > 0 && (dealt + sizes[moment] / 2.0 > end || moments_left <= periods_left)) {
      do
        period++;
      while (share_of(shares, period, n_periods) == 0);
      end += share_of(shares, period, n_periods) * n_rows;
      periods_left--;
    }
    period_of[moment] = period;
    dealt += sizes[moment];
    moments_left--;
  }
  int *periods = g_new0(int, n_rows + 1);
  for (int i = 0; i < n_rows; i++)
    periods[i] = period_of[problem->moments[rows[i]]];
  return periods;
}
