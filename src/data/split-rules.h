#pragma once

#include "data/problem.h"

/* Settles how a problem's rows are split: its shares, `split_by`, and the groups or moments that
 * the deal then follows. It needs the roles, the rows and any objection. */
void cas_settle_split(CasProblem *problem, const CasTaskOptions *options);
