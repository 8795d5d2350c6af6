#pragma once

/* What the host does once a pass over the rows has been summed, whichever backend made it. The
 * narrow OpenCL kernels do the same on the device. */

#include "compute/cpu/rows.h"
#include "compute/work.h"
#include "core/dataset.h"

/* The number of rows behind a part's measures under this plan. */
int cas_rows_measured(const CasPlan *plan, const CasDataset *data, CasPart part);

/* Turns the summed losses into means. */
CasMeasures cas_mean_measures(const CasPlan *plan, const CasDataset *data, CasMeasures totals);

/* Records a check and keeps the best weights, as far as the CAS_DO_ bits say. */
void cas_record_check(CasFit *fit, int actions, const CasCheck *check);

/* Whether cas_conclude_fit() will record a check, which the test rows have no say in. */
gboolean cas_would_record(const CasFit *fit, const CasDataset *data, const CasMeasures *means);

/* Judges a pass over all rows and moves the weights. `gradient` is that of the live weights. */
void cas_conclude_fit(const CasRowLoops *loops, CasFit *fit, const CasDataset *data,
                      const CasMeasures *means, const float *gradient);

/* The same for a pool that holds the pass's correlations and energies. */
void cas_conclude_pool(const CasRowLoops *loops, CasPool *pool, const float *gradients);
