#pragma once

/* What a network is made of: its kind and, for a committee, the members that were merged. */

#include "network/network.h"

/* Untranslated names, in the order of CasKind and NULL-terminated. */
extern const char *const cas_kind_ids[];

/* It needs no weights. Rules are listed groups of logistic units. */
CasKind cas_network_kind(const CasNetwork *network);

/* One of a committee's members as a masked network of its own, with any group that it shares. The
 * members pool the outputs' biases and their weights from inputs and shared units, so each gets the
 * mean of those. In their shares, the members' output sums add up to the committee's. */
CasNetwork *cas_network_member(const CasNetwork *committee, int index);
