/* Small boosted trees learn the logarithm of each error's size from the inputs and the prediction.
 * They are cross-fitted: a row's score divides its error by the size that trees foretell which did
 * not see it. The same folds choose the number of trees, which is none where the noise is even. */
#include "run/error-sizes.h"

#include "algorithms/auto/rule-network.h"

#include <math.h>
#include <stdlib.h>

#define MOST_ROWS 5000
#define FEWEST_ROWS 200
#define MOST_ERRORS 50000 /* rows x outputs */
#define MOST_INPUTS 64
#define MIN_ROWS_FOR_TREES 100

#define RATE 0.15f
#define N_LEAVES 5
#define MOST_TREES 80
#define PATIENCE 10
/* Of the loss. Less than this may be chance. */
#define MIN_GAIN 0.005

#define LEAST_STRETCH 0.8
#define MOST_STRETCH 1.6
#define STRETCH_STEPS 8

/* Added to each error, as a share of the median one. The luckiest would otherwise rule the
 * logarithms. */
#define CUSHION 0.1f
#define LARGEST 1e30f

int cas_most_calibration_rows(int n_outputs) {
  return CLAMP(MOST_ERRORS / n_outputs, FEWEST_ROWS, MOST_ROWS);
}

static const CasHeldOutRow *row_at(const GArray *rows, gsize index) {
  return &g_array_index(rows, CasHeldOutRow, index);
}

/* An output that overflowed counts as a very large one. */
static float bounded(float value) {
  return fmaxf(fminf(value, LARGEST), -LARGEST);
}

static float error_of(const CasHeldOutRow *row, gsize output) {
  return fabsf(bounded(row->outputs[output]) - row->targets[output]);
}

typedef struct {
  double strength;
  int input;
} Tie;

static int strongest_first(gconstpointer a, gconstpointer b) {
  double difference = ((const Tie *)b)->strength - ((const Tie *)a)->strength;
  return (difference > 0) - (difference < 0);
}

/* Of many inputs, those that go most closely with the first prediction. Choosing them by the errors
 * would leak those into their own scores. */
static void choose_inputs(const GArray *rows, int n_inputs, GArray *chosen) {
  double mean_output = 0;
  for (guint r = 0; r < rows->len; r++)
    mean_output += (double)bounded(row_at(rows, r)->outputs[0]) / rows->len;
  g_autofree double *sums = g_new0(double, (gsize)3 * n_inputs);
  for (guint r = 0; n_inputs > MOST_INPUTS && r < rows->len; r++)
    for (gsize i = 0; i < (gsize)n_inputs; i++) {
      double value = row_at(rows, r)->inputs[i];
      sums[3 * i] += value;
      sums[3 * i + 1] += value * value;
      sums[3 * i + 2] += value * (bounded(row_at(rows, r)->outputs[0]) - mean_output);
    }
  g_autoptr(GArray) ties = g_array_new(FALSE, FALSE, sizeof(Tie));
  for (gsize i = 0; i < (gsize)n_inputs; i++) {
    double spread = sums[3 * i + 1] - sums[3 * i] * sums[3 * i] / rows->len;
    g_array_append_vals(ties, &(Tie){spread > 0 ? fabs(sums[3 * i + 2]) / sqrt(spread) : 0, (int)i},
                        1);
  }
  g_array_sort(ties, strongest_first);
  for (int i = 0; i < MIN(n_inputs, MOST_INPUTS); i++)
    g_array_append_val(chosen, g_array_index(ties, Tie, i).input);
}

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void set_targets(CasDataset *task, const GArray *rows, gsize output) {
  g_autofree float *errors = g_new0(float, rows->len);
  for (guint r = 0; r < rows->len; r++)
    errors[r] = error_of(row_at(rows, r), output);
  qsort(errors, rows->len, sizeof *errors, compare_floats);
  float cushion = fmaxf(CUSHION * errors[rows->len / 2], 1 / LARGEST);
  for (gsize r = 0; r < rows->len; r++)
    task->parts->targets[r * task->n_outputs + output] =
        logf(error_of(row_at(rows, r), output) + cushion);
}

/* The data's own folds keep groups together. Rows that it has not dealt out, such as the latest in
 * time, are cut into stretches. */
static void set_folds(CasDataset *task, const GArray *rows) {
  gboolean are_dealt = FALSE;
  for (guint r = 0; r < rows->len; r++)
    are_dealt |= row_at(rows, r)->fold != row_at(rows, 0)->fold;
  for (gsize r = 0; r < rows->len; r++)
    task->parts->folds[r] =
        (guint8)(are_dealt ? (gsize)row_at(rows, r)->fold : 1 + r * CAS_N_FOLDS / rows->len);
}

/* Its rows are laid out as in cas_intervals_foretell(). */
static CasDataset *pose_task(const GArray *rows, const GArray *inputs, int n_outputs) {
  CasDataset *task = cas_dataset_new(CAS_TASK_REGRESSION, (int)inputs->len + n_outputs, n_outputs,
                                     (int[]){(int)rows->len, 0, 0}, NULL);
  if (!task)
    return NULL;
  float *cell = task->parts->inputs;
  for (guint r = 0; r < rows->len; r++) {
    for (guint i = 0; i < inputs->len; i++)
      *cell++ = row_at(rows, r)->inputs[g_array_index(inputs, int, i)];
    for (int o = 0; o < n_outputs; o++)
      *cell++ = bounded(row_at(rows, r)->outputs[o]);
  }
  for (int o = 0; o < n_outputs; o++)
    set_targets(task, rows, o);
  set_folds(task, rows);
  return task;
}

