#include "algorithms/auto/folds.h"

#define ENOUGH_HELD_ROWS 5000

/* Scored rows x (inputs + outputs), past which a sample of them has to do. */
#define MAX_SCORED_VALUES 8e6
#define MIN_SCORED_ROWS 2000

/* The loss of a row whose class has a probability of 0.9, or whose value is off by a twentieth of
 * the target's deviation. */
#define SOLVED_ENTROPY 0.105
#define SOLVED_SQUARE 0.0025

/* Smaller probabilities would be denormal numbers, which are slow. */
#define MAX_LOG_ODDS 40.0f

static void copy_row(const CasDataset *data, CasPart part, gsize row, CasRows *into, gsize place) {
  const CasRows *from = &data->parts[part];
  memcpy(into->inputs + place * data->n_inputs, from->inputs + row * data->n_inputs,
         data->n_inputs * sizeof(float));
  if (from->labels)
    into->labels[place] = from->labels[row];
  else
    memcpy(into->targets + place * data->n_outputs, from->targets + row * data->n_outputs,
           data->n_outputs * sizeof(float));
}

CasFolds cas_folds_plan(const CasDataset *data) {
  int sizes[1 + CAS_N_FOLDS] = {0};
  for (int part = 0; part < CAS_TEST; part++)
    for (int row = 0; row < data->parts[part].n_rows; row++)
      sizes[data->parts[part].folds[row]]++;
  int most = (int)MAX(MAX_SCORED_VALUES / (data->n_inputs + data->n_outputs), MIN_SCORED_ROWS);
  CasFolds folds = {0};
  for (int id = 0; id <= CAS_N_FOLDS && cas_folds_n_rows(&folds) < MIN(ENOUGH_HELD_ROWS, most);
       id++)
    if (sizes[id] > 0) {
      folds.ids[folds.count] = id;
      folds.sizes[folds.count] = sizes[id];
      folds.first_row[folds.count + 1] = cas_folds_n_rows(&folds) + MIN(sizes[id], most);
      folds.count++;
    }
  return folds;
}

static void copy_fold(const CasDataset *data, CasFolds *folds, int f) {
  gint64 n_wanted = folds->first_row[f + 1] - folds->first_row[f];
  gint64 n_seen = 0;
  int place = folds->first_row[f];
  for (int part = 0; part < CAS_TEST; part++)
    for (int row = 0; row < data->parts[part].n_rows; row++)
      if (data->parts[part].folds[row] == folds->ids[f] &&
          ++n_seen * n_wanted / folds->sizes[f] > place - folds->first_row[f]) {
        folds->validation_row[place] = part == CAS_VALIDATION ? row : -1;
        folds->source_row[place] =
            row + (part == CAS_VALIDATION ? data->parts[CAS_TRAIN].n_rows : 0);
        copy_row(data, part, row, folds->held->parts, place++);
      }
}

gboolean cas_folds_init(CasFolds *folds, const CasDataset *data, GError **error) {
  *folds = cas_folds_plan(data);
  int n_rows = cas_folds_n_rows(folds);
  folds->held =
      cas_dataset_new(data->task, data->n_inputs, data->n_outputs, (int[]){n_rows, 0, 0}, error);
  folds->source_row = g_new0(int, n_rows);
  folds->validation_row = g_new0(int, n_rows);
  for (int f = 0; folds->held && f < folds->count; f++)
    copy_fold(data, folds, f);
  return folds->held != NULL;
}

void cas_folds_clear(CasFolds *folds) {
  g_clear_pointer(&folds->held, cas_dataset_free);
  g_clear_pointer(&folds->source_row, g_free);
  g_clear_pointer(&folds->validation_row, g_free);
}

float *cas_folds_predict(const CasFolds *folds, CasNetwork *const *networks) {
  const CasDataset *held = folds->held;
  float *sums = g_new(float, (gsize)cas_folds_n_rows(folds) * held->n_outputs);
  for (int f = 0; f < folds->count; f++) {
    g_autoptr(CasNetwork) unsquashed = cas_network_copy(networks[f]);
    unsquashed->groups[unsquashed->n_groups - 1].activation = CAS_ACTIVATION_LINEAR;
    gsize first = folds->first_row[f];
    cas_network_predict(unsquashed, held->parts->inputs + first * held->n_inputs,
                        folds->first_row[f + 1] - (int)first, sums + first * held->n_outputs);
  }
  return sums;
}

/* A single output competes with a constant zero. */
static double cross_entropy(const float *sums, int n_outputs, int label) {
  const float pair[] = {0, sums[0]};
  const float *scores = n_outputs == 1 ? pair : sums;
  int count = MAX(n_outputs, 2);
  float largest = scores[cas_class_of(scores, count)];
  float total = 0;
  for (int o = 0; o < count; o++)
    total += expf(scores[o] - largest);
  return largest - scores[label] + logf(total);
}

static double row_loss(const CasRows *rows, int n_outputs, int row, const float *sums) {
  if (rows->labels)
    return cross_entropy(sums, n_outputs, rows->labels[row]);
  double total = 0;
  for (int o = 0; o < n_outputs; o++) {
    double difference = sums[o] - cas_rows_target(rows, n_outputs, row, o);
    total += difference * difference;
  }
  return total / n_outputs;
}

static gboolean is_wrong(const CasRows *rows, int n_outputs, int row, const float *sums) {
  return rows->labels &&
         (n_outputs == 1 ? sums[0] > 0 : cas_class_of(sums, n_outputs)) != rows->labels[row];
}

