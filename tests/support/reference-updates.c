/* The reference: the optimisers. */
#include "tests/support/reference-parts.h"

#include "kernels/annealing.h"

Weights reference_widen_weights(const float *values, const float *steps, const float *slopes,
                                int count) {
  return (Weights){cas_reference_widen(values, count), cas_reference_widen(steps, count),
                   cas_reference_widen(slopes, count)};
}

void reference_return_weights(Weights *weights, float *values, float *steps, float *slopes,
                              int count) {
  reference_narrow(values, weights->values, count);
  reference_narrow(steps, weights->steps, count);
  reference_narrow(slopes, weights->slopes, count);
  g_free(weights->values);
  g_free(weights->steps);
  g_free(weights->slopes);
}

static void rprop(double *value, double *step, double *last, double slope, double max_step) {
  if (slope * *last < 0) {
    *step = fmax(*step / 2, 1e-6);
    *last = 0;
    return;
  }
  *step = CLAMP(*step * (slope * *last > 0 ? 1.2 : 1), 1e-6, max_step);
  *value -= reference_sign(slope) * *step;
  *last = slope;
}

static void quickprop(double *value, double *step, double *last, double slope, double rate) {
  double move = *step == 0 || slope * *step < 0 ? -rate * slope : 0;
  if (*step * (slope - *last * 2 / 3) <= 0)
    move += 2 * *step;
  else if (slope != *last)
    move += *step * slope / (*last - slope);
  *value += *step = move;
  *last = slope;
}

static double shrunk(double value, double amount) {
  return reference_sign(value) * fmax(fabs(value) - amount, 0);
}

void reference_update_weight(const CasOptimizer *optimizer, Update update, const Weights *weights,
                             int w, double gradient) {
  double *value = &weights->values[w];
  double *step = &weights->steps[w];
  double *last = &weights->slopes[w];
  double before = *value;
  double sparsity = optimizer->sparsity * update.penalty;
  double slope = gradient + optimizer->decay * update.penalty * before +
                 optimizer->annealed_decay * exp2(-0.01 * update.epoch) * before * fabs(before);
  if (optimizer->kind == CAS_OPTIMIZER_RPROP) {
    rprop(value, step, last, slope, 50);
  } else if (optimizer->kind == CAS_OPTIMIZER_SARPROP) {
    double heat = exp2(-0.015 * update.updates);
    slope += 0.01 * heat * before / (1 + before * before);
    gboolean is_stuck = slope * *last < 0 && *step < 0.4 * heat * heat;
    rprop(value, step, last, slope, 50);
    *step += is_stuck * 0.8 * heat * heat *
             cas_hashed_unit(optimizer->seed, update.updates, update.index);
  } else if (optimizer->kind == CAS_OPTIMIZER_SPARSE) {
    rprop(value, step, last,
          before == 0 ? shrunk(slope, sparsity) : slope + reference_sign(before) * sparsity, 0.5);
    *value = before * *value < 0 ? 0 : *value;
  } else if (optimizer->kind == CAS_OPTIMIZER_QUICKPROP) {
    quickprop(value, step, last, slope, update.rate);
  } else if (optimizer->kind == CAS_OPTIMIZER_SGD) {
    *value = shrunk(before - update.rate * slope, update.rate * sparsity);
  } else if (optimizer->kind == CAS_OPTIMIZER_ADAM) {
    *last = 0.9 * *last + 0.1 * slope;
    *step = 0.999 * *step + 0.001 * slope * slope;
    double size = update.rate * sqrt(1 - pow(0.999, update.updates + 1)) /
                  (1 - pow(0.9, update.updates + 1)) / (sqrt(*step) + 1e-8);
    *value = shrunk(before - size * *last, size * sparsity);
  } else {
    *last = slope;
  }
  *value = CLAMP(*value, -CAS_MAX_WEIGHT, CAS_MAX_WEIGHT);
}
