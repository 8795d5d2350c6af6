#pragma once

/* Fits prediction intervals to the errors on held-out rows. */

#include "core/dataset.h"
#include "model/intervals.h"

typedef struct {
  const float *inputs;
  const float *outputs; /* of a network that did not learn from the row */
  const float *targets;
  int fold; /* as in CasRows */
} CasHeldOutRow;

/* How many rows are worth having. */
int cas_most_calibration_rows(int n_outputs);

/* `rows` are CasHeldOutRow, at least one, in the data's order. NULL if memory is short. */
CasIntervals *cas_fit_intervals(const GArray *rows, int n_inputs, int n_outputs, guint64 seed);
