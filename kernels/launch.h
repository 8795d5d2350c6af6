/* What the host tells the narrow kernel. This file is both C and OpenCL C. */
#ifndef CAS_LAUNCH_H
#define CAS_LAUNCH_H

#ifndef __OPENCL_VERSION__
#include "kernels/stopping.h"
#endif

/* The floats of a CasMeasures, which follow a task's sums. */
#define CAS_N_TALLIES 9

/* Where a run's rows lie in the device's arena, in vectors of rows. A column holds the training,
 * validation and test rows, each part padded with zeros to whole tiles. */
typedef struct {
  int n_inputs;
  int n_outputs;
  int classify;
  int n_rows[3];
  int first_tile[4];
  unsigned int stride; /* from one column to the next */
  unsigned int inputs; /* followed by the targets, and by one column of the rows' folds */
  unsigned int frozen;
  unsigned int residuals;
} CasLayout;

/* After its groups a task has these floats, where W is its number of weights. */
typedef enum {
  /* W each of weights, steps, slopes and best weights. If it `has_factors`, W factors on the
   * penalties and W on the rates. Then room for its checks. */
  CAS_TASK_FIT,
  /* W each of weights, steps and slopes. Each candidate's correlations, their energies, and each
   * one's output weights. Each residual's mean, and the factor on them all. */
  CAS_TASK_SEARCH,
  /* W weights of the outputs. It gives each residual's total, and then each one's squares. */
  CAS_TASK_RESIDUALS,
  /* W weights of one group, whose values it caches. */
  CAS_TASK_FREEZE,
} CasTaskKind;

/* A network's live groups, or a candidate pool as a single group. Its groups follow it in memory,
 * with first_weight counted from its own weights. */
typedef struct {
  int kind; /* CasTaskKind */
  CasLayout layout;
  CasPlan plan;
  CasPhase phase;
  int passes; /* that are left of this call */
  int n_groups;
  int first_live; /* earlier nodes are cached */
  int n_nodes;
  int n_weights;
  int n_sums; /* that a pass adds up, besides the tallies */
  /* Tile t adds to set t mod n_sets of the sums, and the sets are added in order. So the result is
   * the same however the tiles are dealt out. */
  int n_sets;
  unsigned int first_sum;
  int has_factors;
  int fading_epochs;
  int fits_residuals;
  int n_checks;
} CasLaunchTask;

/* The steps of an epoch, as bits. */
enum { CAS_STEP_PASS = 1, CAS_STEP_GATHER = 2, CAS_STEP_FINISH = 4, CAS_ALL_STEPS = 7 };

/* Row y of the work-groups has task first_task + y, and shares out its tiles or its sums. With
 * CAS_STEP_FINISH a row is one work-group. */
typedef struct {
  int steps;
  int passes;
  int first_task;
  int first_tile, end_tile;
  int scratch_columns;  /* in each of a work-group's three arrays */
  int scratch_partials; /* the floats that follow them */
} CasLaunch;

#endif
