/* Forward and backward passes over a tile of rows, in which each item follows its own rows.
 *
 * A work-group has ITEMS items, and each has DEPTH vectors of WIDTH rows: every ITEMS-th of a
 * column, so that neighbouring items read neighbouring memory. UNITS units by RUN vectors stay in
 * registers while their sources stream past. Inputs and frozen units are read in place; live units
 * use the work-group's scratch columns, which are one tile long. */

#define TILE (ITEMS * DEPTH)
#define UNITS 4

#if ITEMS == 1
#define ITEM 0
#define SYNCHRONISE
#else
#define ITEM ((int)get_local_id(0))
#define SYNCHRONISE barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#endif

/* Over all of some numbers, and over this item's. Unrolled, such loops would double the registers.
 */
#define EACH(i, count) ROLLED for (int i = 0; (i) < (count); (i)++)
#define EACH_OWN(i, count) ROLLED for (int i = ITEM; (i) < (count); (i) += ITEMS)

typedef struct {
  global CasLaunchTask *task;
  const global CasGroup *groups;
  global float *weights;
  int n_inputs; /* no more than first_live */
  int first_live;
  int n_outputs;
  size_t stride;

  /* The work-group's. */
  global Vec *values;
  global Vec *derivatives;
  global Vec *deltas;
  global Vec *ones;
  global float *partials;

  /* The tile's. */
  int part;
  int rows_left; /* of the part, from the tile's first on */
  const global Vec *inputs;
  const global Vec *targets;
  global Vec *frozen;
  global Vec *residuals;
  global float *sums;
} Context;

typedef struct {
  Vec loss, wrong, misses;
} Tally;

ALWAYS_INLINE Mask real_rows(const Context *context, int i) {
  return LANE_NUMBERS + i * WIDTH < context->rows_left;
}

ALWAYS_INLINE global Vec *live(const Context *context, global Vec *array, int node) {
  return array + (size_t)(node - context->first_live) * TILE;
}

ALWAYS_INLINE const global Vec *node_column(const Context *context, int node) {
  if (node < context->n_inputs)
    return context->inputs + node * context->stride;
  if (node < context->first_live)
    return context->frozen + (node - context->n_inputs) * context->stride;
  return live(context, context->values, node);
}

/* `count` columns that lie `stride` apart, whose weights lie `step` apart. */
typedef struct {
  const global Vec *columns;
  size_t stride;
  int count;
  int step;
} Sources;

/* `size` is a constant. Past `n_units`, the last unit is computed again and dropped. */
ALWAYS_INLINE void weigh_units(int size, global Vec *sums, int n_units, const global float *weights,
                               int unit_step, const Sources *from) {
  ROLLED for (int first = ITEM; first < TILE; first += RUN * ITEMS) {
    Vec tile[UNITS][RUN];
    UNROLLED for (int u = 0; u < size; u++) {
      UNROLLED for (int v = 0; v < RUN; v++) {
        tile[u][v] = sums[min(u, n_units - 1) * TILE + first + v * ITEMS];
      }
    }
    const global Vec *column = from->columns + first;
    const global float *weight = weights;
    _Pragma("unroll 2") for (int s = 0; s < from->count;
                             s++, column += from->stride, weight += from->step) {
      UNROLLED for (int u = 0; u < size; u++) {
        float factor = weight[min(u, n_units - 1) * unit_step];
        UNROLLED for (int v = 0; v < RUN; v++) {
          tile[u][v] += factor * column[v * ITEMS];
        }
      }
    }
    UNROLLED for (int u = 0; u < size; u++) {
      UNROLLED for (int v = 0; v < RUN; v++) {
        if (u < n_units)
          sums[u * TILE + first + v * ITEMS] = tile[u][v];
      }
    }
  }
}

/* Adds the weighted sources to `n_units` scratch columns, whose weights lie `unit_step` apart. */
ALWAYS_INLINE void add_weighted(global Vec *sums, int n_units, const global float *weights,
                                int unit_step, const Sources *from) {
  for (int u = 0; from->count > 0 && u < n_units; u += UNITS)
    if (n_units - u == 1)
      weigh_units(1, sums + u * TILE, 1, weights + u * unit_step, unit_step, from);
    else
      weigh_units(UNITS, sums + u * TILE, n_units - u, weights + u * unit_step, unit_step, from);
}

