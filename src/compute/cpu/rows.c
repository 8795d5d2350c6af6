/* The lanes of a vector run along a row where it is long, and down a column where it is not. */
#include "compute/cpu/rows.h"

#include "network/vector.h"

#include <string.h>

/* Up to this many columns, reaching down a column costs less than the idle lanes of a row. */
#define FEW_UNITS 2
#define FEW_OUTPUTS CAS_LANES

/* How many rows ahead a shuffled row is asked for, and from what length a row is the library's to
 * copy. */
#define PREFETCH_ROWS 8
#define LONG_ROW 64

/* Values `step` floats apart, of which `left` remain. The other lanes are zero. */
VEC_INLINE Vec load(const float *values, size_t step, int left) {
  Vec vector = {0};
  if (step == 1 && left >= CAS_LANES) {
    memcpy(&vector, values, sizeof vector);
    return vector;
  }
#if CAS_LANES == 16
  if (step == 1)
    return _mm512_maskz_loadu_ps((1U << left) - 1, values);
#elif CAS_LANES == 8
  if (step == 1)
    return _mm256_maskload_ps(values, (__m256i)(lane_numbers() < left));
#endif
  float lanes[CAS_LANES] = {0};
  for (int lane = 0; lane < CAS_LANES && lane < left; lane++)
    lanes[lane] = values[lane * step];
  memcpy(&vector, lanes, sizeof vector);
  return vector;
}

VEC_INLINE void store(float *values, size_t step, int left, Vec vector) {
  if (step == 1 && left >= CAS_LANES)
    memcpy(values, &vector, sizeof vector);
#if CAS_LANES == 16
  else if (step == 1)
    _mm512_mask_storeu_ps(values, (1U << left) - 1, vector);
#endif
  else
    for (int lane = 0; lane < CAS_LANES && lane < left; lane++)
      values[lane * step] = vector[lane];
}

static void gather(CasStrided to, CasStrided from, const int *order, int shift, int n_rows,
                   int n_columns) {
  for (int row = 0; row < n_rows; row++, to.values += to.stride) {
    if (order && row + PREFETCH_ROWS < n_rows)
      __builtin_prefetch(from.values + (shift + order[row + PREFETCH_ROWS]) * from.stride);
    const float *source = from.values + (shift + (order ? order[row] : row)) * from.stride;
    if (n_columns == 1)
      *to.values = *source;
    else if (n_columns >= LONG_ROW || CAS_LANES < 16)
      memcpy(to.values, source, n_columns * sizeof(float));
    else
      for (int i = 0; i < n_columns; i += CAS_LANES)
        store(to.values + i, 1, n_columns - i, load(source + i, 1, n_columns - i));
  }
}

VEC_INLINE void activate_line(CasActivation activation, float *values, size_t step,
                              float *derivatives, size_t derivative_step, int count) {
  for (int i = 0; i < count; i += CAS_LANES) {
    Vec derivative;
    Vec value = vec_activate(activation, load(values + i * step, step, count - i), &derivative);
    store(values + i * step, step, count - i, value);
    store(derivatives + i * derivative_step, derivative_step, count - i, derivative);
  }
}

static void activate(CasActivation activation, CasStrided values, CasStrided derivatives,
                     int n_rows, int n_columns) {
  for (int column = 0; n_columns <= FEW_UNITS && column < n_columns; column++)
    activate_line(activation, values.values + column, values.stride, derivatives.values + column,
                  derivatives.stride, n_rows);
  for (int row = 0; n_columns > FEW_UNITS && row < n_rows; row++)
    activate_line(activation, values.values + row * values.stride, 1,
                  derivatives.values + row * derivatives.stride, 1, n_columns);
}

static void derive(float flat_spot, CasStrided deltas, CasStrided derivatives, int n_rows,
                   int n_columns) {
  for (int row = 0; row < n_rows; row++) {
    float *delta = deltas.values + row * deltas.stride;
    const float *derivative = derivatives.values + row * derivatives.stride;
    for (int i = 0; i < n_columns; i++)
      delta[i] *= derivative[i] + flat_spot;
  }
}

/* What the lanes have added up, and the largest output that each has met. */
typedef struct {
  Vec loss, misses, squares, largest, its_class;
} Lanes;

/* Tallies outputs, and returns their dE/d(sum). Under cross-entropy `value` is the probability
 * already; otherwise it is the sum. */
