#pragma once

/* The sentences under a study's tables. */

#include "core/text-table.h"
#include "study/study.h"

/* Whether any data set has rows that give an interval. */
gboolean cas_study_has_intervals(const CasStudy *study);

/* Adds what a reader of that metric's table must know. */
void cas_study_add_notes(CasTextTable *table, const CasStudy *study, CasMetric metric);
