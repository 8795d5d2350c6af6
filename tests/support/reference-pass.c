/* The reference: passes through a network, forward and back. */
#include "tests/support/reference-parts.h"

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

double reference_sign(double value) {
  return (value > 0) - (value < 0);
}

double *cas_reference_widen(const float *values, int count) {
  double *wide = g_new0(double, count);
  for (int i = 0; i < count; i++)
    wide[i] = values[i];
  return wide;
}

void reference_narrow(float *to, const double *from, int count) {
  for (int i = 0; i < count; i++)
    to[i] = (float)from[i];
}

Net reference_new_net(const CasNetwork *network, const double *weights,
                      const CasObjective *objective, const CasDataset *data, double noise) {
  gboolean is_whole = data->sequences == CAS_SEQUENCES_WHOLE;
  return (Net){network,
               weights,
               objective,
               is_whole,
               is_whole || cas_network_has_memory(network),
               noise,
               .random = {(guint64)(1e9 * fabs(noise))}};
}

int reference_count_steps(const Net *net, const CasRows *rows, int row) {
  int count = 1;
  while (net->has_steps && rows->starts && row + count < rows->n_rows && !rows->starts[row + count])
    count++;
  return count;
}

gboolean reference_has_loss(const Net *net, gsize step) {
  return !net->is_whole || step + 1 == net->n_steps;
}

double reference_draw_noise(Net *net) {
  return net->noise * (2 * cas_random_unit(&net->random) - 1);
}

static gsize first_weight(const CasNetwork *network, int node) {
  return cas_network_weights_into(network, node) - network->weights;
}

double reference_run_unit(Net *net, int activation, double sum, double *derivative) {
  double value =
      activate(activation, sum + (1 + fabs(sum)) * reference_draw_noise(net), derivative);
  /* A saturated unit's derivative, and its distance from the limit, are lost in a float. */
  *derivative += reference_draw_noise(net) / 100;
  return value + reference_draw_noise(net) / 100;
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
    values[node] = reference_run_unit(
        net, group->activation,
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
    return net->objective->loss == CAS_LOSS_ABSOLUTE ? reference_sign(d) : d;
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
    double delta = net->deltas[at] * (1 + reference_draw_noise(net));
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

void reference_run_sequence(Net *net, const CasRows *rows, int row, Tally *tally,
                            double *gradient) {
  net->n_steps = reference_count_steps(net, rows, row);
  gsize size = net->n_steps * net->network->n_nodes;
  g_free(net->values);
  net->values = g_new0(double, 4 * size);
  net->derivatives = net->values + size;
  net->deltas = net->derivatives + size;
  for (gsize step = 0; step < net->n_steps; step++) {
    forward(net, rows->inputs + (row + step) * net->network->n_inputs, step, net->deltas + size);
    if (reference_has_loss(net, step))
      score_step(net, rows, row + step, step, tally);
  }
  for (gsize step = net->n_steps; step-- > 0;)
    backward(net, step, gradient);
}

double cas_reference_objective(const CasNetwork *network, const double *weights,
                               const CasObjective *objective, const CasDataset *data,
                               double *gradient) {
  g_auto(Net) net = reference_new_net(network, weights, objective, data, 0);
  Tally tally = {0};
  for (int row = 0; row < data->parts[CAS_TRAIN].n_rows; row += (int)net.n_steps)
    reference_run_sequence(&net, &data->parts[CAS_TRAIN], row, &tally, gradient);
  return tally.objective;
}
