#include "algorithms/auto/selection.h"

#include "algorithms/committee.h"

/* A further seat must lower the loss by this fraction, since it makes the network larger. */
#define MIN_SEAT_GAIN 0.001

static gsize count_sums(const CasFolds *folds) {
  return (gsize)cas_folds_n_rows(folds) * folds->held->n_outputs;
}

CasSelection cas_selection_of_one(const CasFolds *folds, CasCvCandidate *candidate) {
  return (CasSelection){1,
                        {candidate},
                        {1},
                        1,
                        g_memdup2(candidate->sums, count_sums(folds) * sizeof(float)),
                        candidate->loss};
}

void cas_selection_clear(CasSelection *selection) {
  g_clear_pointer(&selection->sums, g_free);
}

static void blend(const CasFolds *folds, const float *sums, const CasCvCandidate *candidate,
                  float share, float *blended) {
  for (gsize i = 0; i < count_sums(folds); i++)
    blended[i] = (1 - share) * sums[i] + share * candidate->sums[i];
}

static void give_seat(CasSelection *selection, CasCvCandidate *candidate, float share) {
  int place = selection->n_candidates;
  for (int j = 0; j < selection->n_candidates; j++) {
    selection->shares[j] *= 1 - share;
    place = selection->candidates[j] == candidate ? j : place;
  }
  selection->candidates[place] = candidate;
  selection->shares[place] += share;
  selection->n_candidates = MAX(selection->n_candidates, place + 1);
}

CasSelection cas_selection_most_accurate(const CasFolds *folds, const GPtrArray *candidates) {
  CasSelection selection = {
      .n_networks = folds->count, .sums = g_new0(float, count_sums(folds)), .loss = INFINITY};
  g_autofree float *blended = g_new(float, count_sums(folds));
  for (int seat = 1; seat <= CAS_MAX_SEATS; seat++) {
    CasCvCandidate *best = NULL;
    double needed = (1 - MIN_SEAT_GAIN) * selection.loss;
    for (guint j = 0; j < candidates->len; j++) {
      CasCvCandidate *candidate = candidates->pdata[j];
      if (!isfinite(candidate->loss))
        continue;
      blend(folds, selection.sums, candidate, 1.0f / (float)seat, blended);
      double loss = cas_folds_loss(folds, blended);
      if (loss < needed) {
        best = candidate;
        selection.loss = needed = loss;
      }
    }
    if (!best)
      break;
    blend(folds, selection.sums, best, 1.0f / (float)seat, selection.sums);
    give_seat(&selection, best, 1.0f / (float)seat);
  }
  return selection;
}

CasNetwork *cas_selection_merge(const CasSelection *selection) {
  CasNetwork *members[CAS_MAX_SEATS * CAS_N_FOLDS];
  float shares[CAS_MAX_SEATS * CAS_N_FOLDS];
  int count = 0;
  for (int c = 0; c < selection->n_candidates; c++)
    for (int f = 0; f < selection->n_networks; f++, count++) {
      members[count] = selection->candidates[c]->networks[f];
      shares[count] = selection->shares[c] / (float)selection->n_networks;
    }
  return cas_committee_merge(members, shares, count, FALSE);
}
