#include "data/typing/marks.h"

#include "data/typing/amount.h"
#include "data/typing/date.h"

#include <math.h>
#include <string.h>

#define MIN_GROUPED 3
#define MIN_GROUPED_BETWEEN_COMMAS 10
#define MIN_LARGE_SUM 20000
#define N_ORDERS (CAS_YEAR_FIRST + 1)

int cas_decimal_evidence(const char *text) {
  CasAmount amount;
  return strpbrk(text, ".,")
             ? cas_amount_read(text, '.', &amount) - cas_amount_read(text, ',', &amount)
             : 0;
}

typedef struct {
  int balance;
  const CasWord *open; /* the first number that either mark would suit */
  char open_mark;      /* the one that stands in it */
  int n_open;
  gboolean has_hundreds, has_thousands; /* among the numbers without a mark */
  gboolean has_large_sum; /* of money, among the open ones: a price of fuel has three decimals */
  int n_round;            /* open ones with a unit that end in 00 */
} Marks;

static Marks survey_marks(const CasWords *words) {
  Marks marks = {0};
  for (int i = 0; i < words->count; i++) {
    const CasWord *word = &words->items[i];
    CasAmount point;
    CasAmount comma;
    if (word->native || word->is_gap)
      continue;
    int evidence = cas_decimal_evidence(word->text);
    marks.balance += evidence * word->count;
    if (marks.balance != 0 && i > CAS_SURVEYED_WORDS)
      break;
    if (evidence != 0 || !cas_amount_read(word->text, '.', &point) ||
        !cas_amount_read(word->text, ',', &comma))
      continue;
    if (point.number == comma.number) {
      marks.has_hundreds |= fabs(point.number) >= 100;
      marks.has_thousands |= fabs(point.number) >= 1000;
      continue;
    }
    double large = MAX(fabs(point.number), fabs(comma.number));
    marks.has_large_sum |= *point.currency && large >= MIN_LARGE_SUM;
    marks.n_round += (*point.currency || *point.suffix) && fmod(large, 100) == 0;
    if (marks.n_open++ == 0) {
      marks.open = word;
      marks.open_mark = fabs(point.number) > fabs(comma.number) ? ',' : '.';
    }
  }
  return marks;
}

/* A file with other separators than the training file's may well have other marks. */
static gboolean follows_training(const Marks *marks, char usual, const CasClues *clues) {
  const CasConventions *training = clues->options->training;
  return usual && (!clues->separator || !training || !training->separator ||
                   clues->separator == training->separator || usual == marks->open_mark);
}

void cas_find_decimal_mark(const CasWords *words, char usual, const CasClues *clues,
                           CasFindings *findings) {
  char *mark = &findings->notation.decimal_mark;
  *mark = clues->options->decimal_mark;
  if (*mark)
    return;
  Marks marks = survey_marks(words);
  if (!usual && clues->options->training)
    usual = clues->options->training->decimal_mark;
  if (marks.balance != 0)
    *mark = marks.balance > 0 ? '.' : ',';
  else if (clues->decimal_mark || !marks.open)
    *mark = clues->decimal_mark;
  else if (follows_training(&marks, usual, clues))
    *mark = usual;
  if (*mark || !marks.open)
    return;

  /* Beside 442, 1.514 is over a thousand: true decimals would not all have just three digits. */
  gboolean between_commas = clues->separator == ',';
  gboolean grouped = marks.has_hundreds && !marks.has_thousands &&
                     marks.n_open >= (between_commas ? MIN_GROUPED_BETWEEN_COMMAS : MIN_GROUPED);
  /* Nor would sums of money have three, or 12.000 km and 9.500 km their zeros. */
  grouped |= marks.n_open >= MIN_GROUPED && !marks.has_thousands &&
             (marks.has_large_sum || marks.n_round == marks.n_open);
  *mark = grouped && marks.open_mark == '.' ? ',' : '.';
  if (grouped || (between_commas && marks.open_mark == ','))
    findings->assumed = marks.open;
  else if (marks.open_mark == ',' || clues->separator == ';')
    findings->doubtful = marks.open;
}

typedef struct {
  int n_valid;
  gboolean all_first; /* of their months */
  gboolean has_times;
  int n_monthly; /* rows that are a month from the one before */
  double low, high;
  double travel; /* in days, from row to row */
} Dates;

