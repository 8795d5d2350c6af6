/* The general path's operations. A column holds the rows of all parts in order. A work-group has
 * ROW_ITEMS items, and no item reads what another writes in the same launch. */

#define COLUMN_KERNEL kernel __attribute__((reqd_work_group_size(ROW_ITEMS, 1, 1)))
#define ARGUMENTS                                                                                  \
  CasOp op, CasOpRules rules, CasOpLaunch launch, global float *kept, global float *scratch,       \
      const global CasTerm *terms, const global int *lists, const global float *weights
#define COLUMN(index)                                                                              \
  ((index) < rules.n_kept ? kept + (size_t)(index)*launch.stride                                   \
                          : scratch + (size_t)((index)-rules.n_kept) * launch.stride)
#define UNIT (launch.first_unit + (int)get_global_id(1))

/* The sums, which are most of the work, take WIDTH rows at a time. */
#define PASTE(a, b) a##b
#define WIDE(name, width) PASTE(name, width)
#define LOAD(place) WIDE(vload, WIDTH)(0, place)
#define STORE(value, place) WIDE(vstore, WIDTH)(value, 0, place)
#define TOTAL_4(v) (((v).x + (v).y) + ((v).z + (v).w))
#define TOTAL_16(v) TOTAL_4((v).lo.lo + (v).lo.hi + (v).hi.lo + (v).hi.hi)
typedef WIDE(float, WIDTH) Rows;

#define CAS_EXP(x) exp((x) > 80.0f ? 80.0f : (x))
#define CAS_LOG log
#define CAS_ABS fabs
#define CAS_STEP(x) ((float)((x) > 0))
#define CAS_RATIO(a, b) ((a) / (b))
#define ACTIVATE_ONE(name, id, place, value, slope, onnx)                                          \
  case CAS_ACTIVATION_##name:                                                                      \
    v = (value);                                                                                   \
    *derivative = (slope);                                                                         \
    break;

static inline float activate_one(int activation, float s, global float *derivative) {
  float v = s;
  switch (activation) { CAS_ACTIVATIONS(ACTIVATE_ONE) } /* NOLINT(bugprone-branch-clone) */
  return v;
}

/* An item to a unit and WIDTH rows. Each part is padded, so the last has room. */
COLUMN_KERNEL void combine_columns(ARGUMENTS) {
  int row = launch.first + WIDTH * (int)get_global_id(0);
  if (row >= launch.end)
    return;
  global float *to = COLUMN(op.to + UNIT) + row;
  Rows sums = op.adds ? LOAD(to) : (Rows)(0);
  for (int t = lists[op.first_list + UNIT]; t < lists[op.first_list + UNIT + 1]; t++)
    sums += weights[terms[t].weight] * LOAD(COLUMN(terms[t].column) + row);
  STORE(sums, to);
}

/* An item to a row and a unit. */
COLUMN_KERNEL void run_rows(ARGUMENTS) {
  int row = launch.first + (int)get_global_id(0);
  if (row >= launch.end)
    return;
  global float *to = COLUMN(op.to + UNIT) + row;
  if (op.kind == CAS_OP_ACTIVATE) {
    *to = activate_one(op.activation, *to, COLUMN(op.from + UNIT) + row);
  } else if (op.kind == CAS_OP_DERIVE) {
    *to *= COLUMN(op.from + UNIT)[row] + op.flat_spot;
  } else if (COLUMN(CAS_COLUMN_SCORED)[row] == 0) {
    *to = 0;
  }
}

/* An item to a sequence and a unit. A launch takes some of the steps, counted from the end where it
 * goes back, and carries on from what the launch before it left in the columns. */
COLUMN_KERNEL void run_steps(ARGUMENTS, const global int *starts) {
  int sequence = launch.first + (int)get_global_id(0);
  if (sequence >= launch.end)
    return;
  int start = starts[sequence];
  int length = starts[sequence + 1] - start;
  int goes_back = op.kind == CAS_OP_BACK_LOOP || op.kind == CAS_OP_BACK_MEAN;
  int has_loop = op.kind == CAS_OP_BACK_LOOP || op.kind == CAS_OP_LOOP;
  float weight = has_loop ? weights[terms[lists[op.first_list + UNIT]].weight] : 0.0f;
  global float *to = COLUMN(op.to + UNIT);
  for (int step = launch.first_step; step < min(length, launch.end_step); step++) {
    int row = start + (goes_back ? length - 1 - step : step);
    float last = step > 0 ? to[goes_back ? row + 1 : row - 1] : 0.0f;
    float share = COLUMN(CAS_COLUMN_SHARES)[row];
    if (op.kind == CAS_OP_LOOP) {
      COLUMN(op.other + UNIT)[row] = last;
      to[row] = activate_one(op.activation, to[row] + weight * last, COLUMN(op.from + UNIT) + row);
    } else if (op.kind == CAS_OP_BACK_LOOP) {
      to[row] = (to[row] + weight * last) * (COLUMN(op.from + UNIT)[row] + op.flat_spot);
    } else {
      to[row] = last + share * (goes_back ? to[row] : to[row] - last);
    }
  }
}

