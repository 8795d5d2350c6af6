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

/* A network along one sequence, or at one row. */
typedef struct {
  const CasNetwork *network;
  const double *weights;
  const CasObjective *objective;
  gboolean is_whole;  /* only a sequence's last step has a loss */
  gboolean has_steps; /* rows do not stand alone */
  double noise;
  CasRandom random;
  gsize n_steps;
  double *values, *derivatives, *deltas; /* steps x nodes */
} Net;

static Net new_net(const CasNetwork *network, const double *weights, const CasObjective *objective,
                   const CasDataset *data, double noise) {
  gboolean is_whole = data->sequences == CAS_SEQUENCES_WHOLE;
  return (Net){network,
               weights,
               objective,
               is_whole,
               is_whole || cas_network_has_memory(network),
               noise,
               .random = {(guint64)(1e9 * fabs(noise))}};
}

static void clear_net(Net *net) {
  g_free(net->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Net, clear_net)

static int count_steps(const Net *net, const CasRows *rows, int row) {
  int count = 1;
  while (net->has_steps && rows->starts && row + count < rows->n_rows && !rows->starts[row + count])
    count++;
  return count;
}

static gboolean has_loss(const Net *net, gsize step) {
  return !net->is_whole || step + 1 == net->n_steps;
}

static double draw_noise(Net *net) {
  return net->noise * (2 * cas_random_unit(&net->random) - 1);
}

static gsize first_weight(const CasNetwork *network, int node) {
  return cas_network_weights_into(network, node) - network->weights;
}

static double run_unit(Net *net, int activation, double sum, double *derivative) {
  double value = activate(activation, sum + (1 + fabs(sum)) * draw_noise(net), derivative);
  /* A saturated unit's derivative, and its distance from the limit, are lost in a float. */
  *derivative += draw_noise(net) / 100;
  return value + draw_noise(net) / 100;
}

/* The value that a unit's weight takes in: at place 0 the bias's, and at the last its loop's. */
static double input_at(const Net *net, const CasGroup *group, int node, int place, gsize step) {
  gsize n_nodes = net->network->n_nodes;
  if (place > group->n_sources)
    return step > 0 ? net->values[(step - 1) * n_nodes + node] : 0;
  return place == 0 ? 1
                    : net->values[step * n_nodes +
                                  cas_network_source(net->network, group, node, place - 1)];
}

/* `totals` has each unit's sums over the steps so far. */
static void forward(Net *net, const float *inputs, gsize step, double *totals) {
  const CasNetwork *network = net->network;
  double *values = net->values + step * network->n_nodes;
  for (int node = 0; node < network->n_inputs; node++)
    values[node] = inputs[node];
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    const double *weights = net->weights + first_weight(network, node);
    double sum = 0;
    for (int place = 0; place < cas_group_stride(*group); place++)
      sum += weights[place] * input_at(net, group, node, place, step);
    totals[node] += sum;
    values[node] =
        run_unit(net, group->activation,
                 group->memory == CAS_MEMORY_MEAN ? totals[node] / (double)(step + 1) : sum,
                 &net->derivatives[step * network->n_nodes + node]);
  }
  if (network->groups[network->n_groups - 1].activation != CAS_ACTIVATION_SOFTMAX)
    return;
  double *outputs = values + network->n_nodes - network->n_outputs;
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

/* Passes dE/d(sum) of one step to the unit's sources and weights. A tie's gradient goes to its
 * first.
 */
static void pass_back(Net *net, int node, gsize step, double delta, double *gradient) {
  const CasNetwork *network = net->network;
  const CasGroup *group = cas_network_group_of(network, node);
  gsize first = first_weight(network, node);
  double *deltas = net->deltas + step * network->n_nodes;
  for (int s = 0; s < group->n_sources; s++)
    deltas[cas_network_source(network, group, node, s)] += delta * net->weights[first + 1 + s];
  if (group->memory == CAS_MEMORY_LOOP && step > 0)
    deltas[node - network->n_nodes] += delta * net->weights[first + 1 + group->n_sources];
  for (int place = 0; gradient && place < cas_group_stride(*group); place++) {
    double term = delta * input_at(net, group, node, place, step);
    if (cas_network_has_weight(network, (int)first + place))
      gradient[network->ties ? (gsize)network->ties[first + place] : first + place] +=
          net->objective->squares_gradients ? term * term : term;
  }
}

static void backward(Net *net, gsize step, double *gradient) {
  const CasNetwork *network = net->network;
  for (int node = network->n_nodes - 1; node >= network->n_inputs; node--) {
    gsize at = step * network->n_nodes + node;
    double delta = net->deltas[at] * (1 + draw_noise(net));
    if (node < network->n_nodes - network->n_outputs)
      delta *= net->derivatives[at] + net->objective->hidden_flat_spot;
    else if (net->objective->loss != CAS_LOSS_CROSS_ENTROPY)
      delta *= net->derivatives[at] + net->objective->output_flat_spot;
    net->deltas[at] = delta;
    if (cas_network_group_of(network, node)->memory != CAS_MEMORY_MEAN)
      pass_back(net, node, step, delta, gradient);
    else
      for (gsize earlier = 0; delta != 0 && earlier <= step; earlier++)
        pass_back(net, node, earlier, delta / (double)(step + 1), gradient);
  }
}

static void score_step(Net *net, const CasRows *rows, gsize row, gsize step, Tally *tally) {
  int n_outputs = net->network->n_outputs;
  gsize first_output = (step + 1) * net->network->n_nodes - n_outputs;
  const double *outputs = net->values + first_output;
  int largest = 0;
  for (int o = 0; o < n_outputs; o++) {
    net->deltas[first_output + o] =
        score_output(net, outputs[o], cas_rows_target(rows, n_outputs, row, o), tally);
    largest = (float)outputs[o] > (float)outputs[largest] ? o : largest;
  }
  tally->n_rows++;
  tally->wrong += rows->labels && rows->labels[row] != (n_outputs > 1 ? largest : *outputs > 0.5);
}

/* From `row` to the end of its sequence. Leaves every node's value and delta at each step. */
static void run_sequence(Net *net, const CasRows *rows, int row, Tally *tally, double *gradient) {
  net->n_steps = count_steps(net, rows, row);
  gsize size = net->n_steps * net->network->n_nodes;
  g_free(net->values);
  net->values = g_new0(double, 4 * size);
  net->derivatives = net->values + size;
  net->deltas = net->derivatives + size;
  for (gsize step = 0; step < net->n_steps; step++) {
    forward(net, rows->inputs + (row + step) * net->network->n_inputs, step, net->deltas + size);
    if (has_loss(net, step))
      score_step(net, rows, row + step, step, tally);
  }
  for (gsize step = net->n_steps; step-- > 0;)
    backward(net, step, gradient);
}

double cas_reference_objective(const CasNetwork *network, const double *weights,
                               const CasObjective *objective, const CasDataset *data,
                               double *gradient) {
  g_auto(Net) net = new_net(network, weights, objective, data, 0);
  Tally tally = {0};
  for (int row = 0; row < data->parts[CAS_TRAIN].n_rows; row += (int)net.n_steps)
    run_sequence(&net, &data->parts[CAS_TRAIN], row, &tally, gradient);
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
         row += count_steps(&self->net, &data->parts[part], row)) {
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
  run_sequence(&self->net, row.rows, row.row, &tallies[row.counted_as], gradient);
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
  Weights weights = widen_weights(network->weights, fit->steps, fit->slopes, network->n_weights);
  for (int w = 0; fit->rates && w < network->n_weights; w++)
    weights.steps[w] *= fit->rates[w];
  Fit self = {fit, weights, new_net(network, weights.values, &fit->plan.objective, data, noise),
              learnt, .others = others};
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
  int *ages;         /* each row's number of earlier steps */
  gboolean *has_loss;
} Search;

static void clear_search(Search *search) {
  clear_net(&search->net);
  g_free(search->sources);
  g_free(search->residuals);
  g_free(search->ages);
  g_free(search->has_loss);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

/* Returns the number of rows that have a loss. */
static double find_residuals(Search *search, const CasRows *rows) {
  Net *net = &search->net;
  gsize width = search->width;
  gsize n_sources = search->pool->fan_in - 1;
  gsize n_nodes = net->network->n_nodes;
  double count = 0;
  for (gsize row = 0; row < search->n_rows;) {
    Tally tally = {0};
    run_sequence(net, rows, (int)row, &tally, NULL);
    count += tally.n_rows;
    for (gsize step = 0; step < net->n_steps; step++, row++) {
      search->ages[row] = (int)step;
      search->has_loss[row] = has_loss(net, step);
      memcpy(search->sources + row * n_sources, net->values + step * n_nodes,
             n_sources * sizeof(double));
      for (gsize o = 0; o < width; o++)
        search->residuals[row * width + o] = search->pool->correlates_loss
                                                 ? tally.loss
                                                 : net->deltas[(step + 1) * n_nodes - width + o];
    }
  }
  return count;
}

static Search new_search(const CasPool *pool, const CasDataset *data, double noise) {
  const CasNetwork *cascade = pool->cascade;
  g_autofree double *weights = cas_reference_widen(cascade->weights, cascade->n_weights);
  gsize n_rows = data->parts[CAS_TRAIN].n_rows;
  gsize width = pool->correlates_loss ? 1 : cascade->n_outputs;
  Search search = {pool,
                   new_net(cascade, weights, &pool->plan.objective, data, noise),
                   n_rows,
                   width,
                   g_new0(double, n_rows *(pool->fan_in - 1)),
                   g_new0(double, n_rows *width),
                   g_new0(int, n_rows),
                   g_new0(gboolean, n_rows)};
  search.net.has_steps |= pool->memory == CAS_MEMORY_LOOP;
  double count = find_residuals(&search, &data->parts[CAS_TRAIN]);
  g_autofree double *means = g_new0(double, width);
  for (gsize i = 0; i < n_rows * width; i++)
    means[i % width] += search.residuals[i] / count;
  for (gsize o = 0; o < width; o++)
    means[o] *= 1 + draw_noise(&search.net) / 10;
  double squares = 0;
  for (gsize i = 0; i < n_rows * width; i++)
    squares += pow(search.residuals[i] - (pool->correlates_loss ? *means : 0), 2);
  double size = pool->is_standardised ? sqrt(squares * count) : squares;
  for (gsize i = 0; i < n_rows * width; i++)
    search.residuals[i] = (search.residuals[i] * (1 + draw_noise(&search.net)) - means[i % width]) /
                          (pool->fits_residuals ? 1 : fmax(size, CAS_NEGLIGIBLE_ERROR));
  return search;
}

static double output_weight(const Search *search, const double *sums, gsize output) {
  if (!search->pool->fits_residuals)
    return sign(sums[output]);
  return sums[search->width] > 0 ? sums[output] / sums[search->width] : 0;
}

/* Fahlman's recurrence, where the backends go back through time: `state` has dV/dw for each weight
 * and then V, and moves on to this row. */
static void step_candidate(Search *search, const double *weights, gsize row, double *state) {
  const CasPool *pool = search->pool;
  int count = cas_group_stride(cas_pool_group(pool));
  const double *sources = search->sources + row * (pool->fan_in - 1);
  if (search->ages[row] == 0)
    memset(state, 0, (count + 1) * sizeof(double));
  double before = state[count];
  double loop = count > pool->fan_in ? weights[pool->fan_in] : 0;
  double sum = weights[0] + loop * before;
  for (int w = 1; w < pool->fan_in; w++)
    sum += weights[w] * sources[w - 1];
  double derivative = 0;
  state[count] = run_unit(&search->net, pool->activation, sum, &derivative);
  for (int w = 0; w < count; w++)
    state[w] = derivative * ((w == 0             ? 1
                              : w < pool->fan_in ? sources[w - 1]
                                                 : before) +
                             loop * state[w]);
}

/* `sums` has a correlation for each residual, then the energy. It comes in with the last pass's,
 * which the gradient follows. Returns the score. */
static double run_candidate(Search *search, const double *weights, double *sums, double *gradient) {
  const CasPool *pool = search->pool;
  int count = cas_group_stride(cas_pool_group(pool));
  gboolean takes_means =
      pool->cascade->groups[pool->cascade->n_groups - 1].memory == CAS_MEMORY_MEAN;
  g_autofree double *last = g_memdup2(sums, (search->width + 1) * sizeof(double));
  g_autofree double *state = g_new0(double, count + 1);
  g_autofree double *seen = g_new0(double, count + 1);
  memset(sums, 0, (search->width + 1) * sizeof(double));
  for (gsize row = 0; row < search->n_rows; row++) {
    step_candidate(search, weights, row, state);
    int earlier = takes_means ? search->ages[row] : 0;
    for (int i = 0; i <= count; i++)
      seen[i] = (earlier * seen[i] + state[i]) / (earlier + 1);
    if (!search->has_loss[row])
      continue;
    double value = seen[count];
    double delta = 0;
    for (gsize o = 0; o < search->width; o++) {
      double residual = search->residuals[row * search->width + o];
      double weight = output_weight(search, last, o);
      sums[o] += value * residual;
      delta += weight * (residual - (pool->fits_residuals ? weight * value : 0));
    }
    sums[search->width] += value * value;
    for (int w = 0; gradient && w < count; w++)
      gradient[w] += delta * seen[w];
  }
  double score = 0;
  for (gsize o = 0; o < search->width; o++)
    score += output_weight(search, sums, o) * sums[o];
  return score;
}

double cas_reference_score(const CasPool *pool, const double *weights, const CasDataset *data,
                           double *gradient) {
  g_auto(Search) search = new_search(pool, data, 0);
  g_autofree double *sums = g_new0(double, search.width + 1);
  run_candidate(&search, weights, sums, NULL);
  return run_candidate(&search, weights, sums, gradient);
}

void cas_reference_search(CasPool *pool, const CasDataset *data, double noise) {
  g_auto(Search) search = new_search(pool, data, noise);
  int n_weights = cas_pool_n_weights(pool);
  gsize stride = n_weights / pool->n_candidates;
  Weights weights = widen_weights(pool->weights, pool->steps, pool->slopes, n_weights);
  g_autofree double *all_sums = g_new0(double, pool->n_candidates *(search.width + 1));
  while (!pool->phase.finished) {
    g_autofree double *gradient = g_new0(double, n_weights);
    double best = 0;
    for (gsize c = 0; c < (gsize)pool->n_candidates; c++) {
      double *sums = all_sums + c * (search.width + 1);
      best = fmax(best,
                  run_candidate(&search, weights.values + c * stride, sums, gradient + c * stride));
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
