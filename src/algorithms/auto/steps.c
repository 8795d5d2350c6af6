#include "algorithms/auto/steps.h"

#include <math.h>
#include <stdlib.h>

#define MAX_SAMPLED_ROWS 4096
#define MAX_STEPS 160
#define MAX_STEPS_AN_INPUT 12
#define MIN_STEPS_AN_INPUT 2
#define ROWS_A_STEP 40
#define MIN_LEVELS 3
#define TAIL 0.01

/* A step's sum changes by this much between the quantiles on either side. */
#define SHARPNESS 6

typedef struct {
  int input;
  float centre, width;
} Step;

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static GArray *sorted_sample(const CasDataset *data, int input) {
  const CasRows *rows = &data->parts[CAS_TRAIN];
  gsize count = MIN(rows->n_rows, MAX_SAMPLED_ROWS);
  GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(float), count);
  for (gsize i = 0; i < count; i++)
    g_array_append_val(values, rows->inputs[i * rows->n_rows / count * data->n_inputs + input]);
  g_array_sort(values, compare_floats);
  return values;
}

/* The different values among `n_steps` + 1 evenly spaced quantiles, the extremes left out. */
static GArray *find_edges(const GArray *sorted, int n_steps) {
  GArray *edges = g_array_new(FALSE, FALSE, sizeof(float));
  for (int i = 0; i <= n_steps; i++) {
    double share = CLAMP((double)i / n_steps, TAIL, 1 - TAIL);
    float value = g_array_index(sorted, float, lround(share * (sorted->len - 1)));
    if (i == 0 || value > g_array_index(edges, float, edges->len - 1) + 1e-6f)
      g_array_append_val(edges, value);
  }
  return edges;
}

static GArray *place_steps(const CasDataset *data) {
  g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  int n_graded = 0;
  for (int input = 0; input < data->n_inputs; input++) {
    g_ptr_array_add(samples, sorted_sample(data, input));
    g_autoptr(GArray) edges = find_edges(samples->pdata[input], MAX_STEPS_AN_INPUT);
    n_graded += edges->len >= MIN_LEVELS;
  }
  int n_steps = MIN(MAX_STEPS / MAX(n_graded, 1),
                    CLAMP(data->parts[CAS_TRAIN].n_rows / ROWS_A_STEP, 4, MAX_STEPS_AN_INPUT));
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
  for (int input = 0; n_steps >= MIN_STEPS_AN_INPUT && input < data->n_inputs; input++) {
    g_autoptr(GArray) edges = find_edges(samples->pdata[input], n_steps);
    const float *edge = (const float *)edges->data;
    for (guint i = 1; edges->len >= MIN_LEVELS && i < edges->len; i++)
      g_array_append_vals(steps, &(Step){input, (edge[i - 1] + edge[i]) / 2, edge[i] - edge[i - 1]},
                          1);
  }
  return steps;
}

int cas_steps_limit(int n_inputs) {
  return (int)MIN((gint64)n_inputs * MAX_STEPS_AN_INPUT, MAX_STEPS);
}

CasNetwork *cas_steps_cascade_new(const CasDataset *data, CasActivation output_activation) {
  g_autoptr(GArray) steps = place_steps(data);
  if (steps->len == 0)
    return NULL;
  CasNetwork *cascade = cas_network_new(data->n_inputs, data->n_outputs);
  cas_network_add_group(cascade, (int)steps->len, CAS_ACTIVATION_SIGMOID, 0, data->n_inputs);
  for (int i = 0; i < (int)steps->len; i++) {
    Step step = g_array_index(steps, Step, i);
    float *weights = cas_network_weights_into(cascade, data->n_inputs + i);
    weights[1 + step.input] = SHARPNESS / step.width;
    weights[0] = -step.centre * weights[1 + step.input];
  }
  cas_network_add_group(cascade, data->n_outputs, output_activation, 0, cascade->n_nodes);
  return cascade;
}
