#pragma once

#include "app/widgets/session-page.h"

/* Says why a run's model predicts what it does, and where it goes wrong. It takes the run that is
 * shown, and works only while it is on screen. */
G_DECLARE_FINAL_TYPE(CasExplainPage, cas_explain_page, CAS, EXPLAIN_PAGE, CasSessionPage)
