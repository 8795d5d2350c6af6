#include "algorithms/cut.h"

#include "network/trim.h"

#include <math.h>

#define MAX_SAMPLED_ROWS 256

typedef struct {
  float mean, variance;
} Moments;

typedef struct {
  int weight, bias; /* indices */
  float source_mean;
  float saliency;
} Connection;

static Moments *measure_nodes(const CasNetwork *network, const CasRows *rows) {
  gsize n_rows = MIN(rows->n_rows, MAX_SAMPLED_ROWS);
  gsize n_inputs = network->n_inputs;
  gsize n_units = network->n_nodes - n_inputs;
  g_autofree float *inputs = g_new(float, n_rows *n_inputs);
  for (gsize i = 0; i < n_rows; i++)
    memcpy(inputs + i * n_inputs, rows->inputs + i * rows->n_rows / n_rows * n_inputs,
           n_inputs * sizeof(float));
  g_autofree float *units = cas_network_unit_values(network, inputs, (int)n_rows);
  Moments *moments = g_new0(Moments, network->n_nodes);
  for (gsize row = 0; row < n_rows; row++)
    for (gsize node = 0; node < n_inputs + n_units; node++) {
      float value =
          node < n_inputs ? inputs[row * n_inputs + node] : units[row * n_units + node - n_inputs];
      Moments *own = &moments[node];
      float miss = value - own->mean;
      own->mean += miss / (float)(row + 1);
      own->variance += miss * (value - own->mean) / (float)n_rows;
    }
  return moments;
}

static int compare_saliency(gconstpointer a, gconstpointer b) {
  float first = ((const Connection *)a)->saliency;
  float second = ((const Connection *)b)->saliency;
  return (first > second) - (first < second);
}

static GArray *rank_connections(const CasNetwork *network, const CasRows *rows,
                                const float *sensitivities) {
  g_autofree Moments *moments = measure_nodes(network, rows);
  GArray *ranked = g_array_new(FALSE, FALSE, sizeof(Connection));
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    int bias = (int)(cas_network_weights_into(network, node) - network->weights);
    for (int s = 0; s < group->n_sources; s++) {
      Moments source = moments[cas_network_source(network, group, node, s)];
      float weight = network->weights[bias + 1 + s];
      float saliency =
          weight * weight * source.variance * (sensitivities ? sensitivities[bias] : 1);
      if (weight != 0)
        g_array_append_vals(ranked, &(Connection){bias + 1 + s, bias, source.mean, saliency}, 1);
    }
  }
  g_array_sort(ranked, compare_saliency);
  return ranked;
}

static CasNetwork *without_first(const CasNetwork *network, const GArray *ranked, guint count) {
  g_autoptr(CasNetwork) cut = cas_network_copy(network);
  for (guint i = 0; i < count; i++) {
    const Connection *connection = &g_array_index(ranked, Connection, i);
    cut->weights[connection->bias] += cut->weights[connection->weight] * connection->source_mean;
    cut->weights[connection->weight] = 0;
  }
  return cas_network_trim(cut);
}

/* A cut can take whole units with it, so the fewest that suffice are found by bisection. */
CasNetwork *cas_cut_to_size(const CasNetwork *network, const CasRows *rows,
                            const float *sensitivities, int limit) {
  g_autoptr(GArray) ranked = rank_connections(network, rows, sensitivities);
  guint low = 0;
  for (guint high = ranked->len; low < high;) {
    guint middle = (low + high) / 2;
    g_autoptr(CasNetwork) cut = without_first(network, ranked, middle);
    if (cas_network_connections(cut) <= limit)
      high = middle;
    else
      low = middle + 1;
  }
  return without_first(network, ranked, low);
}
