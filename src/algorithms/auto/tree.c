#include "algorithms/auto/tree.h"

#include <math.h>
#include <string.h>

#define MIN_LEAF_ROWS 3

/* A tree sees only some of the inputs, and a fork only some of their edges. That is quicker, and
 * the trees then differ, so that their sum is smoother. */
#define INPUT_SHARE 0.35
#define MIN_INPUTS 3
#define MAX_INPUTS 32
#define TRIED_EDGES 8

/* A node that may still fork. A tally is each output's slope and then the curvature, summed. */
typedef struct {
  int node, depth;
  int first, count; /* its rows */
  float *tallies;   /* one for each bin of each chosen input */
  float gain;
  int input, edge;
} Bud;

struct CasTreeGrower {
  const CasBins *bins;
  int n_outputs;
  int n_leaves;
  float ridge;
  int *inputs; /* those that can be cut; the first `n_chosen` are this tree's */
  int n_inputs, n_chosen;
  gsize *starts; /* of each chosen input's tallies, and then their end */
  float *tallies;
  float *gathered;
  float *totals; /* nodes x tally */
  float *sums;
  int *spare_rows;
  guint8 *leaves; /* one a row */
  /* While a tree grows. */
  CasTree *tree;
  CasRandom *random;
};

CasTreeGrower *cas_tree_grower_new(const CasBins *bins, int n_outputs, int n_leaves, float ridge) {
  CasTreeGrower *grower = g_new(CasTreeGrower, 1);
  *grower = (CasTreeGrower){bins, n_outputs, n_leaves, ridge, .inputs = g_new(int, bins->n_inputs)};
  gsize width = n_outputs + 1;
  gsize n_bins = 1;
  for (int input = 0; input < bins->n_inputs; input++)
    if (bins->n_edges[input] > 0) {
      grower->inputs[grower->n_inputs++] = input;
      n_bins += bins->n_edges[input] + 1;
    }
  grower->n_chosen = MIN(grower->n_inputs,
                         CLAMP((int)ceil(INPUT_SHARE * grower->n_inputs), MIN_INPUTS, MAX_INPUTS));
  grower->starts = g_new(gsize, grower->n_chosen + 1);
  grower->tallies =
      g_new(float, n_leaves *width *MIN(n_bins, (gsize)grower->n_chosen * CAS_MAX_BINS));
  grower->gathered = g_new(float, width * bins->n_learnable);
  grower->totals = g_new(float, width * 2 * CAS_MAX_LEAVES);
  grower->sums = g_new(float, width);
  grower->spare_rows = g_new(int, bins->n_learnable + 1);
  grower->leaves = g_new(guint8, bins->n_rows);
  return grower;
}

void cas_tree_grower_free(CasTreeGrower *grower) {
  g_free(grower->inputs);
  g_free(grower->starts);
  g_free(grower->tallies);
  g_free(grower->gathered);
  g_free(grower->totals);
  g_free(grower->sums);
  g_free(grower->spare_rows);
  g_free(grower->leaves);
  g_free(grower);
}

#define INLINE static inline __attribute__((always_inline))

INLINE void add(float *restrict sum, const float *restrict term, gsize width) {
  for (gsize i = 0; i < width; i++)
    sum[i] += term[i];
}

INLINE void tally_rows(CasTreeGrower *grower, const Bud *bud, const float *slopes, const int *rows,
                       gsize width) {
  float *total = memset(grower->totals + bud->node * width, 0, width * sizeof(float));
  rows += bud->first;
  for (int i = 0; i < bud->count; i++) {
    memcpy(grower->gathered + i * width, slopes + rows[i] * width, width * sizeof(float));
    add(total, slopes + rows[i] * width, width);
  }
  memset(bud->tallies, 0, grower->starts[grower->n_chosen] * sizeof(float));
  /* Two inputs at a time, so that one sum need not wait for the last. */
  for (int c = 0; c < grower->n_chosen; c += 2) {
    int next = MIN(c + 1, grower->n_chosen - 1);
    const guint8 *codes[] = {cas_bins_codes(grower->bins, grower->inputs[c]),
                             cas_bins_codes(grower->bins, grower->inputs[next])};
    float *tallies[] = {bud->tallies + grower->starts[c], bud->tallies + grower->starts[next]};
    for (int i = 0; i < bud->count; i++) {
      add(tallies[0] + codes[0][rows[i]] * width, grower->gathered + i * width, width);
      if (next > c)
        add(tallies[1] + codes[1][rows[i]] * width, grower->gathered + i * width, width);
    }
  }
}

