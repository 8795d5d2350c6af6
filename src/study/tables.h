#pragma once

#include "core/text-table.h"
#include "study/study.h"

/* As cas_text_table_add_number() takes them, for a mean. */
int cas_metric_decimals(const CasStudyData *data, CasMetric metric, double value);

/* "Commonest class" or "Training mean". */
const char *cas_baseline_label(const CasStudyData *data);

/* Mean, SD, min and max for each data set and entrant. That of the error also has the baseline,
 * the failures and the verdicts. Of a sweep, it has only the winners. */
CasTextTable *cas_study_table(const CasStudy *study, CasMetric metric);

/* A row for every run that has ended, failed ones included. `dataset` is -1 for all. */
CasTextTable *cas_study_runs_table(const CasStudy *study, int dataset);
