#include "algorithms/baseline-score.h"

#include "algorithms/objective.h"
#include "network/answers.h"

/* In standard errors. The network was chosen on these rows, which flatters it a little. */
#define CLEAR_LEAD 2.5

/* Few rows prove nothing, so a loss under this share of the baseline's counts in any case. */
#define PLAINLY_LOWER 0.8

/* Each output's mean on the training rows; for classes, each one's share. */
static double *find_means(const CasDataset *data) {
  const CasRows *rows = &data->parts[CAS_TRAIN];
  double *means = g_new0(double, MAX(data->n_outputs, 2));
  g_autoptr(GArray) scored = cas_scored_rows(data, CAS_TRAIN);
  for (guint i = 0; i < scored->len; i++) {
    gsize row = g_array_index(scored, int, i);
    if (rows->labels)
      means[rows->labels[row]] += 1.0 / scored->len;
    for (int o = 0; !rows->labels && o < data->n_outputs; o++)
      means[o] += (double)rows->targets[row * data->n_outputs + o] / scored->len;
  }
  return means;
}

static double row_loss(const CasDataset *data, const CasRows *rows, gsize row, const double *means,
                       gboolean is_entropy) {
  if (is_entropy)
    return -log(MAX(means[rows->labels[row]], 0.5 / data->parts[CAS_TRAIN].n_rows));
  double squares = 0;
  for (int o = 0; o < data->n_outputs; o++) {
    double mean = means[rows->labels && data->n_outputs == 1 ? 1 : o];
    double miss = mean - cas_rows_target(rows, data->n_outputs, row, o);
    squares += miss * miss;
  }
  return squares / data->n_outputs;
}

static double count_wrong(const CasRows *rows, const GArray *scored, const double *shares,
                          int n_classes) {
  int commonest = 0;
  for (int c = 1; c < n_classes; c++)
    commonest = shares[c] > shares[commonest] ? c : commonest;
  int wrong = 0;
  for (guint i = 0; i < scored->len; i++)
    wrong += rows->labels[g_array_index(scored, int, i)] != commonest;
  return wrong;
}

gboolean cas_beats_baseline(const CasTrainer *trainer) {
  const CasDataset *data = trainer->data;
  CasPart part = data->parts[CAS_VALIDATION].n_rows > 0 ? CAS_VALIDATION : CAS_TRAIN;
  const CasRows *rows = &data->parts[part];
  /* A network that went on to learn from the validation rows no longer shows its worth on them. */
  CasTally own = trainer->held_out.loss > 0 && part == CAS_VALIDATION
                     ? trainer->held_out
                     : trainer->best.measures.parts[part];
  g_autofree double *means = find_means(data);
  gboolean is_entropy = cas_choose_objective(trainer, 0).loss == CAS_LOSS_CROSS_ENTROPY;
  double loss = 0;
  g_autoptr(GArray) scored = cas_scored_rows(data, part);
  for (guint i = 0; i < scored->len; i++)
    loss += row_loss(data, rows, g_array_index(scored, int, i), means, is_entropy) / scored->len;

  /* Twice the log of the likelihood ratio is about the square of the lead in standard errors. */
  double evidence = scored->len * (is_entropy ? 2 * (loss - own.loss) : log(loss / own.loss));
  if (evidence > CLEAR_LEAD * CLEAR_LEAD || own.loss < PLAINLY_LOWER * loss)
    return TRUE;
  /* Overconfident outputs have a poor loss, and may still name the right classes. */
  double wrong = rows->labels ? count_wrong(rows, scored, means, MAX(data->n_outputs, 2)) : 0;
  return rows->labels && wrong - own.wrong > CLEAR_LEAD * sqrt(wrong * (1 - wrong / scored->len));
}
