/* When a phase of training ends. This file is both C and OpenCL C, so the rule runs on the device
 * and many epochs need no word from the host. The rule is never given the test rows' figures. */
#ifndef CAS_STOPPING_H
#define CAS_STOPPING_H

#ifndef __OPENCL_VERSION__
#include "kernels/objective.h"
#include "kernels/optimizer.h"
#endif

/* The validation rows are measured this often, and at a phase's last epoch. */
#define CAS_CHECK_EVERY 5

/* A curve gets this many points at least for each doubling of a phase's epochs. */
#define CAS_POINTS_A_DOUBLING 16

/* A first phase of mini-batches this long is checked after one epoch, so that there is soon a
 * network to keep. */
#define CAS_MIN_EPOCHS_FOR_EARLY_CHECK 10

/* A loss this many times its first value (plus one) has diverged. */
#define CAS_DIVERGENCE_FACTOR 1e6f

/* A criterion whose field is zero is off. */
typedef struct {
  int max_epochs;
  int min_epochs; /* before this, only a solution or divergence ends the phase */
  int patience;   /* Fahlman: epochs without a move by the fraction `min_change` */
  int period;     /* Casper: the RMS error must fall by `min_change` in each period */
  float min_change;
  float max_generalisation_loss; /* Prechelt's GL, in percent */
  float min_progress;            /* Prechelt's P_5, in parts per thousand */
  int validation_patience;       /* epochs without a new lowest validation loss */
  int stop_when_solved;          /* no training output misses its target */
  float max_loss;                /* an epoch of mini-batches with a higher one has diverged */
  float enough_loss;             /* a training loss that is low enough to count as stagnant */
} CasStopRule;

typedef enum {
  CAS_END_NONE,
  CAS_END_EPOCHS,
  CAS_END_STAGNANT,
  CAS_END_OVERFITTING,
  CAS_END_SOLVED,
  CAS_END_DIVERGED,
} CasPhaseEnd;

/* The state of a phase; all zero at its start. */
typedef struct {
  int epoch;    /* updates made */
  int end;      /* CasPhaseEnd */
  int finished; /* it has ended, and its last weights have been measured */
  int deadline;
  float reference; /* the figure that a change is measured from */
  float first_loss;
  float strip_total;
  float strip_min;
  int best_epoch;
  float best_loss; /* on validation rows, or on training rows where there are none */
} CasPhase;

/* What the backend does after a pass, as bits. */
enum { CAS_DO_RECORD = 1, CAS_DO_KEEP_BEST = 2, CAS_DO_UPDATE = 4, CAS_DO_ACCEPT = 8 };

/* Whether the next pass also measures the validation and test rows. */
static inline int cas_phase_wants_check(CasPhase phase, CasStopRule rule) {
  return phase.epoch % CAS_CHECK_EVERY == 0 || phase.epoch >= rule.max_epochs ||
         phase.end != CAS_END_NONE;
}

static inline int cas_patience_ran_out(CasPhase *phase, CasStopRule rule, float figure) {
  if (fabsf(figure - phase->reference) > rule.min_change * phase->reference) {
    phase->reference = figure;
    phase->deadline = phase->epoch + rule.patience;
  }
  return phase->epoch >= phase->deadline;
}

static inline int cas_period_was_idle(CasPhase *phase, CasStopRule rule, float loss) {
  if (phase->epoch % rule.period != 0)
    return 0;
  float rms = sqrtf(loss);
  int idle = phase->epoch > 0 && rms >= (1 - rule.min_change) * phase->reference;
  phase->reference = rms;
  return idle;
}

static inline int cas_strip_was_idle(CasPhase *phase, CasStopRule rule, float loss) {
  int place = (phase->epoch + CAS_CHECK_EVERY - 1) % CAS_CHECK_EVERY;
  phase->strip_total = place == 0 ? loss : phase->strip_total + loss;
  phase->strip_min = place == 0 || loss < phase->strip_min ? loss : phase->strip_min;
  return phase->epoch > 0 && place == CAS_CHECK_EVERY - 1 &&
         phase->strip_total / CAS_CHECK_EVERY <= phase->strip_min * (1 + rule.min_progress / 1000);
}

