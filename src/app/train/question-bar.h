#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* "Predict [column] from N columns", where the target and the task are chosen. */
G_DECLARE_FINAL_TYPE(CasQuestionBar, cas_question_bar, CAS, QUESTION_BAR, AdwBin)

void cas_question_bar_set_model(CasQuestionBar *self, CasDataModel *model);
