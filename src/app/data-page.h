#pragma once

#include "app/data-model.h"

#include <adwaita.h>

/* What was understood of the open data, and every choice about it. */
G_DECLARE_FINAL_TYPE(CasDataPage, cas_data_page, CAS, DATA_PAGE, AdwBin)

void cas_data_page_set_model(CasDataPage *self, CasDataModel *model);
