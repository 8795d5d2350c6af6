#pragma once

/* The inputs that a column of dates gives: a trend, waves for the time of day and of year, and the
 * days of the week. */

#include "data/feature.h"
#include "data/problem.h"

/* CasFeature, the trend first, fitted to these rows (int). None if the dates do not vary. */
GArray *cas_fit_calendar(const CasProblem *problem, const GArray *rows, const CasColumn *dates);
