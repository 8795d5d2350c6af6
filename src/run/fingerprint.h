#pragma once

/* Names for what decides a result, so that work done before can be found again. */

#include "run/run.h"

/* Of the whole run. The device is left out: a run may be resumed on another. */
char *cas_fingerprint_run(const CasSetup *setup, const CasDataset *data);

/* Of its encoder. */
char *cas_fingerprint_encoder(const CasSetup *setup, const CasDataset *data, const char *device);
