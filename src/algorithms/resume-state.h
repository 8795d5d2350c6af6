#pragma once

/* Where an algorithm stands, as bytes from which it carries on exactly as it would have. */

#include "algorithms/trainer.h"

struct CasResumeState {
  const CasTrainer *trainer;
  const CasTrained *size; /* a growing algorithm's latest, or NULL */
  int note;               /* whatever else it carries from one size to the next */
  const CasFit *fit;      /* the one phase of an algorithm that has no other, or NULL */
};

GBytes *cas_resume_state_pack(const CasResumeState *state);

/* Restores the trainer, and either `size` and `note` or `fit`. If the bytes do not suit them, the
 * run fails. */
gboolean cas_resume_state_unpack(GBytes *bytes, CasTrainer *trainer, CasTrained *size, int *note,
                             CasFit *fit);
