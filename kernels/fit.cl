/* Training networks. An epoch is a pass, which sums gradients and tallies over a slice of the
 * rows, and an update, which gathers the slices, applies the stopping rule and moves the weights.
 *
 * fit_epochs gives each network one work-group and runs many epochs in a launch. Where that is too
 * much for one work-group, the host queues fit_pass (many slices) and fit_update in turn, without
 * reading in between; once a fit has finished, the launches left over do nothing.
 */

void measure_slice(const Context *context, int slice, __local float *tallies) {
  CasMeasures measures = {{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}};
  clear_sums(context, context->task->n_weights);
  int learnt_parts = cas_learnt_parts(context->task->plan);
  for (int part = 0; part < learnt_parts; part++) {
    int end = slice_start(context, part, slice + 1);
    for (int tile = slice_start(context, part, slice); tile < end; tile += ITEMS) {
      if (tile + ITEM < end) {
        forward(context, part, tile + ITEM, &measures);
        backward(context);
      }
      SYNCHRONISE;
      add_gradients(context, tile, min(ITEMS, end - tile));
      SYNCHRONISE;
    }
  }

  int measured_parts = cas_measured_parts(context->task->plan, context->task->phase);
  for (int part = learnt_parts; part < measured_parts; part++)
    for (int quad = slice_start(context, part, slice) + ITEM;
         quad < slice_start(context, part, slice + 1); quad += ITEMS)
      forward(context, part, quad, &measures);

  for (int part = 0; part < 3; part++) {
    tallies[(3 * part) * ITEMS + ITEM] = measures.parts[part].loss;
    tallies[(3 * part + 1) * ITEMS + ITEM] = measures.parts[part].wrong;
    tallies[(3 * part + 2) * ITEMS + ITEM] = measures.parts[part].misses;
  }
  SYNCHRONISE;
  for (int t = ITEM; t < CAS_N_TALLIES; t += ITEMS) {
    float sum = 0;
    for (int item = 0; item < ITEMS; item++)
      sum += tallies[t * ITEMS + item];
    context->sums[context->task->n_weights + t] = sum;
  }
}

/* For one item. Returns the CAS_DO_ bits. */
int judge_fit(const Context *context, __global CasCheck *checks) {
  __global CasLaunchTask *task = context->task;
  CasPhase phase = task->phase;
  const int *n_rows = context->layout.n_rows;
  CasCheck check;
  check.epoch = phase.epoch;
  for (int part = 0; part < 3; part++) {
    int first = task->n_weights + 3 * part;
    check.measures.parts[part].loss =
        cas_mean_loss(task->plan.objective, gathered(context, first),
                      cas_measured_rows(task->plan, part, n_rows[0], n_rows[1], n_rows[2]),
                      context->layout.n_outputs);
    check.measures.parts[part].wrong = gathered(context, first + 1);
    check.measures.parts[part].misses = gathered(context, first + 2);
  }
  int actions = cas_judge_fit(&phase, task->plan.rule, check.measures.parts[0],
                              cas_measured_rows(task->plan, 1, n_rows[0], n_rows[1], n_rows[2]) > 0,
                              check.measures.parts[1].loss);
  if (task->plan.optimizer.kind == CAS_OPTIMIZER_ANNEAL && (actions & CAS_DO_UPDATE))
    actions |= cas_judge_move(&phase, task->plan, check.epoch, check.measures.parts[0].loss);
  task->phase = phase;
  if (actions & CAS_DO_RECORD)
    checks[task->first_check + task->n_checks++] = check;
  return actions;
}

void finish_fit_epoch(const Context *context, __global CasCheck *checks, __local int *actions) {
  if (ITEM == 0)
    *actions = context->task->phase.finished ? 0 : judge_fit(context, checks);
  SYNCHRONISE;
  int count = context->task->n_weights;
  if (*actions & CAS_DO_KEEP_BEST)
    for (int w = ITEM; w < count; w += ITEMS)
      context->weights[3 * count + w] = context->weights[w];
  if (*actions & CAS_DO_UPDATE)
    update_weights(context, context->task->phase.epoch - 1, *actions, 1);
}

__kernel void fit_epochs(PARAMETERS) {
  __local float tallies[CAS_N_TALLIES * CAS_MAX_LOCAL_SIZE];
  __local int actions;
  CONTEXT(context, WORK_GROUP, WORK_GROUP);
  for (int pass = 0; pass < passes && !context.task->phase.finished; pass++) {
    measure_slice(&context, 0, tallies);
    SYNCHRONISE;
    finish_fit_epoch(&context, checks, &actions);
    SYNCHRONISE;
  }
}

__kernel void fit_pass(PARAMETERS) {
  __local float tallies[CAS_N_TALLIES * CAS_MAX_LOCAL_SIZE];
  CONTEXT(context, WORK_GROUP / layout.n_slices, WORK_GROUP);
  if (!context.task->phase.finished)
    measure_slice(&context, WORK_GROUP % layout.n_slices, tallies);
}

__kernel void fit_update(PARAMETERS) {
  __local int actions;
  CONTEXT(context, WORK_GROUP, WORK_GROUP * layout.n_slices);
  finish_fit_epoch(&context, checks, &actions);
}

/* Caches the values of the task's one group, for the rows of every part. */
__kernel void freeze(PARAMETERS) {
  CONTEXT(context, 0, WORK_GROUP);
  CasGroup group = context.groups[0];
  for (int quad = get_global_id(0); quad < layout.first_quad[3]; quad += get_global_size(0)) {
    forward_group(&context, group, group.activation, quad);
    for (int u = 0; u < group.n_units; u++)
      nodes[column_start(&context, group.first_node + u) + quad] = context.values[u * ITEMS + ITEM];
  }
}
