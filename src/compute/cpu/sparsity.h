#pragma once

/* Most rows agree in a one-hot or a yes-or-no input. Less that value, which is the input's base, it
 * is zero throughout most blocks of rows, once rows with the same rare inputs lie side by side. */

#include "core/dataset.h"

/* For g_free(): each input's value in most of the rows, or 0. NULL if all are 0. */
float *cas_find_bases(const CasRows *rows, int n_inputs);

/* For g_free(): the rows' numbers in such an order. `bases` may be NULL. */
int *cas_order_by_rarity(const CasRows *rows, int n_inputs, const float *bases);
