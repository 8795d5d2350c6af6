#pragma once

#include "app/data-model.h"
#include "app/playback.h"

#include <adwaita.h>

/* Applies a finished run to a file or a typed row, and exports it. It works only while it is on
 * screen. It emits "notice" with a sentence for a toast. */
G_DECLARE_FINAL_TYPE(CasPredictPage, cas_predict_page, CAS, PREDICT_PAGE, AdwBin)

/* `runs` holds CasPlaybacks. */
void cas_predict_page_connect(CasPredictPage *self, CasDataModel *data, GListModel *runs);

/* The run to use, as soon as it is finished. NULL changes nothing. */
void cas_predict_page_prefer(CasPredictPage *self, CasPlayback *playback);
