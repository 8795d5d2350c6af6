#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* The column that tells the time, and those that are known ahead. It shows itself only for a
 * forecast or for sequences, and only where there is something to choose. */
G_DECLARE_FINAL_TYPE(CasSeriesForm, cas_series_form, CAS, SERIES_FORM, AdwBin)

void cas_series_form_set_model(CasSeriesForm *self, CasDataModel *model);
