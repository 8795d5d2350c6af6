#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* The Train page's short form of the Data page: its size, the first remarks and their remedies. */
G_DECLARE_FINAL_TYPE(CasDataPanel, cas_data_panel, CAS, DATA_PANEL, AdwBin)

void cas_data_panel_set_model(CasDataPanel *self, CasDataModel *model);
