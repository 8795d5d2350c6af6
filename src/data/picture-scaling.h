#pragma once

/* How a picture's values become inputs: one each, with none of a table's gaps, limits or tails. */

#include "data/feature.h"

/* One for each of the table's picture values, fitted to these rows (int). Free it with g_free(). */
CasFeature *cas_fit_picture_values(const CasTable *table, const GArray *rows, CasScaling scaling);
