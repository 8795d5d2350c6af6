/* An epoch of the wide backend: in mini-batches, or as one batch by the narrow backends' rules. */
#include "compute/cpu/rows.h"
#include "compute/wide/wide-private.h"
#include "core/random.h"
#include "network/cascade.h"

#include <string.h>

/* A first phase this long is checked after one epoch, so that there is soon a network to keep. */
#define MIN_EPOCHS_FOR_EARLY_CHECK 10

/* Keeps what the network made of the last part that has rows, for the confusion matrix. */
static void note_classes(CasWide *wide, CasFit *fit, CasPart part) {
  const CasRows *rows = &wide->base.data->parts[part];
  if (!rows->labels)
    return;
  g_clear_pointer(&fit->network->classes, g_array_unref);
  fit->network->classes = g_array_sized_new(FALSE, FALSE, sizeof(int), rows->n_rows);
  for (int row = 0; row < rows->n_rows; row++)
    g_array_append_vals(fit->network->classes, &(int){(int)wide->tallies[row].predicted}, 1);
}

static gboolean measure_part(const CasSweep *sweep, CasFit *fit, CasPart part, CasTally *total) {
  if (sweep->wide->inputs[part].n_rows == 0)
    return TRUE;
  for (CasSpan span = cas_sweep_next(sweep, (CasSpan){.part = part}, 0);
       span.count > 0 && cas_wide_goes_on(sweep->wide); span = cas_sweep_next(sweep, span, 0))
    cas_sweep_score(sweep, span, &fit->plan.objective);
  if (!cas_sweep_tally(sweep, part, NULL, &fit->plan.objective, total))
    return FALSE;
  note_classes(sweep->wide, fit, part);
  return TRUE;
}

static gboolean measure_held_out(const CasSweep *sweep, CasFit *fit, CasMeasures *measures) {
  return measure_part(sweep, fit, CAS_VALIDATION, &measures->parts[CAS_VALIDATION]) &&
         measure_part(sweep, fit, CAS_TEST, &measures->parts[CAS_TEST]);
}

static void keep_best(CasFit *fit) {
  memcpy(fit->best_weights, fit->network->weights, fit->network->n_weights * sizeof(float));
  g_clear_pointer(&fit->best_classes, g_array_unref);
  fit->best_classes = fit->network->classes ? g_array_ref(fit->network->classes) : NULL;
}

static gboolean has_validation(const CasWide *wide) {
  return wide->inputs[CAS_VALIDATION].n_rows > 0;
}

static gboolean sum_gradients(const CasSweep *sweep, CasFit *fit, float *gradients,
                              CasTally *total) {
  CasWide *wide = sweep->wide;
  const CasNetwork *network = fit->network;
  CasMatrix sums = cas_wide_slot(wide, CAS_SLOT_GRADIENTS, 1, network->n_weights);
  for (CasSpan span = cas_sweep_next(sweep, (CasSpan){0}, 0);
       span.count > 0 && cas_wide_goes_on(wide); span = cas_sweep_next(sweep, span, 0)) {
    cas_sweep_score(sweep, span, &fit->plan.objective);
    for (int g = network->n_groups - 1; g >= fit->frozen_groups; g--) {
      CasProduct product =
          cas_sweep_backward(sweep, g, span.count, fit->plan.objective.hidden_flat_spot);
      product.c.block = sums.block;
      product.plan.beta = span.first > 0 ? 1 : 0;
      wide->device->class->multiply(wide->device, &product);
    }
  }
  int first = cas_fit_first_weight(fit);
  wide->device->class->read(wide->device, cas_matrix_from(sums, 0, first), gradients,
                            network->n_weights - first);
  if (!cas_sweep_tally(sweep, CAS_TRAIN, NULL, &fit->plan.objective, total))
    return FALSE;
  note_classes(wide, fit, CAS_TRAIN);
  return TRUE;
}

