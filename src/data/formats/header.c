#include "data/formats/header.h"

#include "data/cell.h"
#include "data/typing/amount.h"
#include "data/typing/date.h"
#include "data/typing/duration.h"

#include <math.h>
#include <string.h>

#define MAX_HEADER_ROWS 30
#define SURVEYED_ROWS 100
#define MIN_EVIDENCE_ROWS 8

typedef enum { GAP, WORD, NUMBER, MEASURE, TIME, N_KINDS } Kind;

typedef struct {
  const GPtrArray *rows;
  int width;
  int usual_width;
  int filled;
  Kind *kinds; /* for each column: what it mostly holds */
  int n_numeric;
  gboolean ends_filled; /* some row has something in the last column */
} Survey;

static const CasRow *row_at(const Survey *survey, int index) {
  return survey->rows->pdata[index];
}

static Kind kind_of(const char *text) {
  CasAmount amount;
  CasDuration duration;
  if (cas_cell_is_number(text))
    return NUMBER;
  if (cas_cell_is_gap(text) || cas_cell_is_placeholder(text))
    return GAP;
  if (cas_cell_is_date(text))
    return TIME;
  if (cas_amount_read(text, '.', &amount) || cas_amount_read(text, ',', &amount))
    return *amount.suffix ? MEASURE : NUMBER;
  return cas_duration_read(text, &duration) ? TIME : WORD;
}

gboolean cas_cell_is_value(const char *text) {
  return kind_of(text) > WORD;
}

static gboolean is_numeric(const Survey *survey, int column) {
  return survey->kinds[column] > WORD;
}

/* Over plain numbers, "400 nm" and "1/22/20" are names. */
static gboolean is_value(const char *text, Kind usual) {
  Kind kind = kind_of(text);
  return kind == usual || (usual == MEASURE && kind > WORD) || (usual == TIME && kind == MEASURE);
}

static gboolean is_word(const char *text, Kind usual) {
  return kind_of(text) != GAP && !is_value(text, usual);
}

static gboolean is_bracketed(const char *text, G_GNUC_UNUSED Kind usual) {
  return (*text == '(' || *text == '[') && kind_of(text) == WORD && !g_ascii_isdigit(text[1]);
}

/* Looks at the later half of the rows, where no title or header can be. */
static void find_numeric_columns(Survey *survey) {
  int first = MAX((int)survey->rows->len / 2, (int)survey->rows->len - 5 * SURVEYED_ROWS);
  for (int c = 0; c < survey->width; c++) {
    int counts[N_KINDS] = {0};
    for (int r = first, seen = 0; r < (int)survey->rows->len && seen < SURVEYED_ROWS; r++) {
      const CasRow *row = row_at(survey, r);
      Kind kind = row->n_cells == survey->width || row->n_cells == survey->usual_width
                      ? kind_of(cas_row_cell(row, c))
                      : GAP;
      counts[kind]++;
      seen += kind != GAP;
    }
    Kind usual = counts[MEASURE] > counts[NUMBER] ? MEASURE : NUMBER;
    usual = counts[TIME] > counts[usual] ? TIME : usual;
    int values = counts[NUMBER] + counts[MEASURE] + counts[TIME];
    survey->kinds[c] = values > 0 && values >= counts[WORD] ? usual : WORD;
    survey->n_numeric += is_numeric(survey, c);
  }
  for (int r = (int)survey->rows->len / 2; r < (int)survey->rows->len; r++)
    survey->ends_filled |= *cas_row_cell(row_at(survey, r), survey->width - 1) != '\0';
}

/* A separator after each data row also leaves the header one cell short. */
static gboolean lacks_first_cell(const Survey *survey, const CasRow *row) {
  return row->n_cells == survey->usual_width - 1 && survey->ends_filled;
}

/* Among the numeric columns, lining the row up with the table's right edge. */
static int count_in_numeric(const Survey *survey, const CasRow *row,
                            gboolean (*is)(const char *, Kind)) {
  int shift = lacks_first_cell(survey, row);
  int count = 0;
  for (int c = shift; c < survey->width; c++)
    count += is_numeric(survey, c) && is(cas_row_cell(row, c - shift), survey->kinds[c]);
  return count;
}

static gboolean holds_data(const Survey *survey, const CasRow *row) {
  int numbers = count_in_numeric(survey, row, is_value);
  return numbers > count_in_numeric(survey, row, is_word);
}

static gboolean is_title(const Survey *survey, const CasRow *row) {
  if (holds_data(survey, row))
    return FALSE;
  int filled = cas_row_filled(row);
  if (row->n_cells < survey->usual_width - 1 || filled > survey->width)
    return TRUE;
  gboolean names_only_the_last = filled == 1 && survey->width == 2 && !*row->cells[0];
  return 2 * filled <= survey->filled && !names_only_the_last;
}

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

