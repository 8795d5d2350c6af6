#pragma once

/* How far a numeric column reaches: which cells are extreme, how far new values may go, and
 * whether its tail is long. */

#include "data/feature.h"
#include "data/problem.h"
#include "data/spread.h"

typedef struct {
  CasSpread spread; /* without the extreme cells */
  int n_extreme;
  CasLimits limits;
  double centre;        /* a value that a third of the rows have, or else the median; of a sample */
  double origin, width; /* for the logarithm of a long tail; otherwise the width is 0 */
  double least_scale;   /* for a pixel; otherwise 0 */
} CasTails;

/* One for each column, over these rows (int). Only numeric inputs and targets get more than their
 * spread. Free it with g_free(). */
CasTails *cas_problem_tails(const CasProblem *problem, const GArray *rows);

/* The same with no cell extreme, no limit and no tail long. */
CasTails *cas_problem_spreads(const CasProblem *problem, const GArray *rows);
