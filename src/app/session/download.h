#pragma once

/* The download of one pretrained network's weights, which all pages and windows share.
 *   "fetched"  the weights are now there
 *   "changed"  it has started or ended */

#include "data/picture-format.h"
#include "pretrained/catalogue.h"

#include <glib-object.h>

G_DECLARE_FINAL_TYPE(CasDownload, cas_download, CAS, DOWNLOAD, GObject)

/* It lives as long as the application. */
CasDownload *cas_download_of(const CasPretrained *pretrained);

void cas_download_start(CasDownload *self);
void cas_download_stop(CasDownload *self);

/* The thousandths that are done; NULL unless it is running. */
const int *cas_download_get_progress(CasDownload *self);

/* Why the last attempt failed, or NULL. */
const char *cas_download_get_failure(CasDownload *self);

/* The weights that must be downloaded before a model of this format, which may be NULL, can read
 * pictures; or NULL. `error`, if any, is what reading them gave, and tells of a damaged file. */
const CasPretrained *cas_weights_to_download(const CasPictureFormat *format, const GError *error);