VEC_INLINE Vec score_outputs(const CasScorePlan *plan, Mask real, Mask classes, Vec value,
                             Vec target, Lanes *lanes) {
  int entropy = plan->objective.loss == CAS_LOSS_CROSS_ENTROPY;
  Vec derivative = {0};
  if (!entropy)
    value = vec_activate(plan->activation, value, &derivative);
  Mask leads = real & (value > lanes->largest);
  lanes->largest = choose(leads, value, lanes->largest);
  lanes->its_class = choose(leads, __builtin_convertvector(classes, Vec), lanes->its_class);
  Vec signal = only(real, value - target);
  lanes->misses += only(vec_abs(signal) > plan->objective.tolerance, splat(1));
  if (!entropy) {
    lanes->loss += signal * signal;
    signal = only(real, vec_error_signal(plan->objective.loss, signal) *
                            (derivative + plan->objective.output_flat_spot));
  }
  lanes->squares += signal * signal;
  return signal;
}

/* A lane is a row. A single output competes with a constant zero, which makes it logistic. */
VEC_INLINE void score_down(const CasScorePlan *plan, CasStrided sums, CasStrided targets, int left,
                           CasRowTally *tallies) {
  int count = plan->n_outputs;
  int single = count == 1;
  Vec values[FEW_OUTPUTS];
  Vec wanted[FEW_OUTPUTS];
  Vec first_target = load(targets.values, targets.stride, left);
  Vec largest = splat(single ? 0 : -INFINITY);
  for (int o = 0; o < count; o++) {
    values[o] = load(sums.values + o, sums.stride, left);
    largest = vec_max(largest, values[o]);
    wanted[o] = plan->classify ? only(first_target == (float)(o + single), splat(1))
                               : load(targets.values + o, targets.stride, left);
  }
  Lanes lanes = {.largest = splat(-INFINITY)};
  Vec share = splat(1);
  if (plan->objective.loss == CAS_LOSS_CROSS_ENTROPY) {
    Vec total = single ? vec_exp(-largest) : splat(0);
    lanes.loss = largest;
    for (int o = 0; o < count; o++) {
      lanes.loss -= wanted[o] * values[o];
      values[o] = vec_exp(values[o] - largest);
      total += values[o];
    }
    lanes.loss += vec_log(total);
    share = 1.0f / total;
  }
  for (int o = 0; o < count; o++)
    store(sums.values + o, sums.stride, left,
          score_outputs(plan, ~(Mask){0}, o + (Mask){0}, values[o] * share, wanted[o], &lanes));
  Vec classes = single ? only(lanes.largest > 0.5f, splat(1)) : lanes.its_class;
  for (int lane = 0; lane < CAS_LANES && lane < left; lane++)
    tallies[lane] =
        (CasRowTally){lanes.loss[lane], classes[lane], lanes.misses[lane], lanes.squares[lane]};
}

VEC_INLINE Vec targets_at(const CasScorePlan *plan, const float *targets, int first) {
  return plan->classify ? only(lane_numbers() + first == (int)targets[0], splat(1))
                        : load(targets + first, 1, plan->n_outputs - first);
}

/* The lane of the largest output, the first of equals. */
VEC_INLINE int leading_lane(const Lanes *lanes) {
  int leader = 0;
  for (int lane = 1; lane < CAS_LANES; lane++)
    if (lanes->largest[lane] > lanes->largest[leader] ||
        (lanes->largest[lane] == lanes->largest[leader] &&
         lanes->its_class[lane] < lanes->its_class[leader]))
      leader = lane;
  return leader;
}

/* Turns sums into e^(sum - largest), and gives the factor that makes those probabilities. */
VEC_INLINE float exponentiate(const CasScorePlan *plan, float *sums, const float *targets,
                              float *loss) {
  int count = plan->n_outputs;
  Vec most = load(sums + count - CAS_LANES, 1, CAS_LANES);
  for (int i = 0; i + CAS_LANES < count; i += CAS_LANES)
    most = vec_max(load(sums + i, 1, CAS_LANES), most);
  float largest = most[0];
  for (int lane = 1; lane < CAS_LANES; lane++)
    largest = most[lane] > largest ? most[lane] : largest;
  Vec totals = {0};
  Vec wanted = {0};
  for (int i = 0; i < count; i += CAS_LANES) {
    Vec sum = load(sums + i, 1, count - i);
    Vec power = only(lane_numbers() < count - i, vec_exp(sum - largest));
    wanted += sum * targets_at(plan, targets, i);
    totals += power;
    store(sums + i, 1, count - i, power);
  }
  *loss = largest - vec_total(wanted) + logf(vec_total(totals));
  return 1 / vec_total(totals);
}

