#pragma once

/* What a wide backend keeps between calls, and how it paces a device that queues its work. */

#include "compute/wide/row-buffer.h"

/* Networks grow a unit at a time, so a slot has one spare float for every so many. */
#define CAS_SLOT_SPARE 8

/* Blocks on the device that grow as needed. */
typedef enum {
  CAS_SLOT_ONE,
  CAS_SLOT_WEIGHTS,
  CAS_SLOT_STEPS,
  CAS_SLOT_SLOPES,
  CAS_SLOT_RATES,
  CAS_SLOT_PENALTIES,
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
  CAS_SLOT_OUTPUT_WEIGHTS,
  CAS_N_SLOTS,
} CasSlot;

typedef struct {
  CasBackend base;
  CasMatrixDevice *device;
  CasStaging staging;
  int first_row[CAS_N_PARTS + 1]; /* the last is the number of rows */
  CasRowBuffer inputs[CAS_N_PARTS];
  CasRowBuffer targets[CAS_N_PARTS]; /* of no width where the inputs are their own targets */
  float *classes;                    /* each row's, or NULL in a regression */
  CasRowBuffer frozen[CAS_N_PARTS];
  int frozen_groups; /* those that are up to date in `frozen` */
  CasRowBuffer residuals;
  float residual_scale;
  gpointer blocks[CAS_N_SLOTS];
  gsize block_floats[CAS_N_SLOTS];
  CasRowTally *tallies; /* one for each place of the latest span */
  GArray *columns;      /* int: the latest sweep's column for each node */
  const CasFit *kept;   /* whose state the slots hold, after that many epochs; only compared */
  int kept_epoch;

  int steps_between_waits;
  int steps_since_wait;
  double step_work; /* rows x weights */
  gint64 waited_at;
} CasWide;

/* A block's contents are lost when it grows. */
CasMatrix cas_wide_slot(CasWide *wide, CasSlot slot, int n_rows, int stride);

/* Queues a copy of `count` floats or ints into a slot, and returns its block; NULL for NULL. */
gpointer cas_wide_upload(CasWide *wide, CasSlot slot, const void *values, int count);

static inline void cas_wide_multiply(CasWide *wide, CasProduct product) {
  wide->device->class->multiply(wide->device, &product);
}

/* Call before each step of a pass. FALSE if the run is to stop or the device has failed. */
gboolean cas_wide_goes_on(CasWide *wide);

/* Waits, and says whether the work since the last wait is whole. */
gboolean cas_wide_wait(CasWide *wide);
