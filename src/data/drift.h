#pragma once

#include "data/problem.h"

/* Whether, in these rows (int) of a problem that has moments, the target or most inputs differ from
 * one period to another by more than chance. No other row is looked at. */
gboolean cas_values_drift(const CasProblem *problem, const GArray *rows);
