#pragma once

#include "app/session/study-request.h"

#include <adwaita.h>

/* The data sets that a study has besides the open one. It emits "changed". */
G_DECLARE_FINAL_TYPE(CasDataList, cas_data_list, CAS, DATA_LIST, AdwBin)

/* Takes the source, which replaces any of the same file, sheet and target. */
void cas_data_list_add(CasDataList *self, CasStudySource *source);

/* Adds a copy of each to `sources` (CasStudySource), unless that has one like it. */
void cas_data_list_read(CasDataList *self, GPtrArray *sources);
