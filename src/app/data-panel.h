#pragma once

#include "data/problem.h"

#include <adwaita.h>

/* The open table, and the choice of what to learn from it. Emits "changed" with each choice. */
G_DECLARE_FINAL_TYPE(CasDataPanel, cas_data_panel, CAS, DATA_PANEL, AdwBin)

void cas_data_panel_set_table(CasDataPanel *self, CasTable *table);

/* NULL while there is no table, or while the choices make no task. */
CasProblem *cas_data_panel_get_problem(CasDataPanel *self);
