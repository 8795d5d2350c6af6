#include "compute/cpu/ops.h"

#include "network/vector.h"

/* Steps that are summed together, in registers, and terms whose products are. */
#define TILE 8
#define TERMS 4
#define EACH(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < (count); i++) /* NOLINT */

typedef struct {
  const CasOpRules *rules;
  const CasTerm *terms;
  const int *lists;
  const float *weights;
  Vec *kept, *scratch;
  gsize stride;
  int n_kept, n_steps;
  gboolean is_across;
} Slice;

VEC_INLINE Vec *column(const Slice *slice, int index) {
  return index < slice->n_kept ? slice->kept + index * slice->stride
                               : slice->scratch + (index - slice->n_kept) * slice->stride;
}

VEC_INLINE Mask goes_on(const Slice *slice, int step) {
  return column(slice, CAS_COLUMN_SHARES)[step] < 1.0f;
}

VEC_INLINE void combine_tile(const Slice *slice, const CasOp *op, int step, int count) {
  const int *lists = slice->lists + op->first_list;
  for (int u = 0; u < op->count; u++) {
    Vec *to = column(slice, op->to + u) + step;
    Vec sums[TILE];
    EACH (i, count)
      sums[i] = op->adds ? to[i] : splat(0);
    for (const CasTerm *term = slice->terms + lists[u]; term < slice->terms + lists[u + 1];
         term++) {
      const Vec *source = column(slice, term->column) + step;
      EACH (i, count)
        sums[i] += slice->weights[term->weight] * source[i];
    }
    EACH (i, count)
      to[i] = sums[i];
  }
}

static void combine(Slice slice, const CasOp *op) {
  int step = 0;
  for (; step + TILE <= slice.n_steps; step += TILE)
    combine_tile(&slice, op, step, TILE);
  if (step < slice.n_steps)
    combine_tile(&slice, op, step, CAS_STEP_MULTIPLE);
}

VEC_INLINE void add_products(const Slice *slice, const Vec *left, const CasTerm *terms, int count,
                             gboolean squares, float *sums) {
  const Vec *right[TERMS];
  Vec totals[TERMS][2];
  EACH (k, count) {
    right[k] = column(slice, terms[k].column);
    totals[k][0] = totals[k][1] = splat(0);
  }
  for (int step = 0; step < slice->n_steps; step += 2)
    EACH (i, 2)
      EACH (k, count) {
        Vec product = left[step + i] * right[k][step + i];
        if (squares)
          product *= product;
        totals[k][i] += product;
      }
  EACH (k, count)
    sums[k] += vec_total(totals[k][0] + totals[k][1]);
}

static void products(Slice slice, const CasOp *op, float *sums) {
  const int *lists = slice.lists + op->first_list;
  gboolean squares = op->first_sum >= slice.rules->first_squared;
  for (int u = 0; u < op->count; u++) {
    const Vec *left = column(&slice, op->from + u);
    int t = lists[u];
    for (; !squares && t + TERMS <= lists[u + 1]; t += TERMS)
      add_products(&slice, left, slice.terms + t, TERMS, FALSE, sums + (t - lists[0]));
    for (; t < lists[u + 1]; t++)
      add_products(&slice, left, slice.terms + t, 1, squares, sums + (t - lists[0]));
  }
}

VEC_INLINE float loop_weight(const Slice *slice, const CasOp *op, int unit) {
  return slice->weights[slice->terms[slice->lists[op->first_list + unit]].weight];
}

/* A step waits for the one before, so the units take turns. */
VEC_INLINE void loop(const Slice *slice, const CasOp *op, CasActivation activation) {
  Vec *values = column(slice, op->to);
  Vec *slopes = column(slice, op->from);
  Vec *befores = column(slice, op->other);
  for (int step = 0; step < slice->n_steps; step++) {
    Mask continues = goes_on(slice, step);
    for (int u = 0; u < op->count; u++) {
      gsize at = u * slice->stride + step;
      Vec before = befores[at] = step > 0 ? only(continues, values[at - 1]) : splat(0);
      values[at] =
          vec_activate(activation, values[at] + loop_weight(slice, op, u) * before, &slopes[at]);
    }
  }
}

VEC_INLINE void activate_all(const Slice *slice, const CasOp *op, CasActivation activation) {
  for (int u = 0; u < op->count; u++) {
    Vec *values = column(slice, op->to + u);
    Vec *slopes = column(slice, op->from + u);
    for (int step = 0; step < slice->n_steps; step++)
      values[step] = vec_activate(activation, values[step], &slopes[step]);
  }
}

