#pragma once

#include "data/problem.h"

/* Looks for numbers such as -999 that stand for gaps. Remarks on them, and makes the one in the
 * most columns the problem's `suspected_gap`. */
void cas_remark_on_gap_codes(CasProblem *problem);
