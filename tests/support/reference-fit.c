/* The reference: a phase of training a network. */
#include "tests/support/reference-parts.h"

#include "kernels/annealing.h"

/* Or the sequence that it starts, all of which is in its fold. */
typedef struct {
  const CasRows *rows;
  int row;
  CasPart counted_as;
} Row;

typedef struct {
  CasFit *fit;
  Weights weights;
  Net net;
  GArray *learnt, *others; /* Row */
  gboolean has_validation;
} Fit;

static void sort_rows(Fit *self, const CasDataset *data) {
  const CasPlan *plan = &self->fit->plan;
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (int row = 0; row < data->parts[part].n_rows;
         row += reference_count_steps(&self->net, &data->parts[part], row)) {
      Row sorted = {&data->parts[part], row, part};
      gboolean is_learnt = part == CAS_TRAIN || (part == CAS_VALIDATION && plan->learns_validation);
      if (is_learnt && plan->held_fold > 0) {
        is_learnt = sorted.rows->folds[row] != plan->held_fold;
        sorted.counted_as = is_learnt ? CAS_TRAIN : CAS_VALIDATION;
      }
      self->has_validation |= sorted.counted_as == CAS_VALIDATION;
      g_array_append_vals(is_learnt ? self->learnt : self->others, &sorted, 1);
    }
}

static void run_listed(Fit *self, const GArray *list, guint index, Tally *tallies,
                       double *gradient) {
  Row row = g_array_index(list, Row, index);
  reference_run_sequence(&self->net, row.rows, row.row, &tallies[row.counted_as], gradient);
}

static CasTally mean_of(const Fit *self, Tally tally) {
  gboolean per_row = self->fit->plan.objective.loss == CAS_LOSS_CROSS_ENTROPY;
  double terms = MAX(tally.n_rows, 1) * (per_row ? 1.0 : self->fit->network->n_outputs);
  return (CasTally){(float)(tally.loss / terms), (float)tally.wrong, (float)tally.misses};
}

static CasMeasures measure(Fit *self, double *gradient) {
  Tally tallies[CAS_N_PARTS] = {0};
  for (guint i = 0; i < self->learnt->len; i++)
    run_listed(self, self->learnt, i, tallies, gradient);
  for (guint i = 0; i < self->others->len; i++)
    run_listed(self, self->others, i, tallies, NULL);
  return (CasMeasures){
      {mean_of(self, tallies[0]), mean_of(self, tallies[1]), mean_of(self, tallies[2])}};
}

static double rate_of(const CasFit *fit, int w, double epochs) {
  return fit->plan.optimizer.rate * (fit->rates ? fit->rates[w] : 1.0) *
         (fit->batching.fades ? 1 - epochs / fit->plan.rule.max_epochs : 1);
}

static void descend(Fit *self, int epoch, int batch, int n_batches, const double *gradient,
                    double scale) {
  const CasFit *fit = self->fit;
  int first = cas_fit_first_weight(fit);
  for (int w = first; w < fit->network->n_weights; w++) {
    Update update = {epoch, epoch * n_batches + batch, w - first,
                     rate_of(fit, w, epoch + (double)batch / n_batches),
                     fit->penalties ? fit->penalties[w] : 1};
    if (cas_network_has_weight(fit->network, w))
      reference_update_weight(&fit->plan.optimizer, update, &self->weights, w, scale * gradient[w]);
  }
}

static void anneal(Fit *self, int epoch, float loss) {
  CasFit *fit = self->fit;
  gboolean accepts = cas_judge_move(&fit->phase, fit->plan, epoch, loss);
  int first = cas_fit_first_weight(fit);
  int count = fit->network->n_weights - first;
  for (int i = 0, w = first; i < count; i++, w++) {
    unsigned seed = fit->plan.optimizer.seed;
    double *accepted = &self->weights.steps[w];
    *accepted = accepts ? self->weights.values[w] : *accepted;
    gboolean moves = cas_hashed_unit(seed, epoch, 2 * i) * (float)count < 3 &&
                     epoch + 1 < fit->plan.rule.max_epochs &&
                     cas_network_has_weight(fit->network, w);
    self->weights.values[w] = *accepted + moves * rate_of(fit, w, epoch) *
                                              (2 * cas_hashed_unit(seed, epoch, 2 * i + 1) - 1);
  }
}

