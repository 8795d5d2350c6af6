#pragma once

/* Pruning a trained network: hidden units by their distinctiveness, connections by their
 * importance. After each removal the network trains a little, and the removal stands if the
 * validation loss is still within the tolerance of what it was before any. */

#include "algorithms/trainer.h"

extern const char *const cas_prune_choices[];

#define CAS_SETTINGS_OF_PRUNING                                                                    \
  {"prune",                                                                                        \
   N_("Prune"),                                                                                    \
   N_("What to remove from the trained network while that does no harm"),                          \
   CAS_SETTING_CHOICE,                                                                             \
   "none",                                                                                         \
   .choices = cas_prune_choices},                                                                  \
  {                                                                                                \
    "prune-tolerance", N_("Pruning tolerance"),                                                    \
        N_("The fraction by which pruning may raise the validation loss"), CAS_SETTING_REAL,       \
        "0.02", .min = 0, .max = 10                                                                \
  }

gboolean cas_wants_pruning(const CasSettings *settings);

/* Prunes the best network of a run that has come to its own end, if the settings ask for it. */
void cas_prune(CasTrainer *trainer);