static Dates survey_dates(const CasWords *words, CasDateOrder order, double *days) {
  Dates dates = {.all_first = TRUE, .low = INFINITY, .high = -INFINITY};
  for (int i = 0; i < words->count; i++) {
    if (words->items[i].is_gap || !cas_date_read(words->items[i].text, order, &days[i])) {
      days[i] = NAN;
      continue;
    }
    g_autofree char *label = dates.all_first ? cas_date_label(floor(days[i])) : NULL;
    dates.n_valid += words->items[i].count;
    dates.all_first = label && g_str_has_suffix(label, "-01");
    dates.has_times |= days[i] != floor(days[i]);
    dates.low = MIN(dates.low, days[i]);
    dates.high = MAX(dates.high, days[i]);
  }
  double last = NAN;
  for (int row = 0; row < words->n_rows; row++) {
    double day = days[words->of_row[row]];
    dates.travel += isnan(day - last) ? 0 : fabs(day - last);
    dates.n_monthly += fabs(day - last) >= 28 && fabs(day - last) <= 31;
    last = isnan(day) ? last : day;
  }
  return dates;
}

static const CasWord *find_difference(const CasWords *words, const double *first,
                                      const double *second) {
  for (int i = 0; i < words->count; i++)
    if (!isnan(first[i] - second[i]) && first[i] != second[i])
      return &words->items[i];
  return NULL;
}

/* Whether the dates themselves speak for `one` reading: months over several years, or hours in a
 * row. */
static gboolean is_likelier(const Dates *one, const Dates *other) {
  if (one->has_times)
    return 2 * one->travel < other->travel;
  gboolean is_monthly = one->n_monthly >= 0.9 * one->n_valid && other->n_monthly == 0;
  return (is_monthly || (one->all_first && !other->all_first)) && one->high - one->low >= 365;
}

/* As in 24-03-31, 24-04-01. Within one month, the last field could as well count years. */
static gboolean runs_by_last_field(const Dates *year_first, const Dates *other) {
  return year_first->high - year_first->low > 31 && 4 * year_first->travel < other->travel &&
         !other->all_first;
}

static gboolean starts_with_year(const CasWords *words) {
  for (int i = 0; i < words->count; i++)
    if (!words->items[i].is_gap && strspn(words->items[i].text, "0123456789") < 4)
      return FALSE;
  return TRUE;
}

void cas_find_date_order(const CasWords *words, CasDateOrder usual, const CasClues *clues,
                         CasFindings *findings) {
  CasDateOrder *order = &findings->notation.date_order;
  *order = clues->options->date_order;
  if (*order || starts_with_year(words))
    return;
  g_autofree double *days = g_new0(double, (gsize)N_ORDERS * words->count + 1);
  const double *read[N_ORDERS] = {0};
  Dates dates[N_ORDERS] = {0};
  for (gsize o = CAS_DAY_FIRST; o < N_ORDERS; o++) {
    read[o] = days + o * words->count;
    dates[o] = survey_dates(words, o, days + o * words->count);
  }
  const Dates *day = &dates[CAS_DAY_FIRST];
  const Dates *month = &dates[CAS_MONTH_FIRST];
  const Dates *year = &dates[CAS_YEAR_FIRST];
  const Dates *best = month->n_valid > day->n_valid ? month : day;
  const CasWord *open = find_difference(words, read[CAS_DAY_FIRST], read[CAS_MONTH_FIRST]);
  if (year->n_valid > best->n_valid ||
      (year->n_valid == best->n_valid &&
       (usual ? usual == CAS_YEAR_FIRST : runs_by_last_field(year, best))))
    *order = CAS_YEAR_FIRST;
  else if (day->n_valid != month->n_valid)
    *order = best == day ? CAS_DAY_FIRST : CAS_MONTH_FIRST;
  else if (clues->date_order || usual || !open)
    *order = clues->date_order ? clues->date_order : usual;
  else if (open->text[strspn(open->text, "0123456789")] == '.' || is_likelier(day, month))
    *order = CAS_DAY_FIRST;
  else if (is_likelier(month, day))
    *order = CAS_MONTH_FIRST;
  else
    findings->doubtful = open;
}
