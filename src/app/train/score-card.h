#pragma once

#include "run/run.h"

#include <adwaita.h>

/* A finished run's score beside its baseline, what speaks against it, and what it is a score of. */
G_DECLARE_FINAL_TYPE(CasScoreCard, cas_score_card, CAS, SCORE_CARD, AdwBin)

/* NULL hides the card. */
void cas_score_card_show(CasScoreCard *self, CasRun *run);
