#pragma once

#include "app/data-model.h"
#include "app/playback.h"

#include <adwaita.h>

G_DECLARE_FINAL_TYPE(CasWindow, cas_window, CAS, WINDOW, AdwApplicationWindow)

CasWindow *cas_window_new(GtkApplication *application);

/* Opens a data file or folder, a saved run or "sample:NAME", off the main thread. */
void cas_window_open(CasWindow *self, const char *source);

/* Asks whether to take back the work that crashed sessions left, if there is any. */
void cas_window_offer_recovery(CasWindow *self);

/* The run that is shown, or NULL. */
CasPlayback *cas_window_get_playback(CasWindow *self);

CasDataModel *cas_window_get_data(CasWindow *self);
