#pragma once

/* Finds the regular steps that some times keep to. */

#include "data/series/clock.h"

typedef struct {
  double time;
  int series;
  int row;
} CasStamp;

/* The stamps are in order of series, and then of time. `style` is what their spelling allows. FALSE
 * if they keep to no steps; the clock then has the nearest guess. */
gboolean cas_clock_fit(const CasStamp *stamps, int count, CasLabelStyle style, CasClock *clock);
