#pragma once

#include "data/problem.h"

/* The table's rows (int) in each part, in the order of the problem's. */
typedef struct {
  GArray *rows[CAS_N_PARTS];
} CasSplit;

/* The table's own split, the one by time, or a seeded one. That is stratified by class, and every
 * class gets a training row; for regression it does not look at the targets. A group's rows stay
 * together. */
CasSplit *cas_split_new(const CasProblem *problem, guint64 seed);

/* `parts` has a CasPart for each of the problem's rows, or CAS_N_PARTS for one that is in none. */
CasSplit *cas_split_of_parts(const CasProblem *problem, const int *parts);

void cas_split_free(CasSplit *split);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSplit, cas_split_free)
