#include "run/scoring.h"

#include "network/measures.h"
#include "network/metrics.h"
#include "run/held-out.h"
#include "run/recorder.h"

/* In rows x weights. Past these, a part that is not shown is spared a pass: with one output the
 * loss gives the RMSE too, and balanced accuracy is left unknown. */
#define MAX_RMSE_WORK 1e8
#define MAX_BALANCED_ACCURACY_WORK 2e9

int *cas_shown_groups(const CasProblem *problem, const CasSplit *split) {
  const GArray *rows = split->rows[split->rows[CAS_TEST]->len > 0 ? CAS_TEST : CAS_VALIDATION];
  const int *keys = problem->groups ? problem->groups : problem->moments;
  int *groups = keys ? g_new0(int, rows->len + 1) : NULL;
  for (guint i = 0; groups && i < rows->len; i++)
    groups[i] = keys[g_array_index(rows, int, i)];
  /* The steps of a lone sequence err like their neighbours, and not all alike. */
  gboolean is_lone = problem->sequences == CAS_SEQUENCES_EACH_STEP && groups && rows->len > 0 &&
                     groups[0] == groups[rows->len - 1];
  for (int i = 0; is_lone && i < (int)rows->len; i++)
    groups[i] = i;
  if (groups && (!problem->groups || is_lone))
    cas_group_by_time(groups, (int)rows->len);
  return groups;
}

/* One part's rows. Their losses are as cas_effective_rows() takes them, in the targets' units. */
typedef struct {
  const CasSetup *setup;
  const CasTrainer *trainer;
  CasPart part;
  const CasRows *rows;
  double *losses;
} Part;

static gboolean can_skip(const Part *part, double most_work) {
  return part->part != cas_setup_shown_part(part->setup) &&
         part->trainer->data->sequences == CAS_SEQUENCES_NONE &&
         !(part->part == CAS_VALIDATION && part->trainer->out_of_fold) &&
         (double)part->rows->n_rows * part->trainer->best.network->n_weights > most_work;
}

static double mean_of(const double *losses, int n_rows) {
  double total = 0;
  int count = 0;
  for (int row = 0; row < n_rows; row++)
    if (!isnan(losses[row])) {
      total += losses[row];
      count++;
    }
  return count > 0 ? total / count : NAN;
}

static void forget_unscored(const CasDataset *data, const CasRows *rows, double *losses) {
  for (int row = 0; row < rows->n_rows; row++)
    losses[row] = cas_has_loss(data, rows, row) ? losses[row] : NAN;
}

/* Over the rows that the network is scored on. */
static double baseline_loss(const Part *part) {
  const CasEncoding *encoding = part->setup->encoding;
  const CasRows *rows = part->rows;
  const double *answers = (const double *)part->setup->baseline->data;
  gsize n_outputs = encoding->outputs->len;
  g_autofree double *losses = g_new0(double, rows->n_rows);
  for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
    if (rows->labels)
      losses[row] = rows->answers ? rows->answers[row] != 1U << (int)answers[0]
                                  : rows->labels[row] != (int)answers[0];
    for (gsize o = 0; !rows->labels && o < n_outputs; o++) {
      double miss = answers[o] - cas_feature_decode(cas_encoding_output(encoding, (int)o),
                                                    rows->targets[row * n_outputs + o]);
      losses[row] += miss * miss / (double)n_outputs;
    }
    losses[row] = isnan(part->losses[row]) ? NAN : losses[row];
  }
  return mean_of(losses, rows->n_rows);
}

static void count_classes(const Part *part, CasClassCount *counts) {
  const CasTrainer *trainer = part->trainer;
  g_autofree int *given = cas_record_classes(part->setup, trainer->data, part->part,
                                             trainer->best.network, trainer->out_of_fold);
  for (int row = 0; row < part->rows->n_rows; row++) {
    int actual = part->rows->labels[row];
    part->losses[row] = given[row] < 0 ? NAN : (double)(given[row] != actual);
    if (given[row] >= 0)
      cas_count_class(counts, (CasConfusion){actual, given[row], 1});
  }
}

static double measure_rmse(const Part *part) {
  const CasTrainer *trainer = part->trainer;
  const CasEncoding *encoding = part->setup->encoding;
  gsize n_outputs = encoding->outputs->len;
  if (n_outputs == 1 && can_skip(part, MAX_RMSE_WORK))
    return sqrtf(trainer->best.measures.parts[part->part].loss) /
           cas_encoding_output(encoding, 0)->factor;
  gboolean by_folds = part->part == CAS_VALIDATION && trainer->out_of_fold;
  g_autofree float *own = by_folds ? NULL : cas_predict_rows(trainer->best.network, part->rows);
  const float *outputs = by_folds ? trainer->out_of_fold : own;
  for (gsize i = 0; i < part->rows->n_rows * n_outputs; i++) {
    double miss = ((double)outputs[i] - part->rows->targets[i]) /
                  cas_encoding_output(encoding, (int)(i % n_outputs))->factor;
    /* An output that overflowed is no row to leave out. */
    part->losses[i / n_outputs] +=
        isnan(miss) && !by_folds ? INFINITY : miss * miss / (double)n_outputs;
  }
  forget_unscored(trainer->data, part->rows, part->losses);
  return sqrt(mean_of(part->losses, part->rows->n_rows));
}

