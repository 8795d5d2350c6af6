/* The narrow kernel. An epoch is a pass over the tiles, a gathering of their sums, and a finish,
 * which applies the stopping rule and moves the weights.
 *
 * With all steps in one launch, each task has one work-group and runs many epochs. Where that would
 * leave the device idle or take too long, the host queues the steps one by one and spreads them
 * over rows and weights, without reading in between. Once a task has finished, the launches that
 * are left do nothing. Tasks of different kinds and runs share a launch. */

ALWAYS_INLINE void enter_tile(Context *context, global Vec *arena, int tile) {
  const global CasLayout *layout = &context->task->layout;
  int part = (tile >= layout->first_tile[1]) + (tile >= layout->first_tile[2]);
  arena += (size_t)tile * TILE;
  context->part = part;
  context->rows_left = layout->n_rows[part] - (tile - layout->first_tile[part]) * TILE * WIDTH;
  context->inputs = arena + layout->inputs;
  context->targets = context->inputs + layout->n_inputs * context->stride;
  context->frozen = arena + layout->frozen;
  context->residuals = arena + layout->residuals;
}

ALWAYS_INLINE void pass_tile(const Context *context, local float *shares) {
  int kind = context->task->kind;
  int scores = kind == CAS_TASK_FIT || kind == CAS_TASK_RESIDUALS;
  int adds = kind == CAS_TASK_FIT ? context->part < cas_learnt_parts(context->task->plan)
                                  : kind != CAS_TASK_FREEZE;
  Tally plain = {0, 0, 0};
  Tally held = {0, 0, 0};
  forward(context, scores && context->task->plan.objective.loss == CAS_LOSS_CROSS_ENTROPY);
  if (scores)
    score(context, &plain, &held);
  if (scores && adds)
    backward(context);
  if (kind == CAS_TASK_SEARCH)
    follow_residuals(context);
  else if (kind == CAS_TASK_RESIDUALS)
    keep_columns(context, context->residuals, context->deltas);
  else if (kind == CAS_TASK_FREEZE)
    keep_columns(context,
                 context->frozen + (context->first_live - context->n_inputs) * context->stride,
                 context->values);
  share_tally(shares, &plain);
  share_tally(shares + 3 * ITEMS, &held);
  SYNCHRONISE;
  add_tallies(context, shares);
  if (adds && kind != CAS_TASK_RESIDUALS)
    add_gradients(context);
  if (adds && kind != CAS_TASK_FIT)
    add_squares(context, kind == CAS_TASK_SEARCH ? context->values : context->deltas,
                kind == CAS_TASK_RESIDUALS);
  SYNCHRONISE;
  if (adds)
    add_partials(context);
}

ALWAYS_INLINE int count_tiles(const global CasLaunchTask *task) {
  int n_parts = task->kind == CAS_TASK_FIT      ? cas_measured_parts(task->plan, task->phase)
                : task->kind == CAS_TASK_FREEZE ? 3
                                                : 1;
  return task->layout.first_tile[n_parts];
}

/* This work-group's sets are every so many, and a set's tiles come in order. */
ALWAYS_INLINE void pass_tiles(Context *context, int first, int end, global Vec *arena,
                              global float *sums, local float *shares) {
  int n_sets = context->task->n_sets;
  int length = context->task->n_sums + CAS_N_TALLIES;
  for (int tile = first;; tile++) {
    while (tile < end && tile % n_sets % get_num_groups(0) != get_group_id(0))
      tile++;
    if (tile >= end)
      break;
    enter_tile(context, arena, tile);
    context->sums = sums + (size_t)(tile % n_sets) * length;
    EACH_OWN (i, tile < n_sets ? length : 0)
      context->sums[i] = 0;
    pass_tile(context, shares);
  }
}

/* Adds the other sets to the first. Each work-group has a stretch of the sums. */
ALWAYS_INLINE void gather_sums(const global CasLaunchTask *task, global float *sums) {
  int length = task->n_sums + CAS_N_TALLIES;
  int share = (length - 1) / (int)get_num_groups(0) + 1;
  int first = (int)get_group_id(0) * share;
  int end = min(first + share, length);
  for (int i = first + ITEM * WIDTH; i < end; i += ITEMS * WIDTH) {
    Vec sum = 0;
    EACH (set, task->n_sets)
      sum += load_part(sums + (size_t)set * length + i, end - i);
    store_part(sum, sums + i, end - i);
  }
}

/* These two are for one item, and return the CAS_DO_ bits. */
ALWAYS_INLINE int judge_fit(const Context *context, const global float *sums) {
  global CasLaunchTask *task = context->task;
  CasPhase phase = task->phase;
  const global int *n_rows = task->layout.n_rows;
  const global float *tallies = sums + task->n_sums;
  CasCheck check;
  check.epoch = phase.epoch;
  UNROLLED for (int part = 0; part < 3; part++, tallies += 3) {
    check.measures.parts[part].loss = cas_mean_loss(
        task->plan.objective, tallies[0],
        cas_measured_rows(task->plan, part, n_rows[0], n_rows[1], n_rows[2]), context->n_outputs);
    check.measures.parts[part].wrong = tallies[1];
    check.measures.parts[part].misses = tallies[2];
  }
  int actions = cas_judge_fit(&phase, task->plan.rule, check.measures.parts[0],
                              cas_measured_rows(task->plan, 1, n_rows[0], n_rows[1], n_rows[2]) > 0,
                              check.measures.parts[1].loss);
  if (task->plan.optimizer.kind == CAS_OPTIMIZER_ANNEAL && (actions & CAS_DO_UPDATE))
    actions |= cas_judge_move(&phase, task->plan, check.epoch, check.measures.parts[0].loss);
  task->phase = phase;
  global CasCheck *checks =
      (global CasCheck *)(context->weights + (task->has_factors ? 6 : 4) * task->n_weights);
  if (actions & CAS_DO_RECORD)
    checks[task->n_checks++] = check;
  return actions;
}

