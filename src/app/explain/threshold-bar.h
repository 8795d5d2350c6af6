#pragma once

#include "app/session/session.h"

#include <adwaita.h>

/* Chooses the threshold of a finished run of two classes, and says what it does. For any other run
 * it hides itself. */
G_DECLARE_FINAL_TYPE(CasThresholdBar, cas_threshold_bar, CAS, THRESHOLD_BAR, AdwBin)

/* `class` is the one that a new threshold looks for, or -1. The playback may be NULL. */
void cas_threshold_bar_show(CasThresholdBar *self, CasSession *session, CasPlayback *playback,
                            int class);
