#pragma once

#include "compute/wide/state.h"

/* Makes one pass over the training rows, on the terms of cas_wide_advance_fit(). */
gboolean cas_wide_advance_pool(CasWide *wide, CasPool *pool);
