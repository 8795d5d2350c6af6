#pragma once

/* The intervals, the probability bins and the threshold of a saved run's model. */

#include "run/numbers-file.h"

/* Adds what there is of them to the open JSON object. */
void cas_write_certainty(CasRunWriter *writer, const CasCertainty *certainty);

/* Once the run has its last frame. */
void cas_read_certainty(CasRunReader *reader, JsonObject *object, CasRun *run);
