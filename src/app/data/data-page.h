#pragma once

#include "app/widgets/session-page.h"

/* What was understood of the open data, and every choice about it. */
G_DECLARE_FINAL_TYPE(CasDataPage, cas_data_page, CAS, DATA_PAGE, CasSessionPage)