GArray *cas_mean_by_stretch(const double *losses, const int *stretches, int n_rows) {
  g_autoptr(GArray) sizes = g_array_new(FALSE, TRUE, sizeof(int));
  GArray *means = g_array_new(FALSE, TRUE, sizeof(float));
  for (int row = 0; row < n_rows; row++) {
    g_array_set_size(sizes, MAX(sizes->len, (guint)stretches[row] + 1));
    g_array_set_size(means, sizes->len);
    if (isnan(losses[row]))
      continue;
    float *mean = &g_array_index(means, float, stretches[row]);
    *mean += (float)((losses[row] - *mean) / ++g_array_index(sizes, int, stretches[row]));
  }
  for (int i = (int)means->len - 1; i >= 0; i--)
    if (g_array_index(sizes, int, i) == 0)
      g_array_remove_index(means, i);
  return means;
}

/* `counts` are by part, and then by class. */
static GArray *find_unpredicted(const CasRun *run, const CasClassCount *counts, gsize n_classes) {
  const CasClassCount *shown = counts + cas_setup_shown_part(run->setup) * n_classes;
  gboolean has_training = !isnan(run->scores[CAS_TRAIN].balanced_accuracy);
  GArray *classes = g_array_new(FALSE, FALSE, sizeof(int));
  for (int class = 0; class < (int)n_classes; class ++) {
    double predicted = 0;
    for (gsize part = 0; part < CAS_N_PARTS; part++)
      predicted += counts[part * n_classes + class].predicted;
    if (shown[class].actual > 0 ? shown[class].predicted == 0 : has_training && predicted == 0)
      g_array_append_val(classes, class);
  }
  return classes;
}

/* Over rows and outputs, of the probabilities that the validation rows get. */
static double mean_squared_miss(const CasTrainer *trainer) {
  const CasRows *rows = &trainer->data->parts[CAS_VALIDATION];
  int n_outputs = trainer->data->n_outputs;
  const float *folded = trainer->out_of_fold;
  g_autofree float *own =
      folded
          ? NULL
          : cas_predict_rows(trainer->unlearnt ? trainer->unlearnt : trainer->best.network, rows);
  g_autofree double *losses = g_new0(double, rows->n_rows);
  gboolean are_sums = folded && n_outputs > 1;
  for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
    const float *outputs = (folded ? folded : own) + row * n_outputs;
    double largest = are_sums ? outputs[cas_class_of(outputs, n_outputs)] : 0;
    double total = 0;
    for (int o = 0; are_sums && o < n_outputs; o++)
      total += exp(outputs[o] - largest);
    for (int o = 0; o < n_outputs; o++) {
      double miss = (are_sums ? exp(outputs[o] - largest) / total : outputs[o]) -
                    cas_rows_target(rows, n_outputs, row, o);
      losses[row] += miss * miss / n_outputs;
    }
  }
  forget_unscored(trainer->data, rows, losses);
  return mean_of(losses, rows->n_rows);
}

static double validation_loss(const CasRun *run, const CasTrainer *trainer) {
  double kept = trainer->best.measures.parts[CAS_VALIDATION].loss;
  gboolean has_learnt = trainer->held_out.loss > 0 &&
                        cas_setup_row_use(run->setup, CAS_VALIDATION, TRUE) == CAS_USE_CHOICE_FIRST;
  double held_out = has_learnt ? trainer->held_out.loss : kept;
  if (run->setup->encoding->task == CAS_TASK_REGRESSION)
    return run->rmse[CAS_VALIDATION] * (has_learnt && kept > 0 ? sqrt(held_out / kept) : 1);
  /* Brier's score adds up over the classes, but counts one of two. */
  int n_outputs = trainer->data->n_outputs;
  return (n_outputs > 2 ? n_outputs : 1) *
         (run->setup->cross_entropy ? mean_squared_miss(trainer) : held_out);
}

void cas_score_run(CasRun *run, const CasTrainer *trainer, const int *shown_groups) {
  const CasSetup *setup = run->setup;
  CasTask task = setup->encoding->task;
  gsize n_classes = setup->encoding->classes->len;
  g_autofree CasClassCount *counts = g_new0(CasClassCount, CAS_N_PARTS * n_classes + 1);
  for (CasPart index = 0; index < CAS_N_PARTS; index++) {
    const CasRows *rows = &trainer->data->parts[index];
    g_autofree double *losses = g_new0(double, rows->n_rows + 1);
    Part part = {setup, trainer, index, rows, losses};
    if (task == CAS_TASK_REGRESSION)
      run->rmse[index] = rows->n_rows > 0 ? measure_rmse(&part) : NAN;
    if (rows->n_rows == 0)
      continue;
    if (task == CAS_TASK_CLASSIFICATION && !can_skip(&part, MAX_BALANCED_ACCURACY_WORK))
      count_classes(&part, counts + index * n_classes);
    gboolean is_judged = index == cas_setup_shown_part(setup) && index != CAS_TRAIN;
    double baseline = baseline_loss(&part);
    run->scores[index] = (CasScore){
        cas_run_error(run, index), task == CAS_TASK_REGRESSION ? sqrt(baseline) : 100 * baseline,
        is_judged ? cas_effective_rows(task, losses, shown_groups, rows->n_rows) : NAN,
        cas_balanced_accuracy(counts + index * n_classes, (int)n_classes)};
    if (index == CAS_TEST && setup->split_by == CAS_SPLIT_TIME && shown_groups &&
        trainer->data->sequences != CAS_SEQUENCES_WHOLE)
      run->stretches = cas_mean_by_stretch(losses, shown_groups, rows->n_rows);
  }
  if (task == CAS_TASK_CLASSIFICATION)
    run->unpredicted = find_unpredicted(run, counts, n_classes);
  if (trainer->settings->is_swept && setup->n_rows[CAS_VALIDATION] > 0)
    run->validation_loss = validation_loss(run, trainer);
  run->certainty = cas_measure_certainty(setup, trainer);
}
