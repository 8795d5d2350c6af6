#pragma once

/* The networks that a run offers, from small to accurate. Reference-counted, and never changed once
 * shared. */

#include "algorithms/trained.h"

#define CAS_MAX_FRONTIER_POINTS 64

typedef struct {
  CasTrained trained;
  int connections;    /* an encoder's included */
  double loss;        /* on the frontier's held-out rows */
  float *out_of_fold; /* as in CasTrainer; not saved */
  /* For a regression or two classes, the same for every row that a fold scored; not saved. */
  GArray *held_rows;   /* int, counted through the training and then the validation rows; or NULL */
  float *held_outputs; /* values or probabilities */
  gboolean is_kept;    /* when training ended; not saved */
} CasFrontierPoint;

/* Each point has more connections than the one before it, and a lower loss. Only the last may not:
 * the whole committee is listed even where, by chance, a smaller network does better on these rows.
 */
typedef struct {
  GArray *points;     /* CasFrontierPoint */
  int n_rows;         /* held out: the same for every point, and learnt by nothing scored on them */
  double linear_loss; /* of the best linear model, which may not be a point; or NaN */
} CasFrontier;

CasFrontier *cas_frontier_new(void);
CasFrontier *cas_frontier_ref(CasFrontier *frontier);
void cas_frontier_unref(CasFrontier *frontier);

static inline int cas_frontier_length(const CasFrontier *frontier) {
  return (int)frontier->points->len;
}

static inline const CasFrontierPoint *cas_frontier_point(const CasFrontier *frontier, int index) {
  return &g_array_index(frontier->points, CasFrontierPoint, index);
}

/* The largest point with at most that many connections, or -1. */
int cas_frontier_within(const CasFrontier *frontier, int max_connections);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasFrontier, cas_frontier_unref)
