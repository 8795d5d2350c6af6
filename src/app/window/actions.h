#pragma once

#include "app/session/session.h"

#include <adwaita.h>

/* Gives the window its win.* actions, and keeps each enabled while the session allows it. `views`
 * holds the pages. */
void cas_actions_add(GtkApplicationWindow *window, CasSession *session, AdwViewStack *views);
