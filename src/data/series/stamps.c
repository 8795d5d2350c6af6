#include "data/series/stamps.h"

#include "data/names.h"
#include "data/series/days.h"
#include "data/survey.h"
#include "data/typing/date.h"

#include <string.h>

#define NEARLY_ALL 0.9 /* a mistyped time must not change what the others mean */
#define SURVEYED_ROWS 100
#define FIRST_YEAR 1600
#define LAST_YEAR 2200
#define SERIAL_OF_1970 25569
#define FIRST_SERIAL 29221 /* 1980 */
#define LAST_SERIAL 54789  /* 2050 */

/* Of "Mar 24" or "24-Mar"; otherwise 0. */
static int month_in_label(const char *label) {
  const char *start = label + strspn(label, G_CSET_DIGITS " -/'");
  g_autofree char *word = g_strndup(start, strcspn(start, G_CSET_DIGITS " -/'"));
  return cas_month_named(word);
}

/* Whether the number in such labels is a year, and not the day. */
static gboolean changes_month(const CasColumn *column) {
  int n_rows = MIN(column->n_rows, SURVEYED_ROWS);
  int count = 0;
  for (int row = 0, before = 0; row < n_rows && column->categories->len > 0; row++) {
    double value = cas_column_value(column, row);
    int month = isnan(value) ? 0 : month_in_label(column->categories->pdata[(int)value]);
    count += month != before;
    before = month;
  }
  return 2 * count > n_rows;
}

static double number_in_label(const char *label, gboolean has_years) {
  const char *digits = strpbrk(label, G_CSET_DIGITS);
  int month = month_in_label(label);
  if (!digits)
    return month ? (double)month : NAN;
  char *end = NULL;
  double number = (double)g_ascii_strtoull(digits, &end, 10);
  const char *more = strpbrk(end, G_CSET_DIGITS);
  /* A financial year, such as 2023/24, goes by its first. */
  if (more)
    return end - digits == 4 &&
                   fmod(number + 1 - (double)g_ascii_strtoull(more, NULL, 10), 100) == 0
               ? number
               : NAN;
  if (!month)
    return number;
  return has_years && number < 100 ? 100.0 * cas_full_year((int)number) + month : NAN;
}

static double date_of(double year, double month, double day) {
  double days = 0;
  gboolean is_valid = fabs(year) + fabs(month) + fabs(day) < 1e5 &&
                      cas_date_of((int)year, (int)month, (int)day, &days);
  return is_valid ? days : NAN;
}

static double year_of(double days) {
  return 1970 + floor(cas_month_of(days) / 12);
}

/* From 2000-01 to 2011-12, they have been read as months. */
static gboolean holds_financial_years(const CasColumn *column) {
  double first = NAN;
  gboolean varies = FALSE;
  for (int row = 0; column->type == CAS_COLUMN_DATE && row < column->n_rows; row++) {
    double days = cas_column_value(column, row);
    if (isnan(days))
      continue;
    if (days != date_of(year_of(days), year_of(days) - 1999, 1))
      return FALSE;
    first = isnan(first) ? days : first;
    varies |= days != first;
  }
  return varies;
}

double *cas_stamp_numbers(const CasColumn *column) {
  g_autofree double *of_label = g_new0(double, column->categories->len + 1);
  gboolean has_years = changes_month(column);
  for (guint i = 0; i < column->categories->len; i++)
    of_label[i] = number_in_label(column->categories->pdata[i], has_years);
  gboolean is_financial = holds_financial_years(column);
  double *numbers = g_new0(double, column->n_rows + 1);
  for (int row = 0; row < column->n_rows; row++) {
    double value = cas_column_value(column, row);
    value = is_financial && !isnan(value) ? year_of(value) : value;
    numbers[row] = cas_column_has_labels(column) && !isnan(value) ? of_label[(int)value] : value;
  }
  return numbers;
}

static double week_of(double year, double week) {
  double days = 0;
  gboolean is_valid =
      fabs(year) + fabs(week) < 1e5 && cas_date_of_week((int)year, (int)week, &days);
  return is_valid ? days : NAN;
}

static double read_digits(double number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  double days = 0;
  return number >= 1e7 && number < 1e14 &&
                 cas_date_read_bare(g_ascii_formatd(text, sizeof text, "%.0f", number), &days)
             ? days
             : NAN;
}

