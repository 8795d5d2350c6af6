#pragma once

#include "data/table.h"

/* Gives each name the table's column that it means, or NULL. The exact spelling matches first;
 * after that, letter case, spaces and underscores do not matter. Fails if two columns could be one
 * name.
 */
gboolean cas_table_match_names(const CasTable *table, const GPtrArray *names, CasColumn **columns,
                               GError **error);
