/* Forward and backward passes, fused over one block of rows at a time. A column of a block is
 * eight vectors, which fill half of the registers while the other operand streams past. */
#include "compute/cpu/passes.h"

#include "network/vector.h"

#include <string.h>

#define VECS 8
#define BLOCK_ROWS (VECS * CAS_LANES)
#define EACH_VEC() _Pragma("GCC unroll 8") for (int v = 0; v < VECS; v++)

typedef struct {
  Vec v[VECS];
} Column;

/* One block while it is worked on. Nodes below `first_live` come from the slice; the others, and
 * every `deltas` and `derivatives` column, are scratch memory indexed from `first_live`. */
typedef struct {
  const Column *cached;
  const Column *targets;
  int first_live;
  Column *values;
  Column *derivatives;
  Column *deltas;
  Vec *sums;
  Mask real[VECS]; /* rows that are neither padding nor held out */
  Mask held[VECS];
  gboolean holds;
} Block;

typedef struct {
  Vec loss, wrong, misses;
} Tally;

static gsize scratch_size(const CasNetwork *network, int n_sums) {
  return 3 * sizeof(Column) * (network->n_nodes - network->n_inputs) + n_sums * sizeof(Vec);
}

static Block begin_pass(const CasNetwork *network, int first_live, int n_sums, void *scratch) {
  gsize n_live = network->n_nodes - first_live;
  Column *columns = scratch;
  Block block = {.first_live = first_live,
                 .values = columns,
                 .derivatives = columns + n_live,
                 .deltas = columns + 2 * n_live,
                 .sums = (Vec *)(columns + 3 * n_live)};
  memset(block.sums, 0, n_sums * sizeof(Vec));
  return block;
}

