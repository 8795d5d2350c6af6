#pragma once

/* Puts a table's rows onto the steps of a clock. */

#include "data/series/stamps.h"

/* Finds the clock that the rows with a target keep to. */
gboolean cas_series_find_clock(const CasSeriesSource *source, CasClock *clock, GError **error);

/* `others` has a column, or NULL, for each of the format's. */
CasSeriesSet *cas_series_assemble(CasSeriesFormat *format, const CasSeriesSource *source,
                                  const CasColumn *const *others, GError **error);
