/* The wide path's work on whole rows: a work-group of ROW_ITEMS to a row, a vector to an item. */

#define ROW_KERNEL kernel __attribute__((reqd_work_group_size(ROW_ITEMS, 1, 1)))
#define ROW_ITEM ((int)get_local_id(0))
#define EACH_STRIP(first, count)                                                                   \
  for (int first = ROW_ITEM * WIDTH; (first) < (count); (first) += ROW_ITEMS * WIDTH)

/* As CasMatrixDeviceClass.gather. `order` may be NULL. */
ROW_KERNEL void gather_rows(MATRIX(to), MATRIX(from), const global int *order, int first,
                            int first_row, int n_columns) {
  size_t row = get_group_id(0);
  size_t source = (order ? (size_t)order[first + row] : first + row) - first_row;
  EACH_STRIP (i, n_columns)
    store_part(load_part(from + from_at + source * from_stride + i, n_columns - i),
               to + to_at + row * to_stride + i, n_columns - i);
}

/* Every item gets the sum of all items' values or, with `finds_largest`, the largest x with its y,
 * the lowest y of equals. */
ALWAYS_INLINE float4 combine(local float4 *shared, float4 value, int finds_largest) {
  if (ROW_ITEMS == 1)
    return value;
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[ROW_ITEM] = value;
  for (int reach = ROW_ITEMS / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ROW_ITEM < reach) {
      float4 own = shared[ROW_ITEM];
      float4 other = shared[ROW_ITEM + reach];
      int leads = other.x > own.x || (other.x == own.x && other.y < own.y);
      shared[ROW_ITEM] = !finds_largest ? own + other : leads ? other : own;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[0];
}

/* The largest value in x and its place, the first of equals, in y. */
ALWAYS_INLINE float4 find_largest(local float4 *shared, int activation, const global float *sums,
                                  int count) {
  Vec largest = -INFINITY;
  Vec places = 0;
  EACH_STRIP (o, count) {
    Vec unused;
    Vec value = activate(activation, load_part(sums + o, count - o), &unused);
    Mask leads = (LANE_NUMBERS < count - o) & (value > largest);
    largest = leads ? value : largest;
    places = leads ? to_vec(LANE_NUMBERS + o) : places;
  }
  float most = JOIN(FOLD_, WIDTH)(largest, fmax);
  places = largest == most ? places : (Vec)(INFINITY);
  return combine(shared, (float4)(most, JOIN(FOLD_, WIDTH)(places, fmin), 0, 0), 1);
}

/* Activation or softmax, loss, class and error signal in one launch. Under cross-entropy a single
 * output competes with a constant zero, which makes it logistic. */
ROW_KERNEL void score_rows(CasScorePlan plan, MATRIX(outputs), MATRIX(targets), MATRIX(tallies)) {
  local float4 shared[ROW_ITEMS];
  size_t row = get_group_id(0);
  global float *sums = outputs + outputs_at + row * outputs_stride;
  const global float *wanted = targets + targets_at + row * targets_stride;
  int count = plan.n_outputs;
  int single = count == 1;
  int entropy = plan.objective.loss == CAS_LOSS_CROSS_ENTROPY;

  float4 best =
      find_largest(shared, entropy ? CAS_ACTIVATION_LINEAR : plan.activation, sums, count);
  float largest = single ? fmax(best.x, 0.0f) : best.x;
  Vec powers = 0;
  EACH_STRIP (o, entropy ? count : 0)
    powers += only(LANE_NUMBERS < count - o, vec_exp(load_part(sums + o, count - o) - largest));
  float all = combine(shared, (float4)(total(powers)), 0).x + (single ? exp(-largest) : 0.0f);

  Vec loss = 0, positives = 0, misses = 0, squares = 0;
  EACH_STRIP (o, count) {
    Mask real = LANE_NUMBERS < count - o;
    Vec sum = load_part(sums + o, count - o);
    Vec target = plan.classify ? only(LANE_NUMBERS + o + single == (int)wanted[0], (Vec)(1))
                               : load_part(wanted + o, count - o);
    Vec derivative = 1;
    Vec value =
        entropy ? vec_exp(sum - largest) * (1 / all) : activate(plan.activation, sum, &derivative);
    Vec difference = only(real, value - target);
    Vec signal = error_signal(plan.objective.loss, difference) *
                 (derivative + cas_output_flat_spot(plan.objective));
    loss += entropy ? -target * sum : difference * difference;
    positives += only(real & (value > 0.5f), (Vec)(1));
    misses += only(fabs(difference) > plan.objective.tolerance, (Vec)(1));
    squares += signal * signal;
    store_part(signal, sums + o, count - o);
  }
  float4 tally =
      combine(shared, (float4)(total(loss), total(positives), total(misses), total(squares)), 0);
  tally.x += entropy ? largest + log(all) : 0.0f;
  tally.y = single ? tally.y : best.y;
  if (ROW_ITEM == 0)
    vstore4(tally, 0, tallies + tallies_at + row * tallies_stride);
}
