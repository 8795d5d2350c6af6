#pragma once

/* Measures how sure a kept network is. Intervals and thresholds rest on rows that the network
 * behind their outputs did not learn from, and never on test rows. */

#include "run/run.h"

/* Of the trainer's best network. */
CasCertainty cas_measure_certainty(const CasSetup *setup, const CasTrainer *trainer);

/* The same from the rows that the run keeps, for a network that learnt from training rows alone. */
CasCertainty cas_measure_certainty_on_kept_rows(const CasRun *run, const CasNetwork *network);
