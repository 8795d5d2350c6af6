#pragma once

#include "core/text-table.h"
#include "study/study.h"

/* Mean, SD, min and max for each data set and entrant. That of the error also has the baseline,
 * the failures and the verdicts. */
CasTextTable *cas_study_table(const CasStudy *study, CasMetric metric);

/* A row for every run that has ended, failed ones included. `dataset` is -1 for all. */
CasTextTable *cas_study_runs_table(const CasStudy *study, int dataset);
