#pragma once

#include "explain/explained-rows.h"

#include <adwaita.h>

/* Rows by their numbers or pictures, with what is predicted for each. It emits "selected" with a
 * row, from 0, when the selection moves there, and "activated" on Enter or a double click. */
G_DECLARE_FINAL_TYPE(CasRowList, cas_row_list, CAS, ROW_LIST, AdwBin)

/* Takes `listed`, the rows (int) in their order; NULL lists them all. None is selected. */
void cas_row_list_show(CasRowList *self, CasExplainedRows *rows, int target, GArray *listed);

/* Scrolls to it, if it is listed, and emits nothing. */
void cas_row_list_select(CasRowList *self, int row);

/* One click then activates. */
void cas_row_list_activate_at_once(CasRowList *self);
