#include "algorithms/auto/bins.h"

#include <stdlib.h>

#define MAX_SAMPLED_ROWS 5000
#define INPUTS_A_PASS 16

static float value_at(const CasDataset *data, gsize row, int input) {
  const CasRows *rows = data->parts;
  for (; row >= (gsize)rows->n_rows; rows++)
    row -= rows->n_rows;
  return rows->inputs[row * data->n_inputs + input];
}

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Each bin takes an even share of the rows that are left, so a common value wastes no bins. */
static int place_edges(const float *sorted, int count, int n_bins, float *edges, float *gaps) {
  int n_edges = 0;
  for (int i = 1, start = 0; i < count && n_edges < n_bins - 1; i++)
    if (sorted[i] > sorted[i - 1] && (gint64)(i - start) * (n_bins - n_edges) >= count - start) {
      gaps[n_edges] = sorted[i] - sorted[i - 1];
      edges[n_edges] = sorted[i - 1] + gaps[n_edges] / 2;
      n_edges++;
      start = i;
    }
  return n_edges;
}

static int count_distinct(const float *sorted, int count) {
  int distinct = 1;
  for (int i = 1; i < count; i++)
    distinct += sorted[i] > sorted[i - 1];
  return distinct;
}

static guint8 count_below(const float *edges, int n_edges, float value) {
  int low = 0;
  for (int size = n_edges; size > 0;) {
    int half = size / 2;
    gboolean is_above = edges[low + half] < value;
    low += is_above ? half + 1 : 0;
    size = is_above ? size - half - 1 : half;
  }
  return (guint8)low;
}

CasBins *cas_bins_new(const CasDataset *data) {
  int n_learnable = data->parts[CAS_TRAIN].n_rows + data->parts[CAS_VALIDATION].n_rows;
  int n_rows = n_learnable + data->parts[CAS_TEST].n_rows;
  gsize n_inputs = data->n_inputs;
  CasBins *bins = g_new(CasBins, 1);
  *bins = (CasBins){n_rows,
                    data->n_inputs,
                    n_learnable,
                    g_new(guint8, n_inputs * n_rows),
                    g_new(int, n_inputs),
                    g_new(float, n_inputs *CAS_MAX_BINS),
                    g_new(float, n_inputs *CAS_MAX_BINS)};
  int count = MIN(n_learnable, MAX_SAMPLED_ROWS);
  g_autofree float *sorted = g_new(float, count);
  for (int input = 0; input < data->n_inputs; input++) {
    for (int i = 0; i < count; i++)
      sorted[i] = value_at(data, (gsize)i * n_learnable / count, input);
    qsort(sorted, count, sizeof *sorted, compare_floats);
    float *edges = bins->edges + (gsize)input * CAS_MAX_BINS;
    float *gaps = bins->gaps + (gsize)input * CAS_MAX_BINS;
    int wanted = count_distinct(sorted, count) <= CAS_MAX_BINS ? count + 1 : CAS_MAX_BINS;
    bins->n_edges[input] = place_edges(sorted, count, wanted, edges, gaps);
  }
  /* A few inputs at a time, so that both the rows and the codes are read in their own order. */
  for (int first = 0; first < data->n_inputs; first += INPUTS_A_PASS)
    for (gsize row = 0; row < (gsize)n_rows; row++)
      for (gsize input = first; input < MIN((gsize)first + INPUTS_A_PASS, n_inputs); input++)
        bins->codes[input * n_rows + row] =
            count_below(bins->edges + input * CAS_MAX_BINS, bins->n_edges[input],
                        value_at(data, row, (int)input));
  return bins;
}

void cas_bins_free(CasBins *bins) {
  g_free(bins->codes);
  g_free(bins->n_edges);
  g_free(bins->edges);
  g_free(bins->gaps);
  g_free(bins);
}
