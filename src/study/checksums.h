#pragma once

/* SHA-256 sums, by which a study knows its data and a report its files. */

#include "data/split.h"

/* NULL unless it is an ordinary file that can be read. */
char *cas_file_checksum(const char *path);

/* Of all that decides what is learnt: the columns in use with their roles and unrounded values, the
 * task, the groups and the split. */
char *cas_problem_checksum(const CasProblem *problem, const CasSplit *split);
