#pragma once

#include "app/session/data-model.h"

#include <gtk/gtk.h>

/* The table's cells, for a scrolled window. It draws only those in view: GtkColumnView makes
 * widgets for every column, which does not go with thousands of them. */
G_DECLARE_FINAL_TYPE(CasDataGrid, cas_data_grid, CAS, DATA_GRID, GtkWidget)

void cas_data_grid_set_model(CasDataGrid *self, CasDataModel *model);

void cas_data_grid_scroll_to(CasDataGrid *self, int row, int column);
