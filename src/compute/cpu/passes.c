/* Forward and backward passes, fused over one block of rows at a time.
 *
 * Consecutive groups that start from the same sources form a run, as the units of a cascade do. The
 * cached nodes' share of a run's sums, and of its gradient, is one product for all of its units.
 * Cached columns that are zero throughout a block take no part in it. */
#include "compute/cpu/passes.h"

#include "compute/cpu/columns.h"

#include <string.h>

/* One block while it is worked on. Nodes below `first_live` come from the slice. The live units
 * have scratch columns, and those and their tables are indexed from `first_live`. */
typedef struct {
  Column *cached;
  const int *present; /* the cached nodes that are not all zero */
  int n_present;
  const Column *targets;
  int first_live;
  Column *values;
  Column *derivatives;
  Column *deltas;
  Vec *sums;
  const float *weights; /* from the first live unit's on, as are the sums */
  float *biases;
  float *zeros;
  int *places;   /* a unit's weight from node n is at its place + n */
  int *nodes;    /* first_live, and so on */
  int *run_ends; /* for each live group, the group after its run */
  float *spare;
  Mask real[VECS]; /* rows that are neither padding nor held out */
  Mask held[VECS];
  gboolean holds;
} Block;

typedef struct {
  Vec loss, wrong, misses;
} Tally;

#define N_TABLES 5

static gsize scratch_size(gsize n_units, gsize n_sums) {
  return n_units * (3 * sizeof(Column) + N_TABLES * sizeof(int)) +
         n_sums * (sizeof(Vec) + sizeof(float));
}

VEC_INLINE int count_cached(const Block *block, const CasGroup *group) {
  return CLAMP(block->first_live - group->first_source, 0, group->n_sources);
}

VEC_INLINE int end_of(const CasGroup *group) {
  return group->first_node + group->n_units;
}

static gboolean continues_run(const Block *block, const CasGroup *group) {
  return group->first_source == group[-1].first_source && group->n_sources >= group[-1].n_sources &&
         count_cached(block, group) == count_cached(block, group - 1);
}

/* How many of the group's sources, from the first on, have a base. */
static int count_bases(const CasSlice *slice, const CasGroup *group) {
  return slice->bases ? CLAMP(slice->n_inputs - group->first_source, 0, group->n_sources) : 0;
}

/* `groups` are the live ones. The inputs' bases count as part of the biases. */
static Block begin_pass(const CasSlice *slice, const CasGroup *groups, int n_groups,
                        const float *weights, int n_sums, void *scratch) {
  gsize n_live = end_of(groups + n_groups - 1) - groups->first_node;
  Column *columns = scratch;
  Block block = {.first_live = groups->first_node,
                 .values = columns,
                 .derivatives = columns + n_live,
                 .deltas = columns + 2 * n_live,
                 .sums = (Vec *)(columns + 3 * n_live),
                 .weights = weights + groups->first_weight};
  block.places = (int *)(block.sums + n_sums);
  block.nodes = block.places + n_live;
  block.run_ends = block.nodes + n_live;
  block.biases = (float *)(block.run_ends + n_live);
  block.zeros = memset(block.biases + n_live, 0, n_live * sizeof(float));
  block.spare = block.zeros + n_live;
  memset(block.sums, 0, n_sums * sizeof(Vec));
  for (int g = n_groups - 1; g >= 0; g--) {
    const CasGroup *group = &groups[g];
    gboolean goes_on = g + 1 < n_groups && continues_run(&block, group + 1);
    block.run_ends[g] = goes_on ? block.run_ends[g + 1] : g + 1;
    for (int u = 0; u < group->n_units; u++) {
      int unit = group->first_node - block.first_live + u;
      int bias = group->first_weight - groups->first_weight + u * (1 + group->n_sources);
      block.places[unit] = bias + 1 - group->first_source;
      block.nodes[unit] = group->first_node + u;
      block.biases[unit] = block.weights[bias];
      for (int s = 0; s < count_bases(slice, group); s++)
        block.biases[unit] += block.weights[bias + 1 + s] * slice->bases[group->first_source + s];
    }
  }
  return block;
}

/* Adds up the lanes, and gives the gradient its share of the bases back. */
static void end_pass(const Block *block, const CasSlice *slice, const CasGroup *groups,
                     int n_groups, int n_sums, float *totals) {
  for (int i = 0; i < n_sums; i++)
    totals[i] = vec_total(block->sums[i]);
  for (const CasGroup *group = groups; group < groups + n_groups; group++)
    for (int u = 0, n_bases = count_bases(slice, group); u < group->n_units;
         u++, totals += 1 + group->n_sources)
      for (int s = 0; s < n_bases; s++)
        totals[1 + s] += totals[0] * slice->bases[group->first_source + s];
}

