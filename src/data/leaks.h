#pragma once

#include "data/problem.h"

/* Remarks on inputs that all but give the target away, alone or as a sum. */
void cas_remark_on_leaks(CasProblem *problem);
