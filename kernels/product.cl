/* Matrix products for the wide path: what becomes of their sums.
 *
 * A work-group computes a tile of C, by staged.cl or by direct.cl. Activation, derivative or weight
 * update is applied to the registers, so a gradient never reaches memory. */

/* A matrix is three parameters: its buffer, its first element and the distance between rows. */
#define MATRIX(name) global float *name, ulong name##_at, int name##_stride

/* Steps, slopes, rates and penalties lie like C, and are as in CasProduct. */
#define PRODUCT_PARAMETERS                                                                         \
  CasProductPlan plan, CasProductLaunch launch, MATRIX(a), MATRIX(b), MATRIX(c),                   \
      MATRIX(derivatives), global float *steps, global float *slopes, const global float *rates,   \
      const global float *penalties, global float *partials

typedef struct {
  global float *c, *derivatives, *steps, *slopes;
  const global float *rates, *penalties;
  size_t c_at;
  int c_stride, derivatives_stride;
  global float *partials; /* this split's; NULL where the sums are whole */
} Results;

#define RESULTS(partials)                                                                          \
  {                                                                                                \
    c, derivatives + derivatives_at, steps, slopes, rates, penalties, c_at, c_stride,              \
        derivatives_stride, partials                                                               \
  }

/* A work-group's share of the product. */
typedef struct {
  int row, column;
  int first_depth, end_depth;
  global float *partials;
} Tile;

ALWAYS_INLINE void find_tile(Tile *tile, const CasProductPlan *plan, const CasProductLaunch *launch,
                             int height, int width, global float *partials) {
  int number = launch->first_tile + (int)get_group_id(0);
  int down = (plan->m - 1) / height + 1;
  int across = (plan->n - 1) / width + 1;
  int split = number / down / across;
  tile->row = number % down * height;
  tile->column = number / down % across * width;
  tile->first_depth = split * launch->split_depth;
  tile->end_depth = min(tile->first_depth + launch->split_depth, plan->k);
  tile->partials = launch->n_splits > 1 ? partials + (size_t)split * plan->m * plan->n : 0;
}

ALWAYS_INLINE float update_weight(CasOptimizer optimizer, CasWeight *weight, float gradient,
                                  float rate, float penalty) {
  cas_optimizer_adjust(&optimizer, rate, penalty);
  cas_update_weight(optimizer, weight, gradient);
  return penalty == CAS_ABSENT ? 0.0f : weight->value;
}

/* Adam, which mini-batches mostly use, goes through all lanes at once where they are many. */
ALWAYS_INLINE void update_by_adam(const CasProductPlan *plan, const Results *to, size_t at,
                                  Vec gradient) {
  float gradients[WIDTH], values[WIDTH], steps[WIDTH], slopes[WIDTH], rates[WIDTH], factors[WIDTH];
  store_vec(gradient, gradients);
  store_vec(load_vec(to->c + at), values);
  store_vec(load_vec(to->steps + at), steps);
  store_vec(load_vec(to->slopes + at), slopes);
  store_vec(to->rates ? load_vec(to->rates + at) : (Vec)(1), rates);
  store_vec(to->penalties ? load_vec(to->penalties + at) : (Vec)(1), factors);
  CasOptimizer optimizer = plan->optimizer;
  optimizer.kind = CAS_OPTIMIZER_ADAM;
  optimizer.sparsity = 0;
  for (int lane = 0; lane < WIDTH; lane++) {
    CasWeight weight = {values[lane], steps[lane], slopes[lane], 0};
    values[lane] = update_weight(optimizer, &weight, gradients[lane], rates[lane], factors[lane]);
    steps[lane] = weight.step;
    slopes[lane] = weight.slope;
  }
  store_vec(load_vec(values), to->c + at);
  store_vec(load_vec(steps), to->steps + at);
  store_vec(load_vec(slopes), to->slopes + at);
}

ALWAYS_INLINE void update_strip(const CasProductPlan *plan, const Results *to, size_t at, int left,
                                Vec gradient) {
  if (WIDTH > 4 && left >= WIDTH && plan->optimizer.kind == CAS_OPTIMIZER_ADAM &&
      plan->optimizer.sparsity == 0) {
    update_by_adam(plan, to, at, gradient);
    return;
  }
  ROLLED for (int lane = 0; lane < min(left, WIDTH); lane++, at++) {
    CasWeight weight = {to->c[at], to->steps[at], to->slopes[at], (int)at - plan->first_weight};
    to->c[at] =
        update_weight(plan->optimizer, &weight, lane_of(gradient, lane),
                      to->rates ? to->rates[at] : 1.0f, to->penalties ? to->penalties[at] : 1.0f);
    to->steps[at] = weight.step;
    to->slopes[at] = weight.slope;
  }
}

/* A strip is WIDTH elements of a row of C, and may reach past its edges. */
ALWAYS_INLINE void finish_strip(const CasProductPlan *plan, const Results *to, int row, int column,
                                Vec sums) {
  int left = plan->n - column;
  if (row >= plan->m || left <= 0)
    return;
  if (to->partials) {
    store_part(sums, to->partials + (size_t)row * plan->n + column, left);
    return;
  }
  size_t at = to->c_at + (size_t)row * to->c_stride + column;
  sums *= plan->alpha;
  if (plan->finish == CAS_FINISH_UPDATE) {
    update_strip(plan, to, at, left, sums);
    return;
  }
  if (plan->beta != 0)
    sums += plan->beta * load_part(to->c + at, left);
  size_t derivative_at = (size_t)row * to->derivatives_stride + column;
  if (plan->finish == CAS_FINISH_ACTIVATE) {
    Vec derivative;
    sums = activate(plan->activation, sums, &derivative);
    store_part(derivative, to->derivatives + derivative_at, left);
  } else if (plan->finish == CAS_FINISH_DERIVE) {
    Vec factor = load_part(to->derivatives + derivative_at, left) + plan->flat_spot;
    sums = LANE_NUMBERS + column >= plan->split ? sums * factor : sums;
  }
  store_part(sums, to->c + at, left);
}

/* Adds the splits up in order. A work-group has a row, from launch.first_tile on. */
kernel __attribute__((reqd_work_group_size(ROW_ITEMS, 1, 1))) void add_splits(PRODUCT_PARAMETERS) {
  Results results = RESULTS(0);
  int row = launch.first_tile + (int)get_group_id(0);
  for (int column = (int)get_local_id(0) * WIDTH; column < plan.n; column += ROW_ITEMS * WIDTH) {
    Vec sums = 0;
    for (size_t split = 0; split < (size_t)launch.n_splits; split++)
      sums += load_part(partials + (split * plan.m + row) * plan.n + column, plan.n - column);
    finish_strip(&plan, &results, row, column, sums);
  }
}
