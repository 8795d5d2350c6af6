#include "tests/support/reference.h"

double *cas_reference_widen(const float *values, int count) {
  double *wide = g_new0(double, count);
  for (int i = 0; i < count; i++)
    wide[i] = values[i];
  return wide;
}

static double activate(int activation, double sum, double *derivative) {
  double logistic = 1 / (1 + exp(-sum));
  switch (activation) {
  case CAS_ACTIVATION_SIGMOID:
  case CAS_ACTIVATION_LOGISTIC:
    *derivative = logistic * (1 - logistic);
    return activation == CAS_ACTIVATION_SIGMOID ? logistic - 0.5 : logistic;
  case CAS_ACTIVATION_GAUSSIAN:
    *derivative = -sum * exp(-sum * sum / 2);
    return exp(-sum * sum / 2);
  case CAS_ACTIVATION_SOFTSIGN:
    *derivative = 1 / pow(1 + fabs(sum), 2);
    return sum / (1 + fabs(sum));
  default:
    *derivative = 1;
    return sum;
  }
}

static gsize first_weight(const CasNetwork *network, int node) {
  return cas_network_weights_into(network, node) - network->weights;
}

static void forward(const CasNetwork *network, const double *weights, const float *inputs,
                    double *values, double *derivatives) {
  for (int node = 0; node < network->n_inputs; node++)
    values[node] = inputs[node];
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    const double *into = weights + first_weight(network, node);
    double sum = into[0];
    for (int s = 0; s < group->n_sources; s++)
      sum += into[1 + s] * values[group->first_source + s];
    values[node] = activate(group->activation, sum, &derivatives[node]);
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
static double score_output(const CasObjective *objective, int n_outputs, double value,
                           double target, CasReferenceResult *result) {
  double d = value - target;
  result->misses += fabs(d) > objective->tolerance;
  if (objective->loss == CAS_LOSS_CROSS_ENTROPY) {
    double loss = -target * log(value) - (n_outputs == 1 ? (1 - target) * log(1 - value) : 0);
    result->objective += loss;
    result->loss += loss;
    return d;
  }
  result->loss += d * d / n_outputs;
  if (objective->loss == CAS_LOSS_ABSOLUTE) {
    result->objective += fabs(d);
    return copysign(1, d);
  }
  if (objective->loss == CAS_LOSS_SQUARED) {
    result->objective += d * d / 2;
    return d;
  }
  result->objective += (1 + d) * log(1 + d) + (1 - d) * log(1 - d);
  return log((1 + d) / (1 - d));
}

static void backward(const CasNetwork *network, const double *weights,
                     const CasObjective *objective, const double *values, const double *derivatives,
                     double *deltas, double *gradient) {
  for (int node = network->n_nodes - 1; node >= network->n_inputs; node--) {
    if (node < network->n_nodes - network->n_outputs)
      deltas[node] *= derivatives[node] + objective->hidden_flat_spot;
    else if (objective->loss != CAS_LOSS_CROSS_ENTROPY)
      deltas[node] *= derivatives[node] + objective->output_flat_spot;
    const CasGroup *group = cas_network_group_of(network, node);
    gsize first = first_weight(network, node);
    for (int s = 0; s < group->n_sources; s++)
      deltas[group->first_source + s] += deltas[node] * weights[first + 1 + s];
    for (int s = -1; gradient && s < group->n_sources; s++)
      gradient[first + 1 + s] += deltas[node] * (s < 0 ? 1 : values[group->first_source + s]);
  }
}

CasReferenceResult cas_reference_pass(const CasNetwork *network, const double *weights,
                                      const CasObjective *objective, const CasRows *rows,
                                      double *gradient, double *residuals) {
  int n_outputs = network->n_outputs;
  int first_output = network->n_nodes - n_outputs;
  g_autofree double *values = g_new0(double, network->n_nodes);
  g_autofree double *derivatives = g_new0(double, network->n_nodes);
  g_autofree float *outputs = g_new0(float, n_outputs);
  CasReferenceResult result = {0};
  for (gsize row = 0; row < (gsize)rows->n_rows; row++) {

    g_autofree double *deltas = g_new0(double, network->n_nodes);
    forward(network, weights, rows->inputs + row * network->n_inputs, values, derivatives);
    for (int o = 0; o < n_outputs; o++) {
      outputs[o] = (float)values[first_output + o];
      deltas[first_output + o] = score_output(objective, n_outputs, values[first_output + o],
                                              cas_rows_target(rows, n_outputs, row, o), &result);
    }
    result.wrong += rows->labels && cas_class_of(outputs, n_outputs) != rows->labels[row];
    backward(network, weights, objective, values, derivatives, deltas, gradient);
    for (int o = 0; residuals && o < n_outputs; o++)
      residuals[row * n_outputs + o] = deltas[first_output + o];
  }
  result.loss /= MAX(rows->n_rows, 1);
  return result;
}

typedef struct {
  gsize n_rows;
  double *sources; /* rows x fan_in, the bias first */
  double *values;
  double *derivatives;
  double mean;
  double *residuals; /* the cascade's, rows x outputs */
} Candidate;

static void clear_candidate(Candidate *candidate) {
  g_free(candidate->sources);
  g_free(candidate->values);
  g_free(candidate->derivatives);
  g_free(candidate->residuals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidate, clear_candidate)

static Candidate run_candidate(const CasPool *pool, const double *weights, const CasRows *rows) {
  const CasNetwork *cascade = pool->cascade;
  gsize n_rows = rows->n_rows;
  Candidate candidate = {n_rows, g_new0(double, n_rows * pool->fan_in), g_new0(double, n_rows),
                         g_new0(double, n_rows),
                         .residuals = g_new0(double, n_rows * cascade->n_outputs)};
  g_autofree double *network_weights = cas_reference_widen(cascade->weights, cascade->n_weights);
  cas_reference_pass(cascade, network_weights, &pool->plan.objective, rows, NULL,
                     candidate.residuals);
  g_autofree double *nodes = g_new0(double, cascade->n_nodes);
  g_autofree double *unused = g_new0(double, cascade->n_nodes);
  for (gsize row = 0; row < n_rows; row++) {
    forward(cascade, network_weights, rows->inputs + row * cascade->n_inputs, nodes, unused);
    double sum = 0;
    for (int i = 0; i < pool->fan_in; i++) {
      candidate.sources[row * pool->fan_in + i] = i == 0 ? 1 : nodes[i - 1];
      sum += weights[i] * candidate.sources[row * pool->fan_in + i];
    }
    candidate.values[row] = activate(pool->activation, sum, &candidate.derivatives[row]);
    candidate.mean += candidate.values[row] / (double)n_rows;
  }
  return candidate;
}

double cas_reference_score(const CasPool *pool, const double *weights, const CasRows *rows,
                           double *correlations, double *gradient) {
  gsize n_outputs = pool->cascade->n_outputs;
  g_auto(Candidate) candidate = run_candidate(pool, weights, rows);
  const double *residuals = candidate.residuals;
  double squares = 0;
  for (gsize i = 0; i < candidate.n_rows * n_outputs; i++)
    squares += residuals[i] * residuals[i];

  double score = 0;
  for (gsize o = 0; o < n_outputs; o++) {
    double mean_residual = 0;
    correlations[o] = 0;
    for (gsize row = 0; row < candidate.n_rows; row++) {
      correlations[o] +=
          (candidate.values[row] - candidate.mean) * residuals[row * n_outputs + o] / squares;
      mean_residual += residuals[row * n_outputs + o] / (double)candidate.n_rows;
    }
    score += fabs(correlations[o]);
    for (gsize i = 0; gradient && i < candidate.n_rows * pool->fan_in; i++) {
      gsize row = i / pool->fan_in;
      gradient[i % pool->fan_in] += copysign(1, correlations[o]) * candidate.derivatives[row] *
                                    (residuals[row * n_outputs + o] - mean_residual) *
                                    candidate.sources[i] / squares;
    }
  }

  return score;
}

double cas_reference_error_removed(const CasPool *pool, const double *weights,
                                   const CasRows *rows) {
  gsize n_outputs = pool->cascade->n_outputs;
  g_auto(Candidate) candidate = run_candidate(pool, weights, rows);
  const double *residuals = candidate.residuals;
  double removed = 0;
  for (gsize o = 0; o < n_outputs; o++) {
    double covariance = 0;
    double energy = 0;
    for (gsize row = 0; row < candidate.n_rows; row++) {
      covariance += (candidate.values[row] - candidate.mean) * residuals[row * n_outputs + o];
      energy += pow(candidate.values[row], 2);
    }
    removed += covariance * covariance / energy;
  }
  return removed;
}