static double decode(CasTimeCode code, double number) {
  switch (code) {
  case CAS_TIME_AS_STEPS:
  case CAS_TIME_AS_DATES:
    return number;
  case CAS_TIME_AS_YEARS:
    return date_of(floor(number), floor(12 * (number - floor(number)) + 0.1) + 1, 1);
  case CAS_TIME_AS_QUARTERS:
    return date_of(floor(number / 10), 3 * fmod(number, 10) - 2, 1);
  case CAS_TIME_AS_MONTHS:
    return date_of(floor(number / 100), fmod(number, 100), 1);
  case CAS_TIME_AS_POINT_MONTHS:
    return date_of(floor(number), round(100 * (number - floor(number))), 1);
  case CAS_TIME_AS_WEEKS:
    return week_of(floor(number / 100), fmod(number, 100));
  case CAS_TIME_AS_DIGITS:
    return read_digits(number);
  case CAS_TIME_AS_SECONDS:
    return number >= 1e8 && number < 1e10 ? number / CAS_DAY_SECONDS : NAN;
  case CAS_TIME_AS_MILLISECONDS:
    return number >= 1e11 && number < 1e13 ? number / 1000 / CAS_DAY_SECONDS : NAN;
  case CAS_TIME_AS_SERIALS:
    return number >= FIRST_SERIAL && number < LAST_SERIAL ? number - SERIAL_OF_1970 : NAN;
  }
  g_assert_not_reached();
}

/* A year's fraction must be near the start or the middle of a month. */
static gboolean fits(CasTimeCode code, double number, int first_year) {
  double days = decode(code, number);
  double fraction = number - floor(number);
  if (code == CAS_TIME_AS_YEARS && fabs(24 * fraction - round(24 * fraction)) > 0.13)
    return FALSE;
  if (fraction > 0 && code != CAS_TIME_AS_YEARS && code != CAS_TIME_AS_POINT_MONTHS &&
      code < CAS_TIME_AS_SECONDS)
    return FALSE;
  return days >= date_of(first_year, 1, 1) && days < date_of(LAST_YEAR, 1, 1);
}

CasTimeCode cas_guess_time_code(const CasColumn *column) {
  static const CasTimeCode codes[] = {
      CAS_TIME_AS_POINT_MONTHS, CAS_TIME_AS_YEARS,        CAS_TIME_AS_QUARTERS,
      CAS_TIME_AS_MONTHS,       CAS_TIME_AS_WEEKS,        CAS_TIME_AS_DIGITS,
      CAS_TIME_AS_SECONDS,      CAS_TIME_AS_MILLISECONDS, CAS_TIME_AS_SERIALS};
  if (column->type == CAS_COLUMN_DATE)
    return holds_financial_years(column) ? CAS_TIME_AS_YEARS : CAS_TIME_AS_DATES;
  g_auto(GStrv) words = cas_name_words(column->name);
  gboolean names_years = cas_name_is_in(words, CAS_YEAR_WORDS);
  gboolean names_weeks = cas_any_word_is_in(words, " week wk woche kw semaine semana yearweek ");
  g_autofree double *numbers = cas_stamp_numbers(column);
  /* Whole numbers of that size may as well count seconds. */
  gboolean names_days =
      cas_any_word_is_in(words, CAS_DATE_WORDS CAS_MONTH_WORDS CAS_DAY_WORDS " week ") ||
      (cas_name_is_in(words, " time zeit ") && !cas_are_whole(numbers, column->n_rows));
  int n_present = column->n_rows - column->missing;
  for (gsize i = 0; n_present > 0 && i < G_N_ELEMENTS(codes); i++) {
    int first_year = names_years && codes[i] == CAS_TIME_AS_YEARS ? 1000 : FIRST_YEAR;
    if ((names_weeks && codes[i] == CAS_TIME_AS_MONTHS) ||
        (!names_days && codes[i] == CAS_TIME_AS_SERIALS))
      continue;
    int n_unfit = 0;
    for (int row = 0; row < column->n_rows && n_unfit <= (1 - NEARLY_ALL) * n_present; row++)
      n_unfit += !isnan(cas_column_value(column, row)) && !fits(codes[i], numbers[row], first_year);
    if (n_unfit <= (1 - NEARLY_ALL) * n_present)
      return codes[i];
  }
  return CAS_TIME_AS_STEPS;
}

