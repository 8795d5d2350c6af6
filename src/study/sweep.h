#pragma once

/* Turns a plan into a sweep: each of its algorithms with each combination of some settings. */

#include "study/plan.h"

/* Each of `sweeps`, which ends with NULL, is KEY=VALUES. Values have commas between them, and each
 * may be a range: 2..8, 0..1+0.25 or 0.001..1x10. Layers are joined by x, as in hidden=8,32x16.
 * CAS_ROWS_KEY takes numbers of training rows, or percentages.
 *
 * For a plan that has all its entrants, and no data yet. It needs no data, and takes no time. */
gboolean cas_study_plan_sweep(CasStudyPlan *plan, const char *const *sweeps, gboolean halves,
                              GError **error);

/* The entrant's value on an axis; NULL if its algorithm lacks that setting. */
const char *cas_sweep_value(const CasStudyPlan *plan, int entrant, int axis);

/* The axis as cas_study_plan_sweep() takes it. */
char *cas_sweep_axis_text(const CasSweepAxis *axis);

/* Adds the options --algorithms, --sweep and --halving of any plan to a command. */
void cas_command_append_entrants(GString *command, const CasStudyPlan *plan);

/* The command that trains the entrant on that data set, with the test rows that the sweep kept
 * apart. NULL if the plan has no command. */
char *cas_sweep_train_command(const CasStudyPlan *plan, int dataset, int entrant);