ALWAYS_INLINE void forward_group(const Context *context, CasGroup group, int activation) {
  const global float *weights = context->weights + group.first_weight;
  global Vec *values = live(context, context->values, group.first_node);
  EACH (u, group.n_units)
    EACH_OWN (i, TILE)
      values[u * TILE + i] = weights[u * (1 + group.n_sources)];
  /* The inputs, the frozen units and the live ones lie apart. */
  int end = group.first_source + group.n_sources;
  for (int first = group.first_source; first < end;) {
    int is_live = first >= context->first_live;
    int next = is_live
                   ? end
                   : min(end, first < context->n_inputs ? context->n_inputs : context->first_live);
    Sources from = {node_column(context, first), is_live ? TILE : context->stride, next - first, 1};
    add_weighted(values, group.n_units, weights + 1 + first - group.first_source,
                 1 + group.n_sources, &from);
    first = next;
  }
  global Vec *derivatives = live(context, context->derivatives, group.first_node);
  global Vec *deltas = live(context, context->deltas, group.first_node);
  EACH_OWN (i, group.n_units * TILE) {
    Vec derivative;
    values[i] = activate(activation, values[i], &derivative);
    derivatives[i] = derivative;
    deltas[i] = 0;
  }
}

/* With `leaves_sums`, the last group is not activated. */
ALWAYS_INLINE void forward(const Context *context, int leaves_sums) {
  int n_groups = context->task->n_groups;
  EACH (g, n_groups) {
    CasGroup group = context->groups[g];
    forward_group(context, group,
                  leaves_sums && g == n_groups - 1 ? CAS_ACTIVATION_LINEAR : group.activation);
  }
}

/* Turns the outputs' sums into probabilities and returns the cross-entropy. A single output
 * competes with a constant zero, which makes it logistic. */
ALWAYS_INLINE Vec cross_entropy(const Context *context, global Vec *outputs,
                                const global Vec *targets) {
  int n_outputs = context->n_outputs;
  Vec largest = n_outputs == 1 ? (Vec)(0) : outputs[0];
  EACH (o, n_outputs)
    largest = larger(largest, outputs[o * TILE]);
  Vec sum = n_outputs == 1 ? vec_exp(-largest) : (Vec)(0);
  Vec loss = largest;
  EACH (o, n_outputs) {
    loss -= targets[o * context->stride] * outputs[o * TILE];
    sum += outputs[o * TILE] = vec_exp(outputs[o * TILE] - largest);
  }
  Vec share = 1.0f / sum;
  EACH (o, n_outputs)
    outputs[o * TILE] *= share;
  return loss + vec_log(sum);
}

ALWAYS_INLINE Mask misclassified(const Context *context, const global Vec *outputs,
                                 const global Vec *targets) {
  Vec largest = outputs[0];
  Vec its_target = targets[0];
  if (context->n_outputs == 1)
    return (largest > 0.5f) ^ (its_target > 0.5f);
  ROLLED for (int o = 1; o < context->n_outputs; o++) {
    its_target = outputs[o * TILE] > largest ? targets[o * context->stride] : its_target;
    largest = larger(outputs[o * TILE], largest);
  }
  return its_target < 0.5f;
}

ALWAYS_INLINE void add_rows(Tally *tally, Mask rows, const Tally *each) {
  tally->loss += only(rows, each->loss);
  tally->wrong += only(rows, each->wrong);
  tally->misses += only(rows, each->misses);
}

/* Adds to the tallies, and leaves the error signals in the outputs' deltas: zero for rows that are
 * padding or held out. */
