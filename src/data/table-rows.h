#pragma once

#include "data/table.h"

/* Adds a copy of a column of any table, whose cells are those of these rows. Fails only for lack
 * of memory. */
gboolean cas_table_add_rows_of(CasTable *table, const CasColumn *from, const int *rows,
                               GError **error);

/* A table that was read as that one was, for the caller to add its columns to. With as many rows,
 * it has that one's split too. */
CasTable *cas_table_new_like(const CasTable *table, int n_rows);
