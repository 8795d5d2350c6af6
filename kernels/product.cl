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
/* The last four lie like C, and are as in CasProduct. */
#define PRODUCT_PARAMETERS                                                                         \
  CasProductPlan plan, MATRIX(a), MATRIX(b), MATRIX(c), MATRIX(derivatives), global float *steps,  \
      global float *slopes, const global float *rates, const global float *penalties

#define ALWAYS_INLINE static inline __attribute__((always_inline))

CAS_DEFINE_ACTIVATE(float) /* NOLINT(bugprone-branch-clone) */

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

static void update_element(const CasProductPlan *plan, float gradient, size_t at, global float *c,
                           global float *steps, global float *slopes, const global float *rates,
                           const global float *penalties) {
  CasOptimizer optimizer = plan->optimizer;
  float penalty = penalties ? penalties[at] : 1.0f;
  cas_optimizer_adjust(&optimizer, rates ? rates[at] : 1.0f, penalty);
  CasWeight weight = {c[at], steps[at], slopes[at], (int)at - plan->first_weight};
  cas_update_weight(optimizer, &weight, gradient);
  c[at] = penalty == CAS_ABSENT ? 0.0f : weight.value;
  steps[at] = weight.step;
  slopes[at] = weight.slope;
}

static void finish_element(const CasProductPlan *plan, float sum, int column, global float *c,
                           global float *derivatives, size_t at) {
  if (plan->beta != 0)
    sum += plan->beta * *c;
  if (plan->finish == CAS_FINISH_ACTIVATE) {
    float derivative;
    sum = activate(plan->activation, sum, &derivative);
    derivatives[at] = derivative;
  } else if (plan->finish == CAS_FINISH_DERIVE && column >= plan->split) {
    sum *= derivatives[at] + plan->flat_spot;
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
    load_slab(side, a_slab, a + a_at, a_stride, !plan.a_transposed, first_row, plan.m, start,
              plan.k);
    load_slab(side, b_slab, b + b_at, b_stride, plan.b_transposed, first_column, plan.n, start,
              plan.k);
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
      if (row >= (size_t)plan.m || column >= plan.n)
        continue;
      size_t at = c_at + row * c_stride + column;
      if (plan.finish == CAS_FINISH_UPDATE)
        update_element(&plan, plan.alpha * rest.x, at, c, steps, slopes, rates, penalties);
      else
        finish_element(&plan, plan.alpha * rest.x, column, c + at, derivatives,
                       derivatives_at + row * derivatives_stride + column);
    }
  }
}

#define PASS(name) name, name##_at, name##_stride
#define PRODUCT_KERNEL(name, side)                                                                 \
  kernel __attribute__((reqd_work_group_size(side, side, 1))) void name(PRODUCT_PARAMETERS) {      \
    local float a_slab[SLAB * ((side)*PER_ITEM + 1)];                                              \
    local float b_slab[SLAB * ((side)*PER_ITEM + 1)];                                              \
    multiply_tile(side, a_slab, b_slab, plan, PASS(a), PASS(b), PASS(c), PASS(derivatives), steps, \
                  slopes, rates, penalties);                                                       \
  }

/* Small tiles are for products that large ones would not spread over the whole device. */
PRODUCT_KERNEL(multiply_large, LARGE_SIDE)
PRODUCT_KERNEL(multiply_small, SMALL_SIDE)
