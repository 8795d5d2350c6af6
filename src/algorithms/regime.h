#pragma once

/* Whether an algorithm learns from all rows at once or in mini-batches, and on which backend. */

#include "algorithms/trainer.h"

#define CAS_SETTING_BATCH_SIZE                                                                     \
  {                                                                                                \
    "batch-size", N_("Batch size"),                                                                \
        N_("Rows for each update; 0 is all of them. Large data gets mini-batches"),                \
        CAS_SETTING_INTEGER, "0", .min = 0, .max = 65536, .batched = "128"                         \
  }

#define CAS_SETTING_FADE                                                                           \
  {                                                                                                \
    "fade", N_("Fading rate"),                                                                     \
        N_("With mini-batches, lower the rate evenly to zero over a phase’s epochs"),              \
        CAS_SETTING_SWITCH, .initial = "true"                                                      \
  }

/* Settles the batch size, and every other setting that was left as "auto". */
void cas_complete_regime(CasSettings *settings, const CasDataset *data);

/* These two need completed settings. */
gboolean cas_uses_batches(const CasSettings *settings);
gboolean cas_needs_wide_backend(const CasSettings *settings, const CasDataset *data);

/* Gives the fit mini-batches if the settings ask for them. */
void cas_choose_batching(CasTrainer *trainer, CasFit *fit, gboolean checks_every_epoch);
