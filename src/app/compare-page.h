#pragma once

#include "app/data-model.h"
#include "app/method-panel.h"
#include "study/study.h"

/* Sets up, runs and shows studies.
 *   "show-run"       has a CasPlayback that the user wants to see
 *   "notice"         has a sentence for the user
 *   "device-notice"  has what a run said about its device
 *   "busy"           work may have begun or ended
 *   "ended"          has a summary of a study that finished or failed */
G_DECLARE_FINAL_TYPE(CasComparePage, cas_compare_page, CAS, COMPARE_PAGE, AdwBin)

/* What the rest of the window has: the data, the Train page's choices, and its CasPlaybacks. */
void cas_compare_page_connect(CasComparePage *self, CasDataModel *data, CasMethodPanel *method,
                              GListModel *runs);

void cas_compare_page_open(CasComparePage *self, const char *folder);
gboolean cas_compare_page_is_busy(CasComparePage *self);

/* Busy, and with training. */
gboolean cas_compare_page_is_running(CasComparePage *self);

/* As it is shown, or NULL. */
const CasStudy *cas_compare_page_get_study(CasComparePage *self);
