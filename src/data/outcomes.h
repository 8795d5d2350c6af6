#pragma once

/* What a column's name says about its being the thing to predict. */

#include "data/table.h"

/* The weight of a name that settles the matter, such as "class" or "survived". */
#define CAS_TELLING_NAME 7.0

/* From 0 for a name that says nothing; below 0 for one that inputs usually have. Some words count
 * only for a column that holds classes, and some only for one that holds numbers. */
double cas_outcome_weight(GStrv words, gboolean holds_classes, gboolean holds_numbers);

/* Whether the column is called "class", "label" or the like. */
gboolean cas_column_names_classes(const CasColumn *column);

/* The indices (int) of the columns that are named as outcomes of one set, as Y1 and Y2 are, with
 * `column` among them. Empty if it is of no such set. */
GArray *cas_sibling_outcomes(const CasTable *table, int column);
