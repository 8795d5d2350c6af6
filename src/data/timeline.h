#pragma once

/* The order of a problem's rows in time. */

#include "data/problem.h"

/* Fewer different times show no drift. */
#define CAS_MIN_MOMENTS 5

/* The column of dates, or of numbers that are years or time stamps, that the rows follow most
 * closely; or -1. `is_ordered` tells whether they run through it, up or down, once or many times.
 */
int cas_find_time_column(const CasProblem *problem, gboolean *is_ordered);

/* Sets the problem's `moments` by its time column. A row without a date has that of the row before
 * it, and a group's rows all have the time at which the group begins. */
void cas_find_moments(CasProblem *problem);

/* Cuts these rows into periods, from 0 for the earliest, and gives each row's. Rows of one moment
 * stay together. The `shares` add up to 1, or are NULL for equal ones. Free it with g_free(). */
int *cas_deal_periods(const CasProblem *problem, const int *rows, int n_rows, const double *shares,
                      int n_periods);
