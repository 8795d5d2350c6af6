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

/* The same for the end of a step. By epoch, that is the next one that the history has a frame of.
 */
double cas_timeline_next_step(const CasHistory *history, double moment, CasStride stride);
double cas_timeline_previous_step(const CasHistory *history, double moment, CasStride stride);

/* Moves on by `seconds` of replay, in which every size takes about as long, up to the end. */
double cas_timeline_advance(const CasHistory *history, double moment, double seconds);
