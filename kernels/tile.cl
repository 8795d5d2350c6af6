/* Forward and backward passes over a tile: one quad of rows for each item of a work-group.
 *
 * Forward and backward, an item follows its own quad through the network. To sum gradients, an
 * item takes a weight and runs across the tile, so there are no atomics and the order of every
 * sum is fixed. Cached columns (inputs and frozen units) are read in place; live units use the
 * work-group's scratch columns, which are one tile long.
 */

typedef struct {
  CasLayout layout;
  __global CasLaunchTask *task;
  __global const CasGroup *groups;
  __global float *weights;
  __global const float4 *nodes;
  __global const float4 *targets;
  __global float4 *values;
  __global float4 *derivatives;
  __global float4 *deltas;
  __global float *sums;
} Context;

/* Every kernel takes these, so the host binds them in one way. */
#define PARAMETERS                                                                                 \
  CasLayout layout, __global CasLaunchTask *tasks, __global const CasGroup *groups,                \
      __global float *values, __global float4 *nodes, __global const float4 *targets,              \
      __global float4 *residuals, __global float4 *scratch, __global float *sums,                  \
      __global CasCheck *checks, int passes

/* Declares the context of work-group `slot` when it works on task `index`. No function here returns
 * a struct, because Oclgrind 21.10 cannot run the code that this compiles to. */
#define CONTEXT(name, index, slot)                                                                 \
  Context name;                                                                                    \
  fill_context(&name, layout, tasks + (index), groups, values, nodes, targets, scratch, sums, slot)

#define ITEM ((int)get_local_id(0))
#define ITEMS ((int)get_local_size(0))
#define WORK_GROUP ((int)get_group_id(0))
#define SYNCHRONISE barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)

void fill_context(Context *context, CasLayout layout, __global CasLaunchTask *task,
                  __global const CasGroup *groups, __global float *values,
                  __global const float4 *nodes, __global const float4 *targets,
                  __global float4 *scratch, __global float *sums, int slot) {
  size_t array = (size_t)layout.scratch_columns * ITEMS;
  context->layout = layout;
  context->task = task;
  context->groups = groups + task->first_group;
  context->weights = values + task->first_value;
  context->nodes = nodes;
  context->targets = targets;
  context->values = scratch + 3 * array * slot;
  context->derivatives = context->values + array;
  context->deltas = context->values + 2 * array;
  context->sums = sums + (size_t)layout.sums_stride * slot;
}

size_t column_start(const Context *context, int column) {
  return (size_t)column * context->layout.first_quad[3];
}

/* The first quad of a slice of a part; slice n_slices gives the part's end. */
int slice_start(const Context *context, int part, int slice) {
  int first = context->layout.first_quad[part];
  int length = context->layout.first_quad[part + 1] - first;
  int share = (length + context->layout.n_slices - 1) / context->layout.n_slices;
  return first + min(slice * share, length);
}

int4 real_rows(const Context *context, int part, int quad) {
  int first_row = 4 * (quad - context->layout.first_quad[part]);
  return (int4)(0, 1, 2, 3) + first_row < context->layout.n_rows[part];
}

float4 only(int4 condition, float4 value) {
  return select((float4)(0), value, condition);
}

float total(float4 value) {
  return (value.x + value.z) + (value.y + value.w);
}

CAS_DEFINE_ACTIVATE(float4) /* NOLINT(bugprone-branch-clone) */

void forward_group(const Context *context, CasGroup group, int activation, int quad) {
  int first_live = context->task->first_live;
  int n_cached = clamp(first_live - group.first_source, 0, group.n_sources);
  __global const float *weights = context->weights + group.first_weight;
  for (int u = 0; u < group.n_units; u++, weights += 1 + group.n_sources) {
    float4 sum = (float4)(weights[0]);
    for (int s = 0; s < n_cached; s++)
      sum += weights[1 + s] * context->nodes[column_start(context, group.first_source + s) + quad];
    for (int s = n_cached; s < group.n_sources; s++)
      sum += weights[1 + s] * context->values[(group.first_source + s - first_live) * ITEMS + ITEM];
    int cell = (group.first_node + u - first_live) * ITEMS + ITEM;
    float4 derivative;
    context->values[cell] = activate(activation, sum, &derivative);
    context->derivatives[cell] = derivative;
    context->deltas[cell] = (float4)(0);
  }
}

/* This item's scratch cell for the first output. */
int first_output_cell(const Context *context) {
  return (context->task->n_nodes - context->layout.n_outputs - context->task->first_live) * ITEMS +
         ITEM;
}

