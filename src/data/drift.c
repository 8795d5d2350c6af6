/* Drift shows as an analysis of variance between periods, of ranks, at several lengths of period.
 */
#include "data/drift.h"

#include "data/survey.h"
#include "data/timeline.h"

#include <math.h>

#define SURVEYED_ROWS 5000
#define FEWEST_PERIODS 4
#define ROWS_A_PERIOD 3
#define MAX_SCALES 9
#define MAX_TRIED 8 /* classes, targets, inputs, and columns that may name a series */

/* A test passes by chance about once in 3,000, and one of the many in series once in 10,000. */
static const CasExplained clear = {.share = 0.05, .evidence = 3.4};
static const CasExplained clear_in_series = {.share = 0.15, .evidence = 3.7};

typedef struct {
  const CasProblem *problem;
  GArray *rows;
  int count;
  int n_scales;
  int *periods[MAX_SCALES]; /* each with twice as many as the one before */
} Survey;

static int count_periods(int scale) {
  return FEWEST_PERIODS << scale;
}

static gboolean is_clear(CasScatter coarse, CasScatter fine, CasExplained least) {
  CasExplained explained = cas_explained(coarse, fine);
  return explained.evidence > least.evidence && explained.share > least.share;
}

/* The values besides the commonest. A few of them fall into one short period by chance. */
static int count_unusual(const double *values, int count) {
  int n_levels = 0;
  g_autofree int *levels = cas_number_levels(values, count, &n_levels);
  g_autofree int *sizes = g_new0(int, n_levels + 1);
  int most = 0;
  for (int i = 0; i < count; i++) {
    sizes[levels[i]]++;
    most = MAX(most, sizes[levels[i]]);
  }
  return count - most;
}

static gboolean drifts(const Survey *survey, const double *values) {
  g_autofree double *ranks = cas_rank(values, survey->count);
  CasScatter whole = cas_scatter(ranks, NULL, 1, survey->count);
  int n_unusual = count_unusual(values, survey->count);
  for (int scale = 0; scale < survey->n_scales && count_periods(scale) < n_unusual; scale++)
    if (is_clear(whole,
                 cas_scatter(ranks, survey->periods[scale], count_periods(scale), survey->count),
                 clear))
      return TRUE;
  /* A steady trend shows in fewer rows than that takes. */
  g_autofree double *times = g_new0(double, survey->count + 1);
  for (int i = 0; i < survey->count; i++)
    times[i] = survey->periods[survey->n_scales - 1][i];
  double left = 1 - pow(cas_correlation(ranks, times, survey->count), 2);
  return n_unusual > FEWEST_PERIODS &&
         is_clear(whole, (CasScatter){left * whole.squares, whole.freedom - 1}, clear);
}

/* In a panel each shop or patient may drift its own way, and their mean not at all. */
static gboolean drifts_in_series(const Survey *survey, const double *values) {
  const CasProblem *problem = survey->problem;
  g_autofree double *ranks = cas_rank(values, survey->count);
  int n_unusual = count_unusual(values, survey->count);
  for (int c = 0, tried = 0; c < (int)problem->table->columns->len && tried < MAX_TRIED; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    if (problem->roles[c] == CAS_ROLE_TARGET || column->type == CAS_COLUMN_DATE)
      continue;
    g_autofree double *names = cas_survey_values(column, survey->rows);
    if (!cas_are_whole(names, survey->count))
      continue;
    tried++;
    int n_series = 0;
    g_autofree int *levels = cas_number_levels(names, survey->count, &n_series);
    CasScatter by_series = cas_scatter(ranks, levels, n_series, survey->count);
    for (int i = 0; i < survey->count; i++)
      levels[i] = 2 * levels[i] + 2 * survey->periods[0][i] / FEWEST_PERIODS;
    if (2 * n_series < n_unusual &&
        is_clear(by_series, cas_scatter(ranks, levels, 2 * n_series, survey->count),
                 clear_in_series))
      return TRUE;
  }
  return FALSE;
}

/* Each class in turn, as they come up. */
static gboolean classes_drift(const Survey *survey, const double *classes) {
  g_autofree double *members = g_new0(double, survey->count + 1);
  g_autofree gboolean *seen = g_new0(gboolean, survey->count + 1);
  for (int first = 0, tried = 0; first < survey->count && tried < MAX_TRIED; first++) {
    if (seen[first])
      continue;
    tried++;
    for (int i = 0; i < survey->count; i++) {
      members[i] = classes[i] == classes[first];
      seen[i] |= classes[i] == classes[first];
    }
    if (drifts(survey, members) || (tried == 1 && drifts_in_series(survey, members)))
      return TRUE;
  }
  return FALSE;
}

/* One class was gathered after another, so that the latest could not be learnt from the others. */
static gboolean is_sorted_by_class(const Survey *survey, const double *classes) {
  int n_classes = 0;
  g_free(cas_number_levels(classes, survey->count, &n_classes));
  int n_runs = 1;
  for (int i = 1; i < survey->count; i++)
    n_runs += classes[i] != classes[i - 1];
  return n_runs == n_classes;
}

static gboolean targets_drift(const Survey *survey) {
  const CasProblem *problem = survey->problem;
  for (int c = 0, tried = 0; c < (int)problem->table->columns->len && tried < MAX_TRIED; c++) {
    if (problem->roles[c] != CAS_ROLE_TARGET)
      continue;
    tried++;
    g_autofree double *values =
        cas_survey_values(cas_table_column(problem->table, c), survey->rows);
    if (problem->task == CAS_TASK_CLASSIFICATION
            ? classes_drift(survey, values)
            : drifts(survey, values) || drifts_in_series(survey, values))
      return TRUE;
  }
  return FALSE;
}

/* Of the measurements: counters and the parts of a date move with time, and are no evidence. */
static gboolean inputs_drift(const Survey *survey) {
  const CasProblem *problem = survey->problem;
  int n_tried = 0;
  int n_drifting = 0;
  for (int c = 0; c < (int)problem->table->columns->len && n_tried < MAX_TRIED; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    if (problem->roles[c] != CAS_ROLE_INPUT || column->type != CAS_COLUMN_NUMBER ||
        c == problem->time_column)
      continue;
    g_autofree double *values = cas_survey_values(column, survey->rows);
    n_tried++;
    n_drifting += !cas_are_whole(values, survey->count) && drifts(survey, values);
  }
  return n_drifting >= 2 && 2 * n_drifting > n_tried;
}

gboolean cas_values_drift(const CasProblem *problem, const GArray *rows) {
  g_autoptr(GArray) sample = cas_survey_rows(rows, SURVEYED_ROWS);
  Survey survey = {problem, sample, .count = (int)sample->len};
  g_autofree double *target =
      cas_survey_values(cas_table_column(problem->table, problem->target), sample);
  if (problem->task == CAS_TASK_CLASSIFICATION && is_sorted_by_class(&survey, target))
    return FALSE;
  do {
    survey.periods[survey.n_scales] = cas_deal_periods(
        problem, (const int *)sample->data, survey.count, NULL, count_periods(survey.n_scales));
  } while (++survey.n_scales < MAX_SCALES &&
           ROWS_A_PERIOD * count_periods(survey.n_scales) <= survey.count);
  gboolean found = targets_drift(&survey) || inputs_drift(&survey);
  for (int scale = 0; scale < survey.n_scales; scale++)
    g_free(survey.periods[scale]);
  return found;
}
