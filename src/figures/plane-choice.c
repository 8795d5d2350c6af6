#include "figures/plane-choice.h"

#include "core/random.h"

#define N_BINS 5
#define BIN_WIDTH 0.7 /* in standard deviations */
#define MAX_OUTPUTS 32
#define MAX_PAIRED 12 /* inputs, the best alone, of which all pairs are tried */
#define POWER_ITERATIONS 16

static gboolean is_number(const CasEncoding *encoding, int input) {
  const CasFeature *feature = cas_encoding_input(encoding, input);
  return cas_encoding_field(encoding, feature->field)->first_feature == input &&
         (feature->kind == CAS_FEATURE_NUMBER || feature->kind == CAS_FEATURE_LOG ||
          feature->kind == CAS_FEATURE_TREND);
}

typedef struct {
  int input;
  double score;
  guint8 *bins; /* one a row */
} Number;

static void clear_number(gpointer number) {
  g_free(((Number *)number)->bins);
}

static int by_score(gconstpointer a, gconstpointer b) {
  double difference = ((const Number *)b)->score - ((const Number *)a)->score;
  return (difference > 0) - (difference < 0);
}

/* NULL for an input that does not vary. */
static guint8 *cut_into_bins(const CasRows *rows, gsize width, int input) {
  double mean = 0;
  double variance = 0;
  gsize count = rows->n_rows;
  for (gsize r = 0; r < count; r++)
    mean += rows->inputs[r * width + input];
  mean /= (double)count;
  for (gsize r = 0; r < count; r++)
    variance += pow(rows->inputs[r * width + input] - mean, 2) / (double)count;
  guint8 *bins = variance > 0 ? g_new(guint8, count) : NULL;
  for (gsize r = 0; bins && r < count; r++) {
    double bin =
        (rows->inputs[r * width + input] - mean) / sqrt(variance) / BIN_WIDTH + N_BINS / 2.0;
    bins[r] = (guint8)fmin(fmax(bin, 0), N_BINS - 1);
  }
  return bins;
}

/* The sum of squares between cells, but for a constant. `second` may be NULL. */
static double explained(const CasRows *rows, int n_outputs, const guint8 *first,
                        const guint8 *second) {
  double sums[N_BINS * N_BINS][MAX_OUTPUTS] = {0};
  int counts[N_BINS * N_BINS] = {0};
  int n_used = MIN(n_outputs, MAX_OUTPUTS);
  for (int r = 0; r < rows->n_rows; r++) {
    int cell = first[r] + (second ? N_BINS * second[r] : 0);
    counts[cell]++;
    for (int o = 0; o < n_used; o++)
      sums[cell][o] += cas_rows_target(rows, n_outputs, r, o);
  }
  double total = 0;
  for (int cell = 0; cell < N_BINS * N_BINS; cell++)
    for (int o = 0; counts[cell] > 0 && o < n_used; o++)
      total += sums[cell][o] * sums[cell][o] / counts[cell];
  return total;
}

gboolean cas_choose_telling_pair(const CasEncoding *encoding, const CasRows *rows, int pair[2]) {
  int n_outputs = (int)encoding->outputs->len;
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(Number));
  g_array_set_clear_func(numbers, clear_number);
  for (int input = 0; input < (int)encoding->inputs->len; input++) {
    guint8 *bins =
        is_number(encoding, input) ? cut_into_bins(rows, encoding->inputs->len, input) : NULL;
    if (bins)
      g_array_append_vals(numbers, &(Number){input, explained(rows, n_outputs, bins, NULL), bins},
                          1);
  }
  g_array_sort(numbers, by_score);
  const Number *best = (const Number *)numbers->data;
  double most = -1;
  for (int b = 1; b < MIN((int)numbers->len, MAX_PAIRED); b++)
    for (int a = 0; a < b; a++) {
      double score = explained(rows, n_outputs, best[a].bins, best[b].bins);
      if (score > most) {
        pair[0] = best[a].input;
        pair[1] = best[b].input;
        most = score;
      }
    }
  return most >= 0;
}

void cas_choose_weighted_pair(const CasEncoding *encoding, const CasNetwork *network, int pair[2]) {
  int width = (int)encoding->inputs->len;
  g_autofree double *squares = g_new0(double, width);
  for (int node = network->n_inputs; network->weights && node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    const float *weights = cas_network_weights_into(network, node) + 1;
    for (int place = 0; place < group->n_sources; place++) {
      int source = cas_network_source(network, group, node, place);
      if (source < MIN(width, network->n_inputs))
        squares[source] += (double)weights[place] * weights[place];
    }
  }
  for (int input = 0; input < width; input++)
    squares[input] = is_number(encoding, input) ? squares[input] : -1 / (1 + squares[input]);
  for (int axis = 0; axis < 2; axis++) {
    pair[axis] = 0;
    for (int input = 1; input < width; input++)
      pair[axis] = squares[input] > squares[pair[axis]] ? input : pair[axis];
    squares[pair[axis]] = -INFINITY;
  }
}

static float dot(const float *a, const float *b, gsize width) {
  float sum = 0;
  for (gsize f = 0; f < width; f++)
    sum += a[f] * b[f];
  return sum;
}

/* Makes it a unit vector at right angles to `other`, which may be NULL. */
static void orthonormalise(float *direction, const float *other, gsize width) {
  float along = other ? dot(direction, other, width) : 0;
  for (gsize f = 0; other && f < width; f++)
    direction[f] -= along * other[f];
  float length = sqrtf(dot(direction, direction, width));
  for (gsize f = 0; f < width; f++)
    direction[f] = isnormal(length) ? direction[f] / length : 0;
}

float *cas_principal_directions(const CasRows *rows, int width, const float *mean) {
  float *directions = g_new(float, 2 * (gsize)width);
  g_autofree float *next = g_new(float, width);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, directions, 2 * width, 1);
  for (gsize axis = 0; axis < 2; axis++) {
    float *direction = directions + axis * width;
    for (int iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
      float of_mean = dot(mean, direction, width);
      memset(next, 0, width * sizeof(float));
      for (gsize r = 0; r < (gsize)rows->n_rows; r++) {
        const float *row = rows->inputs + r * width;
        float along = dot(row, direction, width) - of_mean;
        for (int f = 0; f < width; f++)
          next[f] += along * (row[f] - mean[f]);
      }
      memcpy(direction, next, width * sizeof(float));
      orthonormalise(direction, axis > 0 ? directions : NULL, width);
    }
  }
  return directions;
}
