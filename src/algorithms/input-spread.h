#pragma once

/* How strongly a unit's sum reacts to its weights, on the training rows. A step or a first weight
 * that suits ten inputs saturates a unit that has a thousand, and sooner if they move together. */

#include "core/dataset.h"

typedef struct {
  /* The mean of a row's summed squares. Random weights of size w spread a sum by w x its root. */
  double energy;
  /* The largest eigenvalue of the inputs' mean products. Descent is stable below 2 over this. */
  double curvature;
  /* How far a sum can move when every weight moves by 1, as under RPROP and Adam. */
  double leverage;
} CasInputSpread;

/* Estimated on a sample of the rows, with the bias as one more input. */
CasInputSpread cas_input_spread(const CasDataset *data);
