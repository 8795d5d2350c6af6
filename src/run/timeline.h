#pragma once

/* A run's time axis for replay. A moment is an epoch plus the number of structural frames so far,
 * which gives frames of one epoch places of their own and is not moved by thinning. */

#include "run/history.h"

typedef struct {
  int frame;
  double epoch;
} CasTimelinePlace;

double cas_timeline_end(const CasHistory *history);
CasTimelinePlace cas_timeline_locate(const CasHistory *history, double moment);

/* The nearest moment after, or before, at which a size was finished or a milestone passed; -1 if
 * there is none. */
double cas_timeline_next_size(const CasHistory *history, double moment);
double cas_timeline_previous_size(const CasHistory *history, double moment);

/* Moves on by `seconds` of replay, in which every size takes about as long, up to the end. */
double cas_timeline_advance(const CasHistory *history, double moment, double seconds);
