#pragma once

/* The general path's operations on the CPU. ops.c is built once an instruction set. */

#include "compute/column-device.h"

/* A slice's number of steps is a multiple of this. */
#define CAS_STEP_MULTIPLE 4

/* Whole sequences, laid end to end in each lane of the vectors: a column is `n_steps` vectors, and
 * the step before a row lies in the same lane of the vector before. Spare places start a sequence
 * and are not scored. */
typedef struct {
  int n_steps;
  float *kept;
  /* Instead, one long sequence that has too little company lies across the lanes, in order. */
  gboolean is_across;
} CasTracks;

/* The vectors from one column to the next. The spare one keeps columns out of each other's sets in
 * the cache. */
static inline gsize cas_tracks_stride(int n_steps) {
  return (gsize)n_steps + 1;
}

typedef struct {
  int lanes;
  /* Adds to the sums. `scratch` has room for the program's other columns. */
  void (*run)(const CasProgram *program, const CasStretch *stretch, const CasTracks *tracks,
              float *scratch, float *sums);
} CasOpLoops;
