#pragma once

#include "app/widgets/session-page.h"

/* Where data is painted. Its actions draw.train and draw.save do nothing where they cannot. */
G_DECLARE_FINAL_TYPE(CasDrawPage, cas_draw_page, CAS, DRAW_PAGE, CasSessionPage)

/* Whether the open data is a drawing, which the page then shows. */
gboolean cas_draw_page_has_open_data(CasDrawPage *self);
