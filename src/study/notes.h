#pragma once

/* The sentences under a study's tables. */

#include "core/text-table.h"
#include "study/study.h"

/* Whether any data set has rows that give an interval. */
gboolean cas_study_has_intervals(const CasStudy *study);

/* The most training rows that any entrant has. */
int cas_plan_most_rows(const CasStudyPlan *plan, int dataset);

/* Its target and its split; NULL if the study does not say. */
char *cas_study_describe_data(const CasStudyData *data);

/* Each adds sentences to an array that frees them: how verdicts are reached, and what might
 * mislead a reader of the errors. */
void cas_study_note_tests(GPtrArray *notes, const CasStudy *study);
void cas_study_note_caveats(GPtrArray *notes, const CasStudy *study);

/* Adds what a reader of that metric's table must know. */
void cas_study_add_notes(CasTextTable *table, const CasStudy *study, CasMetric metric);
