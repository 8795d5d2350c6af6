#pragma once

#include "model/cases.h"

#define CAS_MOST_GROUPS 16

/* Groups some rows by an input: by its commonest categories, by its values if it has few, or else
 * by stretches with about as many rows each. Gaps make a group. It fills in `group_of`, one for
 * each of those rows, and unless that is NULL, `labels`, which the caller frees. Returns the number
 * of groups, of which none is empty. */
int cas_group_rows(const CasCases *cases, int input, const int *rows, int count, int *group_of,
                   char *labels[CAS_MOST_GROUPS]);
