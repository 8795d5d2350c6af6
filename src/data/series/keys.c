#include "data/series/keys.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/names.h"
#include "data/repeats.h"
#include "data/survey.h"

#include <math.h>
#include <string.h>

#define NEARLY_ALL 0.9
#define LEAST_FILLED 0.2 /* of all pairs of a time and a group */
#define LEAST_SHARED_TIMES 5

#define QUARTER_WORDS " quarter qtr q quartal trimestre kwartaal "
#define WEEK_WORDS " week wk woche kw semaine semana settimana "
#define HOUR_WORDS " hour hr h time uhrzeit zeit stunde heure hora ora uur "
#define STEP_WORDS                                                                                 \
  CAS_DATE_WORDS CAS_YEAR_WORDS CAS_MONTH_WORDS CAS_DAY_WORDS QUARTER_WORDS WEEK_WORDS             \
      " hour minute second time zeit t ts ds step timestep period periode epoch unix yearmonth "   \
      "yyyymm yearweek "

gboolean cas_names_steps(const CasColumn *column) {
  g_auto(GStrv) words = cas_name_words(column->name);
  return g_strv_length(words) <= 3 && cas_any_word_is_in(words, STEP_WORDS);
}

int *cas_series_of_rows(const CasSeriesSource *source, int *n_series) {
  int n_rows = source->table->n_rows;
  int n_columns = 0;
  while (n_columns < CAS_MAX_GROUP_COLUMNS && source->groups[n_columns])
    n_columns++;
  *n_series = 1;
  if (n_columns == 0)
    return g_new0(int, n_rows + 1);
  g_autoptr(GArray) rows = cas_survey_places(n_rows, n_rows);
  return cas_group_equal_rows(source->groups, n_columns, (const int *)rows->data, n_rows, n_series);
}

/* How far a choice of columns tells the rows apart. */
typedef struct {
  int n_timed; /* rows that have a time */
  int n_times, n_series;
  int n_places; /* pairs of those */
} Census;

static Census take_census(const CasSeriesSource *source) {
  int n_rows = source->table->n_rows;
  Census census = {0};
  g_autofree double *times = cas_stamp_times(source);
  g_autofree int *series = cas_series_of_rows(source, &census.n_series);
  for (int row = 0; row < n_rows; row++) {
    series[census.n_timed] = series[row];
    times[census.n_timed] = times[row];
    census.n_timed += !isnan(times[row]);
  }
  g_autofree int *moments = cas_number_levels(times, census.n_timed, &census.n_times);
  for (int i = 0; i < census.n_timed; i++)
    times[i] = (double)series[i] * census.n_times + moments[i];
  g_free(cas_number_levels(times, census.n_timed, &census.n_places));
  return census;
}

static gboolean repeats(Census census) {
  return census.n_places < NEARLY_ALL * census.n_timed;
}

/* The times repeat, or are given only where they change. */
static gboolean is_coarse(Census census, const CasTable *table) {
  return census.n_places < NEARLY_ALL * table->n_rows;
}

/* A guess never takes the last column that could be the target. */
static gboolean is_spare(const CasRoleSearch *search, int index) {
  if (search->taken[index])
    return FALSE;
  for (int c = 0; !search->roles->source.target && c < (int)search->table->columns->len; c++)
    if (c != index && !search->taken[c] && cas_holds_numbers(cas_table_column(search->table, c)))
      return TRUE;
  return search->roles->source.target || !cas_holds_numbers(cas_table_column(search->table, index));
}

static gboolean can_follow(const CasSeriesSource *source, CasTimePart part) {
  static const CasLabelStyle finest[] = {
      [CAS_TIME_QUARTER] = CAS_LABEL_YEAR, CAS_LABEL_QUARTER, CAS_LABEL_MONTH, CAS_LABEL_WEEK};
  CasLabelStyle style = cas_stamp_style(source);
  if (part >= CAS_TIME_HOUR)
    return style == CAS_LABEL_DATE && (part == CAS_TIME_HOUR || source->time[CAS_TIME_HOUR]);
  return style != CAS_LABEL_NUMBER && style <= finest[part] && style != CAS_LABEL_WEEK;
}

