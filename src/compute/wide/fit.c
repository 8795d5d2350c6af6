#include "compute/wide/fit.h"

#include "compute/cpu/conclude.h"
#include "compute/cpu/cpu.h"
#include "compute/wide/sweep.h"
#include "core/random.h"

#include <string.h>

/* The rows of a fit's epoch, in an order that has first those that it learns from, then those that
 * it holds out, and then the test rows. */
typedef struct {
  CasWide *wide;
  CasFit *fit;
  CasSweep sweep;
  int *order; /* NULL where that is their own */
  gpointer order_block;
  int n_learnt;
  gboolean is_resident; /* the device still has the fit's state */
} Epoch;

static void clear_epoch(Epoch *epoch) {
  g_free(epoch->order);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Epoch, clear_epoch)

static CasPart part_of(const CasWide *wide, int row) {
  return (row >= wide->first_row[CAS_VALIDATION]) + (row >= wide->first_row[CAS_TEST]);
}

static gboolean is_held(const Epoch *epoch, int row) {
  CasPart part = part_of(epoch->wide, row);
  const guint8 *folds = epoch->wide->base.data->parts[part].folds;
  return epoch->fit->plan.held_fold > 0 && part != CAS_TEST && folds &&
         folds[row - epoch->wide->first_row[part]] == epoch->fit->plan.held_fold;
}

/* Within each batch the training rows come first, so that it takes two gathers at most. */
static void sort_batches(const Epoch *epoch, int size) {
  g_autofree int *later = g_new(int, size + 1);
  for (int first = 0; first < epoch->n_learnt; first += size) {
    int *batch = epoch->order + first;
    int count = MIN(size, epoch->n_learnt - first);
    int n_early = 0;
    for (int i = 0; i < count; i++) {
      int row = batch[i];
      batch[n_early] = later[i - n_early] = row;
      n_early += row < epoch->wide->first_row[CAS_VALIDATION];
    }
    memcpy(batch + n_early, later, (count - n_early) * sizeof(int));
  }
}

/* The shuffle depends on the epoch alone, so a resumed run carries on as the first would have. */
static Epoch begin_epoch(CasWide *wide, CasFit *fit, int batch_size) {
  const CasPlan *plan = &fit->plan;
  int n_rows = wide->first_row[CAS_N_PARTS];
  int n_held = plan->held_fold > 0 ? plan->held_rows : 0;
  Epoch epoch = {wide, fit,
                 .n_learnt =
                     wide->first_row[plan->learns_validation ? CAS_TEST : CAS_VALIDATION] - n_held};
  batch_size = MIN(batch_size, epoch.n_learnt);
  epoch.is_resident = fit->is_left_alone && fit->keeper == wide && wide->kept == fit &&
                      wide->kept_epoch == fit->phase.epoch;
  epoch.sweep =
      cas_sweep_resume(wide, fit->network, fit->frozen_groups, batch_size, epoch.is_resident);
  if (batch_size == 0 && n_held == 0)
    return epoch;
  epoch.order = g_new(int, n_rows);
  for (int row = 0, learnt = 0, held = epoch.n_learnt; row < n_rows; row++)
    if (n_held == 0 || row >= wide->first_row[CAS_TEST])
      epoch.order[row] = row;
    else
      epoch.order[is_held(&epoch, row) ? held++ : learnt++] = row;
  if (batch_size > 0) {
    CasRandom random = cas_random_new(fit->batching.seed + fit->phase.epoch, CAS_STREAM_TRAINING);
    cas_random_shuffle(&random, epoch.order, epoch.n_learnt);
  }
  if (batch_size > 0 && plan->learns_validation)
    sort_batches(&epoch, batch_size);
  epoch.order_block = cas_wide_upload(wide, CAS_SLOT_ORDER, epoch.order, n_rows);
  return epoch;
}

static CasSpan places(const Epoch *epoch, int first, int end) {
  return (CasSpan){first, end - first, epoch->order, epoch->order_block};
}

static void score(const Epoch *epoch, CasSpan span) {
  for (CasSpan chunk = {0}; cas_sweep_next(&epoch->sweep, span, &chunk);)
    cas_sweep_score(&epoch->sweep, chunk, &epoch->fit->plan.objective);
}