/* An hour, a time such as 930 for half past nine, or one that was read as seconds. */
static double unit_of_hours(const CasColumn *column, double *numbers) {
  if (column->notation.form == CAS_FORM_DURATION)
    return 1.0 / CAS_DAY_SECONDS;
  int n_large = 0;
  for (int row = 0; row < column->n_rows; row++)
    n_large += numbers[row] >= 100;
  for (int row = 0; 2 * n_large > column->n_rows && row < column->n_rows; row++)
    numbers[row] = floor(numbers[row] / 100) + fmod(numbers[row], 100) / 60;
  return 1.0 / 24;
}

static void add_part(const CasSeriesSource *source, CasTimePart part, double *times) {
  const CasColumn *column = source->time[part];
  g_autofree double *numbers = cas_stamp_numbers(column);
  double unit = part == CAS_TIME_HOUR ? unit_of_hours(column, numbers) : 1.0 / 24 / 60;
  gboolean counts_year = source->time_code == CAS_TIME_AS_YEARS && !source->time[CAS_TIME_MONTH];
  for (int row = 0; row < column->n_rows; row++) {
    double number = numbers[row];
    double month = isnan(times[row]) ? NAN : cas_month_of(times[row]);
    double year = 1970 + floor(month / 12);
    if (part == CAS_TIME_QUARTER || part == CAS_TIME_MONTH)
      times[row] = date_of(year, part == CAS_TIME_MONTH ? number : 3 * number - 2, 1);
    else if (part == CAS_TIME_WEEK)
      times[row] = week_of(year, number);
    else if (part == CAS_TIME_DAY && counts_year)
      times[row] += number >= 1 && number <= 366 ? number - 1 : NAN;
    else if (part == CAS_TIME_DAY)
      times[row] = date_of(year, month - 12 * (year - 1970) + 1, number);
    else
      times[row] += number >= 0 && number * unit <= 1 ? number * unit : NAN;
  }
}

static gboolean has_finer_part(const CasSeriesSource *source) {
  for (int part = CAS_TIME_MAIN + 1; part < CAS_N_TIME_PARTS; part++)
    if (source->time[part])
      return TRUE;
  return FALSE;
}

double *cas_stamp_times(const CasSeriesSource *source) {
  const CasColumn *column = source->time[CAS_TIME_MAIN];
  double *times = cas_stamp_numbers(column);
  const gint16 *zones = cas_stamp_zones(source);
  for (int row = 0; row < column->n_rows; row++) {
    times[row] = decode(source->time_code, times[row]) + (zones ? zones[row] / 24.0 / 60 : 0);
    /* A sheet may give the year only beside its first month. */
    if (row > 0 && isnan(cas_column_value(column, row)) && !cas_column_stray(column, row) &&
        has_finer_part(source))
      times[row] = times[row - 1];
  }
  for (int part = CAS_TIME_MAIN + 1; part < CAS_N_TIME_PARTS; part++)
    if (source->time[part])
      add_part(source, part, times);
  return times;
}

CasLabelStyle cas_stamp_style(const CasSeriesSource *source) {
  static const CasLabelStyle of_part[] = {[CAS_TIME_QUARTER] = CAS_LABEL_QUARTER,
                                          CAS_LABEL_MONTH,
                                          CAS_LABEL_WEEK,
                                          CAS_LABEL_DATE,
                                          CAS_LABEL_DATE,
                                          CAS_LABEL_DATE};
  static const CasLabelStyle of_grain[] = {CAS_LABEL_DATE, CAS_LABEL_WEEK, CAS_LABEL_MONTH,
                                           CAS_LABEL_QUARTER};
  static const CasLabelStyle of_code[] = {CAS_LABEL_NUMBER,  CAS_LABEL_DATE,  CAS_LABEL_YEAR,
                                          CAS_LABEL_QUARTER, CAS_LABEL_MONTH, CAS_LABEL_MONTH,
                                          CAS_LABEL_WEEK};
  for (int part = CAS_N_TIME_PARTS - 1; part > CAS_TIME_MAIN; part--)
    if (source->time[part])
      return of_part[part];
  if (source->time_code == CAS_TIME_AS_DATES)
    return of_grain[source->time[CAS_TIME_MAIN]->grain];
  return source->time_code < G_N_ELEMENTS(of_code) ? of_code[source->time_code] : CAS_LABEL_DATE;
}

const gint16 *cas_stamp_zones(const CasSeriesSource *source) {
  const CasColumn *column = source->time[CAS_TIME_MAIN];
  return column && column->zones && (int)column->zones->len == column->n_rows
             ? (const gint16 *)column->zones->data
             : NULL;
}
