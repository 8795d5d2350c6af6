#pragma once

#include "algorithms/trainer.h"

/* Whether the run's best network does clearly better than always answering with the training rows'
 * mean, or their commonest class. It is judged on the validation rows, or on the training rows
 * where there are none; test rows play no part. */
gboolean cas_beats_baseline(const CasTrainer *trainer);