static int count_blocks(const CasSlice *slice) {
  return (slice->n_rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

static Column *block_of(float *columns, int n_columns, int index) {
  return (Column *)columns + (gsize)index * n_columns;
}

VEC_INLINE void enter_block(Block *block, const CasSlice *slice, int n_outputs, int index) {
  block->cached = block_of(slice->nodes, slice->n_node_columns, index);
  block->targets = block_of(slice->targets, n_outputs, index);
  Mask lanes = lane_numbers();
  EACH_VEC ()
    block->real[v] = lanes < slice->n_rows - index * BLOCK_ROWS - v * CAS_LANES;
}

VEC_INLINE void hold_out(Block *block, const CasSlice *slice, int fold, int index) {
  const Column *folds = block_of(slice->folds, 1, index);
  block->holds = TRUE;
  EACH_VEC () {
    block->held[v] = folds->v[v] == (float)fold;
    block->real[v] &= ~block->held[v];
  }
}

/* sum += weights . columns */
VEC_INLINE void add_weighted(Column *sum, const Column *columns, const float *weights, int count) {
  for (int i = 0; i < count; i++) {
    Vec weight = splat(weights[i]);
    EACH_VEC ()
      sum->v[v] += weight * columns[i].v[v];
  }
}

/* sums[i] += factor . columns[i], lanes kept apart until the pass ends */
VEC_INLINE void add_products(Vec *sums, const Column *factor, const Column *columns, int count) {
  for (int i = 0; i < count; i++) {
    Vec sum = sums[i];
    EACH_VEC ()
      sum += factor->v[v] * columns[i].v[v];
    sums[i] = sum;
  }
}

VEC_INLINE void add_column(Vec *sum, const Column *column) {
  Vec total = *sum;
  EACH_VEC ()
    total += column->v[v];
  *sum = total;
}

VEC_INLINE Column filled(float value) {
  Column column;
  EACH_VEC ()
    column.v[v] = splat(value);
  return column;
}

#define ACTIVATE(name, ...)                                                                        \
  case CAS_ACTIVATION_##name:                                                                      \
    EACH_VEC ()                                                                                    \
      value->v[v] = vec_activate(CAS_ACTIVATION_##name, sum->v[v], &derivative->v[v]);             \
    return;

/* The switch stands outside the loop, so that each case is straight-line code. */
VEC_INLINE void activate(CasActivation activation, const Column *sum, Column *value,
                         Column *derivative) {
  switch (activation) { CAS_ACTIVATIONS(ACTIVATE) }
  __builtin_trap();
}

/* A group's sources: some cached nodes, then some live ones. */
typedef struct {
  int n_cached;
  int n_live;
  int first_live; /* as an index into the scratch columns */
} Sources;

VEC_INLINE Sources sources_of(const Block *block, const CasGroup *group) {
  int n_cached = CLAMP(block->first_live - group->first_source, 0, group->n_sources);
  return (Sources){n_cached, group->n_sources - n_cached,
                   MAX(group->first_source - block->first_live, 0)};
}

static void forward_group(const Block *block, const CasGroup *group, CasActivation activation,
                          const float *all_weights) {
  Sources sources = sources_of(block, group);
  const float *weights = all_weights + group->first_weight;
  int unit = group->first_node - block->first_live;
  for (int u = 0; u < group->n_units; u++, unit++, weights += 1 + group->n_sources) {
    Column sum = filled(weights[0]);
    add_weighted(&sum, block->cached + group->first_source, weights + 1, sources.n_cached);
    add_weighted(&sum, block->values + sources.first_live, weights + 1 + sources.n_cached,
                 sources.n_live);
    activate(activation, &sum, &block->values[unit], &block->derivatives[unit]);
  }
}

/* Turns the outputs' sums into probabilities and returns the cross-entropy. A single output
 * competes with a constant zero, which makes it logistic. */
VEC_INLINE Vec cross_entropy(Column *outputs, const Column *targets, int n_outputs, int v) {
  Vec largest = n_outputs == 1 ? splat(0) : outputs[0].v[v];
  for (int o = 0; o < n_outputs; o++)
    largest = vec_max(largest, outputs[o].v[v]);
  Vec total = n_outputs == 1 ? vec_exp(-largest) : splat(0);
  Vec loss = largest;
  for (int o = 0; o < n_outputs; o++) {
    loss -= targets[o].v[v] * outputs[o].v[v];
    outputs[o].v[v] = vec_exp(outputs[o].v[v] - largest);
    total += outputs[o].v[v];
  }
  Vec share = 1.0f / total;
  for (int o = 0; o < n_outputs; o++)
    outputs[o].v[v] *= share;
  return loss + vec_log(total);
}

VEC_INLINE Mask misclassified(const Column *outputs, const Column *targets, int n_outputs, int v) {
  Vec largest = outputs[0].v[v];
  Vec its_target = targets[0].v[v];
  if (n_outputs == 1)
    return (largest > 0.5f) ^ (its_target > 0.5f);
  for (int o = 1; o < n_outputs; o++) {
    its_target = choose(outputs[o].v[v] > largest, targets[o].v[v], its_target);
    largest = vec_max(outputs[o].v[v], largest);
  }
  return its_target < 0.5f;
}

/* Adds the rows to the tally, and leaves output - target in `differences`, zero for other rows. */
VEC_INLINE void score_rows(const Block *block, const Column *outputs, int n_outputs,
                           const Mask *rows, const Column *entropies, float tolerance,
                           gboolean classify, Column *differences, Tally *tally) {
  Tally sum = *tally;
  for (int v = 0; entropies && v < VECS; v++)
    sum.loss += only(rows[v], entropies->v[v]);
  for (int v = 0; classify && v < VECS; v++)
    sum.wrong += only(rows[v] & misclassified(outputs, block->targets, n_outputs, v), splat(1));
  for (int o = 0; o < n_outputs; o++)
    for (int v = 0; v < VECS; v++) {
      Vec difference = only(rows[v], outputs[o].v[v] - block->targets[o].v[v]);
      if (!entropies)
        sum.loss += difference * difference;
      sum.misses += only(vec_abs(difference) > tolerance, splat(1));
      differences[o].v[v] = difference;
    }
  *tally = sum;
}

/* Runs the live groups, adds to the tallies (the second is the held rows'), and leaves dE/d(value)
 * in the outputs' deltas. */
static void forward(const Block *block, const CasNetwork *network, int first_group,
                    const CasObjective *objective, gboolean classify, Tally *tallies) {
  gboolean entropy = objective->loss == CAS_LOSS_CROSS_ENTROPY;
  for (int g = first_group; g < network->n_groups; g++) {
    const CasGroup *group = &network->groups[g];
    gboolean as_sums = entropy && g == network->n_groups - 1;
    forward_group(block, group, as_sums ? CAS_ACTIVATION_LINEAR : group->activation,
                  network->weights);
  }

  int n_outputs = network->n_outputs;
  int first_output = network->n_nodes - n_outputs - block->first_live;
  Column *outputs = block->values + first_output;
  Column losses;
  for (int v = 0; entropy && v < VECS; v++)
    losses.v[v] = cross_entropy(outputs, block->targets, n_outputs, v);
  for (int held = block->holds; held >= 0; held--)
    score_rows(block, outputs, n_outputs, held ? block->held : block->real,
               entropy ? &losses : NULL, objective->tolerance, classify,
               block->deltas + first_output, &tallies[held]);
}

/* Turns the outputs' differences into the loss's error signals. */
static void shape_signals(CasLoss loss, Column *differences, int n_outputs) {
  Vec *signals = (Vec *)differences;
  for (int i = 0;
       loss != CAS_LOSS_SQUARED && loss != CAS_LOSS_CROSS_ENTROPY && i < n_outputs * VECS; i++)
    signals[i] = vec_error_signal(loss, signals[i]);
}

/* Turns a unit's dE/d(value) into dE/d(sum). */
VEC_INLINE Column unit_delta(const Block *block, int unit, float flat_spot) {
  Column delta;
  EACH_VEC ()
    delta.v[v] = block->deltas[unit].v[v] * (block->derivatives[unit].v[v] + flat_spot);
  return delta;
}

static void add_squared_gradients(const Block *block, const CasGroup *group, int unit,
                                  float flat_spot, Vec *sums) {
  Column delta = unit_delta(block, unit, flat_spot);
  const Column bias = filled(1);
  for (int place = 0; place <= group->n_sources; place++) {
    int node = group->first_source + place - 1;
    const Column *source = place == 0                 ? &bias
                           : node < block->first_live ? &block->cached[node]
                                                      : &block->values[node - block->first_live];
    for (int v = 0; v < VECS; v++)
      sums[place] += delta.v[v] * source->v[v] * delta.v[v] * source->v[v];
  }
}

static void backward_group(const Block *block, const CasGroup *group, const float *all_weights,
                           float flat_spot, gboolean squares, Vec *sums) {
  Sources sources = sources_of(block, group);
  const float *weights = all_weights + group->first_weight + 1 + sources.n_cached;
  int unit = group->first_node - block->first_live;
  for (int u = 0; u < group->n_units; u++) {
    Column delta = unit_delta(block, unit + u, flat_spot);
    if (squares) {
      add_squared_gradients(block, group, unit + u, flat_spot, sums);
    } else {
      add_column(sums, &delta);
      add_products(sums + 1, &delta, block->cached + group->first_source, sources.n_cached);
      add_products(sums + 1 + sources.n_cached, &delta, block->values + sources.first_live,
                   sources.n_live);
    }
    for (int s = 0; s < sources.n_live; s++) {
      Vec weight = splat(weights[s]);
      Column *source_delta = &block->deltas[sources.first_live + s];
      EACH_VEC ()
        source_delta->v[v] += weight * delta.v[v];
    }
    weights += 1 + group->n_sources;
    sums += 1 + group->n_sources;
  }
}

static void backward(const Block *block, const CasFit *fit) {
  const CasNetwork *network = fit->network;
  const CasObjective *objective = &fit->plan.objective;
  int first_output = network->n_nodes - network->n_outputs;
  int n_hidden = first_output - block->first_live;
  memset(block->deltas, 0, n_hidden * sizeof(Column));
  shape_signals(objective->loss, block->deltas + n_hidden, network->n_outputs);

  int first_weight = network->groups[fit->frozen_groups].first_weight;
  for (int g = network->n_groups - 1; g >= fit->frozen_groups; g--) {
    const CasGroup *group = &network->groups[g];
    float flat_spot = group->first_node >= first_output ? cas_output_flat_spot(*objective)
                                                        : objective->hidden_flat_spot;
    backward_group(block, group, network->weights, flat_spot, objective->squares_gradients,
                   block->sums + (group->first_weight - first_weight));
  }
}

static CasTally total_of(const Tally *tally) {
  return (CasTally){vec_total(tally->loss), vec_total(tally->wrong), vec_total(tally->misses)};
}

static CasTallies fit_pass(const CasSlice *slice, const CasFit *fit, gboolean classify,
                           float *gradient, void *scratch) {
  const CasNetwork *network = fit->network;
  int n_sums = gradient ? network->n_weights - cas_fit_first_weight(fit) : 0;
  Block block = begin_pass(network, cas_fit_first_node(fit), n_sums, scratch);
  Tally tallies[2] = {0};
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, network->n_outputs, b);
    if (fit->plan.held_fold > 0)
      hold_out(&block, slice, fit->plan.held_fold, b);
    forward(&block, network, fit->frozen_groups, &fit->plan.objective, classify, tallies);
    if (gradient)
      backward(&block, fit);
  }
  for (int i = 0; i < n_sums; i++)
    gradient[i] = vec_total(block.sums[i]);
  return (CasTallies){total_of(&tallies[0]), total_of(&tallies[1])};
}

static void freeze_pass(const CasSlice *slice, const CasNetwork *network, int index,
                        void *scratch) {
  const CasGroup *group = &network->groups[index];
  Block block = begin_pass(network, group->first_node, 0, scratch);
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, network->n_outputs, b);
    block.values = block_of(slice->nodes, slice->n_node_columns, b) + group->first_node;
    forward_group(&block, group, group->activation, network->weights);
  }
}

