#include "run/recorder.h"

#include "network/answers.h"
#include "network/measures.h"
#include "network/metrics.h"
#include "network/sketch.h"

#define BLOCK_ROWS 128

GArray *cas_spread_scored_rows(const CasDataset *data, CasPart part, int most) {
  GArray *rows = cas_scored_rows(data, part);
  gsize count = MIN(rows->len, (guint)most);
  for (gsize i = 0; i < count; i++)
    g_array_index(rows, int, i) = g_array_index(rows, int, i * rows->len / count);
  return g_array_set_size(rows, count);
}

static GArray *plotted_rows(const CasDataset *data, CasPart part) {
  return cas_spread_scored_rows(data, part, CAS_MAX_PLOTTED_ROWS);
}

static GArray *pick(const float *matrix, gsize width, const GArray *rows) {
  GArray *picked = g_array_new(FALSE, FALSE, sizeof(float));
  for (guint i = 0; i < rows->len; i++)
    g_array_append_vals(picked, matrix + g_array_index(rows, int, i) * width, width);
  return picked;
}

/* Those of the rows that have a loss. Only the targets are filled in. */
typedef struct {
  CasRows rows;
  GArray *owned;
} Targets;

static Targets scored_targets(const CasDataset *data, CasPart part) {
  const CasRows *all = &data->parts[part];
  if (cas_every_row_has_loss(data))
    return (Targets){.rows = *all};
  g_autoptr(GArray) last = cas_scored_rows(data, part);
  if (!all->labels) {
    GArray *targets = pick(all->targets, data->n_outputs, last);
    return (Targets){{(int)last->len, .targets = (float *)targets->data}, targets};
  }
  for (guint i = 0; i < last->len; i++)
    g_array_index(last, int, i) = all->labels[g_array_index(last, int, i)];
  return (Targets){{(int)last->len, .labels = (int *)last->data}, g_array_ref(last)};
}

void cas_record_question(CasSetup *setup, const CasProblem *problem) {
  setup->question = cas_problem_describe_question(problem);
  setup->split = cas_problem_describe_split(problem);
  setup->target_guessed = problem->target_guessed;
  setup->task_guessed = problem->task_guessed;
  setup->split_by = problem->split_by;
  if (problem->group_column >= 0)
    setup->group_column = g_strdup(cas_table_column(problem->table, problem->group_column)->name);
}

static GArray *find_baseline(const CasEncoding *encoding, const CasRows *rows) {
  GArray *answers = g_array_new(FALSE, FALSE, sizeof(double));
  gsize n_outputs = encoding->outputs->len;
  for (gsize o = 0; !rows->labels && o < n_outputs; o++) {
    double total = 0;
    for (gsize row = 0; row < (gsize)rows->n_rows; row++)
      total += rows->targets[row * n_outputs + o];
    double mean = cas_feature_decode(cas_encoding_output(encoding, (int)o), total / rows->n_rows);
    g_array_append_val(answers, mean);
  }
  if (!rows->labels)
    return answers;
  g_autofree int *counts = g_new0(int, encoding->classes->len);
  for (int row = 0; row < rows->n_rows; row++)
    counts[rows->labels[row]]++;
  int commonest = 0;
  for (int class = 1; class < (int)encoding->classes->len; class ++)
    commonest = counts[class] > counts[commonest] ? class : commonest;
  return g_array_append_vals(answers, &(double){commonest}, 1);
}

void cas_record_data(CasSetup *setup, const CasDataset *data) {
  for (CasPart part = 0; part < CAS_N_PARTS; part++) {
    Targets scored = scored_targets(data, part);
    setup->n_rows[part] = scored.rows.n_rows;
    setup->target_variance[part] = cas_target_variance(&scored.rows, data->n_outputs);
    if (part == CAS_TRAIN)
      setup->baseline = find_baseline(setup->encoding, &scored.rows);
    g_clear_pointer(&scored.owned, g_array_unref);
  }
  const CasRows *training = &data->parts[CAS_TRAIN];
  g_autoptr(GArray) drawn = plotted_rows(data, CAS_TRAIN);
  gboolean is_drawable = cas_encoding_axes(setup->encoding, NULL) > 0;
  for (guint i = 0; is_drawable && i < drawn->len; i++) {
    gsize row = g_array_index(drawn, int, i);
    g_array_append_vals(setup->scatter, training->inputs + row * data->n_inputs, data->n_inputs);
    for (int o = 0; o < data->n_outputs; o++)
      g_array_append_vals(setup->scatter,
                          &(float){cas_rows_target(training, data->n_outputs, row, o)}, 1);
  }
  if (data->task != CAS_TASK_REGRESSION)
    return;
  CasPart shown = cas_setup_shown_part(setup);
  g_autoptr(GArray) plotted = plotted_rows(data, shown);
  g_array_unref(setup->actual);
  setup->actual = pick(data->parts[shown].targets, data->n_outputs, plotted);
}

