#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* Chooses what is learnt from the open pictures: their pixels, at some size, or a pretrained
 * network's features. It recommends one, and hides while the data has no pictures. */
G_DECLARE_FINAL_TYPE(CasPictureForm, cas_picture_form, CAS, PICTURE_FORM, AdwBin)

void cas_picture_form_set_model(CasPictureForm *self, CasDataModel *model);
