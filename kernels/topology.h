/* The shape of a network. This file is both C and OpenCL C. */
#ifndef CAS_TOPOLOGY_H
#define CAS_TOPOLOGY_H

#ifndef CAS_ACTIVATIONS_H
#include "activations.h"
#endif

/* As a `first_source`: each unit has sources of its own, which the network lists. */
#define CAS_LISTED (-1)

/* What a unit keeps from the earlier steps of a sequence. Only hidden units have loops, and only
 * outputs that are all in one group take means. */
typedef enum {
  CAS_MEMORY_NONE,
  CAS_MEMORY_LOOP, /* it has one more weight, its last, on its own value of the step before */
  CAS_MEMORY_MEAN, /* its activation takes the mean of its sums over the steps so far */
} CasMemory;

/* Units that share their sources. Their weights are n_units rows of: bias, the sources, and any
 * loop. */
typedef struct {
  int first_node;
  int n_units;
  int first_source;
  int n_sources;
  int first_weight;
  int activation; /* CasActivation */
  int memory;     /* CasMemory */
} CasGroup;

/* The number of weights into each unit. */
static inline int cas_group_stride(CasGroup group) {
  return 1 + group.n_sources + (group.memory == CAS_MEMORY_LOOP);
}

#endif