float *cas_predict_some_rows(const CasNetwork *network, const CasRows *all, const GArray *rows) {
  gsize n_outputs = network->n_outputs;
  float *outputs = g_new0(float, rows->len *n_outputs + 1);
  if (cas_network_has_memory(network)) {
    g_autofree float *every = cas_predict_rows(network, all);
    for (gsize i = 0; i < rows->len; i++)
      memcpy(outputs + i * n_outputs, every + g_array_index(rows, int, i) * n_outputs,
             n_outputs * sizeof(float));
    return outputs;
  }
  gsize n_inputs = network->n_inputs;
  g_autofree float *block = g_new(float, BLOCK_ROWS *n_inputs);
  for (gsize first = 0; first < rows->len; first += BLOCK_ROWS) {
    gsize size = MIN(BLOCK_ROWS, rows->len - first);
    for (gsize i = 0; i < size; i++)
      memcpy(block + i * n_inputs, all->inputs + g_array_index(rows, int, first + i) * n_inputs,
             n_inputs * sizeof(float));
    cas_network_predict(network, block, (int)size, outputs + first * n_outputs);
  }
  return outputs;
}

static GArray *predict_plotted(const CasDataset *data, CasPart part, const CasNetwork *network,
                               const float *out_of_fold) {
  g_autoptr(GArray) rows = plotted_rows(data, part);
  if (part == CAS_VALIDATION && out_of_fold)
    return pick(out_of_fold, data->n_outputs, rows);
  g_autofree float *outputs = cas_predict_some_rows(network, &data->parts[part], rows);
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(float)), outputs,
                             rows->len * data->n_outputs);
}

int *cas_record_classes(const CasSetup *setup, const CasDataset *data, CasPart part,
                        const CasNetwork *network, const float *out_of_fold) {
  const CasRows *rows = &data->parts[part];
  if (part == CAS_VALIDATION && out_of_fold) {
    int *classes = g_new0(int, rows->n_rows + 1);
    for (int row = 0; row < rows->n_rows; row++, out_of_fold += data->n_outputs)
      classes[row] = isnan(*out_of_fold) ? -1 : cas_class_of(out_of_fold, data->n_outputs);
    return classes;
  }
  const GArray *noted = part == cas_setup_shown_part(setup) && data->sequences == CAS_SEQUENCES_NONE
                            ? network->classes
                            : NULL;
  if (noted && (int)noted->len == rows->n_rows)
    return g_memdup2(noted->data, noted->len * sizeof(int));
  int *classes = cas_answered_classes(network, data, part);
  for (int row = 0; row < rows->n_rows; row++)
    classes[row] = cas_has_loss(data, rows, row) ? classes[row] : -1;
  return classes;
}

CasFrame *cas_record_frame(const CasSetup *setup, const CasDataset *data, const CasEvent *event,
                           const float *out_of_fold) {
  CasEvent recorded = *event;
  g_autoptr(CasNetwork) sketched =
      cas_network_is_large(event->network)
          ? cas_network_sketch(event->network, event->kind == CAS_EVENT_FINISHED)
          : NULL;
  recorded.network = sketched ? sketched : event->network;
  recorded.candidates = sketched ? NULL : event->candidates;
  CasFrame *frame = cas_frame_new(&recorded);
  if (event->kind < CAS_EVENT_SIZE_TRAINED)
    return frame;
  CasPart part = cas_setup_shown_part(setup);
  const CasRows *shown = &data->parts[part];
  if (data->task == CAS_TASK_CLASSIFICATION) {
    g_autofree int *classes = cas_record_classes(setup, data, part, event->network, out_of_fold);
    frame->confusion = cas_confusion_of(classes, shown, MAX(data->n_outputs, 2));
  } else {
    frame->predictions = predict_plotted(data, part, event->network, out_of_fold);
  }
  return frame;
}
