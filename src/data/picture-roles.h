#pragma once

/* What a problem makes of a table's pictures: their values are inputs all together or not at all,
 * and copies of a picture stay in one part. For any other table these do nothing. */

#include "data/problem.h"

/* Once the user's roles are in, and before the target is guessed. `chosen` has one for each column.
 * The column of file names stands for its pictures. */
gboolean cas_cast_pictures(CasProblem *problem, gboolean *chosen, GError **error);

/* The table's format, if all of its values are inputs; otherwise NULL. */
CasPictureFormat *cas_problem_pictures(const CasProblem *problem);

/* The roles with those values left out, for what looks at a table's own columns. Free it with
 * g_free(). */
CasRole *cas_roles_beside_pictures(const CasProblem *problem);

/* Once the way to split is settled: makes groups of the copies, or joins the groups that share one.
 */
void cas_group_copies(CasProblem *problem);

/* `parts` has one for each of the problem's rows. A copy gets that of the first of its kind. */
void cas_follow_copies(const CasProblem *problem, int *parts);
