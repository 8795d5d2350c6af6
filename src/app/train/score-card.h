#pragma once

#include "app/session/playback.h"

#include <adwaita.h>

/* A finished run's score beside its baseline, what speaks against it, and what it is a score of. */
G_DECLARE_FINAL_TYPE(CasScoreCard, cas_score_card, CAS, SCORE_CARD, AdwBin)

/* NULL, or a run that has not finished, hides the card. */
void cas_score_card_show(CasScoreCard *self, CasPlayback *playback);
