#pragma once

/* Cuts the epochs of some narrow tasks into launches that fill the device and keep to their time
 * budget. How it does so changes no result. */

#include "compute/opencl/shapes.h"
#include "kernels/launch.h"

typedef struct {
  CasLaunch launch;
  int across, down; /* work-groups */
  double seconds;   /* by the tuning's speeds */
} CasPlannedLaunch;

/* The rows of a tile. */
static inline int cas_tile_rows(const CasClShape *shape) {
  return shape->width * shape->items * shape->depth;
}

/* The multiply-adds, or their like, that one row costs a pass. */
double cas_row_work(int n_weights, int n_units);

/* The scratch memory of one of the launch's work-groups. */
gsize cas_scratch_bytes(const CasClShape *shape, const CasLaunch *launch);

/* CasPlannedLaunch, in order. */
GArray *cas_schedule(const CasClTuning *tuning, int compute_units, CasLaunchTask *const *tasks,
                     int n_tasks);
