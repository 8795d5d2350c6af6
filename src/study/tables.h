#pragma once

#include "core/text-table.h"
#include "study/study.h"

/* Mean, SD, min and max for each data set and entrant. That of the error also has the baseline,
 * the failures and the verdicts. */
CasTextTable *cas_study_table(const CasStudy *study, CasMetric metric);

/* A row for every run that has ended, failed ones included. `dataset` is -1 for all. */
CasTextTable *cas_study_runs_table(const CasStudy *study, int dataset);

/* CasTextTable: a paper's tables if it reproduces one, then error, units and connections, then
 * with `all` the others that apply. Each has an id at the same index in `ids`, unless NULL. */
GPtrArray *cas_study_tables(const CasStudy *study, gboolean all, GPtrArray *ids);

/* A methods section in Markdown: data, splits, seeds, settings, test, version and device. */
char *cas_study_methods(const CasStudy *study);
