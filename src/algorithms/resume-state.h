#pragma once

/* Where an algorithm stands, as bytes from which it carries on exactly as it would have. */

#include "algorithms/trainer.h"

GBytes *cas_resume_state_pack(const CasResumeState *state);

/* These restore the trainer from its `resume_from`, and fail the run if that does not suit. The
 * first is for a growing algorithm that has one. The second is for the only fit of a run, and also
 * has the trainer mark places in it. */
gboolean cas_resume_growth(CasTrainer *trainer, CasTrained *size, int *note);
gboolean cas_resume_only_fit(CasTrainer *trainer, CasFit *fit);

/* The same for a search whose training all goes through cas_trainer_advance_together(). It calls
 * this first, and then starts from its beginning; see journal.h. */
gboolean cas_resume_by_journal(CasTrainer *trainer);
