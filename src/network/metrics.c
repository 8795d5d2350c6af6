#include "network/metrics.h"

#include "network/measures.h"

#include <math.h>

/* Rows are predicted this many at a time, since there can be thousands of classes. */
#define BLOCK_ROWS 1024

float *cas_predict_rows(const CasNetwork *network, const CasRows *rows) {
  float *outputs = g_new(float, (gsize)rows->n_rows * network->n_outputs);
  cas_network_predict_steps(network, rows->inputs, rows->starts, rows->n_rows, outputs);
  return outputs;
}

int *cas_classify(const CasNetwork *network, const CasRows *rows) {
  gsize n_outputs = network->n_outputs;
  int *classes = g_new0(int, rows->n_rows + 1);
  for (int first = 0, count; first < rows->n_rows; first += count) {
    count = cas_next_start(rows, (gint64)first + BLOCK_ROWS) - first;
    g_autofree float *outputs = g_new(float, count *n_outputs);
    cas_network_predict_steps(network, rows->inputs + (gsize)first * network->n_inputs,
                              rows->starts ? rows->starts + first : NULL, count, outputs);
    for (int row = 0; row < count; row++)
      classes[first + row] = cas_class_of(outputs + row * n_outputs, network->n_outputs);
  }
  return classes;
}

GArray *cas_confusion_of(const int *predicted, const CasRows *rows, int n_classes) {
  g_autofree int *counts = g_new0(int, (gsize)n_classes *n_classes);
  for (int row = 0; row < rows->n_rows; row++)
    if (predicted[row] >= 0)
      counts[rows->labels[row] * n_classes + predicted[row]]++;

  GArray *cells = g_array_new(FALSE, FALSE, sizeof(CasConfusion));
  for (int pair = 0; pair < n_classes * n_classes; pair++)
    if (counts[pair] > 0)
      g_array_append_vals(cells, &(CasConfusion){pair / n_classes, pair % n_classes, counts[pair]},
                          1);
  return cells;
}

void cas_count_class(CasClassCount *counts, CasConfusion cell) {
  counts[cell.actual].actual += cell.count;
  counts[cell.predicted].predicted += cell.count;
  counts[cell.actual].right += cell.actual == cell.predicted ? cell.count : 0;
}

void cas_count_classes(CasClassCount *counts, const GArray *confusion) {
  for (guint i = 0; i < confusion->len; i++)
    cas_count_class(counts, g_array_index(confusion, CasConfusion, i));
}

GArray *cas_unpredicted_classes(const CasClassCount *counts, int n_classes) {
  GArray *classes = g_array_new(FALSE, FALSE, sizeof(int));
  for (int class = 0; class < n_classes; class ++)
    if (counts[class].actual > 0 && counts[class].predicted == 0)
      g_array_append_val(classes, class);
  return classes;
}

static double mean_over_classes(const CasClassCount *counts, int n_classes, gboolean f1) {
  double total = 0;
  int n_occurring = 0;
  int n_present = 0;
  for (const CasClassCount *class = counts; class < counts + n_classes; class ++) {
    double possible = f1 ? (class->actual + class->predicted) / 2 : class->actual;
    total += possible > 0 ? class->right / possible : 0;
    n_occurring += possible > 0;
    n_present += class->actual > 0;
  }
  return n_present > 1 ? 100 * total / n_occurring : NAN;
}

double cas_balanced_accuracy(const CasClassCount *counts, int n_classes) {
  return mean_over_classes(counts, n_classes, FALSE);
}

double cas_macro_f1(const CasClassCount *counts, int n_classes) {
  return mean_over_classes(counts, n_classes, TRUE);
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
