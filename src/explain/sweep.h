#pragma once

/* Partial dependence: some of the background's rows are given each value of one input, or of two,
 * while their other inputs stay as they are. */

#include "explain/background.h"

/* The values that an input goes through. */
typedef struct {
  int input;
  int count; /* at least 1 */
  /* Ascending; or the commonest categories, with NaN for a gap. */
  double *values;
  /* Dates that are further apart than a day, or a week, would each fall anywhere in its cycle. Each
   * row then keeps its own place in a cycle of this length. 0 for none. */
  double cycle;
} CasSweep;

/* Of about `most` values. Unless `is_even`, they are closer together where the rows are. */
CasSweep cas_sweep_of(const CasBackground *background, int input, int most, gboolean is_even);

/* Gives a row of the network's inputs, which was made from that row of the background, the value
 * at this point. */
void cas_sweep_set(const CasSweep *sweep, int point, const CasBackground *background, int row,
                   float *inputs);
