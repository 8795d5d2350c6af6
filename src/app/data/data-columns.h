#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* The list of columns, where the selected ones are given a role or a type. */
G_DECLARE_FINAL_TYPE(CasDataColumns, cas_data_columns, CAS, DATA_COLUMNS, AdwBin)

void cas_data_columns_set_model(CasDataColumns *self, CasDataModel *model);
