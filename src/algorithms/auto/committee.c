#include "algorithms/auto/committee.h"

#include "network/trim.h"

/* A further seat must lower the loss by this fraction, since it makes the network larger. */
#define MIN_SEAT_GAIN 0.001

static gsize count_sums(const CasFolds *folds) {
  return (gsize)cas_folds_n_rows(folds) * folds->held->n_outputs;
}

CasCommittee cas_committee_of_one(const CasFolds *folds, CasJury *jury) {
  return (CasCommittee){
      1, {jury}, {1}, 1, g_memdup2(jury->sums, count_sums(folds) * sizeof(float)), jury->loss};
}

void cas_committee_clear(CasCommittee *committee) {
  g_clear_pointer(&committee->sums, g_free);
}

static void blend(const CasFolds *folds, const float *sums, const CasJury *jury, float share,
                  float *blended) {
  for (gsize i = 0; i < count_sums(folds); i++)
    blended[i] = (1 - share) * sums[i] + share * jury->sums[i];
}

static void give_seat(CasCommittee *committee, CasJury *jury, float share) {
  int place = committee->n_juries;
  for (int j = 0; j < committee->n_juries; j++) {
    committee->shares[j] *= 1 - share;
    place = committee->juries[j] == jury ? j : place;
  }
  committee->juries[place] = jury;
  committee->shares[place] += share;
  committee->n_juries = MAX(committee->n_juries, place + 1);
}

CasCommittee cas_committee_most_accurate(const CasFolds *folds, const GPtrArray *juries) {
  CasCommittee committee = {
      .n_networks = folds->count, .sums = g_new0(float, count_sums(folds)), .loss = INFINITY};
  g_autofree float *blended = g_new(float, count_sums(folds));
  for (int seat = 1; seat <= CAS_MAX_SEATS; seat++) {
    CasJury *best = NULL;
    double needed = (1 - MIN_SEAT_GAIN) * committee.loss;
    for (guint j = 0; j < juries->len; j++) {
      CasJury *jury = juries->pdata[j];
      if (!isfinite(jury->loss))
        continue;
      blend(folds, committee.sums, jury, 1.0f / (float)seat, blended);
      double loss = cas_folds_loss(folds, blended);
      if (loss < needed) {
        best = jury;
        committee.loss = needed = loss;
      }
    }
    if (!best)
      break;
    blend(folds, committee.sums, best, 1.0f / (float)seat, committee.sums);
    give_seat(&committee, best, 1.0f / (float)seat);
  }
  return committee;
}

/* The steps, which all members share, then one group for each level of the members' blocks. */
static CasNetwork *lay_out(const CasCommittee *committee) {
  const CasNetwork *first = committee->juries[0]->networks[0];
  CasNetwork *merged = cas_network_new(first->n_inputs, first->n_outputs);
  for (int j = 0; j < committee->n_juries && merged->n_groups == 0; j++)
    if (committee->juries[j]->recipe->has_steps) {
      const CasNetwork *member = committee->juries[j]->networks[0];
      cas_network_add_group(merged, member->groups->n_units, member->groups->activation, 0,
                            member->n_inputs);
      memcpy(merged->weights, member->weights, merged->n_weights * sizeof(float));
    }
  for (int level = 0;; level++) {
    int n_units = 0;
    CasActivation activation = CAS_ACTIVATION_SIGMOID;
    for (int j = 0; j < committee->n_juries; j++) {
      const CasNetwork *member = committee->juries[j]->networks[0];
      int g = level + committee->juries[j]->recipe->has_steps;
      if (g < member->n_groups - 1) {
        n_units += committee->n_networks * member->groups[g].n_units;
        activation = member->groups[g].activation;
      }
    }
    if (n_units == 0)
      break;
    cas_network_add_group(merged, n_units, activation, 0, merged->n_nodes);
  }
  cas_network_add_group(merged, first->n_outputs, first->groups[first->n_groups - 1].activation, 0,
                        merged->n_nodes);
  return merged;
}

/* `vacancies` has the next free node of each level. */
static void add_member(CasNetwork *merged, const CasNetwork *member, int first_group, float share,
                       int *vacancies) {
  g_autofree int *places = g_new0(int, member->n_nodes);
  for (int node = 0; node < member->groups[first_group].first_node; node++)
    places[node] = node;
  for (int g = first_group; g < member->n_groups; g++) {
    const CasGroup *group = &member->groups[g];
    gboolean are_outputs = g == member->n_groups - 1;
    for (int node = group->first_node; node < group->first_node + group->n_units; node++) {
      places[node] =
          are_outputs ? node + merged->n_nodes - member->n_nodes : vacancies[g - first_group]++;
      const float *from = cas_network_weights_into(member, node);
      float *into = cas_network_weights_into(merged, places[node]);
      for (int s = -1; s < group->n_sources; s++)
        into[s < 0 ? 0 : 1 + places[s]] += (are_outputs ? share : 1) * from[1 + s];
    }
  }
}

CasNetwork *cas_committee_merge(const CasCommittee *committee) {
  g_autoptr(CasNetwork) merged = lay_out(committee);
  gboolean has_steps = FALSE;
  for (int j = 0; j < committee->n_juries; j++)
    has_steps |= committee->juries[j]->recipe->has_steps;
  g_autofree int *vacancies = g_new0(int, merged->n_groups);
  for (int g = has_steps; g < merged->n_groups; g++)
    vacancies[g - has_steps] = merged->groups[g].first_node;
  for (int j = 0; j < committee->n_juries; j++)
    for (int f = 0; f < committee->n_networks; f++)
      add_member(merged, committee->juries[j]->networks[f], committee->juries[j]->recipe->has_steps,
                 committee->shares[j] / (float)committee->n_networks, vacancies);
  return cas_network_trim(merged);
}
