#pragma once

/* One small tree of thresholds that takes a Newton step on the loss, for all outputs at once. It is
 * only the way to find rules: each of its forks becomes one. */

#include "algorithms/auto/bins.h"
#include "core/random.h"

#define CAS_MAX_LEAVES 32
#define CAS_MAX_RULE_STEPS 8

/* A leaf has no children. The upper child, the next node after the lower, has the codes above
 * `edge`. */
typedef struct {
  int input, edge;
  int lower;
} CasTreeNode;

typedef struct {
  int n_nodes;
  CasTreeNode nodes[2 * CAS_MAX_LEAVES];
  float values[]; /* nodes x outputs; those of leaves count */
} CasTree;

/* Scratch memory. For one thread at a time. */
typedef struct CasTreeGrower CasTreeGrower;

/* `ridge` is added to each leaf's curvature. */
CasTreeGrower *cas_tree_grower_new(const CasBins *bins, int n_outputs, int n_leaves, float ridge);
void cas_tree_grower_free(CasTreeGrower *grower);

/* `slopes` has for each of the bins' rows the slope of each output and then their mean curvature.
 * The tree learns from `rows`, whose order it changes, and its step is cut to `rate`. It is for
 * g_free(). */
CasTree *cas_tree_grow(CasTreeGrower *grower, const float *slopes, int *rows, int n_rows,
                       float rate, CasRandom *random);

/* Adds to the sums (rows x outputs) of the bins' first rows the values of their leaves. */
void cas_tree_add_values(CasTreeGrower *grower, const CasTree *tree, int n_rows, float *sums);