/* Turns the sums into probabilities and returns the loss. A single output competes with a constant
 * zero, which makes it logistic. */
static inline float cross_entropy(global float *outputs, const global float *targets, int count,
                                  size_t stride) {
  float largest = count == 1 ? 0.0f : outputs[0];
  for (size_t at = 0; at < count * stride; at += stride)
    largest = fmax(largest, outputs[at]);
  float all = count == 1 ? exp(-largest) : 0.0f;
  float loss = largest;
  for (size_t at = 0; at < count * stride; at += stride) {
    loss -= targets[at] * outputs[at];
    all += outputs[at] = exp(outputs[at] - largest);
  }
  for (size_t at = 0; at < count * stride; at += stride)
    outputs[at] /= all;
  return loss + log(all);
}

static inline float signal_of(int loss, float difference) {
  if (loss != CAS_LOSS_LOG_DIFFERENCE)
    return loss == CAS_LOSS_ABSOLUTE ? cas_sign(difference) : difference;
  difference = cas_clamp(difference, -CAS_MAX_DIFFERENCE, CAS_MAX_DIFFERENCE);
  return log((1 + difference) / (1 - difference));
}

/* An item to a row. */
COLUMN_KERNEL void score_columns(ARGUMENTS) {
  int row = launch.first + (int)get_global_id(0);
  if (row >= launch.end)
    return;
  size_t stride = launch.stride;
  global float *outputs = COLUMN(op.from) + row;
  global float *signals = COLUMN(op.to) + row;
  global float *notes = COLUMN(op.other) + row;
  const global float *targets = COLUMN(CAS_COLUMN_TARGETS) + row;
  int scored = COLUMN(CAS_COLUMN_SCORED)[row] > 0;
  int held = scored && rules.held_fold > 0 && COLUMN(CAS_COLUMN_FOLDS)[row] == rules.held_fold;
  int entropy = rules.objective.loss == CAS_LOSS_CROSS_ENTROPY;
  float loss = entropy ? cross_entropy(outputs, targets, op.count, stride) : 0.0f;
  float misses = 0;
  size_t largest = 0;
  for (size_t at = 0; at < op.count * stride; at += stride) {
    float difference = outputs[at] - targets[at];
    loss += entropy ? 0.0f : difference * difference;
    misses += fabs(difference) > rules.objective.tolerance;
    signals[at] = scored && !held ? signal_of(rules.objective.loss, difference) : 0.0f;
    largest = outputs[at] > outputs[largest] ? at : largest;
  }
  int wrong = op.count == 1 ? (*outputs > 0.5f) != (*targets > 0.5f) : targets[largest] < 0.5f;
  notes[CAS_ROW_LOSS * stride] = scored ? loss : 0.0f;
  notes[CAS_ROW_WRONG * stride] = rules.classify && wrong;
  notes[CAS_ROW_MISSES * stride] = misses;
  notes[CAS_ROW_PLAIN * stride] = scored && !held;
  notes[CAS_ROW_HELD * stride] = held;
}

/* A work-group to a term, which UNIT counts, and a piece of CAS_PIECE_ROWS rows. */
COLUMN_KERNEL void add_products(ARGUMENTS, global float *pieces) {
  local float shared[ROW_ITEMS];
  int item = (int)get_local_id(0);
  int piece = launch.first_piece + (int)get_group_id(0);
  int first = launch.first + piece * CAS_PIECE_ROWS;
  CasTerm term = terms[lists[op.first_list] + UNIT];
  const global float *left = COLUMN(op.from + term.unit);
  const global float *right = COLUMN(term.column);
  int squares = op.first_sum >= rules.first_squared;
  int end = first + min(launch.end - first, CAS_PIECE_ROWS);
  int whole = end - (end - first) % WIDTH;
  Rows sums = 0;
  for (int row = first + WIDTH * item; row < whole; row += WIDTH * ROW_ITEMS) {
    Rows products = LOAD(left + row) * LOAD(right + row);
    sums += squares ? products * products : products;
  }
  float sum = WIDE(TOTAL_, WIDTH)(sums);
  for (int row = whole + item; row < end; row += ROW_ITEMS)
    sum += squares ? CAS_SQUARE(left[row] * right[row]) : left[row] * right[row];
  shared[item] = sum;
  for (int reach = ROW_ITEMS / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < reach)
      shared[item] += shared[item + reach];
  }
  if (item == 0)
    pieces[(size_t)(op.first_sum + UNIT) * launch.n_pieces + piece] = shared[0];
}
