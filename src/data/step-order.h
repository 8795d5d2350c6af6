#pragma once

#include "data/problem.h"
#include "data/steps.h"

/* The column that plainly numbers or dates the steps of each sequence, or -1. One that only might
 * gets a remark. */
int cas_guess_order_column(CasProblem *problem, const CasSteps *steps);
