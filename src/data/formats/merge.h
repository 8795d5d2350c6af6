#pragma once

#include "data/table.h"

/* Appends the rows of `other` as the validation or the test part, in that order. Columns are
 * matched by name, or by place where a file has no header, and categories by their labels. */
gboolean cas_table_merge(CasTable *table, CasTable *other, CasPart part, GError **error);
