#pragma once

/* What is shown and written of a whole study. */

#include "study/tables.h"

/* CasTextTable: a paper's tables if it reproduces one, or a sweep's best combinations; then error,
 * ranks, units and connections. With `all`, also every combination and the other metrics. Each has
 * an id at the same index in `ids`, unless that is NULL. */
GPtrArray *cas_study_tables(const CasStudy *study, gboolean all, GPtrArray *ids);

/* A methods section in Markdown: data, splits, seeds, settings, test, version and device. */
char *cas_study_methods(const CasStudy *study);
