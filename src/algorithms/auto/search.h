#pragma once

/* Auto's search: lines of candidates grow, round by round, while cross-validation shows a gain. */

#include "algorithms/auto/cv-candidate.h"

#define CAS_N_LINES 3

/* How much a search tries. Large data is searched in the same way with fewer, larger steps. */
typedef struct {
  int first_block, wide_block;
  int linear_epochs, epochs, wide_epochs, finishing_epochs;
  /* The penalties that the linear networks try, evenly spaced on a log scale. */
  int n_strengths;
  double weakest, strongest;
  double first_strength; /* that the first block goes on from; 0 for the linear network's best */
  int patience;          /* rounds without a gain */
} CasSchedule;

typedef struct {
  CasCrossValidation cv;
  CasSchedule schedule;
  GPtrArray *candidates;              /* CasCvCandidate: all that were trained */
  CasCvCandidate *heads[CAS_N_LINES]; /* each line's best at the latest size; NULL once given up */
} CasSearch;

/* Fills an empty search. Returns why the growth ended, unless the run has. */
CasOutcome cas_search_run(CasSearch *search, CasTrainer *trainer, gboolean tries_steps);

/* The candidate with the lowest loss; NULL if none was measured. */
CasCvCandidate *cas_search_best(const CasSearch *search, gboolean linear_only);

void cas_search_clear(CasSearch *search);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasSearch, cas_search_clear)
