#pragma once

/* New rows, read as a model knows their columns. Fields are counted as in cas_model_field(). */

#include "model/matching.h"

typedef struct {
  CasModel *model;
  CasTable *table;
  CasColumn **columns; /* one a field, holding its values; NULL if the table lacks it */
} CasCases;

/* `source` is as for cas_table_load(). Where the options say nothing, the training file's
 * conventions hold. What was assumed is among the table's remarks. */
CasCases *cas_cases_load(CasModel *model, const char *source, const CasReadOptions *options,
                         GCancellable *cancellable, GError **error);

/* One row: the names of columns, and what was typed for each. Both lists end with NULL. */
CasCases *cas_cases_of_texts(CasModel *model, const char *const *names, const char *const *texts,
                             GError **error);

void cas_cases_free(CasCases *cases);

/* How the field's values were written in the training file. */
const CasNotation *cas_model_notation(const CasModel *model, int field);

/* NaN for a gap, and for what the model cannot read. */
double cas_cases_value(const CasCases *cases, int field, int row);

/* What the cell holds; NULL for a gap. */
char *cas_cases_text(const CasCases *cases, int field, int row);

/* Fills a row of the network's inputs. */
void cas_cases_encode(const CasCases *cases, int row, float *inputs);

/* How a cell is unlike the training rows. */
typedef enum {
  CAS_FLAG_NONE,
  CAS_FLAG_MISSING, /* where training saw few gaps or none */
  CAS_FLAG_NOT_A_NUMBER,
  CAS_FLAG_UNSEEN,
  CAS_FLAG_OUT_OF_RANGE,
  CAS_FLAG_EXTREME, /* so far out of range that it counts as missing */
  CAS_N_FLAGS,
} CasFlag;

CasFlag cas_cases_flag(const CasCases *cases, int field, int row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasCases, cas_cases_free)
