#pragma once

#include "core/text-table.h"
#include "study/standings.h"

/* A sweep's combinations by their validation loss, at most `most` of them for each data set.
 * `dataset` is -1 for all. */
CasTextTable *cas_sweep_table(const CasStudy *study, int dataset, int most);

/* Such as "chosen" or "dropped after 2 runs"; empty for most. */
char *cas_standing_describe(const CasStanding *standing);