static int count_blocks(const CasSlice *slice) {
  return (slice->n_rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

static Column *block_of(float *columns, int n_columns, int index) {
  return (Column *)columns + (gsize)index * n_columns;
}

VEC_INLINE void enter_block(Block *block, const CasSlice *slice, int n_outputs, int index) {
  block->cached = block_of(slice->nodes, slice->n_node_columns, index);
  block->present = slice->present + (gsize)index * slice->n_node_columns;
  block->n_present = slice->n_present[index];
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

/* The live units from node `first` up to `end`, in one of the scratch arrays, as the owners of
 * weights or as their sources. */
VEC_INLINE Columns as_owners(const Block *block, Column *array, int first, int end) {
  int unit = first - block->first_live;
  return (Columns){array + unit, NULL, block->places + unit, end - first};
}

VEC_INLINE Columns as_sources(const Block *block, Column *array, int first, int end) {
  int unit = first - block->first_live;
  return (Columns){array + unit, NULL, block->nodes + unit, end - first};
}

/* How many of the present nodes come before this one. */
VEC_INLINE int present_before(const Block *block, int node) {
  int low = 0;
  int high = MIN(block->n_present, node);
  while (low < high) {
    int middle = (low + high) / 2;
    if (block->present[middle] < node)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

VEC_INLINE Columns cached_sources(const Block *block, const CasGroup *group) {
  int first = present_before(block, group->first_source);
  int end = present_before(block, group->first_source + count_cached(block, group));
  return (Columns){block->cached, block->present + first, block->present + first, end - first};
}

VEC_INLINE Columns live_sources(const Block *block, const CasGroup *group) {
  int first = MAX(group->first_source, block->first_live);
  return as_sources(block, block->values, first, group->first_source + group->n_sources);
}

#define ACTIVATE(name, ...)                                                                        \
  case CAS_ACTIVATION_##name:                                                                      \
    for (int u = 0; u < count; u++)                                                                \
      EACH_VEC ()                                                                                  \
        values[u].v[v] = vec_activate(CAS_ACTIVATION_##name, values[u].v[v], &slopes[u].v[v]);     \
    return;

/* Replaces sums by values. The switch stands outside the loop, so that each case is straight-line
 * code. */
static void activate(CasActivation activation, Column *restrict values, Column *restrict slopes,
                     int count) {
  switch (activation) { CAS_ACTIVATIONS(ACTIVATE) }
  __builtin_trap();
}

/* With `leaves_sums`, the last group is not activated. */
static void run_groups(const Block *block, const CasGroup *groups, int n_groups,
                       gboolean leaves_sums) {
  for (int g = 0, run_end = 0; g < n_groups; g++) {
    const CasGroup *group = &groups[g];
    int unit = group->first_node - block->first_live;
    const float *starts = NULL;
    if (count_cached(block, group) == 0) {
      starts = block->biases + unit;
    } else if (g >= run_end) {
      run_end = block->run_ends[g];
      add_weighted(as_owners(block, block->values, group->first_node, end_of(groups + run_end - 1)),
                   cached_sources(block, group), block->weights, block->biases + unit);
    }
    Columns live = live_sources(block, group);
    if (starts || live.count > 0)
      add_weighted(as_owners(block, block->values, group->first_node, end_of(group)), live,
                   block->weights, starts);
    if (!leaves_sums || g < n_groups - 1)
      activate(group->activation, block->values + unit, block->derivatives + unit, group->n_units);
  }
}

/* Adds the rows to the tally, and leaves output - target in `differences`, zero for other rows. */
VEC_INLINE void score_rows(const Block *block, const Column *outputs, int n_outputs,
                           const Mask *rows, const Column *entropies, float tolerance,
                           gboolean classify, Column *differences, Tally *tally) {
  Tally sum = *tally;
  for (int v = 0; entropies && v < VECS; v++)
    sum.loss += only(rows[v], entropies->v[v]);
  for (int v = 0; classify && v < VECS; v++)
    sum.wrong += only(rows[v] & vec_misclassified((const Vec *)outputs + v,
                                                  (const Vec *)block->targets + v, n_outputs, VECS),
                      splat(1));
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
  run_groups(block, network->groups + first_group, network->n_groups - first_group, entropy);
  int n_outputs = network->n_outputs;
  int first_output = network->n_nodes - n_outputs - block->first_live;
  Column *outputs = block->values + first_output;
  Column losses;
  for (int v = 0; entropy && v < VECS; v++)
    losses.v[v] =
        vec_cross_entropy((Vec *)outputs + v, (const Vec *)block->targets + v, n_outputs, VECS);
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

/* Turns dE/d(value) into dE/d(sum). */
VEC_INLINE void derive(const Block *block, const CasGroup *group, float flat_spot) {
  for (int unit = group->first_node - block->first_live; unit < end_of(group) - block->first_live;
       unit++)
    EACH_VEC ()
      block->deltas[unit].v[v] *= block->derivatives[unit].v[v] + flat_spot;
}

/* Adds up what the later groups pass back to group `g`. One that reads all of it does so with the
 * rest of its run. */
static void gather_deltas(const Block *block, const CasGroup *groups, int n_groups, int g,
                          gboolean is_hidden) {
  const CasGroup *group = &groups[g];
  gboolean starts_whole = is_hidden && group[1].first_source <= group->first_node &&
                          group[1].first_source + group[1].n_sources >= end_of(group);
  if (is_hidden && !starts_whole)
    memset(block->deltas + (group->first_node - block->first_live), 0,
           group->n_units * sizeof(Column));
  for (int later = g + 1, next; later < n_groups; later = next) {
    int first = MAX(group->first_node, groups[later].first_source);
    int end = MIN(end_of(group), groups[later].first_source + groups[later].n_sources);
    next = end == end_of(group) ? block->run_ends[later] : later + 1;
    if (first < end)
      add_weighted(
          as_sources(block, block->deltas, first, end),
          as_owners(block, block->deltas, groups[later].first_node, end_of(groups + next - 1)),
          block->weights, starts_whole && later == g + 1 ? block->zeros : NULL);
  }
}

static void add_gradients(const Block *block, const CasGroup *groups, int n_groups) {
  for (int g = 0, run_end = 0; g < n_groups; g++) {
    const CasGroup *group = &groups[g];
    Columns deltas = as_owners(block, block->deltas, group->first_node, end_of(group));
    for (int u = 0; u < deltas.count; u++)
      block->sums[deltas.places[u] + group->first_source - 1] += column_total(deltas.columns + u);
    add_products(deltas, live_sources(block, group), block->sums);
    if (g < run_end || count_cached(block, group) == 0)
      continue;
    run_end = block->run_ends[g];
    deltas.count = end_of(groups + run_end - 1) - group->first_node;
    add_products(deltas, cached_sources(block, group), block->sums);
  }
}

static void add_squared_gradients(const Block *block, const CasSlice *slice,
                                  const CasGroup *group) {
  for (int unit = group->first_node - block->first_live; unit < end_of(group) - block->first_live;
       unit++) {
    Vec *sums = block->sums + block->places[unit] + group->first_source - 1;
    for (int place = 0; place <= group->n_sources; place++) {
      int node = group->first_source + place - 1;
      float base = place > 0 && place <= count_bases(slice, group) ? slice->bases[node] : 0;
      const Column *source = place == 0                 ? NULL
                             : node < block->first_live ? &block->cached[node]
                                                        : &block->values[node - block->first_live];
      for (int v = 0; v < VECS; v++) {
        Vec product = block->deltas[unit].v[v];
        if (source)
          product *= source->v[v] + base;
        sums[place] += product * product;
      }
    }
  }
}

static void backward(const Block *block, const CasSlice *slice, const CasFit *fit) {
  const CasNetwork *network = fit->network;
  const CasObjective *objective = &fit->plan.objective;
  const CasGroup *groups = network->groups + fit->frozen_groups;
  int n_groups = network->n_groups - fit->frozen_groups;
  int first_output = network->n_nodes - network->n_outputs;
  int n_hidden = first_output - block->first_live;
  shape_signals(objective->loss, block->deltas + n_hidden, network->n_outputs);
  for (int g = n_groups - 1; g >= 0; g--) {
    gather_deltas(block, groups, n_groups, g, groups[g].first_node < first_output);
    if (groups[g].first_node < first_output)
      derive(block, groups + g, objective->hidden_flat_spot);
    else if (objective->loss != CAS_LOSS_CROSS_ENTROPY)
      derive(block, groups + g, objective->output_flat_spot);
    if (objective->squares_gradients)
      add_squared_gradients(block, slice, groups + g);
  }
  if (!objective->squares_gradients)
    add_gradients(block, groups, n_groups);
}

static CasTally total_of(const Tally *tally) {
  return (CasTally){vec_total(tally->loss), vec_total(tally->wrong), vec_total(tally->misses)};
}

static CasTallies fit_pass(const CasSlice *slice, const CasFit *fit, gboolean classify,
                           float *gradient, void *scratch) {
  const CasNetwork *network = fit->network;
  int n_sums = gradient ? network->n_weights - cas_fit_first_weight(fit) : 0;
  const CasGroup *groups = network->groups + fit->frozen_groups;
  int n_groups = network->n_groups - fit->frozen_groups;
  Block block = begin_pass(slice, groups, n_groups, network->weights, n_sums, scratch);
  Tally tallies[2] = {0};
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, network->n_outputs, b);
    if (fit->plan.held_fold > 0)
      hold_out(&block, slice, fit->plan.held_fold, b);
    forward(&block, network, fit->frozen_groups, &fit->plan.objective, classify, tallies);
    if (gradient)
      backward(&block, slice, fit);
  }
  if (gradient)
    end_pass(&block, slice, groups, fit->plan.objective.squares_gradients ? 0 : n_groups, n_sums,
             gradient);
  return (CasTallies){total_of(&tallies[0]), total_of(&tallies[1])};
}

static void freeze_pass(const CasSlice *slice, const CasNetwork *network, int index,
                        void *scratch) {
  const CasGroup *group = &network->groups[index];
  Block block = begin_pass(slice, group, 1, network->weights, 0, scratch);
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, network->n_outputs, b);
    block.values = block_of(slice->nodes, slice->n_node_columns, b) + group->first_node;
    run_groups(&block, group, 1, FALSE);
  }
}

static void residuals_pass(const CasSlice *slice, const CasPool *pool, void *scratch) {
  const CasNetwork *cascade = pool->cascade;
  const CasObjective *objective = &pool->plan.objective;
  const CasGroup *outputs = &cascade->groups[cascade->n_groups - 1];
  Block block = begin_pass(slice, outputs, 1, cascade->weights, 0, scratch);
  Tally unused[2] = {0};
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, cascade->n_outputs, b);
    block.deltas = block_of(slice->residuals, cascade->n_outputs, b);
    forward(&block, cascade, cascade->n_groups - 1, objective, FALSE, unused);
    shape_signals(objective->loss, block.deltas, cascade->n_outputs);
    if (objective->loss != CAS_LOSS_CROSS_ENTROPY)
      derive(&block, outputs, objective->output_flat_spot);
  }
}

/* The residuals are centred, and zero in the padding, so a correlation is a plain product. Each
 * candidate's output weights lie in the block's `spare` as its correlations do in `sums`. */
static void score_candidates(const Block *block, const CasPool *pool, Columns residuals,
                             const int *places, Vec *sums) {
  int count = pool->n_candidates;
  add_products((Columns){block->values, NULL, places, count}, residuals, sums);
  add_weighted((Columns){block->deltas, NULL, places, count}, residuals, block->spare,
               block->zeros);
  for (int c = 0; pool->fits_residuals && c < count; c++) {
    float squared_weights = 0;
    for (int o = 0; o < residuals.count; o++)
      squared_weights += CAS_SQUARE(block->spare[places[c] + o]);
    EACH_VEC () {
      Vec real = only(block->real[v], block->values[c].v[v]);
      sums[count * residuals.count + c] += real * real;
      block->deltas[c].v[v] -= squared_weights * real;
    }
  }
}

static void search_pass(const CasSlice *slice, const CasPool *pool, float *totals, void *scratch) {
  int n_outputs = pool->cascade->n_outputs;
  int count = pool->n_candidates;
  int n_sums = count * (pool->fan_in + n_outputs + 1);
  CasGroup group = cas_pool_group(pool);
  Block block = begin_pass(slice, &group, 1, pool->weights, n_sums, scratch);
  g_autofree int *places = g_new(int, count + n_outputs);
  for (int i = 0; i < count + n_outputs; i++)
    places[i] = i < count ? i * n_outputs : i - count;
  for (int i = 0; i < count * n_outputs; i++)
    block.spare[i] = cas_pool_output_weight(pool, i / n_outputs, i % n_outputs);
  for (int b = 0; b < count_blocks(slice); b++) {
    enter_block(&block, slice, n_outputs, b);
    run_groups(&block, &group, 1, FALSE);
    Columns residuals = {block_of(slice->residuals, n_outputs, b), NULL, places + count, n_outputs};
    score_candidates(&block, pool, residuals, places, block.sums + (gsize)count * pool->fan_in);
    derive(&block, &group, 0);
    add_gradients(&block, &group, 1);
  }
  end_pass(&block, slice, &group, 1, n_sums, totals);
}

extern const CasRowLoops CAS_ROWS_SYMBOL;
extern const CasOpLoops CAS_OPS_SYMBOL;

const CasPasses CAS_PASSES_SYMBOL = {
    .name = CAS_PASSES_NAME,
    .block_rows = BLOCK_ROWS,
    .scratch_size = scratch_size,
    .fit = fit_pass,
    .freeze = freeze_pass,
    .residuals = residuals_pass,
    .search = search_pass,
    .rows = &CAS_ROWS_SYMBOL,
    .ops = &CAS_OPS_SYMBOL,
};
