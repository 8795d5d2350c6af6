#pragma once

#include "app/session/data-model.h"

#include <adwaita.h>

/* The list of columns, where the selected ones are given a role or a type. */
G_DECLARE_FINAL_TYPE(CasDataColumns, cas_data_columns, CAS, DATA_COLUMNS, AdwBin)

void cas_data_columns_set_model(CasDataColumns *self, CasDataModel *model);

/* A column's range, or its first categories. */
char *cas_describe_values(const CasColumn *column, const CasSpread *spread);
