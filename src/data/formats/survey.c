#include "data/formats/survey.h"

#include "data/cell.h"
#include "data/typing/amount.h"
#include "data/typing/date.h"
#include "data/typing/duration.h"

CasCellKind cas_cell_kind(const char *text) {
  CasAmount amount;
  CasDuration duration;
  if (cas_cell_is_number(text))
    return CAS_CELL_NUMBER;
  if (cas_cell_is_gap(text) || cas_cell_is_placeholder(text))
    return CAS_CELL_GAP;
  if (cas_cell_is_date(text))
    return CAS_CELL_DATE;
  if (cas_amount_read(text, '.', &amount) || cas_amount_read(text, ',', &amount))
    return *amount.suffix ? CAS_CELL_MEASURE : CAS_CELL_NUMBER;
  return cas_duration_read(text, &duration) ? CAS_CELL_DURATION : CAS_CELL_WORD;
}

gboolean cas_cell_fits(const char *text, CasCellKind usual) {
  CasCellKind kind = cas_cell_kind(text);
  return kind == usual || (usual == CAS_CELL_MEASURE && kind > CAS_CELL_WORD) ||
         (usual == CAS_CELL_DURATION && kind == CAS_CELL_MEASURE);
}

gboolean cas_cell_is_name(const char *text, CasCellKind usual) {
  return cas_cell_kind(text) != CAS_CELL_GAP && !cas_cell_fits(text, usual);
}

void cas_survey_columns(CasSurvey *survey) {
  int first = MAX((int)survey->rows->len / 2, (int)survey->rows->len - 5 * CAS_SURVEYED_ROWS);
  for (int c = 0; c < survey->width; c++) {
    int counts[CAS_N_CELL_KINDS] = {0};
    for (int r = first, seen = 0; r < (int)survey->rows->len && seen < CAS_SURVEYED_ROWS; r++) {
      const CasRow *row = cas_survey_row(survey, r);
      CasCellKind kind = row->n_cells == survey->width || row->n_cells == survey->usual_width
                             ? cas_cell_kind(cas_row_cell(row, c))
                             : CAS_CELL_GAP;
      counts[kind]++;
      seen += kind != CAS_CELL_GAP;
    }
    CasCellKind usual = CAS_CELL_NUMBER;
    int values = 0;
    for (CasCellKind kind = CAS_CELL_NUMBER; kind < CAS_N_CELL_KINDS; kind++) {
      usual = counts[kind] > counts[usual] ? kind : usual;
      values += counts[kind];
    }
    survey->kinds[c] = values > 0 && values >= counts[CAS_CELL_WORD] ? usual : CAS_CELL_WORD;
    survey->n_numeric += cas_survey_has_values(survey, c);
  }
  for (int r = (int)survey->rows->len / 2; r < (int)survey->rows->len; r++)
    survey->ends_filled |= *cas_row_cell(cas_survey_row(survey, r), survey->width - 1) != '\0';
}

gboolean cas_survey_lacks_first_cell(const CasSurvey *survey, const CasRow *row) {
  return row->n_cells == survey->usual_width - 1 && survey->ends_filled;
}

int cas_survey_count(const CasSurvey *survey, const CasRow *row,
                     gboolean (*is)(const char *, CasCellKind)) {
  int shift = cas_survey_lacks_first_cell(survey, row);
  int count = 0;
  for (int c = shift; c < survey->width; c++)
    count += cas_survey_has_values(survey, c) && is(cas_row_cell(row, c - shift), survey->kinds[c]);
  return count;
}

gboolean cas_survey_recurs(const CasSurvey *survey, int index, int column) {
  const CasRow *row = cas_survey_row(survey, index);
  const char *text = cas_row_cell(row, column);
  for (int r = index + 1; r < (int)survey->rows->len; r++)
    if (g_ascii_strcasecmp(text, cas_row_cell(cas_survey_row(survey, r), column)) == 0 &&
        (survey->width == 1 || !cas_rows_agree(row, cas_survey_row(survey, r))))
      return TRUE;
  return FALSE;
}

gboolean cas_survey_has_few_labels(const CasSurvey *survey, int index, int column) {
  g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
  int count = 0;
  for (int r = index + 1; r < (int)survey->rows->len && count < CAS_SURVEYED_ROWS; r++, count++)
    g_hash_table_add(labels, (gpointer)cas_row_cell(cas_survey_row(survey, r), column));
  return count >= CAS_MIN_EVIDENCE_ROWS && 5 * (int)g_hash_table_size(labels) <= count;
}

/* Whether the column has nothing but the row's own word, and blanks. */
static gboolean is_tick(const CasSurvey *survey, int index, int column) {
  const char *own = cas_row_cell(cas_survey_row(survey, index), column);
  gboolean has_blanks = FALSE;
  for (int r = index + 1; r < (int)survey->rows->len; r++) {
    const char *text = cas_row_cell(cas_survey_row(survey, r), column);
    if (*text && !g_str_equal(text, own))
      return FALSE;
    has_blanks |= !*text;
  }
  return has_blanks;
}

int cas_survey_count_foreign(const CasSurvey *survey, int index) {
  int count = 0;
  for (int c = 0; c < survey->width; c++) {
    if (cas_survey_has_values(survey, c) ||
        cas_cell_kind(cas_row_cell(cas_survey_row(survey, index), c)) == CAS_CELL_GAP ||
        is_tick(survey, index, c))
      continue;
    if (cas_survey_recurs(survey, index, c))
      return -1;
    count += cas_survey_has_few_labels(survey, index, c);
  }
  return count;
}
