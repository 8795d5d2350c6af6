/* What the host tells a kernel. This file is both C and OpenCL C. */
#ifndef CAS_LAUNCH_H
#define CAS_LAUNCH_H

#ifndef __OPENCL_VERSION__
#include "kernels/stopping.h"
#endif

#define CAS_MAX_LOCAL_SIZE 256

/* The floats of a CasMeasures, which follow a work-group's sums. */
#define CAS_N_TALLIES 9

/* Rows are kept four to a float4, a quad. A column is the quads of the training, validation and
 * test rows, each part padded with zeros to a whole quad. The targets' columns are followed by one
 * of the rows' folds. */
typedef struct {
  int n_outputs;
  int classify;
  int n_rows[3];
  int first_quad[4];   /* the last is a column's length */
  int n_slices;        /* work-groups that share one task's rows */
  int scratch_columns; /* columns in each of a work-group's three scratch arrays */
  int sums_stride;     /* floats from one work-group's sums to the next's */
} CasLayout;

/* A network's live groups, or a candidate pool as a single group. */
typedef struct {
  CasPlan plan;
  CasPhase phase;
  int first_group; /* in the group table, where first_weight counts from this task's weights */
  int n_groups;
  int first_live; /* earlier nodes are cached */
  int n_nodes;
  int n_weights;
  /* In the value array: n_weights each of weights, steps and slopes; then a pool's correlations and
   * energies, or a fit's best weights and, if it `has_factors`, the factors on each weight's
   * penalties and on its rate. */
  int first_value;
  int has_factors;
  int fading_epochs;
  int fits_residuals;
  int is_standardised;
  int first_check;
  int n_checks;
} CasLaunchTask;

#endif
