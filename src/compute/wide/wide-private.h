#pragma once

#include "compute/wide/shelf.h"
#include "compute/wide/wide.h"

/* Blocks that are kept between calls and grow as needed. */
typedef enum {
  CAS_SLOT_ONE,
  CAS_SLOT_WEIGHTS,
  CAS_SLOT_STEPS,
  CAS_SLOT_SLOPES,
  CAS_SLOT_GRADIENTS,
  CAS_SLOT_VALUES,
  CAS_SLOT_DERIVATIVES,
  CAS_SLOT_DELTAS,
  CAS_SLOT_OUTPUTS,
  CAS_SLOT_TARGETS,
  CAS_SLOT_TALLIES,
  CAS_SLOT_ORDER,
  CAS_SLOT_CANDIDATES,
  CAS_SLOT_CORRELATIONS,
  CAS_SLOT_SIGNS,
  CAS_N_SLOTS,
} CasSlot;

typedef struct {
  CasBackend base;
  CasMatrixDevice *device;
  CasDepot depot;
  CasShelf inputs[CAS_N_PARTS];
  CasShelf targets[CAS_N_PARTS]; /* unused where the inputs are their own targets */
  float *classes[CAS_N_PARTS];
  CasShelf frozen[CAS_N_PARTS];
  int frozen_groups; /* those that are up to date in `frozen` */
  CasShelf residuals;
  float residual_scale;
  gpointer blocks[CAS_N_SLOTS];
  gsize block_floats[CAS_N_SLOTS];
  CasRowTally *tallies; /* of the latest pass */

  int steps_between_waits;
  int steps_since_wait;
  double step_work; /* rows x weights */
  gint64 waited_at;
} CasWide;

/* A block's contents are lost when it grows. */
CasMatrix cas_wide_slot(CasWide *wide, CasSlot slot, int n_rows, int stride);

/* Call before each step of a pass. FALSE if the run is to stop or the device has failed. */
gboolean cas_wide_goes_on(CasWide *wide);

/* Waits, and says whether the work since the last wait is whole. */
gboolean cas_wide_wait(CasWide *wide);

/* A network on the device, with room for a batch. Each row of `values` holds the nodes before the
 * outputs, with a 1 in front of every group's sources, so that biases ride along in the products.
 */
typedef struct {
  CasWide *wide;
  const CasNetwork *network;
  int frozen_groups;
  int max_rows;
  CasMatrix weights;
  CasMatrix values;
  CasMatrix derivatives; /* as are deltas: the columns of `values` from the first hidden unit on */
  CasMatrix deltas;
  CasMatrix outputs; /* their sums, and then their deltas */
  CasMatrix targets;
  CasMatrix tallies;
} CasSweep;

/* `max_rows` of 0 is the device's choice. The network's weights are copied at the next wait. */
CasSweep cas_sweep_begin(CasWide *wide, const CasNetwork *network, int frozen_groups, int max_rows);

/* The span after `span` in its part; it has no rows past the end. Start from one with none. */
CasSpan cas_sweep_next(const CasSweep *sweep, CasSpan span, int size);

/* Fetches the rows' inputs and frozen units. */
void cas_sweep_load(const CasSweep *sweep, CasSpan span);

/* Computes the live groups before `end_group`. */
void cas_sweep_forward(const CasSweep *sweep, int n_rows, int end_group);

/* Loads, computes and scores the rows, which leaves the outputs' deltas. */
void cas_sweep_score(const CasSweep *sweep, CasSpan span, const CasObjective *objective);

/* Passes a group's deltas back, and returns the product that gives its weights' gradient. Go from
 * the last group down. */
CasProduct cas_sweep_backward(const CasSweep *sweep, int group, int n_rows, float flat_spot);

/* Reads the tallies of a part's rows, waiting for them, and adds them up. `order` may be NULL. */
gboolean cas_sweep_tally(const CasSweep *sweep, CasPart part, const int *order,
                         const CasObjective *objective, CasTally *total);

/* Brings the values of the network's first `n_groups` groups up to date for all rows. */
gboolean cas_wide_freeze(CasWide *wide, const CasNetwork *network, int n_groups);

/* Each makes one pass over the rows, or changes nothing if it is cut short. */
gboolean cas_wide_advance_fit(CasWide *wide, CasFit *fit);
gboolean cas_wide_advance_pool(CasWide *wide, CasPool *pool);