ALWAYS_INLINE int judge_pool(const Context *context, const global float *sums) {
  global CasLaunchTask *task = context->task;
  int count = context->groups[0].n_units;
  int n_outputs = context->n_outputs;
  const global float *correlations = sums + task->n_weights;
  const global float *energies = correlations + count * n_outputs;
  global float *output_weights = context->weights + 2 * task->n_weights + task->n_sums;
  float best_score = 0;
  EACH (c, count) {
    float score = 0;
    ROLLED for (int i = c * n_outputs; i < (c + 1) * n_outputs; i++) {
      output_weights[i] = cas_output_weight(task->fits_residuals, correlations[i], energies[c]);
      score += output_weights[i] * correlations[i];
    }
    if (isfinite(score))
      best_score = fmax(best_score, score);
  }
  CasPhase phase = task->phase;
  int actions = cas_judge_pool(&phase, task->plan.rule, best_score);
  task->phase = phase;
  return actions;
}

/* A fit descends the gradient, and a pool climbs it. */
ALWAYS_INLINE void update_weights(const Context *context, const global float *sums, int actions) {
  const global CasLaunchTask *task = context->task;
  CasPlan plan = task->plan;
  int epoch = task->phase.epoch - 1;
  cas_optimizer_schedule(&plan.optimizer, epoch, 0, 1, task->fading_epochs);
  float direction = task->kind == CAS_TASK_FIT ? 1.0f : -1.0f;
  int count = task->n_weights;
  int has_factors = task->has_factors;
  global float *values = context->weights;
  EACH_OWN (w, count) {
    CasWeight weight = {values[w], values[count + w], values[2 * count + w], w};
    float penalty = has_factors ? values[4 * count + w] : 1.0f;
    CasOptimizer own = plan.optimizer;
    cas_optimizer_adjust(&own, has_factors ? values[5 * count + w] : 1.0f, penalty);
    if (own.kind == CAS_OPTIMIZER_ANNEAL)
      cas_anneal_weight(own, plan.rule, epoch, actions, count, &weight);
    else
      cas_update_weight(own, &weight, direction * sums[w]);
    values[w] = penalty == CAS_ABSENT ? 0.0f : weight.value;
    values[count + w] = weight.step;
    values[2 * count + w] = weight.slope;
  }
}

ALWAYS_INLINE int judge(const Context *context, const global float *sums) {
  global CasLaunchTask *task = context->task;
  int actions = task->kind == CAS_TASK_FIT      ? judge_fit(context, sums)
                : task->kind == CAS_TASK_SEARCH ? judge_pool(context, sums)
                                                : 0;
  task->passes = task->phase.finished ? 0 : task->passes - 1;
  return actions;
}

ALWAYS_INLINE void finish_epoch(const Context *context, const global float *sums, int actions) {
  int count = context->task->n_weights;
  int is_pool = context->task->kind == CAS_TASK_SEARCH;
  /* The sums that are no gradient are results. */
  ROLLED for (int i = (is_pool ? count : 0) + ITEM;
              context->task->kind != CAS_TASK_FIT && i < context->task->n_sums; i += ITEMS)
      context->weights[(is_pool ? 2 : 1) * count + i] = sums[i];
  EACH_OWN (w, (actions & CAS_DO_KEEP_BEST) ? count : 0)
    context->weights[3 * count + w] = context->weights[w];
  if (actions & CAS_DO_UPDATE)
    update_weights(context, sums, actions);
}

/* `tasks` starts with the place of each task in it, in words. */
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
train(CasLaunch launch, global int *tasks, global Vec *arena, global Vec *scratch,
      global float *sums) {
  local float shares[6 * ITEMS];
  local int actions;
  global CasLaunchTask *task =
      (global CasLaunchTask *)(tasks + tasks[launch.first_task + get_group_id(1)]);
  size_t array = (size_t)launch.scratch_columns * TILE;
  size_t own = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  Context context;
  context.task = task;
  context.groups = (const global CasGroup *)(task + 1);
  context.weights = (global float *)(context.groups + task->n_groups);
  context.first_live = task->first_live;
  context.n_inputs = min(task->layout.n_inputs, task->first_live);
  context.n_outputs = task->layout.n_outputs;
  context.stride = task->layout.stride;
  context.values = scratch + own * (3 * array + TILE + launch.scratch_partials / WIDTH);
  context.derivatives = context.values + array;
  context.deltas = context.derivatives + array;
  context.ones = context.deltas + array;
  context.partials = (global float *)(context.ones + TILE);
  sums += task->first_sum;
  EACH_OWN (i, (launch.steps & CAS_STEP_PASS) ? TILE : 0)
    context.ones[i] = 1;

  for (int pass = 0; pass < launch.passes && task->passes > 0; pass++) {
    pass_tiles(&context, launch.first_tile,
               launch.steps & CAS_STEP_PASS ? min(launch.end_tile, count_tiles(task)) : 0, arena,
               sums, shares);
    SYNCHRONISE;
    if (launch.steps & CAS_STEP_GATHER)
      gather_sums(task, sums);
    SYNCHRONISE;
    if (ITEM == 0 && (launch.steps & CAS_STEP_FINISH))
      actions = judge(&context, sums);
    SYNCHRONISE;
    if (launch.steps & CAS_STEP_FINISH)
      finish_epoch(&context, sums, actions);
    SYNCHRONISE;
  }
}
