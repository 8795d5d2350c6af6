/* Training a pool of candidates to correlate with the residual error.
 *
 * The pool is one group whose sources are all cached. A work-group's sums are the score's gradient
 * for each weight, then each candidate's correlation with each output, then their energies. The
 * three search kernels divide the work as those in fit.cl do. `residuals` has one column of
 * training quads an output.
 */

/* The task is the cascade's output group. */
__kernel void find_residuals(PARAMETERS) {
  CONTEXT(context, 0, WORK_GROUP);
  int n_quads = layout.first_quad[1];
  CasMeasures unused = {{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}};
  for (int quad = get_global_id(0); quad < n_quads; quad += get_global_size(0)) {
    forward(&context, 0, quad, &unused);
    backward(&context);
    for (int o = 0; o < layout.n_outputs; o++)
      residuals[(size_t)o * n_quads + quad] = context.deltas[o * ITEMS + ITEM];
  }
}

/* Every item gets the sum of all items' values. */
float share_total(float value, __local float *shares) {
  shares[ITEM] = value;
  SYNCHRONISE;
  float sum = 0;
  for (int item = 0; item < ITEMS; item++)
    sum += shares[item];
  SYNCHRONISE;
  return sum;
}

/* One work-group centres each residual e, scales it as cas_pool_residual_scale() says, and keeps
 * the padding zero. */
__kernel void normalise_residuals(PARAMETERS) {
  __local float shares[CAS_MAX_LOCAL_SIZE];
  CONTEXT(context, 0, 0);
  int n_quads = layout.first_quad[1];
  float4 squares = (float4)(0);
  for (size_t cell = ITEM; cell < (size_t)layout.n_outputs * n_quads; cell += ITEMS)
    squares += residuals[cell] * residuals[cell];
  float all_squares = share_total(total(squares), shares);
  float size = context.task->is_standardised ? sqrt(all_squares * layout.n_rows[0]) : all_squares;
  float scale = all_squares > CAS_NEGLIGIBLE_ERROR ? 1 / size : 0;
  scale = context.task->fits_residuals ? 1 : scale;

  for (int o = 0; o < layout.n_outputs; o++) {
    __global float4 *column = residuals + (size_t)o * n_quads;
    float4 sum = (float4)(0);
    for (int quad = ITEM; quad < n_quads; quad += ITEMS)
      sum += column[quad];
    float mean = share_total(total(sum), shares) / (float)layout.n_rows[0];
    for (int quad = ITEM; quad < n_quads; quad += ITEMS)
      column[quad] = only(real_rows(&context, 0, quad), (column[quad] - mean) * scale);
  }
}

__global float *correlations_of(const Context *context) {
  return context->weights + 3 * context->task->n_weights;
}

float output_weight(const Context *context, int candidate, int output) {
  int n_outputs = context->layout.n_outputs;
  __global const float *correlations = correlations_of(context);
  return cas_output_weight(context->task->fits_residuals,
                           correlations[candidate * n_outputs + output],
                           correlations[context->groups[0].n_units * n_outputs + candidate]);
}

/* The gradient follows the output weights of the last pass. */
void run_candidates(const Context *context, __global const float4 *residuals, int quad) {
  CasGroup pool = context->groups[0];
  forward_group(context, pool, pool.activation, quad);
  for (int c = 0; c < pool.n_units; c++) {
    int cell = c * ITEMS + ITEM;
    float4 value = context->values[cell] = only(real_rows(context, 0, quad), context->values[cell]);
    float4 delta = (float4)(0);
    for (int o = 0; o < context->layout.n_outputs; o++) {
      float weight = output_weight(context, c, o);
      float4 residual = residuals[(size_t)o * context->layout.first_quad[1] + quad];
      delta += weight * (context->task->fits_residuals ? residual - weight * value : residual);
    }
    context->deltas[cell] = delta * context->derivatives[cell];
  }
}

void score_slice(const Context *context, __global const float4 *residuals, int slice) {
  int n_weights = context->task->n_weights;
  int n_outputs = context->layout.n_outputs;
  int n_candidates = context->groups[0].n_units;
  int n_correlations = n_candidates * n_outputs;
  clear_sums(context, n_weights + n_correlations + n_candidates);
  int end = slice_start(context, 0, slice + 1);
  for (int tile = slice_start(context, 0, slice); tile < end; tile += ITEMS) {
    int length = min(ITEMS, end - tile);
    if (ITEM < length)
      run_candidates(context, residuals, tile + ITEM);
    SYNCHRONISE;
    add_gradients(context, tile, length);
    for (int i = ITEM; i < n_correlations; i += ITEMS)
      context->sums[n_weights + i] += inner_product(
          context->values + i / n_outputs * ITEMS,
          residuals + (size_t)(i % n_outputs) * context->layout.first_quad[1] + tile, length);
    for (int c = ITEM; context->task->fits_residuals && c < n_candidates; c += ITEMS)
      context->sums[n_weights + n_correlations + c] +=
          inner_product(context->values + c * ITEMS, context->values + c * ITEMS, length);
    SYNCHRONISE;
  }
}

/* For one item. Returns the CAS_DO_ bits. */
int judge_pool(const Context *context) {
  int n_outputs = context->layout.n_outputs;
  float best_score = 0;
  for (int c = 0; c < context->groups[0].n_units; c++) {
    float score = 0;
    for (int o = 0; o < n_outputs; o++)
      score += output_weight(context, c, o) * correlations_of(context)[c * n_outputs + o];
    if (isfinite(score))
      best_score = fmax(best_score, score);
  }
  CasPhase phase = context->task->phase;
  int actions = cas_judge_pool(&phase, context->task->plan.rule, best_score);
  context->task->phase = phase;
  return actions;
}

/* The sums of a finished pool are still those of its last pass, so gathering again is harmless. */
void finish_search_epoch(const Context *context, __local int *actions) {
  for (int i = ITEM; i < context->groups[0].n_units * (context->layout.n_outputs + 1); i += ITEMS)
    correlations_of(context)[i] = gathered(context, context->task->n_weights + i);
  SYNCHRONISE;
  if (ITEM == 0)
    *actions = context->task->phase.finished ? 0 : judge_pool(context);
  SYNCHRONISE;
  if (*actions & CAS_DO_UPDATE)
    update_weights(context, context->task->phase.epoch - 1, *actions, -1);
}

__kernel void search_epochs(PARAMETERS) {
  __local int actions;
  CONTEXT(context, 0, 0);
  for (int pass = 0; pass < passes && !context.task->phase.finished; pass++) {
    score_slice(&context, residuals, 0);
    SYNCHRONISE;
    finish_search_epoch(&context, &actions);
    SYNCHRONISE;
  }
}

__kernel void search_pass(PARAMETERS) {
  CONTEXT(context, 0, WORK_GROUP);
  if (!context.task->phase.finished)
    score_slice(&context, residuals, WORK_GROUP);
}

__kernel void search_update(PARAMETERS) {
  __local int actions;
  CONTEXT(context, 0, 0);
  finish_search_epoch(&context, &actions);
}
