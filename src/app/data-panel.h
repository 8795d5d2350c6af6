#pragma once

#include "app/data-model.h"

#include <adwaita.h>

/* The Train page's short form of the Data page: the target, the task and the first remarks. */
G_DECLARE_FINAL_TYPE(CasDataPanel, cas_data_panel, CAS, DATA_PANEL, AdwBin)

void cas_data_panel_set_model(CasDataPanel *self, CasDataModel *model);

/* NULL while there is no table, or while the choices make no task. */
CasProblem *cas_data_panel_get_problem(CasDataPanel *self);

/* Such as "150 rows, 4 inputs, 3 classes". */
char *cas_describe_problem(const CasProblem *problem);

/* Adds a choice for a combo row. GTK 4.8 warns of a subtitle that is narrower than an ellipsis, so
 * a short name is padded. */
void cas_append_name(GtkStringList *names, const char *name);
