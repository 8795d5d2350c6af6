#pragma once

#include "app/session/session.h"
#include "explain/explained-rows.h"

#include <adwaita.h>

/* How sure a model is: for classes their curves and a threshold, and for numbers their intervals.
 */
G_DECLARE_FINAL_TYPE(CasCertaintyView, cas_certainty_view, CAS, CERTAINTY_VIEW, AdwBin)

/* `output` is a class or a target, or -1. With no rows, it lets go of everything. */
void cas_certainty_view_show(CasCertaintyView *self, CasSession *session, CasPlayback *playback,
                             CasExplainedRows *rows, int output);
