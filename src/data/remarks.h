#pragma once

#include "data/problem.h"

#define CAS_MAX_ALIKE_REMARKS 8

#define cas_problem_remark(problem, ...)                                                           \
  g_ptr_array_add((problem)->remarks, g_strdup_printf(__VA_ARGS__))

/* Writes the problem's remarks. They only inform, so they may look at every row. */
void cas_add_remarks(CasProblem *problem);
