#include "network/measures.h"

#include "core/parallel.h"

#include <math.h>

#define JOB_ROWS 512

typedef struct {
  double loss, wrong, misses;
  int n_rows;
} Totals;

typedef struct {
  const CasNetwork *network; /* for cross-entropy, its outputs are the sums */
  const CasDataset *data;
  const CasRows *rows;
  CasObjective objective;
  Totals *totals; /* one a job, so that threads change no result */
  int *classes;
} Work;

/* Turns a row's sums into probabilities. */
static double cross_entropy(float *sums, int n_outputs, int label) {
  if (n_outputs == 1) {
    double against = label == 1 ? -sums[0] : sums[0];
    sums[0] = 1 / (1 + expf(-sums[0]));
    return fmax(against, 0) + log1p(exp(-fabs(against)));
  }
  float largest = sums[cas_class_of(sums, n_outputs)];
  double loss = (double)largest - sums[label];
  double total = 0;
  for (int o = 0; o < n_outputs; o++) {
    sums[o] = expf(sums[o] - largest);
    total += sums[o];
  }
  for (int o = 0; o < n_outputs; o++)
    sums[o] /= (float)total;
  return loss + log(total);
}

/* A job has the sequences that start among its rows. */
static void measure_rows(int index, G_GNUC_UNUSED int member, gpointer data) {
  const Work *work = data;
  const CasRows *rows = work->rows;
  int n_outputs = work->network->n_outputs;
  gboolean is_entropy = work->objective.loss == CAS_LOSS_CROSS_ENTROPY;
  int first = cas_next_start(rows, (gint64)index * JOB_ROWS);
  int count = cas_next_start(rows, (index + 1L) * JOB_ROWS) - first;
  g_autofree float *outputs = g_new(float, (gsize)count *n_outputs);
  cas_network_predict_steps(work->network, rows->inputs + (gsize)first * work->network->n_inputs,
                            rows->starts ? rows->starts + first : NULL, count, outputs);
  Totals totals = {0};
  for (int row = first; row < first + count; row++) {
    float *values = outputs + (gsize)(row - first) * n_outputs;
    double entropy =
        rows->labels && is_entropy ? cross_entropy(values, n_outputs, rows->labels[row]) : 0;
    if (rows->labels)
      work->classes[row] = cas_class_of(values, n_outputs);
    if (!cas_has_loss(work->data, rows, row))
      continue;
    totals.n_rows++;
    totals.loss += entropy;
    totals.wrong += rows->labels && work->classes[row] != rows->labels[row];
    for (int o = 0; o < n_outputs; o++) {
      double miss = values[o] - cas_rows_target(rows, n_outputs, row, o);
      totals.loss += is_entropy ? 0 : miss * miss;
      totals.misses += fabs(miss) > work->objective.tolerance;
    }
  }
  work->totals[index] = totals;
}

CasMeasures cas_network_measure(CasNetwork *network, const CasDataset *data, CasObjective objective,
                                int threads) {
  g_autoptr(CasTeam) team = cas_team_new(threads);
  g_autofree CasGroup *groups = g_memdup2(network->groups, network->n_groups * sizeof(CasGroup));
  CasNetwork view = *network;
  view.groups = groups;
  if (objective.loss == CAS_LOSS_CROSS_ENTROPY)
    groups[network->n_groups - 1].activation = CAS_ACTIVATION_LINEAR;

  CasMeasures measures = {0};
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasRows *rows = &data->parts[part];
    if (rows->n_rows == 0)
      continue;
    int n_jobs = (rows->n_rows - 1) / JOB_ROWS + 1;
    g_autofree Totals *totals = g_new0(Totals, n_jobs);
    g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_size(classes, rows->n_rows);
    cas_team_run(team, n_jobs, measure_rows,
                 &(Work){&view, data, rows, objective, totals, (int *)classes->data});
    for (int job = 1; job < n_jobs; job++)
      *totals = (Totals){totals->loss + totals[job].loss, totals->wrong + totals[job].wrong,
                         totals->misses + totals[job].misses, totals->n_rows + totals[job].n_rows};
    measures.parts[part] =
        (CasTally){cas_mean_loss(objective, (float)totals->loss, totals->n_rows, data->n_outputs),
                   (float)totals->wrong, (float)totals->misses};
    g_clear_pointer(&network->classes, g_array_unref);
    network->classes = rows->labels ? g_steal_pointer(&classes) : NULL;
  }
  return measures;
}
