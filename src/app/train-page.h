#pragma once

#include "app/playback.h"

#include <adwaita.h>

/* The figures of one run, above its timeline. */
G_DECLARE_FINAL_TYPE(CasTrainPage, cas_train_page, CAS, TRAIN_PAGE, AdwBin)

/* NULL shows the invitation to train. */
void cas_train_page_set_playback(CasTrainPage *self, CasPlayback *playback);

/* What the figures show now. Needs a playback that has a run. */
CasScene cas_train_page_get_scene(CasTrainPage *self);
