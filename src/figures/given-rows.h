#pragma once

/* A file's rows in place of a run's training rows, which older runs do not keep. */

#include "model/prediction.h"
#include "run/run.h"

/* A copy of the run that is fit only for drawing its units: their plane and effects come from a
 * sample of those rows that have all targets. Fails if none has. */
CasRun *cas_run_with_given_rows(const CasRun *run, const CasPrediction *rows, GError **error);

static inline gboolean cas_setup_has_given_rows(const CasSetup *setup) {
  return setup->n_rows[CAS_TRAIN] == 0;
}
