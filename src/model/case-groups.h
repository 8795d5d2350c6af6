#pragma once

#include "model/cases.h"

/* Which new rows may err together, as cas_effective_rows() takes it: those that agree in the
 * model's group column, or are neighbours in a series, or are copies. NULL if none. For g_free().
 */
int *cas_cases_groups(const CasCases *cases);