/* A lane is an output. */
VEC_INLINE CasRowTally score_along(const CasScorePlan *plan, float *sums, const float *targets) {
  int count = plan->n_outputs;
  float loss = 0;
  float share =
      plan->objective.loss == CAS_LOSS_CROSS_ENTROPY ? exponentiate(plan, sums, targets, &loss) : 1;
  Lanes lanes = {.largest = splat(-INFINITY)};
  for (int i = 0; i < count; i += CAS_LANES)
    store(sums + i, 1, count - i,
          score_outputs(plan, lane_numbers() < count - i, lane_numbers() + i,
                        load(sums + i, 1, count - i) * share, targets_at(plan, targets, i),
                        &lanes));
  return (CasRowTally){loss + vec_total(lanes.loss),
                       plan->classify ? lanes.its_class[leading_lane(&lanes)] : 0,
                       vec_total(lanes.misses), vec_total(lanes.squares)};
}

static void score(const CasScorePlan *shared, CasStrided sums, CasStrided targets,
                  CasRowTally *tallies) {
  const CasScorePlan plan = *shared;
  int has_few = plan.n_outputs <= FEW_OUTPUTS;
  int step = has_few ? CAS_LANES : 1;
  for (int row = 0; row < plan.n_rows; row += step) {
    CasStrided own_sums = {sums.values + row * sums.stride, sums.stride};
    CasStrided own_targets = {targets.values + row * targets.stride, targets.stride};
    if (has_few)
      score_down(&plan, own_sums, own_targets, plan.n_rows - row, tallies + row);
    else
      tallies[row] = score_along(&plan, own_sums.values, own_targets.values);
  }
}

VEC_INLINE void update_loop(CasOptimizer optimizer, float *restrict values, float *restrict steps,
                            float *restrict slopes, const float *restrict rates,
                            const float *restrict penalties, const float *restrict gradient,
                            float direction, int first, int count) {
  for (int i = 0; i < count; i++) {
    CasOptimizer own = optimizer;
    float penalty = penalties ? penalties[i] : 1;
    cas_optimizer_adjust(&own, rates ? rates[i] : 1, penalty);
    CasWeight weight = {values[i], steps[i], slopes[i], first + i};
    cas_update_weight(own, &weight, direction * gradient[i]);
    values[i] = penalty == CAS_ABSENT ? 0 : weight.value;
    steps[i] = weight.step;
    slopes[i] = weight.slope;
  }
}

/* The loop vectorises once the kind, and which factors there are, are constants. */
VEC_INLINE void update_as(CasOptimizerKind kind, CasOptimizer optimizer, const CasWeights *weights,
                          const float *gradient, float direction) {
#define LOOP(rates, penalties)                                                                     \
  update_loop(optimizer, weights->values, weights->steps, weights->slopes, rates, penalties,       \
              gradient, direction, weights->first, weights->count)
  optimizer.kind = kind;
  if (weights->rates && weights->penalties)
    LOOP(weights->rates, weights->penalties);
  else if (weights->rates)
    LOOP(weights->rates, NULL);
  else if (weights->penalties)
    LOOP(NULL, weights->penalties);
  else
    LOOP(NULL, NULL);
}

static void update(CasOptimizer optimizer, const CasWeights *weights, const float *gradient,
                   float direction) {
  if (optimizer.kind == CAS_OPTIMIZER_ADAM && optimizer.sparsity == 0)
    update_as(CAS_OPTIMIZER_ADAM,
              (CasOptimizer){.rate = optimizer.rate,
                             .decay = optimizer.decay,
                             .annealed_decay = optimizer.annealed_decay},
              weights, gradient, direction);
  else if (optimizer.kind == CAS_OPTIMIZER_ADAM)
    update_as(CAS_OPTIMIZER_ADAM, optimizer, weights, gradient, direction);
  else if (optimizer.kind == CAS_OPTIMIZER_SGD)
    update_as(CAS_OPTIMIZER_SGD, optimizer, weights, gradient, direction);
  else if (optimizer.kind == CAS_OPTIMIZER_RPROP)
    update_as(CAS_OPTIMIZER_RPROP, optimizer, weights, gradient, direction);
  else if (optimizer.kind == CAS_OPTIMIZER_SPARSE)
    update_as(CAS_OPTIMIZER_SPARSE, optimizer, weights, gradient, direction);
  else
    LOOP(weights->rates, weights->penalties);
}

const CasRowLoops CAS_ROWS_SYMBOL = {gather, activate, derive, score, update};
