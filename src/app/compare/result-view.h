#pragma once

#include "app/session/study-model.h"

#include <adwaita.h>

/* The model's study or race, under a bar that names its data and has the page's buttons for it. It
 * emits "data-chosen" when the user turns to another of its data sets. */
G_DECLARE_FINAL_TYPE(CasResultView, cas_result_view, CAS, RESULT_VIEW, AdwBin)

/* Once. */
void cas_result_view_follow(CasResultView *self, CasStudyModel *model);

/* A sweep's winner on the data set in view. Its entrant is -1 if there is none. */
CasJob cas_result_view_get_winner(CasResultView *self);

/* Whether the study has runs still to make, and could go on. */
gboolean cas_study_is_unfinished(const CasStudy *study);
