#include "data/formats/header.h"

#include "data/cell.h"
#include "data/formats/survey.h"
#include "data/picture-format.h"

#include <string.h>

#define MAX_HEADER_ROWS 30

static gboolean is_bracketed(const char *text, G_GNUC_UNUSED CasCellKind usual) {
  return (*text == '(' || *text == '[') && cas_cell_kind(text) == CAS_CELL_WORD &&
         !g_ascii_isdigit(text[1]);
}

static gboolean holds_data(const CasSurvey *survey, const CasRow *row) {
  int numbers = cas_survey_count(survey, row, cas_cell_fits);
  return numbers > cas_survey_count(survey, row, cas_cell_is_name);
}

static gboolean is_title(const CasSurvey *survey, const CasRow *row) {
  if (holds_data(survey, row))
    return FALSE;
  int filled = cas_row_filled(row);
  if (row->n_cells < survey->usual_width - 1 || filled > survey->width)
    return TRUE;
  gboolean names_only_the_last = filled == 1 && survey->width == 2 && !*row->cells[0];
  return 2 * filled <= survey->filled && !names_only_the_last;
}

static gboolean is_header(const CasSurvey *survey, int index) {
  const CasRow *row = cas_survey_row(survey, index);
  if (holds_data(survey, row))
    return cas_has_numbers_for_names(survey, index);
  if (cas_survey_count(survey, row, cas_cell_is_name) > 0)
    return TRUE;
  /* Only labels are left to go by, as where the one column of numbers is an unnamed index. */
  if (survey->n_numeric > 0)
    return cas_survey_count_foreign(survey, index) >= 0 && survey->n_numeric == 1 &&
           cas_survey_has_values(survey, 0);
  /* Columns of names and codes repeat nothing, so they are no evidence. */
  int recurring = 0;
  int repeating = 0;
  for (int c = 0; c < survey->width; c++) {
    gboolean recurs = cas_survey_recurs(survey, index, c);
    recurring += recurs;
    repeating += recurs || cas_survey_has_few_labels(survey, index, c);
  }
  return 2 * recurring <= (recurring > 1 && repeating == recurring ? repeating : survey->width);
}

/* Whether the row has none of the labels that repeat below it, and there are such labels. */
static gboolean lacks_labels(const CasSurvey *survey, int index) {
  gboolean repeating = FALSE;
  for (int c = 0; c < survey->width && index + 1 < (int)survey->rows->len; c++) {
    if (cas_survey_has_values(survey, c))
      continue;
    if (*cas_row_cell(cas_survey_row(survey, index), c) && cas_survey_recurs(survey, index, c))
      return FALSE;
    repeating |= cas_survey_recurs(survey, (int)(index + survey->rows->len) / 2, c) ||
                 cas_survey_recurs(survey, index + 1, c);
  }
  return repeating;
}

/* Whether the row is blank where the rows below never are. */
static gboolean is_sparse(const CasSurvey *survey, int index) {
  for (int c = 0; c < survey->width; c++) {
    int r = index + 1;
    while (!*cas_row_cell(cas_survey_row(survey, index), c) && r < (int)survey->rows->len &&
           *cas_row_cell(cas_survey_row(survey, r), c))
      r++;
    if (r == (int)survey->rows->len)
      return TRUE;
  }
  return FALSE;
}

/* A line of dashes, as databases and Markdown draw below the names. */
static gboolean is_rule(const CasRow *row) {
  for (int c = 0; c < row->n_cells; c++)
    if (*row->cells[c] && (row->cells[c][strspn(row->cells[c], "-=_:+")] || !row->cells[c][1]))
      return FALSE;
  return TRUE;
}

/* Unlike "1000 EUR", which may be a unit. */
static gboolean is_plain_value(const char *text, CasCellKind usual) {
  return cas_cell_fits(text, usual) && (usual != CAS_CELL_NUMBER || cas_cell_is_number(text));
}

/* A further header row, such as units, has words and no numbers over the numeric columns. Over a
 * single one, that could also be a stray word. Over labels, it has none of them. */
static gboolean continues_header(const CasSurvey *survey, int index) {
  const CasRow *row = cas_survey_row(survey, index);
  if (is_rule(row))
    return TRUE;
  int words = cas_survey_count(survey, row, cas_cell_is_name);
  if (cas_survey_count(survey, row, is_plain_value) > 0 ||
      cas_survey_count(survey, row, cas_cell_fits) >= MAX(words, 1))
    return FALSE;
  if (words == 0)
    return cas_survey_count_foreign(survey, index) >=
           (survey->n_numeric > 1 || is_sparse(survey, index) ? 1 : 2);
  if (cas_survey_count(survey, row, is_bracketed) == survey->n_numeric)
    return TRUE;
  gboolean could_be_data = 2 * words <= survey->n_numeric && survey->n_numeric < survey->width;
  return (survey->n_numeric > 1 && !could_be_data) || lacks_labels(survey, index);
}