/* Takes each row's sums from the booster that did not see it, and gives their squared error. */
static double gather_unseen(const CasDataset *task, const GPtrArray *boosters, float *sums) {
  double loss = 0;
  for (gsize i = 0; i < (gsize)task->parts->n_rows * task->n_outputs; i++) {
    const CasBooster *booster = boosters->pdata[task->parts->folds[i / task->n_outputs] - 1];
    sums[i] = booster->sums[i];
    loss += pow(sums[i] - task->parts->targets[i], 2);
  }
  return loss;
}

/* Gives the best number of trees, and fills `best` with the unseen sums at that number. With none,
 * all rows have one size, and `best` is left alone. */
static int cross_fit(const CasBoosting *boosting, guint64 seed, float *best) {
  const CasDataset *task = boosting->data;
  gsize count = (gsize)task->parts->n_rows * task->n_outputs;
  g_autoptr(GPtrArray) boosters = g_ptr_array_new_with_free_func((GDestroyNotify)cas_booster_free);
  for (int fold = 1; fold <= CAS_N_FOLDS; fold++)
    g_ptr_array_add(boosters, cas_booster_new(boosting, fold, FALSE, seed + fold));
  g_autofree float *sums = g_new0(float, count);
  double even = gather_unseen(task, boosters, sums);
  double least = even;
  int n_best = 0;
  for (int n_trees = 1, improved_at = 0; n_trees <= MIN(improved_at + PATIENCE, MOST_TREES);
       n_trees++) {
    for (guint b = 0; b < boosters->len; b++)
      cas_booster_add_tree(boosters->pdata[b], boosting);
    double loss = gather_unseen(task, boosters, sums);
    improved_at = loss < least ? n_trees : improved_at;
    least = fmin(least, loss);
    if (improved_at == n_trees && loss < (1 - MIN_GAIN) * even) {
      n_best = n_trees;
      memcpy(best, sums, count * sizeof(float));
    }
  }
  return n_best;
}

/* Few trees, fitted to logarithms, make the sizes more alike than the errors are. This stretches
 * one output's about their mean, by the factor under which the errors are likeliest (Laplace). */
static void stretch(const GArray *rows, gsize output, float *unseen, CasNetwork *sizes) {
  gsize stride = sizes->n_outputs;
  double mean = 0;
  for (gsize r = 0; r < rows->len; r++)
    mean += (double)unseen[r * stride + output] / rows->len;
  double best = 1;
  double least = INFINITY;
  for (int step = 0; step <= STRETCH_STEPS; step++) {
    double factor = LEAST_STRETCH + (MOST_STRETCH - LEAST_STRETCH) * step / STRETCH_STEPS;
    double total = 0;
    for (gsize r = 0; r < rows->len; r++)
      total +=
          error_of(row_at(rows, r), output) * exp(factor * (mean - unseen[r * stride + output]));
    best = total < least ? factor : best;
    least = fmin(least, total);
  }
  for (gsize r = 0; r < rows->len; r++)
    unseen[r * stride + output] = (float)(mean + best * (unseen[r * stride + output] - mean));
  int node = sizes->n_nodes - sizes->n_outputs + (int)output;
  float *weights = cas_network_weights_into(sizes, node);
  weights[0] = (float)(mean + best * (weights[0] - mean));
  for (int source = 1; source <= cas_network_group_of(sizes, node)->n_sources; source++)
    weights[source] *= (float)best;
}

CasIntervals *cas_fit_intervals(const GArray *rows, int n_inputs, int n_outputs, guint64 seed) {
  g_autoptr(CasIntervals) intervals = cas_intervals_new();
  intervals->n_rows = (int)rows->len;
  choose_inputs(rows, n_inputs, intervals->inputs);
  g_autoptr(CasDataset) task = pose_task(rows, intervals->inputs, n_outputs);
  if (!task)
    return NULL;

  CasBoosting boosting;
  cas_boosting_init(&boosting, task, RATE, N_LEAVES);
  g_autoptr(CasBooster) whole = cas_booster_new(&boosting, 0, FALSE, seed);
  g_autofree float *unseen = g_memdup2(whole->sums, sizeof(float) * rows->len * n_outputs);
  int n_trees = rows->len >= MIN_ROWS_FOR_TREES ? cross_fit(&boosting, seed, unseen) : 0;
  for (int t = 0; t < n_trees; t++)
    cas_booster_add_tree(whole, &boosting);
  intervals->sizes =
      cas_rule_network_new(&boosting, whole, n_trees, G_MAXINT, CAS_ACTIVATION_LINEAR);
  cas_boosting_clear(&boosting);

  g_autofree float *scores = g_new0(float, rows->len);
  for (gsize o = 0; o < (gsize)n_outputs; o++) {
    if (n_trees > 0)
      stretch(rows, o, unseen, intervals->sizes);
    for (gsize r = 0; r < rows->len; r++)
      scores[r] = bounded(error_of(row_at(rows, r), o) / expf(unseen[r * n_outputs + o]));
    cas_intervals_add_scores(intervals, scores);
  }
  return g_steal_pointer(&intervals);
}
