#include "network/sketch.h"

#include <math.h>
#include <string.h>

#define MIN_LARGE_WEIGHTS 65536
#define LANES 8

/* With one or two inputs, the figures need the weights in order to draw the function. */
gboolean cas_network_is_large(const CasNetwork *network) {
  return network->n_weights >= MIN_LARGE_WEIGHTS && network->n_inputs > 2 && !network->mask &&
         !network->sources && !network->members && !network->ties &&
         !cas_network_has_memory(network);
}

gboolean cas_network_is_cascade(const CasNetwork *network) {
  return network->groups[network->n_groups - 1].first_source == 0;
}

static int divide_up(int count, int parts) {
  return MAX(count - 1, 0) / parts + 1;
}

CasBinSizes cas_sketch_bin_sizes(const CasNetwork *network) {
  int block = cas_network_is_cascade(network) ? network->groups[0].n_units : 1;
  int n_blocks = divide_up(cas_network_hidden_units(network), block);
  return (CasBinSizes){divide_up(network->n_inputs, CAS_SKETCH_EDGE_BINS),
                       block * divide_up(n_blocks, CAS_SKETCH_HIDDEN_BINS),
                       divide_up(network->n_outputs, CAS_SKETCH_EDGE_BINS)};
}

static void add_edges(GArray *edges, int first, int count, int size) {
  for (int node = first; node < first + count; node += size)
    g_array_append_val(edges, node);
}

GArray *cas_sketch_edges(const CasNetwork *network) {
  CasBinSizes sizes = cas_sketch_bin_sizes(network);
  GArray *edges = g_array_new(FALSE, FALSE, sizeof(int));
  add_edges(edges, -1, 1, 1);
  add_edges(edges, 0, network->n_inputs, sizes.inputs);
  if (cas_network_is_cascade(network))
    add_edges(edges, network->n_inputs, cas_network_hidden_units(network), sizes.hidden);
  else
    for (int g = 0; g < network->n_groups - 1; g++)
      add_edges(edges, network->groups[g].first_node, network->groups[g].n_units, sizes.hidden);
  add_edges(edges, network->n_nodes - network->n_outputs, network->n_outputs, sizes.outputs);
  add_edges(edges, network->n_nodes, 1, 1);
  return edges;
}

static int overlap(int first, int count, const int *bin) {
  return MAX(MIN(first + count, bin[1]) - MAX(first, bin[0]), 0);
}

void cas_sketch_count(const CasNetwork *network, const GArray *edges, int to, int *counts) {
  const int *bins = (const int *)edges->data;
  memset(counts, 0, (edges->len - 1) * sizeof(int));
  for (int g = 0; g < network->n_groups; g++) {
    const CasGroup *group = &network->groups[g];
    int n_units = overlap(group->first_node, group->n_units, bins + to);
    counts[0] += n_units;
    for (int from = 1; n_units > 0 && from <= to; from++)
      counts[from] += n_units * overlap(group->first_source, group->n_sources, bins + from);
  }
}

typedef struct {
  double sum, squares;
} Total;

static void add_weights(Total *total, const float *weights, int count) {
  float sums[LANES] = {0};
  float squares[LANES] = {0};
  for (; count >= LANES; count -= LANES, weights += LANES)
    for (int lane = 0; lane < LANES; lane++) {
      sums[lane] += weights[lane];
      squares[lane] += weights[lane] * weights[lane];
    }
  for (int lane = 0; lane < LANES; lane++) {
    float weight = lane < count ? weights[lane] : 0;
    total->sum += sums[lane] + weight;
    total->squares += squares[lane] + weight * weight;
  }
}

static void sketch_row(const CasNetwork *network, const GArray *edges, int to, float *cells) {
  const int *bins = (const int *)edges->data;
  g_autofree Total *totals = g_new0(Total, edges->len);
  g_autofree int *counts = g_new0(int, edges->len);
  for (int node = bins[to]; node < bins[to + 1]; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    const float *weights = cas_network_weights_into(network, node);
    add_weights(totals, weights++, 1);
    for (int from = 1; from <= to; from++) {
      int count = overlap(group->first_source, group->n_sources, bins + from);
      add_weights(totals + from, weights, count);
      weights += count;
    }
  }
  cas_sketch_count(network, edges, to, counts);
  for (int from = 0; from <= to; from++) {
    double size = fmin(sqrt(totals[from].squares / MAX(counts[from], 1)), G_MAXFLOAT);
    cells[from] = (float)copysign(size, totals[from].sum);
  }
}

CasNetwork *cas_network_sketch(const CasNetwork *network, gboolean keep_weights) {
  CasNetwork *copy = cas_network_new(network->n_inputs, network->n_outputs);
  for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
       group++)
    cas_network_add_shape(copy, *group);
  if (keep_weights)
    copy->weights = g_memdup2(network->weights, network->n_weights * sizeof(float));

  g_autoptr(GArray) edges = cas_sketch_edges(network);
  int n_bins = (int)edges->len - 1;
  copy->sketch = g_array_new(FALSE, TRUE, sizeof(float));
  g_array_set_size(copy->sketch, cas_sketch_cell(0, n_bins));
  for (int to = 0; to < n_bins; to++)
    if (g_array_index(edges, int, to) >= network->n_inputs)
      sketch_row(network, edges, to, &g_array_index(copy->sketch, float, cas_sketch_cell(0, to)));
  return copy;
}