static Series series_of(const Survey *survey, int index) {
  Series series = {0, TRUE, TRUE, TRUE, TRUE};
  double last = 0;
  double step = 0;
  for (int c = 0; c < survey->width; c++) {
    double number = 0;
    if (!read_number(row_at(survey, index), c, &number))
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

static gboolean is_same_row(const CasRow *first, const CasRow *second) {
  for (int c = 0; c < MAX(first->n_cells, second->n_cells); c++)
    if (g_ascii_strcasecmp(cas_row_cell(first, c), cas_row_cell(second, c)) != 0)
      return FALSE;
  return TRUE;
}

/* Copies of the whole row do not count, since joined files repeat their header. */
static gboolean recurs(const Survey *survey, int index, int column) {
  const CasRow *row = row_at(survey, index);
  const char *text = cas_row_cell(row, column);
  for (int r = index + 1; r < (int)survey->rows->len; r++)
    if (g_ascii_strcasecmp(text, cas_row_cell(row_at(survey, r), column)) == 0 &&
        (survey->width == 1 || !is_same_row(row, row_at(survey, r))))
      return TRUE;
  return FALSE;
}

/* Whether the rows below have only a few labels in the column, each of them many times. */
static gboolean has_few_labels(const Survey *survey, int index, int column) {
  g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
  int count = 0;
  for (int r = index + 1; r < (int)survey->rows->len && count < SURVEYED_ROWS; r++, count++)
    g_hash_table_add(labels, (gpointer)cas_row_cell(row_at(survey, r), column));
  return count >= MIN_EVIDENCE_ROWS && 5 * (int)g_hash_table_size(labels) <= count;
}

/* How many of the row's words are foreign to columns of a few labels; -1 if any is at home. */
static int count_foreign_labels(const Survey *survey, int index) {
  int count = 0;
  for (int c = 0; c < survey->width; c++) {
    if (is_numeric(survey, c) || kind_of(cas_row_cell(row_at(survey, index), c)) == GAP)
      continue;
    if (recurs(survey, index, c))
      return -1;
    count += has_few_labels(survey, index, c);
  }
  return count;
}

/* Whether each of the row's numbers is beyond all those below it. */
static gboolean stands_out(const Survey *survey, int index) {
  int end = MIN((int)survey->rows->len, index + SURVEYED_ROWS);
  for (int c = 0; c < survey->width; c++) {
    double own = 0;
    double other = 0;
    int sides = 0;
    for (int r = index + 1; r < end && sides != 3 && read_number(row_at(survey, index), c, &own);
         r++)
      if (read_number(row_at(survey, r), c, &other))
        sides |= (other <= own) | (other >= own) << 1;
    if (sides == 3)
      return FALSE;
  }
  return end - index > MIN_EVIDENCE_ROWS;
}

/* Names such as 0, 1, 2 from pandas, years, or wavelengths. */
static gboolean has_numbers_for_names(const Survey *survey, int index) {
  Series own = series_of(survey, index);
  int n_below = MIN((int)survey->rows->len - index - 1, MAX_HEADER_ROWS);
  if (!own.ordered || own.count < 2 || n_below == 0)
    return FALSE;
  Series next = series_of(survey, index + 1);
  if (own.years && (own.count > 2 || own.count < survey->width))
    return !next.years || next.count < own.count - 1;
  if (own.count < 3 || own.from_zero)
    return own.count >= 3 && !next.from_zero;
  int n_ordered = 0;
  for (int r = 1; r <= n_below; r++)
    n_ordered += series_of(survey, index + r).ordered;
  gboolean is_rare = n_below >= MIN_EVIDENCE_ROWS && 4 * n_ordered < n_below;
  gboolean is_regular = own.even && !next.even;
  gboolean has_name = !*row_at(survey, index)->cells[0] ||
                      count_foreign_labels(survey, index) > 0 ||
                      count_in_numeric(survey, row_at(survey, index), is_word) > 0;
  int signs = stands_out(survey, index) + has_name + is_regular + (is_rare && own.count >= 5);
  return signs >= 2 || (is_rare && own.count >= 12);
}

static gboolean is_header(const Survey *survey, int index) {
  const CasRow *row = row_at(survey, index);
  if (holds_data(survey, row))
    return has_numbers_for_names(survey, index);
  if (count_in_numeric(survey, row, is_word) > 0)
    return TRUE;
  /* Only labels are left to go by, as where the one column of numbers is an unnamed index. */
  if (survey->n_numeric > 0)
    return count_foreign_labels(survey, index) >= 0 && survey->n_numeric == 1 &&
           is_numeric(survey, 0);
  int recurring = 0;
  for (int c = 0; c < survey->width; c++)
    recurring += recurs(survey, index, c);
  return 2 * recurring <= survey->width;
}

/* Whether the row has none of the labels that repeat below it, and there are such labels. */
static gboolean lacks_labels(const Survey *survey, int index) {
  gboolean repeating = FALSE;
  for (int c = 0; c < survey->width && index + 1 < (int)survey->rows->len; c++) {
    if (is_numeric(survey, c))
      continue;
    if (*cas_row_cell(row_at(survey, index), c) && recurs(survey, index, c))
      return FALSE;
    repeating |=
        recurs(survey, (int)(index + survey->rows->len) / 2, c) || recurs(survey, index + 1, c);
  }
  return repeating;
}

/* A further header row, such as units, has words and no numbers over the numeric columns. Over a
 * single one, that could also be a stray word. Over labels, it has none of them. */
static gboolean continues_header(const Survey *survey, int index) {
  const CasRow *row = row_at(survey, index);
  if (count_in_numeric(survey, row, is_value) > 0)
    return FALSE;
  int words = count_in_numeric(survey, row, is_word);
  if (words == 0)
    return count_foreign_labels(survey, index) >= (survey->n_numeric > 1 ? 1 : 2);
  if (count_in_numeric(survey, row, is_bracketed) == survey->n_numeric)
    return TRUE;
  gboolean could_be_data = 2 * words <= survey->n_numeric && survey->n_numeric < survey->width;
  return (survey->n_numeric > 1 && !could_be_data) || lacks_labels(survey, index);
}

/* NumPy writes its header as a comment, so the last comment may be one. */
static gboolean is_comment(const Survey *survey, int index) {
  const char *first = row_at(survey, index)->cells[0];
  return first[0] == '#' && first[1] && !holds_data(survey, row_at(survey, index)) &&
         survey->n_numeric > 0 && !holds_data(survey, row_at(survey, index + 1));
}

static int count_names(const CasRow *row) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (int c = 0; c < row->n_cells; c++)
    if (is_word(row->cells[c], NUMBER))
      g_hash_table_add(names, (gpointer)row->cells[c]);
  return (int)g_hash_table_size(names);
}

/* Wordy notes and group titles can pass for a header. The real one, before any full row of data,
 * has more distinct names, or as many after an empty line. */
static int find_later_header(const Survey *survey, int index) {
  int end = MIN(index + MAX_HEADER_ROWS, (int)survey->rows->len - 1);
  for (int r = index; r < end; r++) {
    const CasRow *row = row_at(survey, r);
    if (holds_data(survey, row) && cas_row_filled(row) >= survey->filled)
      break;
    if (r == index || is_title(survey, row) || !continues_header(survey, r))
      continue;
    gboolean set_apart = row->line > row_at(survey, r - 1)->line + 1 &&
                         count_in_numeric(survey, row, is_bracketed) == 0;
    if (count_names(row) + set_apart > count_names(row_at(survey, index)))
      index = r;
  }
  return index;
}

/* Some programs end each row at its last filled cell, so most may be shorter than the header. */
static int find_width(const GPtrArray *rows, int usual) {
  const CasRow *first = rows->pdata[0];
  if (first->n_cells <= usual || count_names(first) < first->n_cells || rows->len < 2 ||
      count_names(rows->pdata[1]) >= usual)
    return usual;
  for (guint r = 1; r < rows->len; r++)
    if (cas_row_width(rows->pdata[r]) == first->n_cells)
      return first->n_cells;
  return usual;
}

CasTableStart cas_find_table_start(const GPtrArray *rows, CasHeader header) {
  int usual_width = cas_rows_typical(rows, cas_row_width);
  Survey survey = {rows, find_width(rows, usual_width), usual_width,
                   .filled = cas_rows_typical(rows, cas_row_filled)};
  g_autofree Kind *kinds = g_new0(Kind, survey.width + 1);
  survey.kinds = kinds;
  find_numeric_columns(&survey);

  int count = (int)rows->len;
  CasTableStart start = {.width = survey.width,
                         .filled = survey.filled,
                         .has_values = g_new0(gboolean, survey.width + 1)};
  for (int c = 0; c < survey.width; c++)
    start.has_values[c] = is_numeric(&survey, c);
  while (start.first_data < count - 1 && (is_title(&survey, row_at(&survey, start.first_data)) ||
                                          is_comment(&survey, start.first_data)))
    start.first_data++;
  if (header == CAS_HEADER_NO)
    return start;
  start.first_data = find_later_header(&survey, start.first_data);
  if (header == CAS_HEADER_GUESS && !is_header(&survey, start.first_data))
    return start;

  start.names = row_at(&survey, start.first_data++);
  while (start.first_data < count && continues_header(&survey, start.first_data))
    start.first_data++;
  start.has_row_names = lacks_first_cell(&survey, start.names);
  return start;
}