INLINE float worth_of_cut(const float *lower, const float *total, float ridge, gsize width) {
  float below = 0;
  float above = 0;
  for (gsize o = 0; o < width - 1; o++) {
    below += lower[o] * lower[o];
    above += (total[o] - lower[o]) * (total[o] - lower[o]);
  }
  return below / (lower[width - 1] + ridge) + above / (total[width - 1] - lower[width - 1] + ridge);
}

INLINE void find_fork(CasTreeGrower *grower, Bud *bud, gsize width) {
  const float *total = grower->totals + bud->node * width;
  float ridge = grower->ridge;
  float few[2];
  float *lower = width == 2 ? few : grower->sums;
  float whole = worth_of_cut(memset(lower, 0, width * sizeof(float)), total, ridge, width);
  /* Rows are not counted; a share of the curvature stands for them. */
  float least = total[width - 1] * (MIN_LEAF_ROWS - 0.01f) / (float)bud->count;
  bud->gain = 0;
  if (bud->depth == CAS_MAX_RULE_STEPS || bud->count < 2 * MIN_LEAF_ROWS)
    return;
  for (int c = 0; c < grower->n_chosen; c++) {
    const float *tally = bud->tallies + grower->starts[c];
    int n_edges = grower->bins->n_edges[grower->inputs[c]];
    int stride = MAX(n_edges / TRIED_EDGES, 1);
    memset(lower, 0, width * sizeof(float));
    for (int edge = stride > 1 ? cas_random_below(grower->random, stride) : 0, n_added = 0;
         edge < n_edges; edge += stride) {
      for (; n_added <= edge; n_added++, tally += width)
        add(lower, tally, width);
      if (total[width - 1] - lower[width - 1] < least)
        break;
      float gain = lower[width - 1] < least ? 0 : worth_of_cut(lower, total, ridge, width) - whole;
      if (gain > bud->gain) {
        bud->gain = gain;
        bud->input = grower->inputs[c];
        bud->edge = edge;
      }
    }
  }
}

/* Returns how many rows are below the fork; they come first. */
static int part_rows(CasTreeGrower *grower, const Bud *bud, int *rows) {
  const guint8 *codes = cas_bins_codes(grower->bins, bud->input);
  int n_lower = 0;
  rows += bud->first;
  for (int i = 0; i < bud->count; i++) {
    int row = rows[i];
    rows[n_lower] = grower->spare_rows[i - n_lower] = row;
    n_lower += codes[row] <= bud->edge;
  }
  memcpy(rows + n_lower, grower->spare_rows, (bud->count - n_lower) * sizeof(int));
  return n_lower;
}

/* Only the smaller child's rows are tallied; the larger has the rest of its parent's tallies. */
INLINE void fork_bud(CasTreeGrower *grower, Bud *bud, Bud *added, const float *slopes, int *rows,
                     gsize width) {
  CasTree *tree = grower->tree;
  int parent = bud->node;
  int n_lower = part_rows(grower, bud, rows);
  tree->nodes[parent] = (CasTreeNode){bud->input, bud->edge, tree->n_nodes};
  Bud halves[] = {
      {tree->n_nodes, bud->depth + 1, bud->first, .count = n_lower},
      {tree->n_nodes + 1, bud->depth + 1, bud->first + n_lower, .count = bud->count - n_lower}};
  tree->nodes[tree->n_nodes++] = (CasTreeNode){0};
  tree->nodes[tree->n_nodes++] = (CasTreeNode){0};
  int smaller = halves[1].count < halves[0].count;
  halves[smaller].tallies = added->tallies;
  halves[!smaller].tallies = bud->tallies;
  *added = halves[smaller];
  *bud = halves[!smaller];
  tally_rows(grower, added, slopes, rows, width);
  for (gsize i = 0; i < grower->starts[grower->n_chosen]; i++)
    bud->tallies[i] -= added->tallies[i];
  for (gsize i = 0; i < width; i++)
    grower->totals[bud->node * width + i] =
        grower->totals[parent * width + i] - grower->totals[added->node * width + i];
  find_fork(grower, bud, width);
  find_fork(grower, added, width);
}

