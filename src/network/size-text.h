#pragma once

/* A network's kind and size, in plain words. Steps do not count as units here. */

#include "network/network.h"

/* Such as "Cascade". */
const char *cas_kind_label(CasKind kind);

/* Such as "32 units", "3 × 256 units" or "2000 rules". */
char *cas_network_describe_size(const CasNetwork *network);

/* Both, such as "Cascade of 32 units". */
char *cas_network_describe(const CasNetwork *network);
