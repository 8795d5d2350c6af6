#pragma once

#include "app/widgets/session-page.h"

/* Applies a finished run to a file or a typed row, and exports it. It takes the run that is shown,
 * as soon as that has finished, and works only while it is on screen. */
G_DECLARE_FINAL_TYPE(CasPredictPage, cas_predict_page, CAS, PREDICT_PAGE, CasSessionPage)

/* Applies the model to the clipboard's cells. FALSE if there is no model. */
gboolean cas_predict_page_paste(CasPredictPage *self);