/* A first new row may be odd, and needs its answer. Unless the training file had a further header
 * row, only words over most of the numbers make one. */
static gboolean may_be_new_row(const CasSurvey *survey, int index, const CasConventions *training) {
  const CasRow *row = cas_survey_row(survey, index);
  return training && !training->has_subheader && !is_rule(row) &&
         2 * cas_survey_count(survey, row, cas_cell_is_name) <= survey->n_numeric;
}

/* NumPy writes its header as a comment, so the last comment may be one. */
static gboolean is_comment(const CasSurvey *survey, int index) {
  const char *first = cas_survey_row(survey, index)->cells[0];
  return first[0] == '#' && first[1] && !holds_data(survey, cas_survey_row(survey, index)) &&
         survey->n_numeric > 0 && !holds_data(survey, cas_survey_row(survey, index + 1));
}

static int count_names(const CasRow *row) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (int c = 0; c < row->n_cells; c++)
    if (cas_cell_is_name(row->cells[c], CAS_CELL_NUMBER))
      g_hash_table_add(names, (gpointer)row->cells[c]);
  return (int)g_hash_table_size(names);
}

/* Wordy notes and group titles can pass for a header. The real one, before any full row of data,
 * has more distinct names, or as many after an empty line. */
static int find_later_header(const CasSurvey *survey, int index) {
  int end = MIN(index + MAX_HEADER_ROWS, (int)survey->rows->len - 1);
  for (int r = index; r < end; r++) {
    const CasRow *row = cas_survey_row(survey, r);
    if (holds_data(survey, row) && cas_row_filled(row) >= survey->filled)
      break;
    if (r == index || is_title(survey, row) || !continues_header(survey, r))
      continue;
    gboolean set_apart = row->line > cas_survey_row(survey, r - 1)->line + 1 &&
                         cas_survey_count(survey, row, is_bracketed) == 0;
    if (count_names(row) + set_apart > count_names(cas_survey_row(survey, index)))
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

/* A list of pictures and their classes is all words, but no column is called as a picture is. */
static gboolean lists_pictures(const CasSurvey *survey, int index) {
  const CasRow *row = cas_survey_row(survey, index);
  const CasRow *next = cas_survey_row(survey, MIN(index + 1, (int)survey->rows->len - 1));
  for (int c = 0; c < MIN(row->n_cells, next->n_cells); c++)
    if (cas_is_picture_name(row->cells[c]) && cas_is_picture_name(next->cells[c]))
      return TRUE;
  return FALSE;
}

CasTableStart cas_find_table_start(const GPtrArray *rows, const CasReadOptions *options) {
  CasHeader header = options->header;
  int usual_width = cas_rows_typical(rows, cas_row_width);
  CasSurvey survey = {rows, find_width(rows, usual_width), usual_width,
                      .filled = cas_rows_typical(rows, cas_row_filled)};
  g_autofree CasCellKind *kinds = g_new0(CasCellKind, survey.width + 1);
  survey.kinds = kinds;
  cas_survey_columns(&survey);

  int count = (int)rows->len;
  CasTableStart start = {.width = survey.width,
                         .filled = survey.filled,
                         .has_values = g_new0(gboolean, survey.width + 1)};
  for (int c = 0; c < survey.width; c++)
    start.has_values[c] = cas_survey_has_values(&survey, c);
  while (start.first_data < count - 1 &&
         (is_title(&survey, cas_survey_row(&survey, start.first_data)) ||
          is_comment(&survey, start.first_data)))
    start.first_data++;
  if (header == CAS_HEADER_NO ||
      (header == CAS_HEADER_GUESS && lists_pictures(&survey, start.first_data)))
    return start;
  start.first_data = find_later_header(&survey, start.first_data);
  if (header == CAS_HEADER_GUESS && !is_header(&survey, start.first_data))
    return start;

  start.names = cas_survey_row(&survey, start.first_data++);
  while (start.first_data < count && continues_header(&survey, start.first_data) &&
         !may_be_new_row(&survey, start.first_data, options->training))
    start.first_data++;
  start.has_row_names = cas_survey_lacks_first_cell(&survey, start.names);
  return start;
}