static void follow_ties(Fit *self) {
  const CasNetwork *network = self->fit->network;
  double *arrays[] = {self->weights.values, self->weights.steps, self->weights.slopes};
  for (gsize i = 0; network->ties && i < G_N_ELEMENTS(arrays); i++)
    for (int w = 0; w < network->n_weights; w++)
      arrays[i][w] = arrays[i][network->ties[w]];
}

static void record(Fit *self, int actions, CasCheck check) {
  if (actions & CAS_DO_RECORD)
    g_array_append_val(self->fit->checks, check);
  if (actions & CAS_DO_KEEP_BEST)
    reference_narrow(self->fit->best_weights, self->weights.values, self->fit->network->n_weights);
}

static void run_as_one_batch(Fit *self) {
  CasFit *fit = self->fit;
  g_autofree double *gradient = g_new0(double, fit->network->n_weights);
  CasCheck check = {fit->phase.epoch, measure(self, gradient)};
  const CasTally *parts = check.measures.parts;
  int actions = cas_judge_fit(&fit->phase, fit->plan.rule, parts[CAS_TRAIN], self->has_validation,
                              parts[CAS_VALIDATION].loss);
  record(self, actions, check);
  if ((actions & CAS_DO_UPDATE) && fit->plan.optimizer.kind == CAS_OPTIMIZER_ANNEAL)
    anneal(self, check.epoch, parts[CAS_TRAIN].loss);
  else if (actions & CAS_DO_UPDATE)
    descend(self, check.epoch, 0, 1, gradient, 1);
  follow_ties(self);
}

static void run_in_batches(Fit *self) {
  CasFit *fit = self->fit;
  int n_rows = (int)self->learnt->len;
  int size = fit->batching.size;
  g_autofree int *order = g_new0(int, n_rows);
  for (int i = 0; i < n_rows; i++)
    order[i] = i;
  CasRandom random = cas_random_new(fit->batching.seed + fit->phase.epoch, CAS_STREAM_TRAINING);
  cas_random_shuffle(&random, order, n_rows);
  Tally tallies[CAS_N_PARTS] = {0};
  for (int first = 0; first < n_rows; first += size) {
    g_autofree double *gradient = g_new0(double, fit->network->n_weights);
    int count = MIN(size, n_rows - first);
    for (int i = first; i < first + count; i++)
      run_listed(self, self->learnt, order[i], tallies, gradient);
    descend(self, fit->phase.epoch, first / size, (n_rows + size - 1) / size, gradient,
            (double)n_rows / count);
  }
  CasTally training = mean_of(self, tallies[CAS_TRAIN]);
  gboolean checks =
      cas_count_batches(&fit->phase, fit->plan.rule, training, fit->frozen_groups == 0) ||
      fit->batching.checks_every_epoch;
  CasCheck check = {.epoch = fit->phase.epoch};
  if (checks)
    check.measures = measure(self, NULL);
  CasTally *parts = check.measures.parts;
  if (self->has_validation || !checks)
    parts[CAS_TRAIN] = training;
  record(self,
         cas_judge_batches(&fit->phase, fit->plan.rule, checks, parts[CAS_TRAIN].loss,
                           parts[self->has_validation].loss),
         check);
}

void cas_reference_fit(CasFit *fit, const CasDataset *data, double noise) {
  CasNetwork *network = fit->network;
  g_autoptr(GArray) learnt = g_array_new(FALSE, FALSE, sizeof(Row));
  g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(Row));
  Weights weights =
      reference_widen_weights(network->weights, fit->steps, fit->slopes, network->n_weights);
  for (int w = 0; fit->rates && w < network->n_weights; w++)
    weights.steps[w] *= fit->rates[w];
  Fit self = {fit, weights,
              reference_new_net(network, weights.values, &fit->plan.objective, data, noise), learnt,
              .others = others};
  sort_rows(&self, data);
  while (!fit->phase.finished)
    (fit->batching.size > 0 && fit->plan.rule.max_epochs > 0 ? run_in_batches
                                                             : run_as_one_batch)(&self);
  clear_net(&self.net);
  reference_return_weights(&weights, network->weights, fit->steps, fit->slopes, network->n_weights);
}
