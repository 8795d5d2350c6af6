#pragma once

/* Finds the seasons that some series share: those of the calendar that the values bear out, and any
 * others that stand out in their spectrum. */

#include "data/series/clock.h"

typedef struct {
  int count;
  double lengths[CAS_MAX_SEASONS]; /* in steps, shortest first */
  int main; /* the length of the one, among those beyond doubt, that is best repeated; or 1 */
} CasSeasons;

/* Each of `series` is a GArray of doubles, with NaN for a gap. */
CasSeasons cas_find_seasons(const GPtrArray *series, const CasClock *clock, int horizon);
