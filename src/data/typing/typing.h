#pragma once

/* Turns the texts of a table's columns into values. What it assumes goes into the table's remarks,
 * and what it cannot settle into a column's `problem`. These fail only for lack of memory. */

#include "data/options.h"
#include "data/table.h"

#define CAS_ANY_TYPE CAS_N_COLUMN_TYPES

/* Where no cell needs one decimal mark, a column with texts may still show which it is. */
void cas_table_settle_decimal_mark(CasTable *table, const CasReadOptions *options);

/* Types every column that has texts: as `types` has it, or by a guess for CAS_ANY_TYPE. The texts
 * go. */
gboolean cas_table_type_columns(CasTable *table, const CasColumnType *types,
                                const CasReadOptions *options, GError **error);

/* Gives a finished column another type. Words that become numbers are gaps. */
gboolean cas_column_convert(CasTable *table, CasColumn *column, CasColumnType type,
                            const CasReadOptions *options, GError **error);

/* These read a column of new rows as training read its own, and keep its texts. What cannot be read
 * so is a gap with an entry in `strays`. In a column that `is_binary`, false and true are 0 and 1.
 */
gboolean cas_column_follow_notation(CasTable *table, CasColumn *column, const CasNotation *known,
                                    gboolean is_binary, const CasReadOptions *options,
                                    GError **error);
/* The values are then indices into `known`. Those may be numbers that were written in `notation`.
 */
gboolean cas_column_follow_labels(CasColumn *column, const GPtrArray *known,
                                  const CasNotation *notation, const CasReadOptions *options,
                                  GError **error);