static void residuals_pass(const CasSlice *slice, const CasPool *pool, void *scratch) {
  const CasNetwork *cascade = pool->cascade;
  const CasObjective *objective = &pool->plan.objective;
  Block block = begin_pass(cascade, cas_cascade_fan_in(cascade) - 1, 0, scratch);
  Tally unused[2] = {0};
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, cascade->n_outputs, b);
    forward(&block, cascade, cascade->n_groups - 1, objective, FALSE, unused);
    shape_signals(objective->loss, block.deltas, cascade->n_outputs);
    for (int o = 0; o < cascade->n_outputs; o++)
      block_of(slice->residuals, cascade->n_outputs, b)[o] =
          unit_delta(&block, o, cas_output_flat_spot(*objective));
  }
}

/* The residuals are centred, and zero in the padding, so a correlation is a plain product. */
VEC_INLINE void search_block(const CasPool *pool, int candidate, const Block *block,
                             const Column *residuals, Vec *sums) {
  const Column *nodes = block->cached;
  int n_outputs = pool->cascade->n_outputs;
  const float *weights = pool->weights + (gsize)candidate * pool->fan_in;
  Column sum = filled(weights[0]);
  add_weighted(&sum, nodes, weights + 1, pool->fan_in - 1);
  Column value;
  Column derivative;
  activate(pool->activation, &sum, &value, &derivative);
  add_products(sums + pool->fan_in, &value, residuals, n_outputs);

  Column delta = filled(0);
  float squared_weights = 0;
  for (int o = 0; o < n_outputs; o++) {
    float weight = cas_pool_output_weight(pool, candidate, o);
    add_weighted(&delta, residuals + o, &weight, 1);
    squared_weights += weight * weight;
  }
  for (int v = 0; pool->fits_residuals && v < VECS; v++) {
    Vec real = only(block->real[v], value.v[v]);
    sums[pool->fan_in + n_outputs] += real * real;
    delta.v[v] -= squared_weights * real;
  }
  EACH_VEC ()
    delta.v[v] *= derivative.v[v];
  add_column(sums, &delta);
  add_products(sums + 1, &delta, nodes, pool->fan_in - 1);
}

static void search_pass(const CasSlice *slice, const CasPool *pool, float *totals, void *scratch) {
  int n_outputs = pool->cascade->n_outputs;
  gsize per_candidate = pool->fan_in + n_outputs + 1;
  gsize n_sums = per_candidate * pool->n_candidates;
  Vec *sums = memset(scratch, 0, n_sums * sizeof(Vec));
  Block block;
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, n_outputs, b);
    for (int candidate = 0; candidate < pool->n_candidates; candidate++)
      search_block(pool, candidate, &block, block_of(slice->residuals, n_outputs, b),
                   sums + candidate * per_candidate);
  }
  for (gsize i = 0; i < n_sums; i++)
    totals[i] = vec_total(sums[i]);
}

extern const CasRowLoops CAS_ROWS_SYMBOL;

const CasPasses CAS_PASSES_SYMBOL = {
    .name = CAS_PASSES_NAME,
    .block_rows = BLOCK_ROWS,
    .scratch_size = scratch_size,
    .fit = fit_pass,
    .freeze = freeze_pass,
    .residuals = residuals_pass,
    .search = search_pass,
    .rows = &CAS_ROWS_SYMBOL,
};
