#pragma once

#include "app/widgets/session-page.h"

/* The choices, controls and list of runs, beside the run that is shown. */
G_DECLARE_FINAL_TYPE(CasTrainPage, cas_train_page, CAS, TRAIN_PAGE, CasSessionPage)

/* What the figures show now. Needs a shown run that has a network. */
CasScene cas_train_page_get_scene(CasTrainPage *self);