#define ACTIVATE(name, ...)                                                                        \
  case CAS_ACTIVATION_##name:                                                                      \
    if (op->kind == CAS_OP_LOOP)                                                                   \
      loop(&slice, op, CAS_ACTIVATION_##name);                                                     \
    else                                                                                           \
      activate_all(&slice, op, CAS_ACTIVATION_##name);                                             \
    return;

/* The switch stands outside the loops, so that each case is straight-line code. */
static void activate(Slice slice,
                     const CasOp *op) { /* NOLINT(readability-function-cognitive-complexity) */
  switch ((CasActivation)op->activation) { CAS_ACTIVATIONS(ACTIVATE) }
}

static void mean(Slice slice, Vec *values) {
  const Vec *shares = column(&slice, CAS_COLUMN_SHARES);
  Vec total = splat(0);
  for (int step = 0; step < slice.n_steps; step++) {
    total = only(goes_on(&slice, step), total) + values[step];
    values[step] = total * shares[step];
  }
}

static void back_mean(Slice slice, Vec *deltas) {
  const Vec *shares = column(&slice, CAS_COLUMN_SHARES);
  Vec later = splat(0);
  for (int step = slice.n_steps - 1; step >= 0; step--) {
    deltas[step] = shares[step] * deltas[step] + later;
    later = only(goes_on(&slice, step), deltas[step]);
  }
}

static void back_loop(Slice slice, const CasOp *op, int unit) {
  Vec *deltas = column(&slice, op->to + unit);
  const Vec *slopes = column(&slice, op->from + unit);
  float weight = loop_weight(&slice, op, unit);
  Vec later = splat(0);
  for (int step = slice.n_steps - 1; step >= 0; step--) {
    deltas[step] = (deltas[step] + weight * later) * (slopes[step] + op->flat_spot);
    later = only(goes_on(&slice, step), deltas[step]);
  }
}

static void derive(Slice slice, Vec *deltas, const Vec *slopes, float flat_spot) {
  for (int step = 0; step < slice.n_steps; step++)
    deltas[step] *= slopes[step] + flat_spot;
}

static void mask(Slice slice, Vec *values) {
  const Vec *scored = column(&slice, CAS_COLUMN_SCORED);
  for (int step = 0; step < slice.n_steps; step++)
    values[step] = only(scored[step] > 0.0f, values[step]);
}

static void score_step(Slice slice, const CasOp *op, int step) {
  const CasOpRules *rules = slice.rules;
  gsize stride = slice.stride;
  Vec *outputs = column(&slice, op->from) + step;
  Vec *signals = column(&slice, op->to) + step;
  Vec *notes = column(&slice, op->other) + step;
  const Vec *targets = column(&slice, CAS_COLUMN_TARGETS) + step;
  Mask scored = column(&slice, CAS_COLUMN_SCORED)[step] > 0.0f;
  Mask held = scored & (column(&slice, CAS_COLUMN_FOLDS)[step] ==
                        (float)(rules->held_fold > 0 ? rules->held_fold : -1));
  gboolean entropy = rules->objective.loss == CAS_LOSS_CROSS_ENTROPY;
  Vec loss = entropy ? vec_cross_entropy(outputs, targets, op->count, stride) : splat(0);
  Vec misses = splat(0);
  for (gsize at = 0; at < op->count * stride; at += stride) {
    Vec difference = outputs[at] - targets[at];
    if (!entropy)
      loss += difference * difference;
    misses += only(vec_abs(difference) > rules->objective.tolerance, splat(1));
    signals[at] = only(scored & ~held, vec_error_signal(rules->objective.loss, difference));
  }
  notes[CAS_ROW_LOSS * stride] = only(scored, loss);
  notes[CAS_ROW_WRONG * stride] =
      rules->classify ? only(vec_misclassified(outputs, targets, op->count, stride), splat(1))
                      : splat(0);
  notes[CAS_ROW_MISSES * stride] = misses;
  notes[CAS_ROW_PLAIN * stride] = only(scored & ~held, splat(1));
  notes[CAS_ROW_HELD * stride] = only(held, splat(1));
}

/* For a sequence that lies across the lanes, which the units then take. */
static void loop_across(Slice slice, const CasOp *op, int first) {
  int count = MIN(op->count - first, CAS_LANES);
  gsize stride = slice.stride * CAS_LANES;
  float *values = (float *)column(&slice, op->to + first);
  float *slopes = (float *)column(&slice, op->from + first);
  float *befores = (float *)column(&slice, op->other + first);
  const float *shares = (const float *)column(&slice, CAS_COLUMN_SHARES);
  Mask lanes = lane_numbers();
  Vec weights = splat(0);
  for (int u = 0; u < count; u++)
    weights[u] = loop_weight(&slice, op, first + u);
  Vec value = splat(0);
  for (gsize row = 0; row < (gsize)slice.n_steps * CAS_LANES; row++) {
    Vec before = shares[row] < 1 ? value : splat(0);
    Vec sums = splat(0);
    for (int u = 0; u < count; u++)
      sums = choose(lanes == u, splat(values[u * stride + row]), sums);
    Vec slope;
    value = vec_activate(op->activation, sums + weights * before, &slope);
    for (int u = 0; u < count; u++) {
      befores[u * stride + row] = before[u];
      values[u * stride + row] = value[u];
      slopes[u * stride + row] = slope[u];
    }
  }
}

/* A mean, or the way back through a mean or a loop, for such a sequence. */
static void scan_across(Slice slice, const CasOp *op, int unit) {
  float *to = (float *)column(&slice, op->to + unit);
  const float *shares = (const float *)column(&slice, CAS_COLUMN_SHARES);
  int n_rows = slice.n_steps * CAS_LANES;
  float carried = 0;
  for (int row = 0; op->kind == CAS_OP_MEAN && row < n_rows; row++) {
    carried = (shares[row] < 1 ? carried : 0) + to[row];
    to[row] = carried * shares[row];
  }
  gboolean is_loop = op->kind == CAS_OP_BACK_LOOP;
  const float *slopes = (const float *)column(&slice, op->from + unit);
  float weight = is_loop ? loop_weight(&slice, op, unit) : 0;
  for (int row = n_rows - 1; op->kind != CAS_OP_MEAN && row >= 0; row--) {
    to[row] = is_loop ? (to[row] + weight * carried) * (slopes[row] + op->flat_spot)
                      : shares[row] * to[row] + carried;
    carried = shares[row] < 1 ? to[row] : 0;
  }
}

static void run_unit(const Slice *slice, const CasOp *op, int unit) {
  Vec *to = column(slice, op->to + unit);
  if (op->kind == CAS_OP_MASK)
    mask(*slice, to);
  else if (op->kind == CAS_OP_DERIVE)
    derive(*slice, to, column(slice, op->from + unit), op->flat_spot);
  else if (slice->is_across)
    scan_across(*slice, op, unit);
  else if (op->kind == CAS_OP_MEAN)
    mean(*slice, to);
  else if (op->kind == CAS_OP_BACK_LOOP)
    back_loop(*slice, op, unit);
  else
    back_mean(*slice, to);
}

static void run_op(const Slice *slice, const CasOp *op, float *sums) {
  if (op->kind == CAS_OP_COMBINE)
    combine(*slice, op);
  else if (op->kind == CAS_OP_PRODUCTS)
    products(*slice, op, sums + op->first_sum);
  else if (op->kind == CAS_OP_LOOP && slice->is_across)
    for (int first = 0; first < op->count; first += CAS_LANES)
      loop_across(*slice, op, first);
  else if (op->kind == CAS_OP_ACTIVATE || op->kind == CAS_OP_LOOP)
    activate(*slice, op);
  else if (op->kind == CAS_OP_SCORE)
    for (int step = 0; step < slice->n_steps; step++)
      score_step(*slice, op, step);
  else
    for (int unit = 0; unit < op->count; unit++)
      run_unit(slice, op, unit);
}

static void run(const CasProgram *program, const CasStretch *stretch, const CasTracks *tracks,
                float *scratch, float *sums) {
  Slice slice = {&program->rules,
                 (const CasTerm *)program->terms->data,
                 (const int *)program->lists->data,
                 stretch->weights,
                 (Vec *)tracks->kept,
                 (Vec *)scratch,
                 cas_tracks_stride(tracks->n_steps),
                 program->rules.n_kept,
                 tracks->n_steps,
                 tracks->is_across};
  for (int i = 0; i < stretch->n_ops; i++)
    run_op(&slice, &g_array_index(program->ops, CasOp, i), sums);
}

const CasOpLoops CAS_OPS_SYMBOL = {CAS_LANES, run};
