#pragma once

#include "network/network.h"

/* One trimmed network for several with the same inputs and outputs, side by side. Its output sums
 * are the members' in the given shares or, if it `averages_values`, its outputs are. The shares
 * need not add up to 1, and a member whose share is 0 is left out. Members that start with the same
 * group of hidden units, weights and all, share it. A committee among them brings its members. */
CasNetwork *cas_committee_merge(CasNetwork *const *networks, const float *shares, int n_members,
                                gboolean averages_values);
