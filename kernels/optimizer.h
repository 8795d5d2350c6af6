/* Weight updates. This file is both C and OpenCL C, so the backends cannot drift apart. */
#ifndef CAS_OPTIMIZER_H
#define CAS_OPTIMIZER_H

#ifdef __OPENCL_VERSION__
#define fabsf fabs
#define sqrtf sqrt
#define exp2f exp2
#define expf exp
#define powf pow
#else
#include <math.h>
#endif

typedef enum {
  CAS_OPTIMIZER_RPROP,
  CAS_OPTIMIZER_QUICKPROP,
  CAS_OPTIMIZER_SARPROP,
  CAS_OPTIMIZER_SGD,
  CAS_OPTIMIZER_ADAM,
  CAS_OPTIMIZER_SPARSE,  /* RPROP under an L1 penalty, which takes weights to exactly zero */
  CAS_OPTIMIZER_ANNEAL,  /* random moves and no gradient; see annealing.h */
  CAS_OPTIMIZER_MEASURE, /* moves nothing, and leaves the gradient in the slopes */
} CasOptimizerKind;

typedef struct {
  int kind;             /* CasOptimizerKind */
  float rate;           /* RPROP's first step, Adam's step, or the factor on the summed gradient */
  float decay;          /* adds decay * w to the slope */
  float annealed_decay; /* Casper's k: adds k * sign(w) * w^2 * 2^(-0.01 epoch) */
  unsigned int seed;    /* of annealing's moves and SARPROP's noise */
  float sparsity;       /* the L1 penalty of SPARSE, SGD and Adam */
  float heat;           /* SARPROP's SA; set by cas_optimizer_advance() */
} CasOptimizer;

/* A weight and what its optimiser remembers about it. */
typedef struct {
  float value;
  float step;  /* RPROP: the step size. Quickprop: the last move. Adam: the mean square slope */
  float slope; /* the last slope; for Adam, their mean */
  int index;   /* tells one weight's noise from another's */
} CasWeight;

#define CAS_RPROP_GROWTH 1.2f
#define CAS_RPROP_SHRINK 0.5f
#define CAS_RPROP_MIN_STEP 1e-6f
#define CAS_RPROP_MAX_STEP 50.0f
#define CAS_SARPROP_COOLING 0.015f
#define CAS_SARPROP_DECAY 0.01f
#define CAS_SARPROP_SMALL_STEP 0.4f
#define CAS_SARPROP_NOISE 0.8f
#define CAS_SPARSE_MAX_STEP 0.5f
#define CAS_QUICKPROP_MU 2.0f
#define CAS_ADAM_BETA1 0.9f
#define CAS_ADAM_BETA2 0.999f
#define CAS_ADAM_EPSILON 1e-8f

/* Quickprop doubles its move for as long as a saturated unit's slope stays zero. */
#define CAS_MAX_WEIGHT 1e6f

static inline float cas_clamp(float value, float low, float high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}

static inline float cas_sign(float value) {
  return (float)((value > 0) - (value < 0));
}

/* Uniform in [0, 1), by MurmurHash3's finaliser. */
static inline float cas_hashed_unit(unsigned int seed, int epoch, int draw) {
  unsigned int bits = seed + 0x9e3779b9u * (unsigned int)epoch + 0x7feb352du * (unsigned int)draw;
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
  return (float)((bits ^ (bits >> 16)) >> 8) * 0x1p-24f;
}

static inline void cas_rprop(CasWeight *weight, float slope, float max_step) {
  float agreement = slope * cas_sign(weight->slope);
  float factor = agreement > 0 ? CAS_RPROP_GROWTH : 1.0f;
  factor = agreement < 0 ? CAS_RPROP_SHRINK : factor;
  weight->step = cas_clamp(weight->step * factor, CAS_RPROP_MIN_STEP, max_step);
  weight->slope = agreement < 0 ? 0.0f : slope;
  weight->value -= cas_sign(weight->slope) * weight->step;
}

/* RPROP with a decay that fades, and noise on steps that have become small too early. */
static inline void cas_sarprop(CasWeight *weight, float slope, float heat, unsigned int seed) {
  slope += CAS_SARPROP_DECAY * heat * weight->value / (1 + weight->value * weight->value);
  int is_stuck =
      slope * cas_sign(weight->slope) < 0 && weight->step < CAS_SARPROP_SMALL_STEP * heat * heat;
  cas_rprop(weight, slope, CAS_RPROP_MAX_STEP);
  if (is_stuck)
    weight->step += CAS_SARPROP_NOISE * heat * heat * cas_hashed_unit(seed, 0, weight->index);
}

/* A weight leaves zero only if its slope outweighs the penalty, and stops at zero on its way back.
 */
static inline void cas_sparse_rprop(CasWeight *weight, float slope, float sparsity) {
  float before = weight->value;
  float penalty = before > 0 ? sparsity : -sparsity;
  penalty = before == 0 ? -cas_clamp(slope, -sparsity, sparsity) : penalty;
  cas_rprop(weight, slope + penalty, CAS_SPARSE_MAX_STEP);
  weight->value = before * weight->value < 0 ? 0.0f : weight->value;
}