/* A month beside a year, or an hour beside a date, where that tells more times apart. */
static void find_finer_parts(CasRoleSearch *search) {
  static const char *const names[] = {[CAS_TIME_QUARTER] = QUARTER_WORDS " period ",
                                      CAS_MONTH_WORDS " mon mo period ",
                                      WEEK_WORDS,
                                      CAS_DAY_WORDS " doy ",
                                      HOUR_WORDS,
                                      " minute min "};
  /* Beside a month and a day, a week adds nothing. */
  static const CasTimePart order[] = {CAS_TIME_MONTH, CAS_TIME_QUARTER, CAS_TIME_DAY,
                                      CAS_TIME_WEEK,  CAS_TIME_HOUR,    CAS_TIME_MINUTE};
  CasSeriesSource *source = &search->roles->source;
  Census census = take_census(source);
  for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
    for (int c = 0;
         c < search->n_searched && is_coarse(census, search->table) && !source->time[order[i]];
         c++) {
      CasSeriesSource trial = *source;
      trial.time[order[i]] = cas_table_column(search->table, c);
      g_auto(GStrv) words = cas_name_words(trial.time[order[i]]->name);
      if (!can_follow(source, order[i]) || !is_spare(search, c) || g_strv_length(words) > 3 ||
          !*words || !cas_word_is_in(words[0], names[order[i]]))
        continue;
      Census finer = take_census(&trial);
      if (finer.n_timed >= NEARLY_ALL * census.n_timed && finer.n_times > 1.5 * census.n_times) {
        cas_role_take(search, c, &source->time[order[i]]);
        census = finer;
      }
    }
}

static gboolean could_name_series(const CasColumn *column) {
  if (cas_column_has_labels(column))
    return TRUE;
  g_autoptr(GArray) levels =
      cas_holds_numbers(column) && !column->problem
          ? cas_column_levels(column, MIN(column->n_rows / 4, CAS_MAX_CATEGORIES))
          : NULL;
  return levels && cas_are_whole((const double *)levels->data, (int)levels->len);
}

/* Where times repeat, the columns that leave one row for each time and series. Each must fill a
 * fair share of its grid, as a quantity that happens to tell rows apart does not. */
static void find_groups(CasRoleSearch *search) {
  CasSeriesSource trial = search->roles->source;
  Census census = take_census(&trial);
  int chosen[CAS_MAX_GROUP_COLUMNS] = {-1, -1, -1};
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS && repeats(census); g++) {
    if (trial.groups[g])
      continue;
    Census before = census;
    for (int c = 0; c < search->n_searched; c++) {
      trial.groups[g] = cas_table_column(search->table, c);
      if (!is_spare(search, c) || !could_name_series(trial.groups[g]))
        continue;
      Census split = take_census(&trial);
      gboolean is_better = split.n_places > census.n_places ||
                           (split.n_places == census.n_places && split.n_series < census.n_series);
      if (is_better && split.n_places > 1.1 * before.n_places &&
          split.n_places >= LEAST_FILLED * split.n_times * split.n_series) {
        census = split;
        chosen[g] = c;
      }
    }
    if (chosen[g] < 0)
      break;
    cas_role_take(search, chosen[g], &trial.groups[g]);
  }
  gboolean resolves = census.n_places >= 0.98 * census.n_timed;
  search->roles->repeats_times = repeats(census);
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS; g++)
    if (chosen[g] >= 0 && resolves) {
      search->roles->source.groups[g] = trial.groups[g];
      search->roles->groups_guessed = TRUE;
    } else if (chosen[g] >= 0) {
      search->taken[chosen[g]] = FALSE;
      search->roles->repeats_times = TRUE;
    }
}

/* A short series beside a long one repeats few of its times. Only labels that account for all of
 * those show it. */
static void find_small_group(CasRoleSearch *search) {
  CasSeriesSource trial = search->roles->source;
  Census census = take_census(&trial);
  for (int c = 0; c < search->n_searched && census.n_timed - census.n_places >= LEAST_SHARED_TIMES;
       c++) {
    trial.groups[0] = cas_table_column(search->table, c);
    if (search->taken[c] || trial.groups[0]->type != CAS_COLUMN_CATEGORY)
      continue;
    Census split = take_census(&trial);
    if (split.n_places == split.n_timed &&
        split.n_places >= LEAST_FILLED * split.n_times * split.n_series) {
      cas_role_take(search, c, &search->roles->source.groups[0]);
      search->roles->groups_guessed = TRUE;
      return;
    }
  }
}

