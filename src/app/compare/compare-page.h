#pragma once

#include "app/widgets/session-page.h"

/* Sets up the session's study, and shows it. */
G_DECLARE_FINAL_TYPE(CasComparePage, cas_compare_page, CAS, COMPARE_PAGE, CasSessionPage)
