#pragma once

/* A plan as the file study.json in its study's folder. */

#include "study/plan.h"

#define CAS_PLAN_FILE "study.json"

gboolean cas_study_plan_save(const CasStudyPlan *plan, const char *folder, GError **error);
CasStudyPlan *cas_study_plan_load(const char *folder, GError **error);

/* The same for plans that make the same runs. */
char *cas_study_fingerprint(const CasStudyPlan *plan);
