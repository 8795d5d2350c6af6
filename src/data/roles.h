#pragma once

#include "data/problem.h"

/* Sets the problem's roles, reasons and targets: those that the options name, and guesses. */
gboolean cas_assign_roles(CasProblem *problem, const CasTaskOptions *options, GError **error);

/* Why the column's type keeps it from being an input or a target; or NULL. */
const char *cas_column_unfitness(const CasColumn *column);