static gboolean advance_as_one_batch(CasWide *wide, CasFit *fit) {
  CasSweep sweep = cas_sweep_begin(wide, fit->network, fit->frozen_groups, 0);
  int first = cas_fit_first_weight(fit);
  int count = fit->network->n_weights - first;
  g_autofree float *gradients = g_new0(float, count);
  CasCheck check = {.epoch = fit->phase.epoch};
  CasTally *parts = check.measures.parts;
  gboolean is_last = fit->phase.end != CAS_END_NONE || check.epoch >= fit->plan.rule.max_epochs;
  if (!(is_last ? measure_part(&sweep, fit, CAS_TRAIN, parts)
                : sum_gradients(&sweep, fit, gradients, parts)) ||
      (cas_phase_wants_check(fit->phase, fit->plan.rule) &&
       !measure_held_out(&sweep, fit, &check.measures)))
    return FALSE;

  int actions = cas_judge_fit(&fit->phase, fit->plan.rule, parts[CAS_TRAIN], has_validation(wide),
                              parts[CAS_VALIDATION].loss);
  if (actions & CAS_DO_RECORD)
    g_array_append_val(fit->checks, check);
  if (actions & CAS_DO_KEEP_BEST)
    keep_best(fit);
  CasOptimizer optimizer = fit->plan.optimizer;
  cas_optimizer_advance(&optimizer, check.epoch);
  if (actions & CAS_DO_UPDATE)
    cas_row_update(optimizer, fit->network->weights + first, fit->steps + first,
                   fit->slopes + first, gradients, count);
  return TRUE;
}

static gboolean is_plain_descent(const CasFit *fit) {
  return fit->plan.optimizer.kind == CAS_OPTIMIZER_SGD && fit->plan.optimizer.annealed_decay == 0 &&
         !fit->batching.by_region;
}

static CasOptimizer optimizer_at(const CasFit *fit, int batch, int n_batches) {
  double updates = (double)fit->phase.epoch * n_batches + batch;
  CasOptimizer optimizer = fit->plan.optimizer;
  cas_optimizer_advance(&optimizer, (int)MIN(updates, G_MAXINT));
  /* Casper's decay keeps time in epochs. */
  optimizer.annealed_decay =
      fit->plan.optimizer.annealed_decay * exp2f(-0.01f * (float)fit->phase.epoch);
  if (fit->batching.fades)
    optimizer.rate *= (float)(1 - updates / n_batches / fit->plan.rule.max_epochs);
  return optimizer;
}

static void set_rates_by_region(const CasFit *fit, int group, CasProductPlan *plan) {
  const CasNetwork *cascade = fit->network;
  int node = cascade->groups[group].first_node;
  int newest = cas_cascade_first_newest(cascade);
  const float *rates = fit->batching.region_rates;
  plan->split = 1 + newest;
  plan->split_rate = plan->optimizer.rate * rates[cas_cascade_region(cascade, newest, node)];
  plan->optimizer.rate *= rates[cas_cascade_region(cascade, -1, node)];
}

/* The batch's gradient is scaled up to all training rows, so rates and decays mean what they do
 * for one batch. Plain descent is then the product itself: W = (1 - rate decay) W - rate G. */
static void learn_batch(const CasSweep *sweep, const CasFit *fit, CasSpan span,
                        CasOptimizer optimizer) {
  CasWide *wide = sweep->wide;
  cas_sweep_score(sweep, span, &fit->plan.objective);
  for (int g = fit->network->n_groups - 1; g >= fit->frozen_groups; g--) {
    CasProduct product =
        cas_sweep_backward(sweep, g, span.count, fit->plan.objective.hidden_flat_spot);
    CasProductPlan *plan = &product.plan;
    plan->alpha = (float)wide->inputs[CAS_TRAIN].n_rows / (float)span.count;
    if (is_plain_descent(fit)) {
      plan->alpha *= -optimizer.rate;
      plan->beta = 1 - optimizer.rate * optimizer.decay;
    } else {
      plan->finish = CAS_FINISH_UPDATE;
      plan->optimizer = optimizer;
      plan->split = plan->n;
      product.asides[0] = product.asides[1] = product.c;
      product.asides[0].block = wide->blocks[CAS_SLOT_STEPS];
      product.asides[1].block = wide->blocks[CAS_SLOT_SLOPES];
    }
    if (fit->batching.by_region)
      set_rates_by_region(fit, g, plan);
    wide->device->class->multiply(wide->device, &product);
  }
}

/* It depends on the epoch alone, so a resumed run carries on as the first would have. */
static int *draw_order(const CasFit *fit, int n_rows) {
  int *order = g_new(int, n_rows);
  for (int row = 0; row < n_rows; row++)
    order[row] = row;
  CasRandom random = cas_random_new(fit->batching.seed + fit->phase.epoch, CAS_STREAM_TRAINING);
  cas_random_shuffle(&random, order, n_rows);
  return order;
}