/* The measures of a span that has been scored. Waits for it. */
static gboolean add_up(const Epoch *epoch, CasSpan span, CasMeasures *means) {
  const CasWide *wide = epoch->wide;
  const CasPlan *plan = &epoch->fit->plan;
  if (!cas_sweep_read_tallies(&epoch->sweep, span))
    return FALSE;
  struct {
    double loss, misses;
    int wrong;
  } sums[CAS_N_PARTS] = {0};
  for (int i = 0; i < span.count; i++) {
    int row = cas_span_row(span, i);
    int part = part_of(wide, row);
    if (plan->held_fold > 0 && part != CAS_TEST)
      part = span.first + i < epoch->n_learnt ? CAS_TRAIN : CAS_VALIDATION;
    sums[part].loss += wide->tallies[i].loss;
    sums[part].misses += wide->tallies[i].misses;
    sums[part].wrong += wide->classes && wide->classes[row] != wide->tallies[i].predicted;
  }
  for (int part = 0; part < CAS_N_PARTS; part++)
    means->parts[part] =
        (CasTally){(float)sums[part].loss, (float)sums[part].wrong, (float)sums[part].misses};
  *means = cas_mean_measures(plan, wide->base.data, *means);
  return TRUE;
}

/* After add_up(): keeps what the network made of the last part that has rows, for the confusion
 * matrix, if the span had all of that part. */
static void note_classes(const Epoch *epoch, CasSpan span) {
  const CasWide *wide = epoch->wide;
  CasNetwork *network = epoch->fit->network;
  g_clear_pointer(&network->classes, g_array_unref);
  if (!wide->classes)
    return;
  int first = wide->first_row[part_of(wide, wide->first_row[CAS_N_PARTS] - 1)];
  int missing = wide->first_row[CAS_N_PARTS] - first;
  g_autoptr(GArray) classes = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(int)), missing);
  for (int i = 0; i < span.count; i++)
    if (cas_span_row(span, i) >= first) {
      g_array_index(classes, int, cas_span_row(span, i) - first) = (int)wide->tallies[i].predicted;
      missing--;
    }
  network->classes = missing == 0 ? g_steal_pointer(&classes) : NULL;
}

static gboolean advance_as_one_batch(CasWide *wide, CasFit *fit) {
  g_auto(Epoch) epoch = begin_epoch(wide, fit, 0);
  const CasPlan *plan = &fit->plan;
  int first = cas_fit_first_weight(fit);
  int count = fit->network->n_weights - first;
  g_autofree float *gradient = g_new0(float, count);
  gboolean learns = cas_learnt_parts(*plan) > 0 && fit->phase.end == CAS_END_NONE &&
                    fit->phase.epoch < plan->rule.max_epochs;
  CasSpan learnt = places(&epoch, 0, learns ? epoch.n_learnt : 0);
  CasProduct sum = {{.alpha = 1},
                    .c = cas_wide_slot(wide, CAS_SLOT_GRADIENTS, 1, fit->network->n_weights)};
  for (CasSpan chunk = {0}; cas_sweep_next(&epoch.sweep, learnt, &chunk); sum.plan.beta = 1) {
    cas_sweep_score(&epoch.sweep, chunk, &plan->objective);
    cas_sweep_backward(&epoch.sweep, chunk.count, &plan->objective, &sum);
  }
  if (learns)
    wide->device->class->read(wide->device, cas_matrix_from(sum.c, 0, first), gradient, count);

  gboolean checks = cas_phase_wants_check(fit->phase, plan->rule);
  CasSpan measured = places(&epoch, 0, checks ? wide->first_row[CAS_N_PARTS] : epoch.n_learnt);
  score(&epoch, places(&epoch, learnt.count, measured.count));
  CasMeasures means;
  if (!add_up(&epoch, measured, &means))
    return FALSE;
  if (checks)
    note_classes(&epoch, measured);
  cas_conclude_fit(cas_cpu_instruction_set(0)->rows, fit, wide->base.data, &means, gradient);
  return TRUE;
}

/* It needs no memory and treats all weights alike, so it is the product itself:
 * W = (1 - rate decay) W - rate G. */
static gboolean is_plain_descent(const CasFit *fit) {
  const CasOptimizer *optimizer = &fit->plan.optimizer;
  return optimizer->kind == CAS_OPTIMIZER_SGD && optimizer->annealed_decay == 0 &&
         optimizer->sparsity == 0 && !fit->rates && !fit->penalties && !fit->network->mask;
}

static gpointer send_state(const Epoch *epoch, CasSlot slot, const float *values) {
  return values && epoch->is_resident
             ? epoch->wide->blocks[slot]
             : cas_wide_upload(epoch->wide, slot, values, epoch->fit->network->n_weights);
}

