#pragma once

/* Makes sequences of a problem's groups. */

#include "data/problem.h"

/* Once the columns have their roles: sets the problem's `sequences`, `order_column`, groups and
 * rows. Where only some steps hold their sequence's one target, its table becomes a copy in which
 * all do. Returns an objection, or NULL. */
char *cas_settle_sequences(CasProblem *problem, const CasTaskOptions *options);

/* Whether a row in a list of whole sequences is the first of one. */
static inline gboolean cas_problem_starts_sequence(const CasProblem *problem, const int *rows,
                                                   int index) {
  return index == 0 || problem->groups[rows[index]] != problem->groups[rows[index - 1]];
}
