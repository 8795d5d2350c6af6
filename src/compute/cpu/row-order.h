#pragma once

#include "core/dataset.h"

/* The rows' numbers, for g_free(), in an order that puts those with the same rare inputs side by
 * side. A one-hot column is then zero throughout most blocks of rows. */
int *cas_order_by_zeros(const CasRows *rows, int n_inputs);
