#pragma once

#include "study/plan.h"

/* Reads a file of predictions or of scores, holds it to the splits in the study's folder, and adds
 * a CasTrial to `results` for each data set and trial. */
gboolean cas_score_outside(const CasStudyPlan *plan, const char *folder, const char *path,
                           GPtrArray *results, GCancellable *cancellable, GError **error);
