#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* The open pictures: a line of them for each class, or each stretch of a numeric target. Opening a
 * line shows all of its pictures. */
G_DECLARE_FINAL_TYPE(CasDataGallery, cas_data_gallery, CAS, DATA_GALLERY, AdwBin)

void cas_data_gallery_set_model(CasDataGallery *self, CasDataModel *model);
