#pragma once

#include "app/session/session.h"

#include <adwaita.h>

/* The base of the window's pages. It holds the construct-only "session" property, so a page starts
 * to follow its session in its `constructed`. */
G_DECLARE_DERIVABLE_TYPE(CasSessionPage, cas_session_page, CAS, SESSION_PAGE, AdwBin)

struct _CasSessionPageClass {
  AdwBinClass parent;
};

/* The session stays until the page is finalized. */
CasSession *cas_session_of(gpointer page);
