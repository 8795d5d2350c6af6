#pragma once

/* Which of the candidates Auto keeps, and in what shares their output sums are added. The shares
 * are fitted to held-out rows and need not add up to 1, which calibrates the probabilities. */

#include "algorithms/auto/cv-candidate.h"

#define CAS_MAX_MEMBERS 6

typedef struct {
  int n_members;
  CasCvCandidate *members[CAS_MAX_MEMBERS + 1]; /* borrowed; the last place is for a trial */
  double shares[CAS_MAX_MEMBERS + 1];
  double loss;
  int max_hidden; /* of all the members' networks together */
} CasBlend;

/* Takes the candidate in if that lowers the loss, and lets go of members that no longer earn their
 * place. Returns the fraction by which the loss fell. `folds` may be the first few of those that
 * the members were scored on. */
double cas_blend_offer(CasBlend *blend, const CasFolds *folds, CasCvCandidate *candidate);

/* The same, but the candidate takes the place of any member of its kind. */
double cas_blend_succeed(CasBlend *blend, const CasFolds *folds, CasCvCandidate *candidate);

CasBlend cas_blend_of_one(CasCvCandidate *candidate);

/* The fraction of the shares that members of that kind have. */
double cas_blend_weight(const CasBlend *blend, CasCandidateKind kind);

/* As from cas_folds_predict(). */
float *cas_blend_sums(const CasBlend *blend, const CasFolds *folds);

/* How many networks a member may send to the committee. */
int cas_blend_seats(const CasBlend *blend, const CasFolds *folds, int member);

/* The members as one network. */
CasNetwork *cas_blend_merge(const CasBlend *blend, const CasFolds *folds);

/* The same of those networks alone that never learnt from one fold. */
CasNetwork *cas_blend_merge_fold(const CasBlend *blend, int fold);
