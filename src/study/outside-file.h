#pragma once

/* The member "outside" of study.json: the results from other tools. */

#include "core/json.h"
#include "study/plan.h"

void cas_write_outside(JsonBuilder *json, const CasStudyPlan *plan);

/* Adds the entrants to a plan that has its data sets. */
void cas_read_outside(CasJsonReader *json, JsonObject *root, CasStudyPlan *plan);
