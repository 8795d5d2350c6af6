/* Float vectors of WIDTH lanes, and the few functions that networks need on them. */

#define JOIN_WORDS(a, b) a##b
#define JOIN(a, b) JOIN_WORDS(a, b)
typedef JOIN(float, WIDTH) Vec;
typedef JOIN(int, WIDTH) Mask;
#define load_vec(values) JOIN(vload, WIDTH)(0, values)
#define store_vec(vector, values) JOIN(vstore, WIDTH)(vector, 0, values)
#define as_vec JOIN(as_float, WIDTH)
#define as_mask JOIN(as_int, WIDTH)
#define to_vec JOIN(convert_float, WIDTH)

/* No function returns a struct, because Oclgrind 21.10 cannot run the code that this compiles to.
 */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#define FOLD_2(v, join) join((v).x, (v).y)
#define FOLD_4(v, join) FOLD_2(join((v).lo, (v).hi), join)
#define FOLD_8(v, join) FOLD_4(join((v).lo, (v).hi), join)
#define FOLD_16(v, join) FOLD_8(join((v).lo, (v).hi), join)
#define PLUS(a, b) ((a) + (b))
#define LANES_2 0, 1
#define LANES_4 LANES_2, 2, 3
#define LANES_8 LANES_4, 4, 5, 6, 7
#define LANES_16 LANES_8, 8, 9, 10, 11, 12, 13, 14, 15
#define LANE_NUMBERS ((Mask)(JOIN(LANES_, WIDTH)))

ALWAYS_INLINE float total(Vec value) {
  return JOIN(FOLD_, WIDTH)(value, PLUS);
}

ALWAYS_INLINE Vec only(Mask condition, Vec value) {
  return as_vec(condition & as_mask(value));
}

ALWAYS_INLINE Vec larger(Vec a, Vec b) {
  return a > b ? a : b;
}

/* Unlike clamp(), this keeps a NaN, so that divergence shows. */
ALWAYS_INLINE Vec limited(Vec x, float limit) {
  x = x > limit ? (Vec)(limit) : x;
  return x < -limit ? (Vec)(-limit) : x;
}

/* These two follow network/vector.h. Some drivers take their own exp() and log() a lane at a time.
 */
ALWAYS_INLINE Vec vec_exp(Vec x) {
  const float rounder = 0x1.8p23f;
  x = limited(x, 80.0f);
  Vec shifted = x * 1.44269504f + rounder;
  Mask power = as_mask(shifted) - as_int(rounder);
  Vec r = x - to_vec(power) * 0.693147181f;
  Vec series = ((r * (1.0f / 720) + 1.0f / 120) * r + 1.0f / 24) * r + 1.0f / 6;
  return (((series * r + 0.5f) * r + 1.0f) * r + 1.0f) * as_vec((power + 127) << 23);
}

ALWAYS_INLINE Vec vec_log(Vec x) {
  const int root_half = 0x3f3504f3;
  Mask offset = as_mask(x) - root_half;
  Vec m = as_vec((offset & 0x7fffff) + root_half);
  Vec z = (m - 1.0f) / (m + 1.0f);
  Vec z2 = z * z;
  Vec series = ((z2 * (2.0f / 7) + 2.0f / 5) * z2 + 2.0f / 3) * z2 + 2.0f;
  return to_vec(offset >> 23) * 0.693147181f + z * series;
}

ALWAYS_INLINE Vec error_signal(int loss, Vec difference) {
  if (loss == CAS_LOSS_ABSOLUTE)
    return only(difference > 0.0f, (Vec)(1)) - only(difference < 0.0f, (Vec)(1));
  if (loss != CAS_LOSS_LOG_DIFFERENCE)
    return difference;
  difference = limited(difference, CAS_MAX_DIFFERENCE);
  return vec_log((1.0f + difference) / (1.0f - difference));
}

#define CAS_EXP vec_exp
#define CAS_LOG vec_log
#define CAS_ABS fabs
#define CAS_STEP(x) only((x) > 0.0f, (Vec)(1))
#define CAS_RATIO(a, b) ((a) * (1.0f / (b)))
#define ACTIVATION_CASE(name, id, place, value, slope, onnx)                                       \
  case CAS_ACTIVATION_##name:                                                                      \
    v = (value);                                                                                   \
    *derivative = (slope);                                                                         \
    break;

ALWAYS_INLINE Vec activate(int activation, Vec s, Vec *derivative) {
  Vec v = NAN;
  *derivative = v;
  /* NOLINTNEXTLINE(bugprone-branch-clone) */
  switch ((CasActivation)activation) { CAS_ACTIVATIONS(ACTIVATION_CASE) }
  return v;
}

/* Of the values, `left` remain. The other lanes are zero. */
ALWAYS_INLINE Vec load_part(const global float *values, int left) {
  if (left >= WIDTH)
    return load_vec(values);
  Vec vector = 0;
  for (int lane = 0; lane < left; lane++)
    vector = LANE_NUMBERS == lane ? (Vec)(values[lane]) : vector;
  return vector;
}

ALWAYS_INLINE float lane_of(Vec vector, int lane) {
  return total(only(LANE_NUMBERS == lane, vector));
}

ALWAYS_INLINE void store_part(Vec vector, global float *values, int left) {
  if (left >= WIDTH)
    store_vec(vector, values);
  else
    for (int lane = 0; lane < left; lane++)
      values[lane] = lane_of(vector, lane);
}
