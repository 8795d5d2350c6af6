#pragma once

/* Makes sequences of a problem's groups. */

#include "data/split.h"

/* Once the columns have their roles: sets the problem's `sequences`, `order_column`, groups, rows
 * and steps. Where only some steps hold their sequence's one target, its table becomes a copy in
 * which all do. Returns an objection, or NULL. */
char *cas_settle_sequences(CasProblem *problem, const CasTaskOptions *options);

/* Whether the row is one of the problem's `steps` that is not among its `rows`. */
gboolean cas_problem_lacks_target(const CasProblem *problem, int row);

/* For a problem with `steps`, and a network with a memory: each row comes with the steps that lead
 * up to it. */
CasSplit *cas_split_with_all_steps(const CasProblem *problem, const CasSplit *split);

/* Whether a row in a list of whole sequences is the first of one. */
static inline gboolean cas_problem_starts_sequence(const CasProblem *problem, const int *rows,
                                                   int index) {
  return index == 0 || problem->groups[rows[index]] != problem->groups[rows[index - 1]];
}
