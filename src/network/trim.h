#pragma once

/* Taking out of a network what does nothing. */

#include "network/network.h"

/* The same function with a mask: connections of weight zero go, a hidden unit that nothing feeds
 * moves into the biases of those it fed, and one that feeds nothing goes. */
CasNetwork *cas_network_trim(const CasNetwork *network);

/* A copy in which connections of weight zero are masked. Every unit stays. */
CasNetwork *cas_network_mask_zeros(const CasNetwork *network);

/* For each node, whether any unit has a connection from it. For g_free(). */
gboolean *cas_network_used_nodes(const CasNetwork *network);

/* The same for one node. */
gboolean cas_network_uses_node(const CasNetwork *network, int node);

/* The value of every unit, hidden ones first, for each row. For g_free(). */
float *cas_network_unit_values(const CasNetwork *network, const float *inputs, int n_rows);

/* The same along sequences, as in cas_network_predict_steps(). */
float *cas_network_unit_states(const CasNetwork *network, const float *inputs, const guint8 *starts,
                               int n_rows);
