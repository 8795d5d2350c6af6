/* Rows go through in blocks, with a node's values side by side. Each row's sums are taken in the
 * same order, so its outputs do not depend on the rows that come with it. */
#include "network/forward.h"

#include "network/vector.h"

#include <math.h>
#include <string.h>

#define VECS 2
#define BLOCK (VECS * CAS_LANES)
/* Units that are summed together, in registers. */
#define TILE (CAS_LANES == 16 ? 8 : 6)
/* A long sum is taken in parts, whose sources stay in the cache, and whose rounding stays small. */
#define PART 256
#define EACH(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < (count); i++) /* NOLINT */

typedef union {
  Vec v[VECS];
  float rows[BLOCK];
} Column;

/* Some of the weights into some neighbouring units. */
typedef struct {
  const float *weights;
  const int *sources; /* beside the weights, for a listed group */
  gsize stride;       /* from unit to unit */
  int count;
  const Column *nodes; /* for a range, from the first of these sources on */
  Column *sums;
} Span;

VEC_INLINE void add_tile(const Span *span, gsize unit, int n_units, gboolean is_listed) {
  Column sums[TILE];
  EACH (u, n_units)
    EACH (v, VECS)
      sums[u].v[v] = splat(0);
  for (int s = 0; s < span->count; s++)
    EACH (u, n_units) {
      gsize w = (unit + u) * span->stride + s;
      const Column *source = span->nodes + (is_listed ? span->sources[w] : s);
      EACH (v, VECS)
        sums[u].v[v] += span->weights[w] * source->v[v];
    }
  EACH (u, n_units)
    EACH (v, VECS)
      span->sums[unit + u].v[v] += sums[u].v[v];
}

VEC_INLINE void add_span(const Span *span, int n_units, gboolean is_listed) {
  int tile = is_listed ? 4 : TILE;
  int unit = 0;
  for (; unit + tile <= n_units; unit += tile)
    add_tile(span, unit, tile, is_listed);
  for (; unit + 2 <= n_units; unit += 2)
    add_tile(span, unit, 2, is_listed);
  if (unit < n_units)
    add_tile(span, unit, 1, is_listed);
}

/* A steep step's bias cancels nearly all of its product, which therefore must not be rounded. */
static void sum_one_source(const float *weights, const Column *source, Column *sum) {
  for (int r = 0; r < BLOCK; r++)
    sum->rows[r] = (float)(weights[0] + (double)weights[1] * source->rows[r]);
}

static void sum_units(const CasNetwork *network, const CasGroup *group, int first, int n_units,
                      Column *nodes) {
  gsize stride = cas_group_stride(*group);
  gsize bias = group->first_weight + (first - group->first_node) * stride;
  const float *weights = network->weights + bias;
  for (int u = 0; u < n_units; u++)
    if (group->n_sources == 1)
      sum_one_source(weights + u * stride, nodes + cas_network_source(network, group, first + u, 0),
                     nodes + first + u);
    else
      EACH (v, VECS)
        nodes[first + u].v[v] = splat(weights[u * stride]);

  for (int s = 0; group->n_sources > 1 && s < group->n_sources; s += PART) {
    Span span = {weights + 1 + s, NULL,         stride, MIN(PART, group->n_sources - s),
                 nodes,           nodes + first};
    if (group->first_source == CAS_LISTED) {
      span.sources = network->sources + bias + 1 + s;
      add_span(&span, n_units, TRUE);
    } else {
      span.nodes += group->first_source + s;
      add_span(&span, n_units, FALSE);
    }
  }
}

