#pragma once

#include "data/options.h"
#include "data/table.h"

/* Appends the other table's rows as that part, reading them as the table's own were read. The other
 * was loaded with `options`, and is used up. `typed` tells which columns the user gave a type. */
gboolean cas_table_merge(CasTable *table, CasTable *other, CasPart part,
                         const CasReadOptions *options, const gboolean *typed, GError **error);
