#include "tests/support/reference.h"

#include "core/random.h"
#include "kernels/annealing.h"

#include <string.h>

#define NUDGE 1e-6

#define CAS_EXP exp
#define CAS_LOG log
#define CAS_ABS fabs
#define CAS_STEP(x) ((x) > 0)
#define CAS_RATIO(a, b) ((a) / (b))
#define VALUE(name, id, place, value, ...)                                                         \
  if (activation == CAS_ACTIVATION_##name)                                                         \
    return (value);

static double value_of(int activation, double s) {
  CAS_ACTIVATIONS(VALUE)
  g_assert_not_reached();
}

static double activate(int activation, double sum, double *derivative) {
  *derivative = (value_of(activation, sum + NUDGE) - value_of(activation, sum - NUDGE)) / NUDGE / 2;
  return value_of(activation, sum);
}

static double sign(double value) {
  return (value > 0) - (value < 0);
}

double *cas_reference_widen(const float *values, int count) {
  double *wide = g_new0(double, count);
  for (int i = 0; i < count; i++)
    wide[i] = values[i];
  return wide;
}

static void narrow(float *to, const double *from, int count) {
  for (int i = 0; i < count; i++)
    to[i] = (float)from[i];
}

/* A network at one row. */
typedef struct {
  const CasNetwork *network;
  const double *weights;
  const CasObjective *objective;
  double noise;
  CasRandom random;
  double *values, *derivatives, *deltas;
} Net;

static Net new_net(const CasNetwork *network, const double *weights, const CasObjective *objective,
                   double noise) {
  gsize n_nodes = network->n_nodes;
  double *values = g_new0(double, 3 * n_nodes);
  return (Net){
      network, weights,          objective,           noise, {(guint64)(1e9 * fabs(noise))},
      values,  values + n_nodes, values + 2 * n_nodes};
}

static void clear_net(Net *net) {
  g_free(net->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Net, clear_net)

static double draw_noise(Net *net) {
  return net->noise * (2 * cas_random_unit(&net->random) - 1);
}

static gsize first_weight(const CasNetwork *network, int node) {
  return cas_network_weights_into(network, node) - network->weights;
}

static double run_unit(Net *net, int activation, const double *weights, const double *sources,
                       int n_sources, double *derivative) {
  double sum = weights[0];
  for (int s = 0; s < n_sources; s++)
    sum += weights[1 + s] * sources[s];
  double value = activate(activation, sum + (1 + fabs(sum)) * draw_noise(net), derivative);
  /* A saturated unit's derivative, and its distance from the limit, are lost in a float. */
  *derivative += draw_noise(net) / 100;
  return value + draw_noise(net) / 100;
}

static void forward(Net *net, const float *inputs) {
  const CasNetwork *network = net->network;
  for (int node = 0; node < network->n_inputs; node++)
    net->values[node] = inputs[node];
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    net->values[node] =
        run_unit(net, group->activation, net->weights + first_weight(network, node),
                 net->values + group->first_source, group->n_sources, &net->derivatives[node]);
  }
  if (network->groups[network->n_groups - 1].activation != CAS_ACTIVATION_SOFTMAX)
    return;
  double *outputs = net->values + network->n_nodes - network->n_outputs;
  double total = 0;
  for (int o = 0; o < network->n_outputs; o++)
    total += exp(outputs[o]);
  for (int o = 0; o < network->n_outputs; o++)
    outputs[o] = exp(outputs[o]) / total;
}

/* Sums over rows and outputs. */
typedef struct {
  double objective, loss;
  int n_rows, wrong, misses;
} Tally;

/* Adds one output's terms and returns its error signal. */
static double score_output(const Net *net, double value, double target, Tally *tally) {
  double d = value - target;
  tally->misses += fabs(d) > net->objective->tolerance;
  if (net->objective->loss == CAS_LOSS_CROSS_ENTROPY) {
    double loss =
        -target * log(value) - (net->network->n_outputs == 1 ? (1 - target) * log(1 - value) : 0);
    tally->objective += loss;
    tally->loss += loss;
    return d;
  }
  tally->loss += d * d;
  if (net->objective->loss != CAS_LOSS_LOG_DIFFERENCE) {
    tally->objective += net->objective->loss == CAS_LOSS_ABSOLUTE ? fabs(d) : d * d / 2;
    return net->objective->loss == CAS_LOSS_ABSOLUTE ? sign(d) : d;
  }
  d = CLAMP(d, -CAS_MAX_DIFFERENCE, CAS_MAX_DIFFERENCE);
  tally->objective += (1 + d) * log(1 + d) + (1 - d) * log(1 - d);
  return log((1 + d) / (1 - d));
}

static void backward(Net *net, double *gradient) {
  const CasNetwork *network = net->network;
  for (int node = network->n_nodes - 1; node >= network->n_inputs; node--) {
    double delta = net->deltas[node] * (1 + draw_noise(net));
    if (node < network->n_nodes - network->n_outputs)
      delta *= net->derivatives[node] + net->objective->hidden_flat_spot;
    else if (net->objective->loss != CAS_LOSS_CROSS_ENTROPY)
      delta *= net->derivatives[node] + net->objective->output_flat_spot;
    net->deltas[node] = delta;
    const CasGroup *group = cas_network_group_of(network, node);
    gsize first = first_weight(network, node);
    for (int s = 0; s < group->n_sources; s++)
      net->deltas[group->first_source + s] += delta * net->weights[first + 1 + s];
    for (int s = -1; gradient && s < group->n_sources; s++) {
      double term = delta * (s < 0 ? 1 : net->values[group->first_source + s]);
      gradient[first + 1 + s] += net->objective->squares_gradients ? term * term : term;
    }
  }
}

/* Leaves every node's value and delta. */
static void run_row(Net *net, const CasRows *rows, gsize row, Tally *tally, double *gradient) {
  int n_outputs = net->network->n_outputs;
  int first_output = net->network->n_nodes - n_outputs;
  forward(net, rows->inputs + row * net->network->n_inputs);
  memset(net->deltas, 0, net->network->n_nodes * sizeof(double));
  const double *outputs = net->values + first_output;
  int largest = 0;
  for (int o = 0; o < n_outputs; o++) {
    net->deltas[first_output + o] =
        score_output(net, outputs[o], cas_rows_target(rows, n_outputs, row, o), tally);
    largest = (float)outputs[o] > (float)outputs[largest] ? o : largest;
  }
  tally->n_rows++;
  tally->wrong += rows->labels && rows->labels[row] != (n_outputs > 1 ? largest : *outputs > 0.5);
  backward(net, gradient);
}

double cas_reference_objective(const CasNetwork *network, const double *weights,
                               const CasObjective *objective, const CasRows *rows,
                               double *gradient) {
  g_auto(Net) net = new_net(network, weights, objective, 0);
  Tally tally = {0};
  for (int row = 0; row < rows->n_rows; row++)
    run_row(&net, rows, row, &tally, gradient);
  return tally.objective;
}

/* Weights with their optimiser's memory, as in CasWeight. */
typedef struct {
  double *values, *steps, *slopes;
} Weights;

static Weights widen_weights(const float *values, const float *steps, const float *slopes,
                             int count) {
  return (Weights){cas_reference_widen(values, count), cas_reference_widen(steps, count),
                   cas_reference_widen(slopes, count)};
}

static void return_weights(Weights *weights, float *values, float *steps, float *slopes,
                           int count) {
  narrow(values, weights->values, count);
  narrow(steps, weights->steps, count);
  narrow(slopes, weights->slopes, count);
  g_free(weights->values);
  g_free(weights->steps);
  g_free(weights->slopes);
}

static void rprop(double *value, double *step, double *last, double slope, double max_step) {
  if (slope * *last < 0) {
    *step = fmax(*step / 2, 1e-6);
    *last = 0;
    return;
  }
  *step = CLAMP(*step * (slope * *last > 0 ? 1.2 : 1), 1e-6, max_step);
  *value -= sign(slope) * *step;
  *last = slope;
}

static void quickprop(double *value, double *step, double *last, double slope, double rate) {
  double move = *step == 0 || slope * *step < 0 ? -rate * slope : 0;
  if (*step * (slope - *last * 2 / 3) <= 0)
    move += 2 * *step;
  else if (slope != *last)
    move += *step * slope / (*last - slope);
  *value += *step = move;
  *last = slope;
}

static double shrunk(double value, double amount) {
  return sign(value) * fmax(fabs(value) - amount, 0);
}

/* One weight's update: when it is made, and the weight's own rate and share of the penalties. */
typedef struct {
  int epoch, updates, index;
  double rate, penalty;
} Update;

static void update_weight(const CasOptimizer *optimizer, Update update, const Weights *weights,
                          int w, double gradient) {
  double *value = &weights->values[w];
  double *step = &weights->steps[w];
  double *last = &weights->slopes[w];
  double before = *value;
  double sparsity = optimizer->sparsity * update.penalty;
  double slope = gradient + optimizer->decay * update.penalty * before +
                 optimizer->annealed_decay * exp2(-0.01 * update.epoch) * before * fabs(before);
  if (optimizer->kind == CAS_OPTIMIZER_RPROP) {
    rprop(value, step, last, slope, 50);
  } else if (optimizer->kind == CAS_OPTIMIZER_SARPROP) {
    double heat = exp2(-0.015 * update.updates);
    slope += 0.01 * heat * before / (1 + before * before);
    gboolean is_stuck = slope * *last < 0 && *step < 0.4 * heat * heat;
    rprop(value, step, last, slope, 50);
    *step += is_stuck * 0.8 * heat * heat *
             cas_hashed_unit(optimizer->seed, update.updates, update.index);
  } else if (optimizer->kind == CAS_OPTIMIZER_SPARSE) {
    rprop(value, step, last,
          before == 0 ? shrunk(slope, sparsity) : slope + sign(before) * sparsity, 0.5);
    *value = before * *value < 0 ? 0 : *value;
  } else if (optimizer->kind == CAS_OPTIMIZER_QUICKPROP) {
    quickprop(value, step, last, slope, update.rate);
  } else if (optimizer->kind == CAS_OPTIMIZER_SGD) {
    *value = shrunk(before - update.rate * slope, update.rate * sparsity);
  } else if (optimizer->kind == CAS_OPTIMIZER_ADAM) {
    *last = 0.9 * *last + 0.1 * slope;
    *step = 0.999 * *step + 0.001 * slope * slope;
    double size = update.rate * sqrt(1 - pow(0.999, update.updates + 1)) /
                  (1 - pow(0.9, update.updates + 1)) / (sqrt(*step) + 1e-8);
    *value = shrunk(before - size * *last, size * sparsity);
  } else {
    *last = slope;
  }
  *value = CLAMP(*value, -CAS_MAX_WEIGHT, CAS_MAX_WEIGHT);
}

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
    for (int row = 0; row < data->parts[part].n_rows; row++) {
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
  run_row(&self->net, row.rows, row.row, &tallies[row.counted_as], gradient);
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
      update_weight(&fit->plan.optimizer, update, &self->weights, w, scale * gradient[w]);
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

static void record(Fit *self, int actions, CasCheck check) {
  if (actions & CAS_DO_RECORD)
    g_array_append_val(self->fit->checks, check);
  if (actions & CAS_DO_KEEP_BEST)
    narrow(self->fit->best_weights, self->weights.values, self->fit->network->n_weights);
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
  Weights weights = widen_weights(network->weights, fit->steps, fit->slopes, network->n_weights);
  for (int w = 0; fit->rates && w < network->n_weights; w++)
    weights.steps[w] *= fit->rates[w];
  Fit self = {fit, weights, new_net(network, weights.values, &fit->plan.objective, noise), learnt,
              .others = others};
  sort_rows(&self, data);
  while (!fit->phase.finished)
    (fit->batching.size > 0 && fit->plan.rule.max_epochs > 0 ? run_in_batches
                                                             : run_as_one_batch)(&self);
  clear_net(&self.net);
  return_weights(&weights, network->weights, fit->steps, fit->slopes, network->n_weights);
}

/* What a pool's candidates learn from, a row at a time. */
typedef struct {
  const CasPool *pool;
  Net net;
  gsize n_rows, width;
  double *sources;   /* fan_in - 1 a row */
  double *residuals; /* `width` a row, centred and scaled */
} Search;

static void clear_search(Search *search) {
  clear_net(&search->net);
  g_free(search->sources);
  g_free(search->residuals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

static Search new_search(const CasPool *pool, const CasRows *rows, double noise) {
  const CasNetwork *cascade = pool->cascade;
  g_autofree double *weights = cas_reference_widen(cascade->weights, cascade->n_weights);
  gsize n_rows = rows->n_rows;
  gsize width = pool->correlates_loss ? 1 : cascade->n_outputs;
  gsize n_sources = pool->fan_in - 1;
  Search search = {pool,
                   new_net(cascade, weights, &pool->plan.objective, noise),
                   n_rows,
                   width,
                   g_new0(double, n_rows *n_sources),
                   g_new0(double, n_rows *width)};
  g_autofree double *means = g_new0(double, width);
  for (gsize row = 0; row < n_rows; row++) {
    Tally tally = {0};
    run_row(&search.net, rows, row, &tally, NULL);
    memcpy(search.sources + row * n_sources, search.net.values, n_sources * sizeof(double));
    for (gsize o = 0; o < width; o++) {
      search.residuals[row * width + o] =
          pool->correlates_loss ? tally.loss : search.net.deltas[cascade->n_nodes - width + o];
      means[o] += search.residuals[row * width + o] / (double)n_rows;
    }
  }
  for (gsize o = 0; o < width; o++)
    means[o] *= 1 + draw_noise(&search.net) / 10;
  double squares = 0;
  for (gsize i = 0; i < n_rows * width; i++)
    squares += pow(search.residuals[i] - (pool->correlates_loss ? *means : 0), 2);
  double size = pool->is_standardised ? sqrt(squares * (double)n_rows) : squares;
  for (gsize i = 0; i < n_rows * width; i++)
    search.residuals[i] = (search.residuals[i] * (1 + draw_noise(&search.net)) - means[i % width]) /
                          (pool->fits_residuals ? 1 : size);
  return search;
}

static double output_weight(const Search *search, const double *sums, gsize output) {
  if (!search->pool->fits_residuals)
    return sign(sums[output]);
  return sums[search->width] > 0 ? sums[output] / sums[search->width] : 0;
}

/* `sums` has a correlation for each residual, then the energy. It comes in with the last pass's,
 * which the gradient follows. Returns the score. */
static double run_candidate(Search *search, const double *weights, double *sums, double *gradient) {
  const CasPool *pool = search->pool;
  int n_sources = pool->fan_in - 1;
  g_autofree double *last = g_memdup2(sums, (search->width + 1) * sizeof(double));
  memset(sums, 0, (search->width + 1) * sizeof(double));
  for (gsize row = 0; row < search->n_rows; row++) {
    const double *sources = search->sources + row * n_sources;
    double derivative = 0;
    double value =
        run_unit(&search->net, pool->activation, weights, sources, n_sources, &derivative);
    double delta = 0;
    for (gsize o = 0; o < search->width; o++) {
      double residual = search->residuals[row * search->width + o];
      double weight = output_weight(search, last, o);
      sums[o] += value * residual;
      delta += weight * (residual - (pool->fits_residuals ? weight * value : 0));
    }
    sums[search->width] += value * value;
    for (int s = -1; gradient && s < n_sources; s++)
      gradient[1 + s] += delta * derivative * (s < 0 ? 1 : sources[s]);
  }
  double score = 0;
  for (gsize o = 0; o < search->width; o++)
    score += output_weight(search, sums, o) * sums[o];
  return score;
}

double cas_reference_score(const CasPool *pool, const double *weights, const CasRows *rows,
                           double *gradient) {
  g_auto(Search) search = new_search(pool, rows, 0);
  g_autofree double *sums = g_new0(double, search.width + 1);
  run_candidate(&search, weights, sums, NULL);
  return run_candidate(&search, weights, sums, gradient);
}

void cas_reference_search(CasPool *pool, const CasDataset *data, double noise) {
  g_auto(Search) search = new_search(pool, &data->parts[CAS_TRAIN], noise);
  int n_weights = pool->n_candidates * pool->fan_in;
  Weights weights = widen_weights(pool->weights, pool->steps, pool->slopes, n_weights);
  g_autofree double *all_sums = g_new0(double, pool->n_candidates *(search.width + 1));
  while (!pool->phase.finished) {
    g_autofree double *gradient = g_new0(double, n_weights);
    double best = 0;
    for (gsize c = 0; c < (gsize)pool->n_candidates; c++) {
      double *sums = all_sums + c * (search.width + 1);
      best = fmax(best, run_candidate(&search, weights.values + c * pool->fan_in, sums,
                                      gradient + c * pool->fan_in));
      narrow(pool->correlations + c * pool->cascade->n_outputs, sums, (int)search.width);
      pool->energies[c] = pool->fits_residuals ? (float)sums[search.width] : 0;
    }
    int epoch = pool->phase.epoch;
    gboolean moves = cas_judge_pool(&pool->phase, pool->plan.rule, (float)best) & CAS_DO_UPDATE;
    for (int w = 0; moves && w < n_weights; w++)
      update_weight(&pool->plan.optimizer, (Update){epoch, epoch, w, pool->plan.optimizer.rate, 1},
                    &weights, w, -gradient[w]);
  }
  return_weights(&weights, pool->weights, pool->steps, pool->slopes, n_weights);
}
