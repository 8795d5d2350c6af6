#pragma once

/* The shapes that the kernels can be built in. No shape suits every device, so a device tries the
 * likeliest and keeps the fastest. */

#include "compute/backend.h"

/* What a device says of itself. */
typedef struct {
  int vector_width;
  int max_items; /* of a work-group */
  int local_bytes;
  gboolean has_local_memory; /* of its own, and not just a part of global memory */
} CasClTraits;

/* The sizes are the kernels' defines of the same names. */
typedef struct {
  const char *name;
  gboolean is_staged; /* items work together, where otherwise a work-group is one item */
  int width;
  int items, depth, run, team;                       /* narrow */
  int down, across, height, strips, slab, row_items; /* wide; the last, general too */
  int fill; /* a product's depth is split until each compute unit has this many work-groups */
} CasClShape;

/* The path's shapes that the device allows, likeliest first and then NULL; for g_free(). */
const CasClShape **cas_cl_shapes_for(CasPath path, const CasClTraits *traits);

/* NULL if the path has none of that name. */
const CasClShape *cas_cl_shape_find(CasPath path, const char *name);

/* The options of the compiler. */
char *cas_cl_shape_defines(CasPath path, const CasClShape *shape);

/* A shape and its speed, by which work is cut into launches. The speeds change no result. */
typedef struct {
  const CasClShape *shape; /* NULL for the likeliest */
  double speed;            /* multiply-adds a second on the whole device; 0 if unknown */
  double group_speed;      /* the same in one work-group */
  double launch_seconds;   /* that the least launch takes */
} CasClTuning;

/* Speeds that are none, for a narrow shape that is to give each task one work-group, or to spread
 * every step. */
static inline CasClTuning cas_cl_forced_tuning(const CasClShape *shape, gboolean spreads) {
  return (CasClTuning){shape, 1e18, 1e18, spreads ? -1 : 1};
}

/* What a launch is planned to take at most. Desktop drivers reset a GPU after half a second. */
#define CAS_CL_LAUNCH_BUDGET 0.025
