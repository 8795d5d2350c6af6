#pragma once

#include "study/study.h"

#include <adwaita.h>

/* A study's answer, figures, tables and runs. Emits "run-chosen" with a CasJob when the user picks
 * a run. */
G_DECLARE_FINAL_TYPE(CasStudyView, cas_study_view, CAS, STUDY_VIEW, AdwBin)

/* Shows a copy of the study as it is now, unless it shows just that. */
void cas_study_view_show(CasStudyView *self, const CasStudy *study, int dataset);
