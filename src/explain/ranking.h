#pragma once

#include <glib.h>

/* The indices of the keys, from the largest key down. Ties keep their order, and NaNs come last. */
int *cas_rank_descending(const double *keys, int count);

/* Sorts the numbers upwards, and leaves out the NaNs. Returns how many remain. */
int cas_sort_numbers(double *numbers, int count);

/* Of sorted numbers, for a share from 0 to 1; NaN if there are none. */
double cas_sorted_quantile(const double *sorted, int count, double share);
