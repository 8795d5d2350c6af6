#pragma once

#include "data/table.h"

/* Drops a sheet's last row, with a remark, if it holds the sums of the others, whatever it is
 * called. The columns are not typed yet. */
void cas_table_drop_sums(CasTable *table);
