#pragma once

#include "data/table.h"

/* The column that is most likely there to be predicted, of those that are not `taken`; or -1. */
int cas_guess_target(const CasTable *table, const gboolean *taken);
