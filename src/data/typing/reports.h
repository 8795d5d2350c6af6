#pragma once

/* The remarks and problems that come of typing a column. */

#include "data/table.h"
#include "data/typing/findings.h"
#include "data/typing/labels.h"

/* Sets the column's problem. The first three name the line, the word and the way out. */
void cas_object_to_strays(const CasTable *table, CasColumn *column, const CasWords *words);
void cas_object_to_doubt(const CasTable *table, CasColumn *column, const CasFindings *findings);
void cas_object_to_no_values(CasColumn *column, const CasWords *words);

void cas_remark_on_thousands(CasTable *table, const CasColumn *column, const CasFindings *findings);

/* On a column that has been filled with numbers or dates. */
void cas_remark_on_values(CasTable *table, const CasColumn *column, const CasWords *words,
                          const CasFindings *findings);

/* On a column of labels. */
void cas_remark_on_spellings(CasTable *table, const CasColumn *column, CasSpellings spellings);
void cas_remark_on_mixed_units(CasTable *table, const CasColumn *column,
                               const CasFindings *findings);

/* On words other than the usual ones that were taken for gaps. */
void cas_remark_on_gaps(CasTable *table, const CasColumn *column, const CasWords *words,
                        const CasReadOptions *options);
