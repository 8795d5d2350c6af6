/* The rows are sorted by their predictions into as many strata as there are rows to choose. Each
 * stratum in turn then picks the row that best cancels what the others' picks get wrong about the
 * means of some traits: the outputs, waves in each input's rank, and products of those for pairs.
 * Whatever part of an average is linear in these traits is then almost free of sampling error, as
 * with control variates. */
#include "explain/balance.h"

#include "explain/outputs.h"
#include "explain/ranking.h"

#define MOST_INPUTS 24
#define MOST_PAIRED 6
#define MOST_OUTPUTS 32
#define MOST_FEATURES 8 /* of one input */
#define N_WAVES 5
#define N_PAIR_WAVES 2
#define OUTPUT_WEIGHT 2
#define N_SWEEPS 4

typedef struct {
  int n_rows;
  GArray *cells; /* float: a trait at a time, each with a mean of 0 */
} Traits;

static float *add_trait(Traits *traits) {
  g_array_set_size(traits->cells, traits->cells->len + traits->n_rows);
  return &g_array_index(traits->cells, float, traits->cells->len - traits->n_rows);
}

/* Centres the last `count` traits, and scales them to this deviation in all. */
static void weigh_last(Traits *traits, int count, double weight) {
  gsize size = (gsize)count * traits->n_rows;
  float *cells = &g_array_index(traits->cells, float, traits->cells->len - size);
  double squares = 0;
  for (float *trait = cells; trait < cells + size; trait += traits->n_rows) {
    double mean = 0;
    for (int r = 0; r < traits->n_rows; r++)
      mean += trait[r];
    mean /= traits->n_rows;
    for (int r = 0; r < traits->n_rows; r++) {
      trait[r] -= (float)mean;
      squares += (double)trait[r] * trait[r];
    }
  }
  double factor = squares > 0 ? weight / sqrt(squares / traits->n_rows) : 0;
  for (gsize i = 0; i < size; i++)
    cells[i] = (float)(cells[i] * factor);
}

static void add_columns(Traits *traits, const float *matrix, gsize stride, int count,
                        double weight) {
  for (int c = 0; c < count; c++) {
    float *trait = add_trait(traits);
    for (int r = 0; r < traits->n_rows; r++)
      trait[r] = matrix[r * stride + c];
  }
  weigh_last(traits, count, weight);
}

/* Each row's rank by the input, from 0 to pi. Equal values share one. */
static void find_angles(const CasBackground *background, int input, float *angles) {
  int n_rows = background->n_rows;
  g_autofree double *values = g_new0(double, n_rows);
  for (int r = 0; r < n_rows; r++)
    values[r] = fmin(cas_background_value(background, r, input), G_MAXDOUBLE);
  g_autofree int *order = cas_rank_descending(values, n_rows);
  for (int first = 0, end = 0; first < n_rows; first = end) {
    while (end < n_rows && values[order[end]] == values[order[first]])
      end++;
    for (int i = first; i < end; i++)
      angles[order[i]] = (float)(G_PI * (first + end) / 2 / n_rows);
  }
}

/* Returns where its waves start among the cells. */
static guint add_input(Traits *traits, const CasBackground *background, int input) {
  const CasField *field = cas_model_input(background->model, input);
  double weight = background->influence[input];
  add_columns(traits, background->inputs + field->first_feature,
              background->model->network->n_inputs, MIN(field->n_features, MOST_FEATURES), weight);
  g_autofree float *angles = g_new0(float, traits->n_rows);
  find_angles(background, input, angles);
  guint start = traits->cells->len;
  for (int wave = 1; wave <= N_WAVES; wave++) {
    float *trait = add_trait(traits);
    for (int r = 0; r < traits->n_rows; r++)
      trait[r] = cosf((float)wave * angles[r]);
    weigh_last(traits, 1, weight / wave);
  }
  return start;
}

static void add_pair(Traits *traits, guint first, guint second, double weight) {
  for (gsize a = 0; a < N_PAIR_WAVES; a++)
    for (gsize b = 0; b < N_PAIR_WAVES; b++) {
      float *trait = add_trait(traits);
      const float *cells = (const float *)traits->cells->data;
      for (int r = 0; r < traits->n_rows; r++)
        trait[r] = cells[first + a * traits->n_rows + r] * cells[second + b * traits->n_rows + r];
      weigh_last(traits, 1, weight / (double)((a + 1) * (b + 1)));
    }
}

/* A row at a time. */
static float *find_traits(const CasBackground *background, int *width) {
  const CasModel *model = background->model;
  g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(float));
  Traits traits = {background->n_rows, cells};
  add_columns(&traits, background->outputs, model->network->n_outputs,
              MIN(model->network->n_outputs, MOST_OUTPUTS), OUTPUT_WEIGHT);
  const int *ranked = background->ranked;
  guint waves[MOST_INPUTS];
  for (int i = 0; ranked && i < MIN((int)model->inputs->len, MOST_INPUTS); i++) {
    waves[i] = add_input(&traits, background, ranked[i]);
    for (int j = 0; i < MOST_PAIRED && j < i; j++)
      add_pair(&traits, waves[i], waves[j],
               sqrt(background->influence[ranked[i]] * background->influence[ranked[j]]) / 2);
  }
  *width = (int)cells->len / traits.n_rows;
  float *by_row = g_new0(float, cells->len);
  for (gsize r = 0; r < (gsize)traits.n_rows; r++)
    for (gsize t = 0; t < (gsize)*width; t++)
      by_row[r * *width + t] = g_array_index(cells, float, t *traits.n_rows + r);
  return by_row;
}

static int *sort_by_prediction(const CasBackground *background) {
  const CasModel *model = background->model;
  g_autofree double *keys = g_new0(double, background->n_rows);
  for (int r = 0; r < background->n_rows; r++) {
    const float *outputs = cas_background_outputs(background, r);
    int output = cas_row_output(model, outputs);
    keys[r] = output + cas_output_value(model, outputs, output);
  }
  return cas_rank_descending(keys, background->n_rows);
}

static void add_row(float *totals, const float *row, int width, float sign) {
  for (int t = 0; t < width; t++)
    totals[t] += sign * row[t];
}

static float imbalance_with(const float *totals, const float *row, int width) {
  float squares = 0;
  for (int t = 0; t < width; t++)
    squares += (totals[t] + row[t]) * (totals[t] + row[t]);
  return squares;
}

int *cas_balanced_sample(const CasBackground *background, int count) {
  int width = 0;
  g_autofree float *traits = find_traits(background, &width);
  g_autofree int *order = sort_by_prediction(background);
  g_autofree float *totals = g_new0(float, width);
  int *picks = g_new0(int, count);
  for (int sweep = 0; sweep < N_SWEEPS; sweep++)
    for (gsize stratum = 0; stratum < (gsize)count; stratum++) {
      gsize first = stratum * background->n_rows / count;
      gsize end = (stratum + 1) * background->n_rows / count;
      if (sweep > 0)
        add_row(totals, traits + (gsize)picks[stratum] * width, width, -1);
      else
        picks[stratum] = order[(first + end) / 2];
      float least = G_MAXFLOAT;
      for (gsize i = first; sweep > 0 && i < end; i++) {
        float imbalance = imbalance_with(totals, traits + (gsize)order[i] * width, width);
        picks[stratum] = imbalance < least ? order[i] : picks[stratum];
        least = MIN(least, imbalance);
      }
      add_row(totals, traits + (gsize)picks[stratum] * width, width, 1);
    }
  return picks;
}
