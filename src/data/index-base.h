#pragma once

#include "data/table.h"

/* LIBSVM files number their features from 0 or from 1, and do not say which. This fails where a
 * sparse table seems to count otherwise than the training file, whose columns are `names`: only one
 * of them has index 0, and the other goes on further. */
gboolean cas_check_index_base(const CasTable *table, const GPtrArray *names, GError **error);
