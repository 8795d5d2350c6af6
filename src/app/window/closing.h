#pragma once

/* Closing a run or the window, asking first where that would lose work. */

#include "app/session/session.h"

#include <gtk/gtk.h>

/* The run that is shown, which must not be in training. */
void cas_ask_to_close_run(GtkWindow *window, CasSession *session);

/* Calls `close` with the window, unless the user declines. */
void cas_ask_to_close_window(GtkWindow *window, CasSession *session,
                             void (*close)(GtkWindow *window));
