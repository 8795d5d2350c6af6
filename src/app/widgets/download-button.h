#pragma once

#include "app/session/download.h"

#include <adwaita.h>

/* The one way in which the window uses the network: a button that names the weights, their size and
 * their licence, and then shows the progress or the failure. It emits "fetched" once they are
 * there, with whether it was the button that was pressed. */
G_DECLARE_FINAL_TYPE(CasDownloadButton, cas_download_button, CAS, DOWNLOAD_BUTTON, AdwBin)

/* NULL hides it. A download that this button started then stops. */
void cas_download_button_offer(CasDownloadButton *self, const CasPretrained *pretrained);