static void settle_time(CasRoleSearch *search) {
  CasSeriesSource *source = &search->roles->source;
  source->time_code = cas_guess_time_code(source->time[CAS_TIME_MAIN]);
  find_finer_parts(search);
  find_groups(search);
  if (!source->groups[0])
    find_small_group(search);
}

/* The share of the steps from row to row that are the same as the one before, and not 0. */
static double evenness(const CasColumn *column) {
  g_autofree double *numbers = cas_stamp_numbers(column);
  int count = 0;
  for (int row = 2; row < column->n_rows; row++) {
    double step = numbers[row] - numbers[row - 1];
    count += fabs(step - (numbers[row - 1] - numbers[row - 2])) < 0.02 * fabs(step);
  }
  return count / fmax(column->n_rows - 2, 1);
}

/* From 0 for a column that is no time. */
static double rank_as_time(const CasRoleSearch *search, int index) {
  const CasColumn *column = cas_table_column(search->table, index);
  if (column->type == CAS_COLUMN_DATE) {
    CasSeriesSource alone = {search->table, .time = {column}, CAS_TIME_AS_DATES};
    int n_times = take_census(&alone).n_times;
    return n_times > 1 || column->problem ? 4 + n_times : 0;
  }
  g_auto(GStrv) words = cas_name_words(column->name);
  gboolean is_named = cas_names_steps(column);
  if (!is_named && index > 0 && !column->is_identifier)
    return 0;
  CasTimeCode code = cas_guess_time_code(column);
  gboolean is_calendar = code != CAS_TIME_AS_STEPS;
  /* Other numbers may lie among the years, but hardly all read as 202403 or 20240331. */
  if ((is_calendar && is_named) || code == CAS_TIME_AS_MONTHS || code == CAS_TIME_AS_DIGITS)
    return 3;
  double even = evenness(column);
  if (is_named && (even >= 0.5 || cas_name_is_in(words, STEP_WORDS)))
    return 2;
  return even >= (is_calendar ? 0.6 : NEARLY_ALL) ? 1 : 0;
}

static gboolean is_sorted(const CasColumn *column) {
  g_autofree double *numbers = cas_stamp_numbers(column);
  gboolean rises = FALSE;
  gboolean falls = FALSE;
  for (int row = 1; row < column->n_rows; row++) {
    rises |= numbers[row] > numbers[row - 1];
    falls |= numbers[row] < numbers[row - 1];
  }
  return rises != falls;
}

/* Numbers that come round again, as the months do without a year, tell no time. */
static void guess_time(CasRoleSearch *search) {
  int best = -1;
  double highest = 0;
  for (int c = 0; c < search->n_searched; c++) {
    double rank = is_spare(search, c) ? rank_as_time(search, c) : 0;
    best = rank > highest ? c : best;
    highest = fmax(highest, rank);
  }
  if (best < 0)
    return;
  CasSeriesRoles *roles = search->roles;
  CasSeriesRoles before = *roles;
  g_autofree gboolean *taken =
      g_memdup2(search->taken, search->table->columns->len * sizeof *taken);
  cas_role_take(search, best, &roles->source.time[CAS_TIME_MAIN]);
  settle_time(search);
  if (roles->source.time_code != CAS_TIME_AS_STEPS ||
      (take_census(&roles->source).n_timed >= NEARLY_ALL * search->table->n_rows &&
       (!roles->repeats_times || is_sorted(roles->source.time[CAS_TIME_MAIN]))))
    return;
  *roles = before;
  memcpy(search->taken, taken, search->table->columns->len * sizeof *taken);
}

static gboolean check_time(const CasSeriesSource *source, GError **error) {
  const CasColumn *column = source->time[CAS_TIME_MAIN];
  if (!column)
    return TRUE;
  if (column->problem)
    return cas_fail(error, CAS_ERROR_DATA, "%s", column->problem);
  if (2 * take_census(source).n_timed > column->n_rows - column->missing)
    return TRUE;
  g_autofree char *text = cas_column_text(column, 0);
  g_autofree char *shown = cas_cell_excerpt(text ? text : "");
  return cas_fail(error, CAS_ERROR_DATA,
                  _("“%s” cannot be read as times: it holds “%s”. Write dates as 2024-12-31, or "
                    "number the steps."),
                  column->name, shown);
}

gboolean cas_find_keys(CasRoleSearch *search, GError **error) {
  if (search->roles->source.time[CAS_TIME_MAIN])
    settle_time(search);
  else
    guess_time(search);
  return check_time(&search->roles->source, error);
}