float4 target_of(const Context *context, int output, int quad) {
  return context->targets[column_start(context, output) + quad];
}

/* Turns the outputs' sums into probabilities and returns the cross-entropy. A single output
 * competes with a constant zero, which makes it logistic. */
float4 cross_entropy(const Context *context, int quad) {
  int n_outputs = context->layout.n_outputs;
  __global float4 *outputs = context->values + first_output_cell(context);
  float4 largest = n_outputs == 1 ? (float4)(0) : outputs[0];
  for (int o = 0; o < n_outputs; o++)
    largest = fmax(largest, outputs[o * ITEMS]);
  float4 sum = n_outputs == 1 ? exp(-largest) : (float4)(0);
  float4 loss = largest;
  for (int o = 0; o < n_outputs; o++) {
    loss -= target_of(context, o, quad) * outputs[o * ITEMS];
    outputs[o * ITEMS] = exp(outputs[o * ITEMS] - largest);
    sum += outputs[o * ITEMS];
  }
  for (int o = 0; o < n_outputs; o++)
    outputs[o * ITEMS] /= sum;
  return loss + log(sum);
}

int4 misclassified(const Context *context, int quad) {
  __global const float4 *outputs = context->values + first_output_cell(context);
  float4 largest = outputs[0];
  float4 its_target = target_of(context, 0, quad);
  if (context->layout.n_outputs == 1)
    return (largest > 0.5f) ^ (its_target > 0.5f);
  for (int o = 1; o < context->layout.n_outputs; o++) {
    its_target = select(its_target, target_of(context, o, quad), outputs[o * ITEMS] > largest);
    largest = fmax(largest, outputs[o * ITEMS]);
  }
  return its_target < 0.5f;
}

/* Adds the rows to the tally, and leaves output - target in the outputs' deltas, zero for other
 * rows. */
void score_rows(const Context *context, int quad, int4 rows, float4 entropies, CasTally *tally) {
  CasObjective objective = context->task->plan.objective;
  tally->loss += total(only(rows, entropies));
  if (context->layout.classify)
    tally->wrong += total(only(rows & misclassified(context, quad), (float4)(1)));
  int cell = first_output_cell(context);
  for (int o = 0; o < context->layout.n_outputs; o++, cell += ITEMS) {
    float4 difference = only(rows, context->values[cell] - target_of(context, o, quad));
    if (objective.loss != CAS_LOSS_CROSS_ENTROPY)
      tally->loss += total(difference * difference);
    tally->misses += total(only(fabs(difference) > objective.tolerance, (float4)(1)));
    context->deltas[cell] = difference;
  }
}

/* Runs the live groups and scores the rows. */
void forward(const Context *context, int part, int quad, CasMeasures *measures) {
  CasObjective objective = context->task->plan.objective;
  int entropy = objective.loss == CAS_LOSS_CROSS_ENTROPY;
  int n_groups = context->task->n_groups;
  for (int g = 0; g < n_groups; g++) {
    CasGroup group = context->groups[g];
    forward_group(context, group,
                  entropy && g == n_groups - 1 ? CAS_ACTIVATION_LINEAR : group.activation, quad);
  }

  int4 real = real_rows(context, part, quad);
  float4 entropies = entropy ? cross_entropy(context, quad) : (float4)(0);
  int fold = context->task->plan.held_fold;
  if (fold > 0) {
    int4 held = target_of(context, context->layout.n_outputs, quad) == (float)fold;
    score_rows(context, quad, held, entropies, &measures->parts[1]);
    real &= ~held;
  }
  score_rows(context, quad, real, entropies,
             &measures->parts[cas_counted_part(context->task->plan, part)]);
}

