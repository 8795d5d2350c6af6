#pragma once

/* Pruning a trained network: hidden units by their distinctiveness, connections by their
 * importance. After each removal the network trains a little, and the removal stands if the
 * validation loss is still within the tolerance of what it was before any. */

#include "algorithms/trainer.h"

static inline gboolean cas_wants_pruning(const CasSettings *settings) {
  return cas_settings_common(settings)->prune != 0;
}

/* Prunes the best network of a run that has come to its own end. */
void cas_prune(CasTrainer *trainer);
