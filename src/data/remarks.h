#pragma once

#include "data/problem.h"

/* Writes the problem's remarks. They only inform, so they may look at every row. */
void cas_add_remarks(CasProblem *problem);