static inline void cas_quickprop(CasWeight *weight, float slope, float epsilon) {
  float direction = cas_sign(weight->step);
  float move = direction * slope < 0 || direction == 0 ? -epsilon * slope : 0.0f;
  float shrink = CAS_QUICKPROP_MU / (1 + CAS_QUICKPROP_MU);
  if (direction * (slope - shrink * weight->slope) <= 0)
    move += CAS_QUICKPROP_MU * weight->step;
  else if (weight->slope != slope)
    move += weight->step * slope / (weight->slope - slope);
  weight->step = cas_clamp(move, -CAS_MAX_WEIGHT, CAS_MAX_WEIGHT);
  weight->slope = slope;
  weight->value += weight->step;
}

/* The proximal step of an L1 penalty: towards zero by `amount`, and no further. */
static inline float cas_soft_threshold(float value, float amount) {
  return value - cas_clamp(value, -amount, amount);
}

static inline void cas_adam(CasWeight *weight, float slope, float rate, float sparsity) {
  weight->slope += (1 - CAS_ADAM_BETA1) * (slope - weight->slope);
  weight->step += (1 - CAS_ADAM_BETA2) * (slope * slope - weight->step);
  float scale = sqrtf(weight->step) + CAS_ADAM_EPSILON;
  weight->value -= rate * weight->slope / scale;
  if (sparsity > 0)
    weight->value = cas_soft_threshold(weight->value, rate * sparsity / scale);
}

/* Folds into a copy of the optimiser what depends on the number of updates made so far. */
static inline void cas_optimizer_advance(CasOptimizer *optimizer, int updates) {
  optimizer->annealed_decay *= exp2f(-0.01f * (float)updates);
  if (optimizer->kind == CAS_OPTIMIZER_SARPROP) {
    optimizer->heat = exp2f(-CAS_SARPROP_COOLING * (float)updates);
    optimizer->seed += 0x9e3779b9u * (unsigned int)updates;
  }
  if (optimizer->kind == CAS_OPTIMIZER_ADAM)
    optimizer->rate *= sqrtf(1 - powf(CAS_ADAM_BETA2, (float)updates + 1)) /
                       (1 - powf(CAS_ADAM_BETA1, (float)updates + 1));
}

/* The same after `epoch` epochs of `n_batches` updates, and `batch` more. Casper's decay keeps time
 * in epochs. With `fading_epochs`, the rate falls evenly to zero over that many. */
static inline void cas_optimizer_schedule(CasOptimizer *optimizer, int epoch, int batch,
                                          int n_batches, int fading_epochs) {
  float annealed_decay = optimizer->annealed_decay * exp2f(-0.01f * (float)epoch);
  int most = 0x7fffffff / n_batches - 1;
  cas_optimizer_advance(optimizer, (epoch < most ? epoch : most) * n_batches + batch);
  optimizer->annealed_decay = annealed_decay;
  if (fading_epochs > 0)
    optimizer->rate *=
        ((float)(fading_epochs - epoch) - (float)batch / (float)n_batches) / (float)fading_epochs;
}

/* A weight with this factor on its penalties is no connection, and stays zero. */
#define CAS_ABSENT (-1.0f)

/* Applies one weight's own factors to a copy of the optimiser. */
static inline void cas_optimizer_adjust(CasOptimizer *optimizer, float rate, float penalty) {
  optimizer->rate *= rate;
  optimizer->decay *= fabsf(penalty);
  optimizer->sparsity *= fabsf(penalty);
}

/* One update by an advanced optimiser, given the gradient summed over rows. */
static inline void cas_update_weight(CasOptimizer optimizer, CasWeight *weight, float gradient) {
  float slope = gradient +
                (optimizer.decay + optimizer.annealed_decay * fabsf(weight->value)) * weight->value;
  switch (optimizer.kind) {
  case CAS_OPTIMIZER_RPROP:
    cas_rprop(weight, slope, CAS_RPROP_MAX_STEP);
    break;
  case CAS_OPTIMIZER_SARPROP:
    cas_sarprop(weight, slope, optimizer.heat, optimizer.seed);
    break;
  case CAS_OPTIMIZER_SPARSE:
    cas_sparse_rprop(weight, slope, optimizer.sparsity);
    break;
  case CAS_OPTIMIZER_QUICKPROP:
    cas_quickprop(weight, slope, optimizer.rate);
    break;
  case CAS_OPTIMIZER_SGD:
    weight->value = cas_soft_threshold(weight->value - optimizer.rate * slope,
                                       optimizer.rate * optimizer.sparsity);
    break;
  case CAS_OPTIMIZER_ADAM:
    cas_adam(weight, slope, optimizer.rate, optimizer.sparsity);
    break;
  default:
    weight->slope = slope;
  }
  weight->value = cas_clamp(weight->value, -CAS_MAX_WEIGHT, CAS_MAX_WEIGHT);
}

#endif
