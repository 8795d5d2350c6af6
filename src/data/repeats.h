#pragma once

#include "data/column.h"

/* Where these rows repeat in their inputs more often than chance explains: a group for each of
 * them, the same for equal ones, from 0 in the order that they come up. Otherwise NULL. */
int *cas_find_repeats(const CasColumn *const *inputs, int n_inputs, const int *rows, int n_rows,
                      int *n_groups);

/* The same groups whatever chance explains. Free either with g_free(). */
int *cas_group_equal_rows(const CasColumn *const *columns, int n_columns, const int *rows,
                          int n_rows, int *n_groups);
