#pragma once

/* Which of the candidates Auto keeps, and the one cascade that stands for them. */

#include "algorithms/auto/cv-candidate.h"

#define CAS_MAX_SEATS 4

typedef struct {
  int n_candidates;
  CasCvCandidate *candidates[CAS_MAX_SEATS]; /* borrowed */
  float shares[CAS_MAX_SEATS];
  int n_networks; /* that each candidate sends */
  float *sums;    /* the candidates', weighted */
  double loss;
} CasSelection;

/* `candidates` are CasCvCandidate, at least one with a finite loss. Seats go, one at a time, to the
 * candidate that lowers the loss most; one may hold several. */
CasSelection cas_selection_most_accurate(const CasFolds *folds, const GPtrArray *candidates);

/* One network of a candidate. */
CasSelection cas_selection_of_one(const CasFolds *folds, CasCvCandidate *candidate);

/* The cascade whose output sums are the weighted mean of the networks'. */
CasNetwork *cas_selection_merge(const CasSelection *selection);

void cas_selection_clear(CasSelection *selection);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasSelection, cas_selection_clear)
