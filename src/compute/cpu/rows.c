#include "compute/cpu/rows.h"

/* The products take nearly all the time, so the instruction set that every processor has will do.
 */
#define CAS_LANES 4
#include "compute/cpu/vector.h"

#include <string.h>

static const Mask lanes = {0, 1, 2, 3};

/* Lanes past the `left` values that remain hold `padding`. */
VEC_INLINE Vec load(const float *values, int left, float padding) {
  Vec vector = splat(padding);
  if (left >= CAS_LANES)
    memcpy(&vector, values, sizeof vector);
  else
    for (int lane = 0; lane < left; lane++)
      vector[lane] = values[lane];
  return vector;
}

VEC_INLINE void store(float *values, int left, Vec vector) {
  if (left >= CAS_LANES)
    memcpy(values, &vector, sizeof vector);
  else
    for (int lane = 0; lane < left; lane++)
      values[lane] = vector[lane];
}

void cas_row_activate(CasActivation activation, float *values, float *derivatives, int count) {
  for (int i = 0; i < count; i += CAS_LANES) {
    Vec derivative;
    store(values + i, count - i,
          vec_activate(activation, load(values + i, count - i, 0), &derivative));
    store(derivatives + i, count - i, derivative);
  }
}

VEC_INLINE void update_as(CasOptimizer optimizer, float *restrict weights, float *restrict steps,
                          float *restrict slopes, const float *restrict gradients, int count) {
  for (int i = 0; i < count; i++) {
    CasWeight weight = {weights[i], steps[i], slopes[i], i};
    cas_update_weight(optimizer, &weight, gradients[i]);
    weights[i] = weight.value;
    steps[i] = weight.step;
    slopes[i] = weight.slope;
  }
}

void cas_row_update(CasOptimizer optimizer, float *weights, float *steps, float *slopes,
                    const float *gradients, int count) {
  /* With the kind a constant, the loop vectorises. */
  if (optimizer.kind == CAS_OPTIMIZER_ADAM)
    update_as((CasOptimizer){CAS_OPTIMIZER_ADAM, optimizer.rate, optimizer.decay,
                             .annealed_decay = optimizer.annealed_decay},
              weights, steps, slopes, gradients, count);
  else
    update_as(optimizer, weights, steps, slopes, gradients, count);
}

/* The first of equals. */
static int find_largest(const float *sums, int count) {
  Vec best = splat(-INFINITY);
  for (int i = 0; i < count; i += CAS_LANES)
    best = vec_max(load(sums + i, count - i, -INFINITY), best);
  float largest = fmaxf(fmaxf(best[0], best[1]), fmaxf(best[2], best[3]));
  for (int i = 0; i < count; i++)
    if (sums[i] == largest)
      return i;
  return 0;
}

/* Turns sums into e^(sum - largest), and gives the factor that makes those probabilities. A single
 * output competes with a constant zero, which makes it logistic. */
static float exponentiate(float *sums, int count, int hot, int leader, float *loss) {
  float largest = count == 1 ? fmaxf(sums[0], 0) : sums[leader];
  *loss = largest - (hot >= 0 ? sums[hot] : 0);
  Vec totals = {count == 1 ? expf(-largest) : 0};
  for (int i = 0; i < count; i += CAS_LANES) {
    Vec power = only(lanes < count - i, vec_exp(load(sums + i, count - i, 0) - largest));
    totals += power;
    store(sums + i, count - i, power);
  }
  *loss += logf(vec_total(totals));
  return 1 / vec_total(totals);
}

VEC_INLINE Vec shape_signal(CasLoss loss, Vec difference) {
  if (loss == CAS_LOSS_ABSOLUTE)
    return only(difference > 0.0f, splat(1)) - only(difference < 0.0f, splat(1));
  if (loss != CAS_LOSS_LOG_DIFFERENCE)
    return difference;
  difference = vec_clamp(difference, CAS_MAX_DIFFERENCE);
  return vec_log((1.0f + difference) / (1.0f - difference));
}

CasRowTally cas_row_score(const CasScorePlan *plan, float *sums, const float *targets) {
  const CasObjective objective = plan->objective;
  int count = plan->n_outputs;
  int entropy = objective.loss == CAS_LOSS_CROSS_ENTROPY;
  int hot = plan->classify ? (int)targets[0] - (count == 1) : -1;
  int leader = plan->classify ? find_largest(sums, count) : 0;
  CasRowTally tally = {.predicted = (float)leader};
  float share = entropy ? exponentiate(sums, count, hot, leader, &tally.loss) : 1;

  Vec loss = {0};
  Vec misses = {0};
  Vec squares = {0};
  for (int i = 0; i < count; i += CAS_LANES) {
    Vec derivative = splat(1);
    Vec value = load(sums + i, count - i, 0);
    if (entropy)
      value *= share;
    else
      value = vec_activate(plan->activation, value, &derivative);
    if (count == 1)
      tally.predicted = (float)(value[0] > 0.5f);
    Vec target = only(lanes == hot - i, splat(1));
    if (!plan->classify)
      target = load(targets + i, count - i, 0);
    Vec signal = only(lanes < count - i, value - target);
    misses += only(vec_abs(signal) > objective.tolerance, splat(1));
    if (!entropy) {
      loss += signal * signal;
      signal = shape_signal(objective.loss, signal) * (derivative + objective.output_flat_spot);
    }
    squares += signal * signal;
    store(sums + i, count - i, signal);
  }
  tally.loss += vec_total(loss);
  tally.misses = vec_total(misses);
  tally.squares = vec_total(squares);
  return tally;
}
