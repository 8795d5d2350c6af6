#pragma once

/* Float vectors of CAS_LANES lanes, and the few functions that networks need on them. The
 * compiler maps them onto whichever instruction set the including file is built for. */

#include "kernels/activations.h"
#include "kernels/objective.h"

#include <stddef.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

typedef float Vec __attribute__((vector_size(4 * CAS_LANES), may_alias));
typedef int Mask __attribute__((vector_size(4 * CAS_LANES)));
typedef unsigned Bits __attribute__((vector_size(4 * CAS_LANES)));

#define VEC_INLINE static inline __attribute__((always_inline, unused))

VEC_INLINE Vec splat(float value) {
  return value - (Vec){0};
}

/* 0, 1, 2 ... */
VEC_INLINE Mask lane_numbers(void) {
  Mask lanes;
  for (int lane = 0; lane < CAS_LANES; lane++)
    lanes[lane] = lane;
  return lanes;
}

VEC_INLINE Vec choose(Mask condition, Vec yes, Vec no) {
  return (Vec)((condition & (Mask)yes) | (~condition & (Mask)no));
}

VEC_INLINE Vec only(Mask condition, Vec value) {
  return (Vec)(condition & (Mask)value);
}

/* Both give `b` where either is NaN, so a NaN passed as `b` is never hidden. */
#if defined(__AVX512F__) && CAS_LANES == 16
#define vec_min _mm512_min_ps
#define vec_max _mm512_max_ps
#elif defined(__AVX__) && CAS_LANES == 8
#define vec_min _mm256_min_ps
#define vec_max _mm256_max_ps
#elif defined(__SSE2__) && CAS_LANES == 4
#define vec_min _mm_min_ps
#define vec_max _mm_max_ps
#else
VEC_INLINE Vec vec_min(Vec a, Vec b) {
  return choose(a < b, a, b);
}
VEC_INLINE Vec vec_max(Vec a, Vec b) {
  return choose(a > b, a, b);
}
#endif

VEC_INLINE Vec vec_clamp(Vec value, float limit) {
  return vec_min(splat(limit), vec_max(splat(-limit), value));
}

VEC_INLINE Vec vec_abs(Vec value) {
  return (Vec)((Mask)value & 0x7fffffff);
}

VEC_INLINE float vec_total(Vec value) {
  typedef float Quad __attribute__((vector_size(16)));
  union {
    Vec whole;
    Quad quads[CAS_LANES / 4];
  } parts = {value};
  Quad sum = parts.quads[0];
  for (int i = 1; i < CAS_LANES / 4; i++)
    sum += parts.quads[i];
  return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

#if defined(__AVX512DQ__) && CAS_LANES == 16
/* e^x = 2^n 2^f with 0 <= f < 1, and 2^f by its minimax polynomial. The processor parts n from f.
 */
VEC_INLINE Vec vec_exp(Vec x) {
  Vec power = vec_clamp(x, 80) * 1.44269504f;
  Vec f = _mm512_reduce_ps(power, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
  Vec series = f * 0.00186714452f + 0.0090169997f;
  series = series * f + 0.055799935f;
  series = series * f + 0.240164444f;
  series = series * f + 0.693151312f;
  return _mm512_scalef_ps(series * f + 1.0f, power);
}
#else
/* The same with |f| <= 1/2. The terms go in pairs, since a long chain leaves the processor idle. */
VEC_INLINE Vec vec_exp(Vec x) {
  const float rounder = 0x1.8p23f; /* adding it leaves the nearest integer in the low bits */
  x = vec_clamp(x, 80);
  Vec shifted = x * 1.44269504f + rounder;
  Vec f = x * 1.44269504f - (shifted - rounder);
  Vec square = f * f;
  Vec series = (f * 0.00132647352f + 0.00967151754f) * square + (f * 0.0555073377f + 0.24022242f);
  series = series * square + (f * 0.693146978f + 1.0f);
  return (Vec)((Bits)series + ((Bits)shifted << 23));
}
#endif

/* For positive x = 2^n m with m near 1: ln x = n ln 2 + 2 atanh((m - 1) / (m + 1)). */
VEC_INLINE Vec vec_log(Vec x) {
  const int root_half = 0x3f3504f3;
  Mask offset = (Mask)x - root_half;
  Vec m = (Vec)((offset & 0x7fffff) + root_half);
  Vec z = (m - 1.0f) / (m + 1.0f);
  Vec z2 = z * z;
  Vec series = ((z2 * (2.0f / 7) + 2.0f / 5) * z2 + 2.0f / 3) * z2 + 2.0f;
  return __builtin_convertvector(offset >> 23, Vec) * 0.693147181f + z * series;
}

VEC_INLINE Vec vec_error_signal(CasLoss loss, Vec difference) {
  if (loss == CAS_LOSS_ABSOLUTE)
    return only(difference > 0.0f, splat(1)) - only(difference < 0.0f, splat(1));
  if (loss != CAS_LOSS_LOG_DIFFERENCE)
    return difference;
  difference = vec_clamp(difference, CAS_MAX_DIFFERENCE);
  return vec_log((1.0f + difference) / (1.0f - difference));
}

/* Turns the outputs' sums, `stride` apart, into probabilities and returns the cross-entropy. A
 * single output competes with a constant zero, which makes it logistic. */
VEC_INLINE Vec vec_cross_entropy(Vec *outputs, const Vec *targets, int n_outputs, size_t stride) {
  Vec largest = n_outputs == 1 ? splat(0) : outputs[0];
  for (int o = 0; o < n_outputs; o++)
    largest = vec_max(largest, outputs[o * stride]);
  Vec total = n_outputs == 1 ? vec_exp(-largest) : splat(0);
  Vec loss = largest;
  for (int o = 0; o < n_outputs; o++) {
    loss -= targets[o * stride] * outputs[o * stride];
    outputs[o * stride] = vec_exp(outputs[o * stride] - largest);
    total += outputs[o * stride];
  }
  Vec share = 1.0f / total;
  for (int o = 0; o < n_outputs; o++)
    outputs[o * stride] *= share;
  return loss + vec_log(total);
}

VEC_INLINE Mask vec_misclassified(const Vec *outputs, const Vec *targets, int n_outputs,
                                  size_t stride) {
  Vec largest = outputs[0];
  Vec its_target = targets[0];
  if (n_outputs == 1)
    return (largest > 0.5f) ^ (its_target > 0.5f);
  for (int o = 1; o < n_outputs; o++) {
    its_target = choose(outputs[o * stride] > largest, targets[o * stride], its_target);
    largest = vec_max(outputs[o * stride], largest);
  }
  return its_target < 0.5f;
}

#define CAS_EXP vec_exp
#define CAS_LOG vec_log
#define CAS_ABS vec_abs
#define CAS_STEP(x) only((x) > 0.0f, splat(1))
#define CAS_RATIO(a, b) ((a) * (1.0f / (b)))
#define VEC_ACTIVATE(name, id, place, value, slope, onnx)                                          \
  case CAS_ACTIVATION_##name:                                                                      \
    v = (value);                                                                                   \
    *derivative = (slope) - (Vec){0};                                                              \
    return v;

VEC_INLINE Vec vec_activate(CasActivation activation, Vec s, Vec *derivative) {
  Vec v;
  switch (activation) { CAS_ACTIVATIONS(VEC_ACTIVATE) } /* NOLINT(bugprone-branch-clone) */
  __builtin_trap();
}
