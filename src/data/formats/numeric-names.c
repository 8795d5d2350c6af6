/* Tells a header of numbers from a row of data. */
#include "data/cell.h"
#include "data/formats/survey.h"

#include <math.h>

#define COMPARED_ROWS 30
#define TELLING_LENGTH 5

/* The plain numbers of one row, from left to right. */
typedef struct {
  int count;
  gboolean ordered; /* they only rise, or only fall */
  gboolean even;    /* by equal steps */
  gboolean years;
  gboolean from_zero; /* 0, 1, 2 and so on */
} Series;

static gboolean read_number(const CasRow *row, int column, double *number) {
  const char *text = cas_row_cell(row, column);
  return cas_cell_number(text, '.', number) || cas_cell_number(text, ',', number);
}

static Series series_of(const CasSurvey *survey, int index) {
  Series series = {0, TRUE, TRUE, TRUE, TRUE};
  double last = 0;
  double step = 0;
  for (int c = 0; c < survey->width; c++) {
    double number = 0;
    if (!read_number(cas_survey_row(survey, index), c, &number))
      continue;
    step = series.count == 1 ? number - last : step;
    series.ordered &= series.count == 0 || (number - last) * step > 0;
    series.even &= series.count == 0 || fabs(number - last - step) < 1e-6 * fabs(step);
    series.years &= number >= 1900 && number <= 2100 && number == floor(number);
    series.from_zero &= number == series.count++;
    last = number;
  }
  return series;
}

/* Whether each of the row's numbers is beyond all those below it. */
static gboolean stands_out(const CasSurvey *survey, int index) {
  int end = MIN((int)survey->rows->len, index + CAS_SURVEYED_ROWS);
  for (int c = 0; c < survey->width; c++) {
    double own = 0;
    double other = 0;
    int sides = 0;
    for (int r = index + 1;
         r < end && sides != 3 && read_number(cas_survey_row(survey, index), c, &own); r++)
      if (read_number(cas_survey_row(survey, r), c, &other))
        sides |= (other <= own) | (other >= own) << 1;
    if (sides == 3)
      return FALSE;
  }
  return end - index > CAS_MIN_EVIDENCE_ROWS;
}

/* Years are names unless a row below has such numbers too. A single one needs a further sign. */
static gboolean are_years(const CasSurvey *survey, int index, int count, int n_below) {
  for (int r = 1; r <= n_below; r++) {
    Series other = series_of(survey, index + r);
    if (other.years && other.count >= MAX(count - 1, 1))
      return FALSE;
  }
  if (count > 1)
    return count > 2 || count < survey->width;
  return survey->width > 1 &&
         (stands_out(survey, index) || cas_survey_count_foreign(survey, index) > 0);
}

/* Among a few columns of small counts, 0, 1, 2 is a row like any other. */
static gboolean could_be_counts(const CasSurvey *survey, int index, int count) {
  for (int c = 0; c < survey->width; c++)
    if (!cas_survey_recurs(survey, index, c))
      return FALSE;
  return count < TELLING_LENGTH;
}

gboolean cas_has_numbers_for_names(const CasSurvey *survey, int index) {
  Series own = series_of(survey, index);
  int n_below = MIN((int)survey->rows->len - index - 1, COMPARED_ROWS);
  if (own.count == 0 || n_below == 0 || cas_survey_count_foreign(survey, index) < 0)
    return FALSE;
  if (own.years)
    return are_years(survey, index, own.count, n_below);
  if (!own.ordered || own.count < 3)
    return FALSE;
  Series next = series_of(survey, index + 1);
  if (own.from_zero)
    return !next.from_zero && !could_be_counts(survey, index, own.count);
  int n_ordered = 0;
  for (int r = 1; r <= n_below; r++)
    n_ordered += series_of(survey, index + r).ordered;
  gboolean is_rare = n_below >= CAS_MIN_EVIDENCE_ROWS && 4 * n_ordered < n_below;
  gboolean is_regular = own.even && !next.even;
  gboolean has_name = !*cas_survey_row(survey, index)->cells[0] ||
                      cas_survey_count_foreign(survey, index) > 0 ||
                      cas_survey_count(survey, cas_survey_row(survey, index), cas_cell_is_name) > 0;
  int signs =
      stands_out(survey, index) + has_name + is_regular + (is_rare && own.count >= TELLING_LENGTH);
  return signs >= 2 || (is_rare && own.count >= 12);
}
