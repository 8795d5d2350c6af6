#include "run/heats.h"

#include "core/random.h"
#include "network/answers.h"
#include "network/measures.h"

#include <math.h>

/* Of larger data, a sample has at least so many cases and rows in each part. */
#define SAMPLE_CASES 300
#define SAMPLE_ROWS 20000
#define N_FOLDS 5
#define ENOUGH_JUDGES 100

/* A row, or the steps of a sequence. */
typedef struct {
  const CasRows *rows;
  int start, end;
  guint64 lot;
  CasPart part; /* in the sample */
} Case;

static void draw_cases(GArray *cases, const CasDataset *data, CasPart part, guint64 seed) {
  const CasRows *rows = &data->parts[part];
  double share = fmax((double)SAMPLE_CASES / cas_count_scored_rows(data, part),
                      (double)SAMPLE_ROWS / rows->n_rows);
  CasRandom random = cas_random_new(seed + part, CAS_STREAM_SAMPLE);
  for (int row = 0; row < rows->n_rows; row = cas_next_start(rows, row + 1)) {
    Case drawn = {rows, row, cas_next_start(rows, row + 1), .part = part};
    if (cas_random_below(&random, rows->n_rows) < share * rows->n_rows)
      g_array_append_val(cases, drawn);
  }
}

static void copy_row(const CasDataset *shape, const CasRows *from, gsize row, CasRows *to,
                     gsize at) {
  gsize n_inputs = shape->n_inputs;
  gsize n_outputs = shape->n_outputs;
  memcpy(to->inputs + at * n_inputs, from->inputs + row * n_inputs, n_inputs * sizeof(float));
  if (to->starts)
    to->starts[at] = from->starts[row];
  if (to->labels)
    to->labels[at] = from->labels[row];
  else
    memcpy(to->targets + at * n_outputs, from->targets + row * n_outputs,
           n_outputs * sizeof(float));
}

static gboolean add_sample(CasHeats *heats, const CasDataset *data, const GArray *cases,
                           GError **error) {
  const Case *all = (const Case *)cases->data;
  int n_rows[CAS_N_PARTS] = {0};
  for (guint i = 0; i < cases->len; i++)
    n_rows[all[i].part] += all[i].end - all[i].start;
  CasDataset *sample = cas_dataset_new(data->task, data->n_inputs, data->n_outputs, n_rows, error);
  if (!sample)
    return FALSE;
  sample->sequences = data->sequences;
  for (CasPart part = 0; data->parts[CAS_TRAIN].starts && part < CAS_N_PARTS; part++)
    sample->parts[part].starts = g_new0(guint8, n_rows[part] + 1);
  int filled[CAS_N_PARTS] = {0};
  for (guint i = 0; i < cases->len; i++)
    for (int row = all[i].start; row < all[i].end; row++)
      copy_row(data, all[i].rows, row, &sample->parts[all[i].part], filled[all[i].part]++);
  g_ptr_array_add(heats->samples, sample);
  heats->n_cases += cas_count_scored_rows(sample, heats->judged);
  return TRUE;
}

static int by_class_and_lot(gconstpointer a, gconstpointer b) {
  const Case *first = a;
  const Case *second = b;
  int order = first->rows->labels
                  ? first->rows->labels[first->end - 1] - second->rows->labels[second->end - 1]
                  : 0;
  return order ? order : (first->lot > second->lot) - (first->lot < second->lot);
}

static gboolean add_folds(CasHeats *heats, const CasDataset *data, GArray *cases, guint64 seed,
                          GError **error) {
  Case *all = (Case *)cases->data;
  CasRandom random = cas_random_new(seed, CAS_STREAM_SPLIT);
  for (guint i = 0; i < cases->len; i++)
    all[i].lot = cas_random_next(&random);
  g_array_sort(cases, by_class_and_lot);
  for (guint fold = 0; fold < N_FOLDS && heats->n_cases < ENOUGH_JUDGES; fold++) {
    for (guint i = 0; i < cases->len; i++) {
      guint place = (i + fold) % N_FOLDS;
      all[i].part = place == 0 ? CAS_TEST : place == 1 ? CAS_VALIDATION : CAS_TRAIN;
    }
    if (!add_sample(heats, data, cases, error))
      return FALSE;
  }
  return TRUE;
}

gboolean cas_heats_draw(CasHeats *heats, const CasDataset *data, guint64 seed, GError **error) {
  g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
  draw_cases(cases, data, CAS_TRAIN, seed);
  draw_cases(cases, data, CAS_VALIDATION, seed);
  gboolean has_folds =
      cas_count_scored_rows(data, CAS_VALIDATION) < CAS_FEW_JUDGES && cases->len >= N_FOLDS;
  *heats = (CasHeats){g_ptr_array_new_with_free_func((GDestroyNotify)cas_dataset_free),
                      .judged = has_folds ? CAS_TEST : CAS_VALIDATION};
  return has_folds ? add_folds(heats, data, cases, seed, error)
                   : add_sample(heats, data, cases, error);
}

void cas_heats_clear(CasHeats *heats) {
  g_clear_pointer(&heats->samples, g_ptr_array_unref);
}