static inline int cas_is_stagnant(CasPhase *phase, CasStopRule rule, float loss) {
  int stagnant = rule.enough_loss > 0 && loss <= rule.enough_loss;
  if (rule.patience > 0)
    stagnant |= cas_patience_ran_out(phase, rule, loss);
  else if (rule.period > 0)
    stagnant |= cas_period_was_idle(phase, rule, loss);
  if (rule.min_progress > 0)
    stagnant |= cas_strip_was_idle(phase, rule, loss);
  return stagnant;
}

static inline int cas_is_overfitting(CasPhase phase, CasStopRule rule, float validation_loss) {
  float limit = phase.best_loss * (1 + rule.max_generalisation_loss / 100);
  return (rule.max_generalisation_loss > 0 && validation_loss > limit) ||
         (rule.validation_patience > 0 &&
          phase.epoch - phase.best_epoch >= rule.validation_patience);
}

static inline int cas_find_end(CasPhase *phase, CasStopRule rule, CasTally training,
                               int overfitting) {
  int stagnant = cas_is_stagnant(phase, rule, training.loss);
  if (rule.stop_when_solved && training.misses == 0)
    return CAS_END_SOLVED;
  if (phase->epoch >= rule.min_epochs && overfitting)
    return CAS_END_OVERFITTING;
  if (phase->epoch >= rule.min_epochs && stagnant)
    return CAS_END_STAGNANT;
  return phase->epoch >= rule.max_epochs ? CAS_END_EPOCHS : CAS_END_NONE;
}

static inline int cas_has_diverged(CasPhase phase, float loss) {
  return !isfinite(loss) || loss > CAS_DIVERGENCE_FACTOR * (1 + phase.first_loss);
}

/* Notes the loss of a check, and returns its CAS_DO_ bits. */
static inline int cas_note_check(CasPhase *phase, int is_first, float loss) {
  if (!is_first && !(loss < phase->best_loss))
    return CAS_DO_RECORD;
  phase->best_loss = loss;
  phase->best_epoch = phase->epoch;
  return CAS_DO_RECORD | CAS_DO_KEEP_BEST;
}

static inline int cas_curve_wants_point(int epoch) {
  int spacing = CAS_CHECK_EVERY;
  while (epoch / spacing > 2 * CAS_POINTS_A_DOUBLING)
    spacing *= 2;
  return epoch % spacing == 0;
}

/* Judges the pass just made, and returns CAS_DO_ bits. A phase that ends between checks takes
 * one more pass, without an update, to measure its last weights. Only a check that is recorded
 * needs the test rows: the best so far, the last, and those that the curves want. */
static inline int cas_judge_fit(CasPhase *phase, CasStopRule rule, CasTally training,
                                int has_validation, float validation_loss) {
  int checked = cas_phase_wants_check(*phase, rule);
  if (phase->epoch == 0)
    phase->first_loss = training.loss;
  if (cas_has_diverged(*phase, training.loss)) {
    phase->end = CAS_END_DIVERGED;
    phase->finished = 1;
    return 0;
  }

  float loss = has_validation ? validation_loss : training.loss;
  int actions = checked ? cas_note_check(phase, phase->epoch == 0, loss) : 0;
  if (phase->end == CAS_END_NONE)
    phase->end = cas_find_end(phase, rule, training,
                              checked && has_validation && cas_is_overfitting(*phase, rule, loss));
  if (phase->end != CAS_END_NONE) {
    phase->finished = checked;
    return actions;
  }
  if (!(actions & CAS_DO_KEEP_BEST) && !cas_curve_wants_point(phase->epoch))
    actions = 0;
  phase->epoch++;
  return actions | CAS_DO_UPDATE;
}

/* Mini-batches move the weights first and are judged afterwards, in two steps. This one counts the
 * epoch, given the means over its batches, and returns whether the rule wants a check. */