static gboolean learn_batches(const Epoch *epoch, CasMeasures *means) {
  const CasFit *fit = epoch->fit;
  int n_weights = fit->network->n_weights;
  g_autofree float *masked = fit->network->mask ? g_new(float, n_weights) : NULL;
  for (int w = 0; masked && w < n_weights; w++)
    masked[w] = cas_fit_penalty(fit, w);
  CasProduct update = {{.first_weight = cas_fit_first_weight(fit)}, .c = epoch->sweep.weights};
  if (!is_plain_descent(fit)) {
    update.plan.finish = CAS_FINISH_UPDATE;
    update.steps = send_state(epoch, CAS_SLOT_STEPS, fit->steps);
    update.slopes = send_state(epoch, CAS_SLOT_SLOPES, fit->slopes);
    update.rates = send_state(epoch, CAS_SLOT_RATES, fit->rates);
    update.penalties = send_state(epoch, CAS_SLOT_PENALTIES, masked ? masked : fit->penalties);
  }

  CasSpan learnt = places(epoch, 0, epoch->n_learnt);
  int size = epoch->sweep.max_rows;
  for (CasSpan batch = {0}; cas_sweep_next(&epoch->sweep, learnt, &batch);) {
    CasProductPlan *plan = &update.plan;
    plan->optimizer = fit->plan.optimizer;
    cas_optimizer_schedule(&plan->optimizer, fit->phase.epoch, batch.first / size,
                           (learnt.count - 1) / size + 1, cas_fit_fading_epochs(fit));
    plan->alpha = (float)learnt.count / (float)batch.count;
    if (plan->finish != CAS_FINISH_UPDATE) {
      plan->alpha *= -plan->optimizer.rate;
      plan->beta = 1 - plan->optimizer.rate * plan->optimizer.decay;
    }
    cas_sweep_score(&epoch->sweep, batch, &fit->plan.objective);
    cas_sweep_backward(&epoch->sweep, batch.count, &fit->plan.objective, &update);
  }
  return add_up(epoch, learnt, means);
}

/* The training figures are means over the epoch's batches, and a check leaves them so. Only where
 * no other rows can judge the weights that the epoch ends on are they measured again. */
static gboolean check_batches(const Epoch *epoch, gboolean has_validation, CasMeasures *means) {
  const CasWide *wide = epoch->wide;
  int first = has_validation ? wide->first_row[CAS_VALIDATION] : 0;
  CasSpan span = {first, .count = wide->first_row[CAS_N_PARTS] - first};
  if (has_validation && epoch->fit->plan.held_fold > 0)
    span = places(epoch, epoch->n_learnt, wide->first_row[CAS_N_PARTS]);
  CasTally training = means->parts[CAS_TRAIN];
  score(epoch, span);
  if (!add_up(epoch, span, means))
    return FALSE;
  note_classes(epoch, span);
  if (has_validation)
    means->parts[CAS_TRAIN] = training;
  return TRUE;
}

/* The host's copy serves the figures, checkpoints, and the CPU if the device fails. */
static gboolean fetch_weights(CasWide *wide, CasFit *fit) {
  float *const arrays[] = {fit->network->weights, fit->steps, fit->slopes};
  int n_weights = fit->network->n_weights;
  for (int i = 0; i < (is_plain_descent(fit) ? 1 : 3); i++)
    wide->device->class->read(wide->device, cas_wide_slot(wide, CAS_SLOT_WEIGHTS + i, 1, n_weights),
                              arrays[i], n_weights);
  return cas_wide_wait(wide);
}

static gboolean advance_in_batches(CasWide *wide, CasFit *fit) {
  g_auto(Epoch) epoch = begin_epoch(wide, fit, fit->batching.size);
  CasPhase phase = fit->phase;
  CasCheck check = {.epoch = phase.epoch + 1};
  const CasTally *parts = check.measures.parts;
  if (!learn_batches(&epoch, &check.measures))
    return FALSE;
  g_clear_pointer(&fit->network->classes, g_array_unref);

  /* A check costs a good part of an epoch, so it is made every time only on request. */
  gboolean checks =
      cas_count_batches(&phase, fit->plan.rule, parts[CAS_TRAIN], fit->frozen_groups == 0) ||
      fit->batching.checks_every_epoch;
  if (fit->batching.is_unchecked)
    checks = phase.end != CAS_END_NONE;
  gboolean has_validation = cas_rows_measured(&fit->plan, wide->base.data, CAS_VALIDATION) > 0;
  if ((checks && !check_batches(&epoch, has_validation, &check.measures)) ||
      !fetch_weights(wide, fit))
    return FALSE;
  int actions = cas_judge_batches(&phase, fit->plan.rule, checks, parts[CAS_TRAIN].loss,
                                  parts[has_validation ? CAS_VALIDATION : CAS_TRAIN].loss);
  fit->phase = phase;
  fit->keeper = wide;
  wide->kept = fit;
  wide->kept_epoch = phase.epoch;
  cas_record_check(fit, actions, &check);
  return TRUE;
}

gboolean cas_wide_advance_fit(CasWide *wide, CasFit *fit) {
  gboolean has_batches = fit->batching.size > 0 && fit->plan.rule.max_epochs > 0;
  return has_batches ? advance_in_batches(wide, fit) : advance_as_one_batch(wide, fit);
}
