/* Matrix products for the wide path.
 *
 * A work-group of side x side items computes a square tile of C, each item 4 x 4 elements in
 * registers. Slabs of A and B, SLAB deep, pass through local memory. Items load along whichever
 * direction is contiguous, and own every side-th row and column, so that global accesses coalesce
 * and local ones fall in different banks. Activation, derivative or weight update is applied to the
 * registers, so a gradient never reaches memory. */

#ifndef LARGE_SIDE
#define LARGE_SIDE 16
#define SMALL_SIDE 8
#endif
#define PER_ITEM 4
#define SLAB 16

/* A matrix is three parameters: its buffer, its first element and the distance between rows. */
#define MATRIX(name) global float *name, ulong name##_at, int name##_stride
#define PRODUCT_PARAMETERS                                                                         \
  CasProductPlan plan, MATRIX(a), MATRIX(b), MATRIX(c), MATRIX(first_aside), MATRIX(second_aside)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE float unit_value(int activation, float sum, float *derivative) {
  float value = sum;
  *derivative = 1;
  if (activation == CAS_ACTIVATION_SIGMOID || activation == CAS_ACTIVATION_LOGISTIC) {
    value = 1 / (1 + exp(-clamp(sum, -80.0f, 80.0f)));
    *derivative = value - value * value;
    value -= activation == CAS_ACTIVATION_SIGMOID ? 0.5f : 0.0f;
  } else if (activation == CAS_ACTIVATION_GAUSSIAN) {
    value = exp(-0.5f * sum * sum);
    *derivative = -sum * value;
  } else if (activation == CAS_ACTIVATION_SOFTSIGN) {
    float share = 1 / (1 + fabs(sum));
    *derivative = share * share;
    value = sum * share;
  }
  return value;
}

/* slab[depth][place] = the operand at (first + place, start + depth), or 0 beyond its edge. */
ALWAYS_INLINE void load_slab(int side, local float *slab, const global float *operand, int stride,
                             int depth_is_contiguous, int first, int n_places, int start, int k) {
  int tile = side * PER_ITEM;
  int item = (int)(get_local_id(1) * side + get_local_id(0));
#pragma unroll
  for (int turn = 0; turn < SLAB * PER_ITEM / side; turn++) {
    int index = item + turn * side * side;
    int place = depth_is_contiguous ? index / SLAB : index % tile;
    int depth = depth_is_contiguous ? index % SLAB : index / tile;
    size_t at = depth_is_contiguous ? (size_t)(first + place) * stride + start + depth
                                    : (size_t)(start + depth) * stride + first + place;
    slab[depth * (tile + 1) + place] =
        first + place < n_places && start + depth < k ? operand[at] : 0.0f;
  }
}

static void finish_element(const CasProductPlan *plan, float sum, int column, global float *c,
                           global float *first_aside, global float *second_aside) {
  sum *= plan->alpha;
  if (plan->finish == CAS_FINISH_UPDATE) {
    CasOptimizer optimizer = plan->optimizer;
    optimizer.rate = column >= plan->split ? plan->split_rate : optimizer.rate;
    CasWeight weight = {*c, *first_aside, *second_aside, column};
    cas_update_weight(optimizer, &weight, sum);
    *c = weight.value;
    *first_aside = weight.step;
    *second_aside = weight.slope;
    return;
  }
  if (plan->beta != 0)
    sum += plan->beta * *c;
  if (plan->finish == CAS_FINISH_ACTIVATE) {
    float derivative;
    sum = unit_value(plan->activation, sum, &derivative);
    *first_aside = derivative;
  } else if (plan->finish == CAS_FINISH_DERIVE && column >= plan->split) {
    sum *= *first_aside + plan->flat_spot;
  }
  *c = sum;
}

ALWAYS_INLINE void add_slabs(int side, const local float *a_slab, const local float *b_slab,
                             float4 *sums) {
#pragma unroll
  for (int depth = 0; depth < SLAB; depth++) {
    const local float *down = a_slab + depth * (side * PER_ITEM + 1) + get_local_id(1);
    const local float *along = b_slab + depth * (side * PER_ITEM + 1) + get_local_id(0);
    float4 across = (float4)(along[0], along[side], along[side + side], along[side + side + side]);
#pragma unroll
    for (int i = 0; i < PER_ITEM; i++, down += side)
      sums[i] += *down * across;
  }
}

ALWAYS_INLINE void multiply_tile(int side, local float *a_slab, local float *b_slab,
                                 PRODUCT_PARAMETERS) {
  int first_row = (int)get_group_id(1) * side * PER_ITEM;
  int first_column = (int)get_group_id(0) * side * PER_ITEM;
  float4 sums[PER_ITEM];
#pragma unroll
  for (int i = 0; i < PER_ITEM; i++)
    sums[i] = 0;
  for (int start = 0; start < plan.k; start += SLAB) {
    load_slab(side, a_slab, a + a_at, a_stride, !plan.a_turned, first_row, plan.m, start, plan.k);
    load_slab(side, b_slab, b + b_at, b_stride, plan.b_turned, first_column, plan.n, start, plan.k);
    barrier(CLK_LOCAL_MEM_FENCE);
    add_slabs(side, a_slab, b_slab, sums);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int i = 0; i < PER_ITEM; i++) {
    size_t row = first_row + i * side + get_local_id(1);
    float4 rest = sums[i];
    for (int j = 0; j < PER_ITEM; j++, rest = rest.yzwx) {
      int column = first_column + j * side + (int)get_local_id(0);
      if (row < (size_t)plan.m && column < plan.n)
        finish_element(&plan, rest.x, column, c + c_at + row * c_stride + column,
                       first_aside + first_aside_at + row * first_aside_stride + column,
                       second_aside + second_aside_at + row * second_aside_stride + column);
    }
  }
}

#define PASS(name) name, name##_at, name##_stride
#define PRODUCT_KERNEL(name, side)                                                                 \
  kernel __attribute__((reqd_work_group_size(side, side, 1))) void name(PRODUCT_PARAMETERS) {      \
    local float a_slab[SLAB * ((side)*PER_ITEM + 1)];                                              \
    local float b_slab[SLAB * ((side)*PER_ITEM + 1)];                                              \
    multiply_tile(side, a_slab, b_slab, plan, PASS(a), PASS(b), PASS(c), PASS(first_aside),        \
                  PASS(second_aside));                                                             \
  }

/* Small tiles are for products that large ones would not spread over the whole device. */
PRODUCT_KERNEL(multiply_large, LARGE_SIDE)
PRODUCT_KERNEL(multiply_small, SMALL_SIDE)
