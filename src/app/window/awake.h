#pragma once

#include "app/session/session.h"

#include <gtk/gtk.h>

/* Keeps the machine awake during a session's long jobs, and announces their end on the desktop.
 * Once it is released, the machine may sleep again. */
G_DECLARE_FINAL_TYPE(CasAwake, cas_awake, CAS, AWAKE, GObject)

/* The window must outlive it. */
CasAwake *cas_awake_new(GtkWindow *window, CasSession *session);