/* After forward(): leaves dE/d(sum) in every live unit's delta. */
void backward(const Context *context) {
  CasObjective objective = context->task->plan.objective;
  int first_live = context->task->first_live;
  int first_output = first_output_cell(context);
  if (objective.loss == CAS_LOSS_LOG_DIFFERENCE)
    for (int o = 0; o < context->layout.n_outputs; o++) {
      float4 difference =
          CAS_LIMITED(context->deltas[first_output + o * ITEMS], CAS_MAX_DIFFERENCE);
      context->deltas[first_output + o * ITEMS] = log((1.0f + difference) / (1.0f - difference));
    }

  if (objective.loss == CAS_LOSS_ABSOLUTE)
    for (int o = 0; o < context->layout.n_outputs; o++)
      context->deltas[first_output + o * ITEMS] = sign(context->deltas[first_output + o * ITEMS]);

  for (int g = context->task->n_groups - 1; g >= 0; g--) {
    CasGroup group = context->groups[g];
    int n_cached = clamp(first_live - group.first_source, 0, group.n_sources);
    __global const float *weights = context->weights + group.first_weight;
    for (int u = 0; u < group.n_units; u++, weights += 1 + group.n_sources) {
      int cell = (group.first_node + u - first_live) * ITEMS + ITEM;
      float flat_spot =
          cell >= first_output ? cas_output_flat_spot(objective) : objective.hidden_flat_spot;
      float4 delta = context->deltas[cell] * (context->derivatives[cell] + flat_spot);
      context->deltas[cell] = delta;
      for (int s = n_cached; s < group.n_sources; s++)
        context->deltas[(group.first_source + s - first_live) * ITEMS + ITEM] +=
            weights[1 + s] * delta;
    }
  }
}

float inner_product(__global const float4 *a, __global const float4 *b, int length) {
  float4 even = (float4)(0);
  float4 odd = (float4)(0);
  for (int i = 0; i + 1 < length; i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  if (length % 2)
    even += a[length - 1] * b[length - 1];
  return total(even + odd);
}

float column_total(__global const float4 *column, int length) {
  float4 sum = (float4)(0);
  for (int i = 0; i < length; i++)
    sum += column[i];
  return total(sum);
}

/* A NULL `b` stands for the bias. */
float squared_products(__global const float4 *a, __global const float4 *b, int length) {
  float4 sum = (float4)(0);
  for (int i = 0; i < length; i++) {
    float4 product = b ? a[i] * b[i] : a[i];
    sum += product * product;
  }
  return total(sum);
}

void clear_sums(const Context *context, int count) {
  for (int i = ITEM; i < count; i += ITEMS)
    context->sums[i] = 0;
}

/* Adds delta x source over the tile to each weight's sum. Needs every item's deltas. */
void add_gradients(const Context *context, int first_quad, int length) {
  int first_live = context->task->first_live;
  __global const CasGroup *group = context->groups;
  for (int w = ITEM; w < context->task->n_weights; w += ITEMS) {
    while (w >= group->first_weight + group->n_units * (1 + group->n_sources))
      group++;
    int unit = group->first_node + (w - group->first_weight) / (1 + group->n_sources);
    int place = (w - group->first_weight) % (1 + group->n_sources);
    int source = group->first_source + place - 1;
    __global const float4 *delta = context->deltas + (unit - first_live) * ITEMS;
    __global const float4 *values = 0;
    if (place > 0 && source < first_live)
      values = context->nodes + column_start(context, source) + first_quad;
    else if (place > 0)
      values = context->values + (source - first_live) * ITEMS;
    if (context->task->plan.objective.squares_gradients)
      context->sums[w] += squared_products(delta, values, length);
    else
      context->sums[w] +=
          values ? inner_product(delta, values, length) : column_total(delta, length);
  }
}

/* One of the task's sums, over its slices. The context is that of its first slice. */
float gathered(const Context *context, int index) {
  float sum = 0;
  for (int slice = 0; slice < context->layout.n_slices; slice++)
    sum += context->sums[(size_t)slice * context->layout.sums_stride + index];
  return sum;
}

/* Descends (direction 1) or climbs (-1) the gathered gradient. */
void update_weights(const Context *context, int epoch, int actions, float direction) {
  CasPlan plan = context->task->plan;
  cas_optimizer_schedule(&plan.optimizer, epoch, 0, 1, context->task->fading_epochs);
  int count = context->task->n_weights;
  __global float *values = context->weights;
  for (int w = ITEM; w < count; w += ITEMS) {
    CasWeight weight = {values[w], values[count + w], values[2 * count + w], w};
    float penalty = context->task->has_factors ? values[4 * count + w] : 1.0f;
    CasOptimizer own = plan.optimizer;
    cas_optimizer_adjust(&own, context->task->has_factors ? values[5 * count + w] : 1.0f, penalty);
    if (own.kind == CAS_OPTIMIZER_ANNEAL)
      cas_anneal_weight(own, plan.rule, epoch, actions, count, &weight);
    else
      cas_update_weight(own, &weight, direction * gathered(context, w));
    values[w] = penalty == CAS_ABSENT ? 0.0f : weight.value;
    values[count + w] = weight.step;
    values[2 * count + w] = weight.slope;
  }
}
