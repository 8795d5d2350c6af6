#pragma once

#include "data/typing/amount.h"
#include "data/typing/findings.h"

/* Finds the unit that a column's numbers share, or the first two that they mix. The decimal mark is
 * already among the findings. */
void cas_find_unit(const CasWords *words, CasFindings *findings);

/* The number in a column of that unit, which may be NULL; NaN if it is in another. */
double cas_amount_in_unit(const CasAmount *amount, const char *unit);
