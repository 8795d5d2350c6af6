#pragma once

#include "app/window/window.h"

/* Asks whether to take back the work that crashed sessions left, if there is any. */
void cas_offer_recovery(CasWindow *window);