/* For x of at most 0, as a power of its series at x / 64. Unlike a call of expf(), it vectorises.
 */
static inline float small_exp(float x) {
  float y = MAX(x, -MAX_LOG_ODDS) / 64;
  y = 1 + y * (1 + y * (0.5f + y * (1 / 6.0f + y * (1 / 24.0f + y * (1 / 120.0f + y / 720)))));
  for (int squaring = 0; squaring < 6; squaring++)
    y *= y;
  return y;
}

void cas_squash_sums(float *sums, int n_outputs) {
  if (n_outputs == 1) {
    sums[0] = 1 / (1 + expf(CLAMP(-sums[0], -MAX_LOG_ODDS, MAX_LOG_ODDS)));
    return;
  }
  float largest = sums[0];
  for (int o = 1; o < n_outputs; o++)
    largest = MAX(largest, sums[o]);
  for (int o = 0; o < n_outputs; o++)
    sums[o] = small_exp(sums[o] - largest);
  float total = 0;
  for (int o = 0; o < n_outputs; o++)
    total += sums[o];
  for (int o = 0; o < n_outputs; o++)
    sums[o] *= 1 / total;
}

double cas_finish_sums(const CasRows *rows, int n_outputs, int row, float *sums) {
  if (!rows->labels || n_outputs == 1) {
    double loss = row_loss(rows, n_outputs, row, sums);
    if (rows->labels)
      cas_squash_sums(sums, n_outputs);
    return loss;
  }
  cas_squash_sums(sums, n_outputs);
  return -logf(sums[rows->labels[row]]);
}

CasTally cas_tally_sums(const CasRows *rows, int n_outputs, const float *sums, int skipped_fold) {
  double count = 0;
  double loss = 0;
  double wrong = 0;
  for (int row = 0; row < rows->n_rows; row++, sums += n_outputs)
    if (rows->folds[row] != skipped_fold) {
      count++;
      loss += row_loss(rows, n_outputs, row, sums);
      wrong += is_wrong(rows, n_outputs, row, sums);
    }
  return (CasTally){(float)(loss / MAX(count, 1)),
                    .wrong = (float)(wrong * rows->n_rows / MAX(count, 1))};
}

double cas_folds_row_loss(const CasFolds *folds, const float *sums, int row) {
  int n_outputs = folds->held->n_outputs;
  return row_loss(folds->held->parts, n_outputs, row, sums + (gsize)row * n_outputs);
}

double cas_folds_loss(const CasFolds *folds, const float *sums) {
  double total = 0;
  for (int row = 0; row < cas_folds_n_rows(folds); row++)
    total += cas_folds_row_loss(folds, sums, row);
  return isfinite(total) ? total / cas_folds_n_rows(folds) : INFINITY;
}

gboolean cas_folds_are_solved(const CasFolds *folds, const float *sums) {
  double most = folds->held->parts->labels ? SOLVED_ENTROPY : SOLVED_SQUARE;
  gboolean solved = sums && !cas_folds_hold_out(folds);
  for (int row = 0; solved && row < cas_folds_n_rows(folds); row++)
    solved = cas_folds_row_loss(folds, sums, row) < most;
  return solved;
}

double cas_folds_standard_error(const CasFolds *folds, const float *sums, const float *rival) {
  double n_rows = cas_folds_n_rows(folds);
  double total = 0;
  double squares = 0;
  for (int row = 0; row < cas_folds_n_rows(folds); row++) {
    double loss =
        cas_folds_row_loss(folds, sums, row) - (rival ? cas_folds_row_loss(folds, rival, row) : 0);
    total += loss;
    squares += loss * loss;
  }
  return sqrt(fmax(squares - total * total / n_rows, 0) / fmax(n_rows - 1, 1) / n_rows);
}

CasTally cas_folds_validate(const CasFolds *folds, const float *sums, int n_rows) {
  const CasRows *rows = folds->held->parts;
  int n_outputs = folds->held->n_outputs;
  int count = 0;
  for (int row = 0; row < cas_folds_n_rows(folds); row++)
    count += folds->validation_row[row] >= 0;
  double loss = 0;
  double wrong = 0;
  for (int row = 0; row < cas_folds_n_rows(folds); row++) {
    const float *own = sums + (gsize)row * n_outputs;
    if (folds->validation_row[row] < 0)
      continue;
    loss += cas_folds_row_loss(folds, sums, row) / count;
    wrong += is_wrong(rows, n_outputs, row, own);
  }
  return (CasTally){(float)loss, .wrong = (float)(wrong * n_rows / MAX(count, 1))};
}

void cas_folds_publish(const CasFolds *folds, const float *sums, CasTrainer *trainer) {
  gsize n_outputs = folds->held->n_outputs;
  gsize count = n_outputs * trainer->data->parts[CAS_VALIDATION].n_rows;
  gboolean is_one_class = folds->held->parts->labels && n_outputs == 1;
  trainer->out_of_fold = g_renew(float, trainer->out_of_fold, count);
  for (gsize i = 0; i < count; i++)
    trainer->out_of_fold[i] = NAN;
  for (int row = 0; row < cas_folds_n_rows(folds); row++, sums += n_outputs)
    for (gsize o = 0; folds->validation_row[row] >= 0 && o < n_outputs; o++)
      trainer->out_of_fold[folds->validation_row[row] * n_outputs + o] =
          is_one_class ? 1 / (1 + expf(-sums[o])) : sums[o];
}
