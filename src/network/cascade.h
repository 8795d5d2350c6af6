#pragma once

#include "network/network.h"

/* A cascade: one group a hidden unit or block of units, each fed by all layers before its own, then
 * the outputs. */

/* No hidden unit yet; all weights zero. */
CasNetwork *cas_cascade_new(int n_inputs, int n_outputs, CasActivation output_activation);

/* The number of weights into the next hidden unit, bias included. */
int cas_cascade_fan_in(const CasNetwork *cascade);

/* The same for a unit that joins the deepest layer, and so is not fed by it. */
int cas_cascade_sibling_fan_in(const CasNetwork *cascade);

/* A copy with a block of units that are fed by the first fan_in - 1 nodes. incoming: units x
 * fan_in; outgoing: outputs x units. */
CasNetwork *cas_cascade_grow_block(const CasNetwork *cascade, int n_units, int fan_in,
                                   CasActivation activation, const float *incoming,
                                   const float *outgoing);

/* The same with any group over a range, as cas_network_add() takes it; `incoming` has its stride.
 * In both, the earlier groups and the outputs keep their memories. */
CasNetwork *cas_cascade_grow_group(const CasNetwork *cascade, CasGroup added, const float *incoming,
                                   const float *outgoing);

/* The first node of the newest unit or block. */
int cas_cascade_first_newest(const CasNetwork *cascade);

/* Casper's regions: into the newest unit or block, from it to the outputs, and all the rest. */
typedef enum { CAS_REGION_L1, CAS_REGION_L2, CAS_REGION_L3, CAS_N_REGIONS } CasRegion;

/* The region of the weight from `source` (-1 for the bias) into `node`. */
CasRegion cas_cascade_region(const CasNetwork *cascade, int source, int node);
