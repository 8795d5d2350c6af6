#include "algorithms/auto/booster.h"

#include "algorithms/auto/folds.h"

#define ROW_SHARE 0.8
#define MAX_ROWS_A_TREE 30000.0
#define MIN_CURVATURE 1e-6f
/* A row's doubt lies among a few of the classes, however many there are. */
#define RIVAL_CLASSES 4

void cas_boosting_init(CasBoosting *boosting, const CasDataset *data, float rate, int n_leaves) {
  CasBins *bins = cas_bins_new(data);
  float ridge = data->task == CAS_TASK_CLASSIFICATION ? 1 : 3;
  *boosting = (CasBoosting){data,
                            bins,
                            cas_tree_grower_new(bins, data->n_outputs, n_leaves, ridge),
                            rate,
                            g_new(float, (gsize)bins->n_learnable *(data->n_outputs + 1)),
                            g_new(int, bins->n_learnable + 1)};
}

void cas_boosting_clear(CasBoosting *boosting) {
  g_clear_pointer(&boosting->grower, cas_tree_grower_free);
  g_clear_pointer(&boosting->bins, cas_bins_free);
  g_clear_pointer(&boosting->slopes, g_free);
  g_clear_pointer(&boosting->rows, g_free);
}

static float *find_start(const CasDataset *data, int held_fold) {
  int n_outputs = data->n_outputs;
  g_autofree double *totals = g_new0(double, n_outputs);
  double count = 0;
  for (const CasRows *rows = data->parts; rows < data->parts + CAS_TEST; rows++)
    for (int row = 0; row < rows->n_rows; row++)
      for (int o = 0; rows->folds[row] != held_fold && o < n_outputs; o++) {
        totals[o] += cas_rows_target(rows, n_outputs, row, o);
        count += o == 0;
      }
  float *start = g_new(float, n_outputs);
  for (int o = 0; o < n_outputs; o++)
    start[o] = (float)(data->task == CAS_TASK_REGRESSION
                           ? totals[o] / count
                           : log((totals[o] + 1) / (count + 1 - (n_outputs == 1 ? totals[o] : 0))));
  return start;
}

CasBooster *cas_booster_new(const CasBoosting *boosting, int held_fold, gboolean is_shown,
                            guint64 seed) {
  gsize n_outputs = boosting->data->n_outputs;
  int n_followed = is_shown ? boosting->bins->n_rows : boosting->bins->n_learnable;
  CasBooster *booster = g_new(CasBooster, 1);
  *booster = (CasBooster){held_fold,
                          n_followed,
                          find_start(boosting->data, held_fold),
                          g_new(float, n_followed *n_outputs),
                          g_ptr_array_new_with_free_func(g_free),
                          cas_random_new(seed, CAS_STREAM_TRAINING)};
  for (gsize row = 0; row < (gsize)n_followed; row++)
    memcpy(booster->sums + row * n_outputs, booster->start, n_outputs * sizeof(float));
  return booster;
}

void cas_booster_free(CasBooster *booster) {
  g_free(booster->start);
  g_free(booster->sums);
  g_ptr_array_unref(booster->trees);
  g_free(booster);
}

/* `slopes` comes with the row's sums, and has room for the curvature after them. */
static void find_slopes(const CasRows *rows, int n_outputs, int row, float *slopes) {
  if (rows->labels)
    cas_squash_sums(slopes, n_outputs);
  float curvature = 0;
  for (int o = 0; o < n_outputs; o++) {
    curvature += slopes[o] * (1 - slopes[o]);
    slopes[o] -= cas_rows_target(rows, n_outputs, row, o);
  }
  slopes[n_outputs] =
      rows->labels ? MAX(curvature / (float)MIN(n_outputs, RIVAL_CLASSES), MIN_CURVATURE) : 1;
}

/* Draws the rows of the next tree, and finds their slopes. */
static int draw_rows(CasBooster *booster, const CasBoosting *boosting) {
  const CasDataset *data = boosting->data;
  gsize n_outputs = data->n_outputs;
  guint8 limit =
      (guint8)MAX(256 * MIN(ROW_SHARE, MAX_ROWS_A_TREE / boosting->bins->n_learnable), 1);
  guint64 bits = 0;
  int count = 0;
  gsize place = 0;
  for (const CasRows *rows = data->parts; rows < data->parts + CAS_TEST; rows++)
    for (int row = 0; row < rows->n_rows; row++, place++) {
      bits = place % sizeof bits == 0 ? cas_random_next(&booster->random) : bits >> 8;
      if ((guint8)bits >= limit || rows->folds[row] == booster->held_fold)
        continue;
      float *slopes = boosting->slopes + place * (n_outputs + 1);
      for (gsize o = 0; o < n_outputs; o++)
        slopes[o] = booster->sums[place * n_outputs + o];
      find_slopes(rows, (int)n_outputs, row, slopes);
      boosting->rows[count++] = (int)place;
    }
  return count;
}

void cas_booster_add_tree(CasBooster *booster, const CasBoosting *boosting) {
  int n_rows = draw_rows(booster, boosting);
  CasTree *tree = cas_tree_grow(boosting->grower, boosting->slopes, boosting->rows, n_rows,
                                boosting->rate, &booster->random);
  cas_tree_add_values(boosting->grower, tree, booster->n_followed, booster->sums);
  g_ptr_array_add(booster->trees, tree);
}
