#pragma once

#include "app/session/session.h"

#include <adwaita.h>

/* Asks where the model card of the finished run that is shown should go, and writes it there while
 * a toast offers to cancel that. */
void cas_ask_to_write_card(AdwToastOverlay *toasts, CasSession *session);
