/* The wide path's work on whole rows, a work-group to a row. */

#define ROW_ITEMS (SMALL_SIDE * SMALL_SIDE)
#define ROW_KERNEL kernel __attribute__((reqd_work_group_size(ROW_ITEMS, 1, 1)))

/* As CasMatrixDeviceClass.gather. `order` may be NULL. */
ROW_KERNEL void gather_rows(MATRIX(to), MATRIX(from), const global int *order, int first,
                            int first_row, int n_columns) {
  size_t row = get_group_id(0);
  size_t source = (order ? (size_t)order[first + row] : first + row) - first_row;
  for (size_t column = get_local_id(0); column < (size_t)n_columns; column += ROW_ITEMS)
    to[to_at + row * to_stride + column] = from[from_at + source * from_stride + column];
}

static void add_up_row(local float4 *shared, float4 *value) {
  size_t item = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[item] = *value;
  for (size_t reach = ROW_ITEMS / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < reach)
      shared[item] += shared[item + reach];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  *value = shared[0];
}

/* Leaves the largest value in x and its place, the first of equals, in y. */
static void find_largest(local float4 *shared, int activation, const global float *sums,
                         int count) {
  size_t item = get_local_id(0);
  float4 best = (float4)(-INFINITY, 0, 0, 0);
  for (int o = (int)item; o < count; o += ROW_ITEMS) {
    float unused;
    float value = activate(activation, sums[o], &unused);
    if (value > best.x)
      best = (float4)(value, (float)o, 0, 0);
  }
  shared[item] = best;
  for (size_t reach = ROW_ITEMS / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < reach) {
      float4 own = shared[item];
      float4 other = shared[item + reach];
      shared[item] = other.x > own.x || (other.x == own.x && other.y < own.y) ? other : own;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

static float shape_signal(int loss, float difference) {
  if (loss == CAS_LOSS_ABSOLUTE)
    return cas_sign(difference);
  if (loss != CAS_LOSS_LOG_DIFFERENCE)
    return difference;
  difference = clamp(difference, -CAS_MAX_DIFFERENCE, CAS_MAX_DIFFERENCE);
  return log((1 + difference) / (1 - difference));
}

/* Activation or softmax, loss, class and error signal in one launch. Under cross-entropy a single
 * output competes with a constant zero, which makes it logistic. */
ROW_KERNEL void score_rows(CasScorePlan plan, MATRIX(outputs), MATRIX(targets), MATRIX(tallies)) {
  local float4 shared[ROW_ITEMS];
  size_t row = get_group_id(0);
  int item = (int)get_local_id(0);
  global float *sums = outputs + outputs_at + row * outputs_stride;
  const global float *wanted = targets + targets_at + row * targets_stride;
  int single = plan.n_outputs == 1;
  int entropy = plan.objective.loss == CAS_LOSS_CROSS_ENTROPY;

  find_largest(shared, entropy ? CAS_ACTIVATION_LINEAR : plan.activation, sums, plan.n_outputs);
  float4 best = shared[0];
  float largest = single ? fmax(best.x, 0.0f) : best.x;
  float4 total = 0;
  for (int o = item; entropy && o < plan.n_outputs; o += ROW_ITEMS)
    total.x += exp(sums[o] - largest) + (single ? exp(-largest) : 0.0f);
  add_up_row(shared, &total);

  float4 tally = 0;
  for (int o = item; o < plan.n_outputs; o += ROW_ITEMS) {
    float target = plan.classify ? (float)((int)wanted[0] == o + single) : wanted[o];
    float derivative = 1;
    float value = entropy ? exp(sums[o] - largest) / total.x
                          : activate(plan.activation, sums[o], &derivative);
    float difference = value - target;
    float signal = entropy ? difference
                           : shape_signal(plan.objective.loss, difference) *
                                 (derivative + plan.objective.output_flat_spot);
    tally += (float4)(entropy ? -target * sums[o] : difference * difference, (float)(value > 0.5f),
                      (float)(fabs(difference) > plan.objective.tolerance), signal * signal);
    sums[o] = signal;
  }
  add_up_row(shared, &tally);
  tally.x += entropy ? largest + log(total.x) : 0.0f;
  tally.y = single ? tally.y : best.y;
  if (item == 0)
    vstore4(tally, 0, tallies + tallies_at + row * tallies_stride);
}
