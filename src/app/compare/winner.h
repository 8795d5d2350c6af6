#pragma once

#include "app/widgets/session-page.h"

/* Trains an entrant of the page's study on the Train page, with the study's first seed. Its data is
 * opened first, unless it is open. */
void cas_train_entrant(CasSessionPage *page, const CasStudySource *source, const CasJob *job);
