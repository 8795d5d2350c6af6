#pragma once

#include "network/network.h"

/* One masked cascade for several with the same inputs and outputs. Its output sums are the members'
 * in the given shares or, if it `averages_values`, its outputs are. Members that start with the
 * same group of hidden units, weights and all, share it. */
CasNetwork *cas_committee_merge(CasNetwork *const *networks, const float *shares, int n_members,
                                gboolean averages_values);