#define ACTIVATE(name, ...)                                                                        \
  case CAS_ACTIVATION_##name:                                                                      \
    for (int i = 0; i < n_units * VECS; i++)                                                       \
      values[i] = vec_activate(CAS_ACTIVATION_##name, values[i], &unused);                         \
    break;

static void activate(CasActivation activation, Column *units, int n_units) {
  Vec *values = (Vec *)units;
  Vec unused;
  switch (activation) { CAS_ACTIVATIONS(ACTIVATE) }
}

static void softmax(Column *units, int n_units, int n_rows) {
  for (int r = 0; r < n_rows; r++) {
    float largest = units[0].rows[r];
    for (int u = 1; u < n_units; u++)
      largest = fmaxf(largest, units[u].rows[r]);
    float total = 0;
    for (int u = 0; u < n_units; u++) {
      units[u].rows[r] = expf(units[u].rows[r] - largest);
      total += units[u].rows[r];
    }
    for (int u = 0; u < n_units; u++)
      units[u].rows[r] /= total;
  }
}

/* A block of rows, and what the units remember from the rows before it. */
typedef struct {
  int n_rows;
  Column *nodes;
  int ages[BLOCK]; /* each row's number of earlier steps */
  double *kept;    /* for each node: a loop's last value, or the total of a mean's sums */
} Block;

static void run_loop(const CasNetwork *network, const CasGroup *group, int node, Block *block) {
  float weight = cas_network_weights_into(network, node)[1 + group->n_sources];
  for (int r = 0; r < block->n_rows; r++) {
    float *value = &block->nodes[node].rows[r];
    *value += block->ages[r] > 0 ? weight * (float)block->kept[node] : 0;
    cas_activation_apply(group->activation, value, 1);
    block->kept[node] = *value;
  }
}

static void take_mean(int node, Block *block) {
  for (int r = 0; r < block->n_rows; r++) {
    float *sum = &block->nodes[node].rows[r];
    block->kept[node] = *sum + (block->ages[r] > 0 ? block->kept[node] : 0);
    *sum = (float)(block->kept[node] / (block->ages[r] + 1));
  }
}

/* The last group's values become probabilities, and get the C library's exponential. */
static void run_group(const CasNetwork *network, const CasGroup *group, Block *block) {
  Column *nodes = block->nodes;
  int n_rows = block->n_rows;
  int end = group->first_node + group->n_units;
  for (int first = group->first_node; first < end; first += PART) {
    int n_units = MIN(PART, end - first);
    sum_units(network, group, first, n_units, nodes);
    if (group->memory == CAS_MEMORY_LOOP) {
      for (int u = 0; u < n_units; u++)
        run_loop(network, group, first + u, block);
      continue;
    }
    for (int u = 0; group->memory == CAS_MEMORY_MEAN && u < n_units; u++)
      take_mean(first + u, block);
    if (end < network->n_nodes)
      activate(group->activation, nodes + first, n_units);
    for (int u = 0; end == network->n_nodes && u < n_units; u++)
      cas_activation_apply(group->activation, nodes[first + u].rows, n_rows);
  }
  if (group->activation == CAS_ACTIVATION_SOFTMAX)
    softmax(nodes + group->first_node, group->n_units, n_rows);
}

void CAS_FORWARD_SYMBOL(const CasNetwork *network, const float *inputs, const guint8 *starts,
                        int n_rows, float *outputs) {
  Column *nodes = g_aligned_alloc(network->n_nodes, sizeof(Column), sizeof(Vec));
  memset(nodes, 0, network->n_inputs * sizeof(Column));
  const Column *last = nodes + network->n_nodes - network->n_outputs;
  g_autofree double *kept =
      cas_network_has_memory(network) ? g_new0(double, network->n_nodes) : NULL;
  Block block = {.nodes = nodes, .kept = kept};
  for (int start = 0, age = -1; start < n_rows; start += BLOCK) {
    int count = block.n_rows = MIN(BLOCK, n_rows - start);
    for (int r = 0; starts && r < count; r++)
      block.ages[r] = age = starts[start + r] ? 0 : age + 1;
    for (int r = 0; r < count; r++)
      for (int i = 0; i < network->n_inputs; i++)
        nodes[i].rows[r] = *inputs++;
    for (int g = 0; g < network->n_groups; g++)
      run_group(network, &network->groups[g], &block);
    for (int r = 0; r < count; r++)
      for (int o = 0; o < network->n_outputs; o++)
        *outputs++ = last[o].rows[r];
  }
  g_aligned_free(nodes);
}
