#pragma once

#include "app/session/session.h"

#include <adwaita.h>

/* The frame around one session: the header bar, the welcome screen, the pages and the messages. */
G_DECLARE_FINAL_TYPE(CasWindow, cas_window, CAS, WINDOW, AdwApplicationWindow)

CasWindow *cas_window_new(GtkApplication *application);

CasSession *cas_window_get_session(CasWindow *self);
