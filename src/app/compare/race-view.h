#pragma once

#include "app/session/study-replay.h"

#include <adwaita.h>

/* A race over its timeline. It emits "run-chosen" with a CasJob when the user picks a racer. */
G_DECLARE_FINAL_TYPE(CasRaceView, cas_race_view, CAS, RACE_VIEW, AdwBin)

/* Once. */
void cas_race_view_follow(CasRaceView *self, CasReplay *replay);