ALWAYS_INLINE void score(const Context *context, Tally *plain, Tally *held) {
  CasObjective objective = context->task->plan.objective;
  int entropy = objective.loss == CAS_LOSS_CROSS_ENTROPY;
  int fold = context->task->plan.held_fold;
  int first_output = context->task->n_nodes - context->n_outputs;
  EACH_OWN (i, TILE) {
    global Vec *outputs = live(context, context->values, first_output) + i;
    global Vec *deltas = live(context, context->deltas, first_output) + i;
    const global Vec *targets = context->targets + i;
    Mask is_held = fold > 0 ? targets[context->n_outputs * context->stride] == (float)fold : 0;
    Mask is_plain = real_rows(context, i) & ~is_held;
    Tally each = {0, 0, 0};
    if (entropy)
      each.loss = cross_entropy(context, outputs, targets);
    if (context->task->layout.classify)
      each.wrong = only(misclassified(context, outputs, targets), (Vec)(1));
    EACH (o, context->n_outputs) {
      Vec difference = outputs[o * TILE] - targets[o * context->stride];
      if (!entropy)
        each.loss += difference * difference;
      each.misses += only(fabs(difference) > objective.tolerance, (Vec)(1));
      deltas[o * TILE] = only(is_plain, error_signal(objective.loss, difference));
    }
    add_rows(plain, is_plain, &each);
    add_rows(held, is_held, &each);
  }
}

/* After score(): leaves dE/d(sum) in every live unit's delta. */
ALWAYS_INLINE void backward(const Context *context) {
  CasObjective objective = context->task->plan.objective;
  int first_output = context->task->n_nodes - context->n_outputs;
  for (int g = context->task->n_groups - 1; g >= 0; g--) {
    CasGroup group = context->groups[g];
    float flat_spot = group.first_node >= first_output ? cas_output_flat_spot(objective)
                                                       : objective.hidden_flat_spot;
    global Vec *deltas = live(context, context->deltas, group.first_node);
    const global Vec *derivatives = live(context, context->derivatives, group.first_node);
    EACH_OWN (i, group.n_units * TILE)
      deltas[i] *= derivatives[i] + flat_spot;
    int first = max(group.first_source, context->first_live);
    Sources from = {deltas, TILE, group.n_units, 1 + group.n_sources};
    add_weighted(live(context, context->deltas, first),
                 group.first_source + group.n_sources - first,
                 context->weights + group.first_weight + 1 + first - group.first_source, 1, &from);
  }
}

/* A pool's centred residuals take the scratch columns of values after its candidates'. */
ALWAYS_INLINE global Vec *centred_residuals(const Context *context) {
  return live(context, context->values, context->task->n_nodes);
}

/* After forward(): leaves the slope of each candidate's score, by the output weights of the last
 * pass, in its delta. */
ALWAYS_INLINE void follow_residuals(const Context *context) {
  int count = context->groups[0].n_units;
  int n_outputs = context->n_outputs;
  const global float *output_weights =
      context->weights + 3 * context->task->n_weights + count * (n_outputs + 1);
  const global float *means = output_weights + count * n_outputs;
  global Vec *centred = centred_residuals(context);
  EACH (o, n_outputs)
    EACH_OWN (i, TILE)
      centred[o * TILE + i] =
          only(real_rows(context, i),
               (context->residuals[o * context->stride + i] - means[o]) * means[n_outputs]);
  Sources from = {centred, TILE, n_outputs, 1};
  add_weighted(context->deltas, count, output_weights, n_outputs, &from);
  EACH (c, count) {
    float squares = 0;
    ROLLED for (int o = 0; context->task->fits_residuals && o < n_outputs; o++) squares +=
        CAS_SQUARE(output_weights[c * n_outputs + o]);
    EACH_OWN (i, TILE) {
      int cell = c * TILE + i;
      Vec value = context->values[cell] = only(real_rows(context, i), context->values[cell]);
      context->deltas[cell] =
          (context->deltas[cell] - squares * value) * context->derivatives[cell];
    }
  }
}

ALWAYS_INLINE void keep_columns(const Context *context, global Vec *to, const global Vec *from) {
  EACH (u, context->groups[0].n_units)
    EACH_OWN (i, TILE)
      to[u * context->stride + i] = from[u * TILE + i];
}
