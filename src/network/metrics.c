#include "network/metrics.h"

static float *predict_all(const CasNetwork *network, const CasRows *rows) {
  float *outputs = g_new(float, (gsize)rows->n_rows * network->n_outputs);
  cas_network_predict(network, rows->inputs, rows->n_rows, outputs);
  return outputs;
}

GArray *cas_confusion_of(const int *predicted, const CasRows *rows, int n_classes) {
  g_autofree int *counts = g_new0(int, (gsize)n_classes *n_classes);
  for (int row = 0; row < rows->n_rows; row++)
    counts[rows->labels[row] * n_classes + predicted[row]]++;

  GArray *cells = g_array_new(FALSE, FALSE, sizeof(CasConfusion));
  for (int pair = 0; pair < n_classes * n_classes; pair++)
    if (counts[pair] > 0)
      g_array_append_vals(cells, &(CasConfusion){pair / n_classes, pair % n_classes, counts[pair]},
                          1);
  return cells;
}

GArray *cas_confusion(const CasNetwork *network, const CasRows *rows) {
  int n_outputs = network->n_outputs;
  int n_classes = MAX(n_outputs, 2);
  g_autofree float *outputs = predict_all(network, rows);
  g_autofree int *predicted = g_new0(int, rows->n_rows);
  for (gsize row = 0; row < (gsize)rows->n_rows; row++)
    predicted[row] = cas_class_of(outputs + row * n_outputs, n_outputs);
  return cas_confusion_of(predicted, rows, n_classes);
}

double *cas_squared_errors(const CasNetwork *network, const CasRows *rows) {
  g_autofree float *outputs = predict_all(network, rows);
  double *errors = g_new0(double, network->n_outputs);
  for (gsize i = 0; i < (gsize)rows->n_rows * network->n_outputs; i++) {
    double difference =
        (double)outputs[i] - cas_rows_target(rows, network->n_outputs, i / network->n_outputs,
                                             (int)(i % network->n_outputs));
    errors[i % network->n_outputs] += difference * difference;
  }
  return errors;
}

double cas_target_variance(const CasRows *rows, int n_outputs) {
  double squares = 0;
  for (int o = 0; rows->targets && o < n_outputs; o++) {
    double mean = 0;
    for (int row = 0; row < rows->n_rows; row++) {
      double value = rows->targets[(gsize)row * n_outputs + o];
      double change = value - mean;
      mean += change / (row + 1);
      squares += change * (value - mean);
    }
  }
  return rows->n_rows > 0 ? squares / rows->n_rows / n_outputs : 0;
}
