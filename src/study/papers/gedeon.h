#pragma once

/* The comparison in Gedeon, Yao, Treadgold and Liu, "Parallel Evolution of Cascade Structures". */

#include "core/text-table.h"
#include "study/study.h"

#define CAS_GEDEON_SEEDS 30

/* Finds the four Proben1 files under `folder`. If a folder epnet-splits is in or beside it, EPNet
 * also runs on those files. */
CasStudyPlan *cas_gedeon_plan(const char *folder, int n_seeds, const char *device, GError **error);

gboolean cas_is_gedeon_study(const CasStudy *study);

/* Sizes and test errors, with the published figures beside ours. */
CasTextTable *cas_gedeon_table_1(const CasStudy *study);
CasTextTable *cas_gedeon_table_2(const CasStudy *study);

/* A Markdown list. */
const char *cas_gedeon_differences(void);
