#pragma once

#include "app/session/data-model.h"
#include "app/session/playback.h"

#include <adwaita.h>

/* The figures of one run, above its timeline. */
G_DECLARE_FINAL_TYPE(CasRunView, cas_run_view, CAS, RUN_VIEW, AdwBin)

/* Says what Train would do, while no run is shown. */
void cas_run_view_set_data(CasRunView *self, const CasDataState *state);

/* NULL shows the invitation to train. */
void cas_run_view_set_playback(CasRunView *self, CasPlayback *playback);

/* What the figures show now. Needs a playback that has a run. */
CasScene cas_run_view_get_scene(CasRunView *self);
