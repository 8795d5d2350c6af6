#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* The choices on how to read the source and split its rows. */
G_DECLARE_FINAL_TYPE(CasDataForm, cas_data_form, CAS, DATA_FORM, AdwBin)

void cas_data_form_set_model(CasDataForm *self, CasDataModel *model);
