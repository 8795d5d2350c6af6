#pragma once

/* What the lines of Auto's search share: the folds, the candidates so far, and their blend. */

#include "algorithms/auto/blend.h"

typedef struct {
  CasCrossValidation cv;
  GPtrArray *candidates; /* CasCvCandidate: all that were trained */
  CasBlend blend;
} CasSearch;

/* On failure the run has ended. `reserve` is the share of any time budget that is left for others.
 */
gboolean cas_search_init(CasSearch *search, CasTrainer *trainer, const CasEffort *effort,
                         double reserve);
void cas_search_clear(CasSearch *search);

/* Takes the candidate, and returns it. */
CasCvCandidate *cas_search_add(CasSearch *search, CasCvCandidate *candidate);

/* Tells the observer that a size has been trained. */
gboolean cas_search_show(CasSearch *search, const CasCvCandidate *candidate);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasSearch, cas_search_clear)
