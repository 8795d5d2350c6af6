#pragma once

/* A sample of one part's rows, which a run keeps so that its model can be explained without the
 * data file. It has only the columns that the model reads or predicts. */

#include "model/cases.h"

#define CAS_KEPT_ROWS 5000 /* of each part */
/* A part keeps fewer where its rows x (inputs + outputs) would pass this, down to the next. */
#define CAS_KEPT_CELLS 500000
#define CAS_LEAST_KEPT_ROWS 20

/* That limit for one part. Test pictures have a far higher one, so that every mistake is shown. */
int cas_kept_cells(const CasEncoding *encoding, CasPart part);

/* Reference-counted and never changed, so any thread may use it. The rows are in the file's order,
 * and there is at least one. */
typedef struct {
  CasEncoding *encoding;
  /* In the user's units: a column for each of the encoding's fields, and then each target. A
   * category counts as in its field, and one that the field lacks is a stray word. It has the
   * name of the rows' file, which for validation and test rows can be one of their own. */
  CasTable *table;
  GArray *numbers; /* int: each row's number among that file's rows, from 1 */
  /* As the model's network takes them, before any encoder. It has no folds. A step without a
   * target has the label -1, or NaN for its targets. */
  CasRows encoded;
  /* Of sequences. The table's last column names each at its first step, and `encoded` marks it. */
  int n_sequences;
} CasKeptRows;

/* The first row of one of the sequences; for `n_sequences`, the number of rows. */
int cas_kept_rows_first_step(const CasKeptRows *rows, int sequence);
const char *cas_kept_rows_sequence_name(const CasKeptRows *rows, int sequence);

/* A seeded, uniform sample of a part's rows or sequences. NULL if that has none, or if sequences
 * that must stay whole are too long. */
CasKeptRows *cas_kept_rows_sample(const CasProblem *problem, const CasSplit *split, CasPart part,
                                  CasEncoding *encoding, guint64 seed);

/* Evenly spread ones of them, within that many cells. */
CasKeptRows *cas_kept_rows_thin(const CasKeptRows *rows, int most_cells);

/* For a reader: a table with those columns and no rows, and then the rows once it has been filled.
 * The second adds references to its arguments. */
CasTable *cas_kept_rows_new_table(const CasEncoding *encoding, const char *name);
CasKeptRows *cas_kept_rows_new(CasEncoding *encoding, CasTable *table, GArray *numbers);

/* Gives such a column room for the table's rows, all 0, as floats or as doubles. */
void cas_kept_rows_allot(const CasTable *table, CasColumn *column, gboolean is_narrow);
void cas_kept_rows_set_stray(CasColumn *column, int row, const char *word);

CasKeptRows *cas_kept_rows_ref(CasKeptRows *rows);
void cas_kept_rows_unref(CasKeptRows *rows);

/* For any model of the same run. It copies no cells. */
CasCases *cas_kept_rows_cases(const CasKeptRows *rows, CasModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasKeptRows, cas_kept_rows_unref)
