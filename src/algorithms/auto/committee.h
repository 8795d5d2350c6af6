#pragma once

/* Which of the juries Auto keeps, and the one cascade that stands for them. */

#include "algorithms/auto/jury.h"

#define CAS_MAX_SEATS 4

typedef struct {
  int n_juries;
  CasJury *juries[CAS_MAX_SEATS]; /* borrowed */
  float shares[CAS_MAX_SEATS];
  int n_networks; /* that each jury sends */
  float *sums;    /* the juries', weighted */
  double loss;
} CasCommittee;

/* `juries` are CasJury, at least one with a finite loss. Seats go, one at a time, to the jury that
 * lowers the loss most; one may hold several. */
CasCommittee cas_committee_most_accurate(const CasFolds *folds, const GPtrArray *juries);

/* One network of a jury. */
CasCommittee cas_committee_of_one(const CasFolds *folds, CasJury *jury);

/* The cascade whose output sums are the weighted mean of the networks'. */
CasNetwork *cas_committee_merge(const CasCommittee *committee);

void cas_committee_clear(CasCommittee *committee);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasCommittee, cas_committee_clear)