static inline int cas_count_batches(CasPhase *phase, CasStopRule rule, CasTally training,
                                    int is_first_phase) {
  if (++phase->epoch == 1)
    phase->first_loss =
        training.loss < CAS_DIVERGENCE_FACTOR ? training.loss : CAS_DIVERGENCE_FACTOR;
  phase->end = cas_find_end(phase, rule, training, 0);
  return cas_phase_wants_check(*phase, rule) ||
         (phase->epoch == 1 && is_first_phase && rule.max_epochs >= CAS_MIN_EPOCHS_FOR_EARLY_CHECK);
}

/* The second, after the check if there was one. `loss` is that of the rows that choose the best
 * weights. Returns CAS_DO_ bits. */
static inline int cas_judge_batches(CasPhase *phase, CasStopRule rule, int checked,
                                    float training_loss, float loss) {
  int actions = 0;
  if (cas_has_diverged(*phase, training_loss) || !isfinite(loss) ||
      (rule.max_loss > 0 && training_loss > rule.max_loss)) {
    phase->end = CAS_END_DIVERGED;
  } else if (checked) {
    actions = cas_note_check(phase, phase->best_epoch == 0, loss);
    if (phase->end == CAS_END_NONE && phase->epoch >= rule.min_epochs &&
        cas_is_overfitting(*phase, rule, loss))
      phase->end = CAS_END_OVERFITTING;
  }
  phase->finished = phase->end != CAS_END_NONE;
  return actions;
}

/* Judges a pass over a candidate pool. The first pass only scores, since the gradient needs the
 * signs of the correlations; the clock starts at the best score's first move. */
static inline int cas_judge_pool(CasPhase *phase, CasStopRule rule, float best_score) {
  int is_first = phase->deadline == 0;
  if (is_first) {
    phase->reference = best_score;
    phase->deadline = rule.max_epochs + 1;
  } else if (phase->epoch >= rule.max_epochs) {
    phase->end = CAS_END_EPOCHS;
  } else if (rule.patience > 0 && cas_patience_ran_out(phase, rule, best_score)) {
    phase->end = CAS_END_STAGNANT;
  }
  phase->finished = phase->end != CAS_END_NONE;
  int updates = !is_first && !phase->finished;
  phase->epoch += updates;
  return updates ? CAS_DO_UPDATE : 0;
}

/* One phase of training, for a network or a candidate pool. */
typedef struct {
  CasObjective objective;
  CasOptimizer optimizer;
  CasStopRule rule;
  int learns_validation; /* the validation rows add to the gradient too */
  /* With `learns_validation`: the fold whose rows are only measured, as the validation rows,
   * and their number. All others count as training rows. 0 holds none out. */
  int held_fold;
  int held_rows;
} CasPlan;

/* The measures that a part's rows add to, unless they are held out. */
static inline int cas_counted_part(CasPlan plan, int part) {
  return plan.held_fold > 0 && part == 1 ? 0 : part;
}

/* The number of rows behind a part's measures. */
static inline int cas_measured_rows(CasPlan plan, int part, int n_training, int n_validation,
                                    int n_test) {
  int held = plan.held_fold > 0 ? plan.held_rows : n_validation;
  return part == 0 ? n_training + n_validation - held : part == 1 ? held : n_test;
}

/* How many parts of the rows, from the training rows on, add to the gradient. */
static inline int cas_learnt_parts(CasPlan plan) {
  return plan.optimizer.kind == CAS_OPTIMIZER_ANNEAL ? 0 : 1 + (plan.learns_validation != 0);
}

/* How many parts the next pass covers. */
static inline int cas_measured_parts(CasPlan plan, CasPhase phase) {
  return cas_phase_wants_check(phase, plan.rule) ? 3 : 1 + (plan.learns_validation != 0);
}

/* The measures of the weights after `epoch` updates. */
typedef struct {
  int epoch;
  CasMeasures measures;
} CasCheck;

#endif