static gboolean learn_epoch(const CasSweep *sweep, CasFit *fit, CasTally *total) {
  CasWide *wide = sweep->wide;
  CasMatrixDevice *device = wide->device;
  int n_rows = wide->inputs[CAS_TRAIN].n_rows;
  int n_weights = fit->network->n_weights;
  g_autofree int *order = draw_order(fit, n_rows);
  CasMatrix shuffled = cas_wide_slot(wide, CAS_SLOT_ORDER, 1, n_rows);
  device->class->write(device, shuffled, order, n_rows);
  if (!is_plain_descent(fit)) {
    device->class->write(device, cas_wide_slot(wide, CAS_SLOT_STEPS, 1, n_weights), fit->steps,
                         n_weights);
    device->class->write(device, cas_wide_slot(wide, CAS_SLOT_SLOPES, 1, n_weights), fit->slopes,
                         n_weights);
  }
  int size = MIN(fit->batching.size, n_rows);
  for (CasSpan span = {CAS_TRAIN, 0, size, order, shuffled.block};
       span.count > 0 && cas_wide_goes_on(wide); span = cas_sweep_next(sweep, span, size))
    learn_batch(sweep, fit, span, optimizer_at(fit, span.first / size, (n_rows - 1) / size + 1));
  return cas_sweep_tally(sweep, CAS_TRAIN, order, &fit->plan.objective, total);
}

static gboolean fetch_weights(CasWide *wide, CasFit *fit) {
  float *const arrays[] = {fit->network->weights, fit->steps, fit->slopes};
  int n_weights = fit->network->n_weights;
  for (int i = 0; i < (is_plain_descent(fit) ? 1 : 3); i++)
    wide->device->class->read(wide->device, cas_wide_slot(wide, CAS_SLOT_WEIGHTS + i, 1, n_weights),
                              arrays[i], n_weights);
  return cas_wide_wait(wide);
}

/* A check costs a good part of an epoch, so it is made every time only for a rule that needs it. */
static gboolean wants_check(const CasFit *fit, CasPhase phase) {
  const CasStopRule *rule = &fit->plan.rule;
  if (fit->batching.is_unchecked)
    return phase.end != CAS_END_NONE;
  return fit->batching.checks_every_epoch || cas_phase_wants_check(phase, *rule) ||
         (phase.epoch == 1 && fit->frozen_groups == 0 &&
          rule->max_epochs >= MIN_EPOCHS_FOR_EARLY_CHECK);
}

static gboolean has_diverged(CasPhase phase, float loss) {
  return !isfinite(loss) || loss > CAS_DIVERGENCE_FACTOR * (1 + phase.first_loss);
}

/* The training figures are means over the epoch's batches. Where no other rows can judge the
 * weights that the epoch ends on, the training rows are measured again. */
static gboolean advance_in_batches(CasWide *wide, CasFit *fit) {
  const CasStopRule *rule = &fit->plan.rule;
  int size = MIN(fit->batching.size, wide->inputs[CAS_TRAIN].n_rows);
  CasSweep sweep = cas_sweep_begin(wide, fit->network, fit->frozen_groups, size);
  CasPhase phase = fit->phase;
  CasCheck check = {.epoch = ++phase.epoch};
  CasTally *parts = check.measures.parts;
  if (!learn_epoch(&sweep, fit, parts))
    return FALSE;
  g_clear_pointer(&fit->network->classes, g_array_unref);
  if (phase.epoch == 1)
    phase.first_loss = MIN(parts[CAS_TRAIN].loss, CAS_DIVERGENCE_FACTOR);
  phase.end = cas_find_end(&phase, *rule, parts[CAS_TRAIN], FALSE);
  gboolean checked = wants_check(fit, phase);
  if ((checked && !has_validation(wide) && !measure_part(&sweep, fit, CAS_TRAIN, parts)) ||
      (checked && !measure_held_out(&sweep, fit, &check.measures)) || !fetch_weights(wide, fit))
    return FALSE;

  float loss = parts[has_validation(wide) ? CAS_VALIDATION : CAS_TRAIN].loss;
  if (has_diverged(phase, parts[CAS_TRAIN].loss) || !isfinite(loss)) {
    phase.end = CAS_END_DIVERGED;
  } else if (checked) {
    if (fit->checks->len == 0 || loss < phase.best_loss) {
      phase.best_loss = loss;
      phase.best_epoch = phase.epoch;
      keep_best(fit);
    }
    g_array_append_val(fit->checks, check);
    if (phase.end == CAS_END_NONE && phase.epoch >= rule->min_epochs &&
        cas_is_overfitting(phase, *rule, loss))
      phase.end = CAS_END_OVERFITTING;
  }
  phase.finished = phase.end != CAS_END_NONE;
  fit->phase = phase;
  return TRUE;
}

gboolean cas_wide_advance_fit(CasWide *wide, CasFit *fit) {
  return fit->batching.size > 0 ? advance_in_batches(wide, fit) : advance_as_one_batch(wide, fit);
}
