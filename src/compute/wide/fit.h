#pragma once

#include "compute/wide/state.h"

/* Makes one epoch, in mini-batches or as one batch. If it is cut short, it returns FALSE and leaves
 * the fit as it was. The frozen units must be up to date. */
gboolean cas_wide_advance_fit(CasWide *wide, CasFit *fit);
