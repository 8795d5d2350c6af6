#pragma once

/* A chunk of rows on its way through a network and back, as matrix products. */

#include "compute/wide/state.h"

/* A network on the device, with room for `max_rows` rows. It borrows the network and the backend's
 * slots, so one sweep is in use at a time.
 *
 * A row of `values` is a 1 and then the nodes. Another 1 stands before a group's first source
 * wherever it parts no group's units or sources, so that the biases ride along in the product; the
 * other groups take a second product for theirs. Inputs and frozen units are never parted. */
typedef struct {
  CasWide *wide;
  const CasNetwork *network;
  int frozen_groups;
  int max_rows;
  /* The outputs are several groups, which may feed one another, so they run like hidden units. */
  gboolean has_split_outputs;
  CasMatrix weights;
  CasMatrix values;
  CasMatrix derivatives; /* as are deltas: the columns of `values` after the inputs */
  CasMatrix deltas;
  CasMatrix outputs; /* their sums, and then their deltas */
  CasMatrix targets;
  CasMatrix tallies; /* one for each place of the span */
} CasSweep;

/* `max_rows` of 0 is the device's choice. Unless the device `has_weights` from the last
 * sweep, the network's are copied at the next wait. */
CasSweep cas_sweep_resume(CasWide *wide, const CasNetwork *network, int frozen_groups, int max_rows,
                          gboolean has_weights);

static inline CasSweep cas_sweep_begin(CasWide *wide, const CasNetwork *network,
                                       int frozen_groups) {
  return cas_sweep_resume(wide, network, frozen_groups, 0, FALSE);
}

/* Moves `chunk`, which starts as {0}, on through `span`. FALSE at the end, or if the run stops. */
gboolean cas_sweep_next(const CasSweep *sweep, CasSpan span, CasSpan *chunk);

/* Fetches the rows' inputs and frozen units. */
void cas_sweep_load(const CasSweep *sweep, CasSpan chunk);

/* Computes the live groups before `end_group`. */
void cas_sweep_forward(const CasSweep *sweep, int n_rows, int end_group);

/* Loads, computes and scores the rows, which leaves the outputs' deltas. */
void cas_sweep_score(const CasSweep *sweep, CasSpan chunk, const CasObjective *objective);

/* After scoring: passes the deltas back, and makes the products that give the live weights'
 * gradient. `pattern` has all of their plan but the shape, and the blocks that lie like weights. */
void cas_sweep_backward(const CasSweep *sweep, int n_rows, const CasObjective *objective,
                        const CasProduct *pattern);

/* Waits for the tallies of a span that has been scored, and leaves them in the backend's. */
gboolean cas_sweep_read_tallies(const CasSweep *sweep, CasSpan span);