INLINE void grow(CasTreeGrower *grower, const float *slopes, int *rows, int n_rows, gsize width) {
  CasTree *tree = grower->tree;
  Bud buds[CAS_MAX_LEAVES] = {{.count = n_rows, .tallies = grower->tallies}};
  grower->starts[0] = 0;
  for (int c = 0; c < grower->n_chosen; c++)
    grower->starts[c + 1] =
        grower->starts[c] + width * (grower->bins->n_edges[grower->inputs[c]] + 1);
  for (int b = 1; b < grower->n_leaves; b++)
    buds[b].tallies = grower->tallies + b * grower->starts[grower->n_chosen];
  tree->n_nodes = 1;
  tree->nodes[0] = (CasTreeNode){0};
  tally_rows(grower, buds, slopes, rows, width);
  find_fork(grower, buds, width);
  for (int n_buds = 1; n_buds < grower->n_leaves; n_buds++) {
    Bud *best = buds;
    for (Bud *bud = buds; bud < buds + n_buds; bud++)
      best = bud->gain > best->gain ? bud : best;
    if (best->gain <= 0)
      break;
    fork_bud(grower, best, buds + n_buds, slopes, rows, width);
  }
}

CasTree *cas_tree_grow(CasTreeGrower *grower, const float *slopes, int *rows, int n_rows,
                       float rate, CasRandom *random) {
  gsize n_outputs = grower->n_outputs;
  CasTree *tree = g_malloc(sizeof *tree + n_outputs * 2 * grower->n_leaves * sizeof(float));
  cas_random_shuffle(random, grower->inputs, grower->n_inputs);
  grower->tree = tree;
  grower->random = random;
  /* A constant width lets the compiler fit the loops to the commonest case. */
  if (n_outputs == 1)
    grow(grower, slopes, rows, n_rows, 2);
  else
    grow(grower, slopes, rows, n_rows, n_outputs + 1);
  for (gsize node = 0; node < (gsize)tree->n_nodes; node++) {
    const float *total = grower->totals + node * (n_outputs + 1);
    for (gsize o = 0; o < n_outputs; o++)
      tree->values[node * n_outputs + o] = -rate * total[o] / (total[n_outputs] + grower->ridge);
  }
  return tree;
}

/* A pass over all rows for each fork, which vectorises, beats following each row's own path. */
void cas_tree_add_values(CasTreeGrower *grower, const CasTree *tree, int n_rows, float *sums) {
  guint8 *restrict leaves = memset(grower->leaves, 0, n_rows);
  for (guint8 node = 0; node < (guint8)tree->n_nodes; node++) {
    guint8 lower = (guint8)tree->nodes[node].lower;
    guint8 edge = (guint8)tree->nodes[node].edge;
    const guint8 *restrict codes = cas_bins_codes(grower->bins, tree->nodes[node].input);
    for (int row = 0; lower > 0 && row < n_rows; row++) {
      guint8 child = lower + (codes[row] > edge);
      leaves[row] = leaves[row] == node ? child : leaves[row];
    }
  }
  gsize n_outputs = grower->n_outputs;
  for (gsize row = 0; row < (gsize)n_rows; row++)
    if (n_outputs == 1)
      sums[row] += tree->values[leaves[row]];
    else
      add(sums + row * n_outputs, tree->values + leaves[row] * n_outputs, n_outputs);
}
