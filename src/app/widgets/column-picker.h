#pragma once

#include "data/table.h"

#include <adwaita.h>

/* A button that opens a table's columns, with a search for any part of a name. It emits "chosen"
 * with a name. */
G_DECLARE_FINAL_TYPE(CasColumnPicker, cas_column_picker, CAS, COLUMN_PICKER, AdwBin)

/* `label` stands on the button, and the column of that name is marked in the list. */
void cas_column_picker_show(CasColumnPicker *self, CasTable *table, const char *label);
