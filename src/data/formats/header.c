#include "data/formats/header.h"

#include "data/cell.h"

#define MAX_HEADER_ROWS 30

typedef struct {
  const GPtrArray *rows;
  int width;
  int filled;
  gboolean *numeric; /* for each column: it mostly holds numbers */
  int n_numeric;
  gboolean ends_filled; /* some row has something in the last column */
} Survey;

static const CasRow *row_at(const Survey *survey, int index) {
  return survey->rows->pdata[index];
}

static gboolean is_word(const char *text) {
  return !cas_cell_is_gap(text) && !cas_cell_is_number(text);
}

static gboolean is_bracketed(const char *text) {
  return (*text == '(' || *text == '[') && !g_ascii_isdigit(text[1]);
}

/* Looks at the later half of the rows, where no title or header can be. */
static void find_numeric_columns(Survey *survey) {
  for (int c = 0; c < survey->width; c++) {
    int numbers = 0;
    int words = 0;
    for (int r = (int)survey->rows->len / 2; r < (int)survey->rows->len; r++) {
      const CasRow *row = row_at(survey, r);
      if (row->n_cells == survey->width) {
        numbers += cas_cell_is_number(row->cells[c]);
        words += is_word(row->cells[c]);
      }
      survey->ends_filled |= *cas_row_cell(row, survey->width - 1) != '\0';
    }
    survey->numeric[c] = numbers > 0 && numbers >= words;
    survey->n_numeric += survey->numeric[c];
  }
}

/* A separator after each data row also leaves the header one cell short. */
static gboolean lacks_first_cell(const Survey *survey, const CasRow *row) {
  return row->n_cells == survey->width - 1 && survey->ends_filled;
}

/* Among the numeric columns, lining the row up with the table's right edge. */
static int count_in_numeric(const Survey *survey, const CasRow *row, gboolean (*is)(const char *)) {
  int shift = lacks_first_cell(survey, row);
  int count = 0;
  for (int c = shift; c < survey->width; c++)
    count += survey->numeric[c] && is(cas_row_cell(row, c - shift));
  return count;
}

static gboolean holds_data(const Survey *survey, const CasRow *row) {
  int numbers = count_in_numeric(survey, row, cas_cell_is_number);
  return numbers > count_in_numeric(survey, row, is_word);
}

static gboolean is_title(const Survey *survey, const CasRow *row) {
  if (holds_data(survey, row))
    return FALSE;
  int filled = cas_row_filled(row);
  if (row->n_cells < survey->width - 1 || filled > survey->width)
    return TRUE;
  gboolean names_only_the_last = filled == 1 && survey->width == 2 && !*row->cells[0];
  return 2 * filled <= survey->filled && !names_only_the_last;
}

/* Names such as 0, 1, 2 (from pandas) or 2019, 2020, 2021. */
static gboolean counts_up(const Survey *survey, const CasRow *row) {
  int run = 0;
  double last = 0;
  for (int c = 0; c < survey->width; c++) {
    double number = 0;
    if (!cas_cell_number(cas_row_cell(row, c), '.', &number))
      continue;
    if (run > 0 ? number != last + 1 : number != 0 && (number < 1900 || number > 2100))
      return FALSE;
    last = number;
    run++;
  }
  return run >= 3;
}

static gboolean recurs(const Survey *survey, int index, int column) {
  const char *text = cas_row_cell(row_at(survey, index), column);
  for (int r = index + 1; r < (int)survey->rows->len; r++)
    if (g_ascii_strcasecmp(text, cas_row_cell(row_at(survey, r), column)) == 0)
      return TRUE;
  return FALSE;
}

static gboolean is_header(const Survey *survey, int index) {
  const CasRow *row = row_at(survey, index);
  if (survey->n_numeric == 0) {
    int recurring = 0;
    for (int c = 0; c < survey->width; c++)
      recurring += recurs(survey, index, c);
    return 2 * recurring <= survey->width;
  }
  if (holds_data(survey, row))
    return counts_up(survey, row) && index + 1 < (int)survey->rows->len &&
           !counts_up(survey, row_at(survey, index + 1));
  return count_in_numeric(survey, row, is_word) > 0;
}

/* Whether the row has none of the labels that repeat below it, and there are such labels. */
static gboolean lacks_labels(const Survey *survey, int index) {
  gboolean repeating = FALSE;
  for (int c = 0; c < survey->width && index + 1 < (int)survey->rows->len; c++) {
    if (survey->numeric[c])
      continue;
    if (*cas_row_cell(row_at(survey, index), c) && recurs(survey, index, c))
      return FALSE;
    repeating |=
        recurs(survey, (int)(index + survey->rows->len) / 2, c) || recurs(survey, index + 1, c);
  }
  return repeating;
}

/* A further header row, such as units, has words and no numbers over the numeric columns. Over a
 * single one, that could also be a stray word. */
static gboolean continues_header(const Survey *survey, int index) {
  const CasRow *row = row_at(survey, index);
  if (survey->n_numeric == 0 || count_in_numeric(survey, row, cas_cell_is_number) > 0)
    return FALSE;
  int words = count_in_numeric(survey, row, is_word);
  if (count_in_numeric(survey, row, is_bracketed) == survey->n_numeric)
    return TRUE;
  gboolean could_be_data = 2 * words <= survey->n_numeric && survey->n_numeric < survey->width;
  return words > 0 && ((survey->n_numeric > 1 && !could_be_data) || lacks_labels(survey, index));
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
    if (is_word(row->cells[c]))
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

CasTableStart cas_find_table_start(const GPtrArray *rows, CasHeader header) {
  Survey survey = {rows, cas_rows_typical(rows, cas_row_width),
                   .filled = cas_rows_typical(rows, cas_row_filled)};
  g_autofree gboolean *numeric = g_new0(gboolean, survey.width + 1);
  survey.numeric = numeric;
  find_numeric_columns(&survey);

  int count = (int)rows->len;
  CasTableStart start = {.width = survey.width, .filled = survey.filled};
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
