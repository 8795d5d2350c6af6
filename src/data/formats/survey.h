#pragma once

/* What the first rows of a sheet show about its columns. Rows are named by their index there. */

#include "data/formats/row.h"

#define CAS_SURVEYED_ROWS 100
#define CAS_MIN_EVIDENCE_ROWS 8

/* The last four are values. */
typedef enum {
  CAS_CELL_GAP,
  CAS_CELL_WORD,
  CAS_CELL_NUMBER,
  CAS_CELL_MEASURE, /* a number with a unit */
  CAS_CELL_DURATION,
  CAS_CELL_DATE,
  CAS_N_CELL_KINDS
} CasCellKind;

typedef struct {
  const GPtrArray *rows;
  int width;
  int usual_width;
  int filled;           /* cells that a usual row fills */
  CasCellKind *kinds;   /* for each column: what it mostly holds */
  int n_numeric;        /* columns of values */
  gboolean ends_filled; /* some row has something in the last column */
} CasSurvey;

CasCellKind cas_cell_kind(const char *text);

/* Tests of a cell, given its column's kind. Over plain numbers, "400 nm" and "1/22/20" are names.
 */
typedef gboolean CasCellTest(const char *text, CasCellKind usual);
CasCellTest cas_cell_fits;
CasCellTest cas_cell_is_name;

/* Fills in the last three members from the later rows, where no title or header can be. */
void cas_survey_columns(CasSurvey *survey);

static inline const CasRow *cas_survey_row(const CasSurvey *survey, int index) {
  return survey->rows->pdata[index];
}

static inline gboolean cas_survey_has_values(const CasSurvey *survey, int column) {
  return survey->kinds[column] > CAS_CELL_WORD;
}

/* As R's header does. A separator after each data row also leaves the header one cell short. */
gboolean cas_survey_lacks_first_cell(const CasSurvey *survey, const CasRow *row);

/* Among the columns of values, lining the row up with the table's right edge. */
int cas_survey_count(const CasSurvey *survey, const CasRow *row, CasCellTest *is);

/* Whether the cell comes again below. Copies of its whole row do not count, since joined files
 * repeat their header. */
gboolean cas_survey_recurs(const CasSurvey *survey, int index, int column);

/* Whether the rows below have only a few labels in the column, each of them many times. */
gboolean cas_survey_has_few_labels(const CasSurvey *survey, int index, int column);

/* How many of the row's words are foreign to columns of a few labels; -1 if any is at home. Ticks
 * are neither, since a survey ticks an answer by repeating its header. */
int cas_survey_count_foreign(const CasSurvey *survey, int index);

/* Whether a row of numbers is a header: 0, 1, 2 from pandas, years, or wavelengths. */
gboolean cas_has_numbers_for_names(const CasSurvey *survey, int index);
