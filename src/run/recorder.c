#include "run/recorder.h"

#include "network/metrics.h"
#include "network/sketch.h"

static int count_plotted(const CasRows *rows) {
  return MIN(rows->n_rows, CAS_MAX_PLOTTED_ROWS);
}

/* Evenly spread, since files are often sorted. */
static gsize plotted_row(const CasRows *rows, int index) {
  return (gsize)index * rows->n_rows / count_plotted(rows);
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
  for (int part = 0; part < CAS_N_PARTS; part++) {
    setup->n_rows[part] = data->parts[part].n_rows;
    setup->target_variance[part] = cas_target_variance(&data->parts[part], data->n_outputs);
  }
  const CasRows *training = &data->parts[CAS_TRAIN];
  setup->baseline = find_baseline(setup->encoding, training);
  gboolean is_drawable = cas_encoding_axes(setup->encoding, NULL) > 0;
  for (int i = 0; is_drawable && i < count_plotted(training); i++) {
    gsize row = plotted_row(training, i);
    g_array_append_vals(setup->scatter, training->inputs + row * data->n_inputs, data->n_inputs);
    for (int o = 0; o < data->n_outputs; o++)
      g_array_append_vals(setup->scatter,
                          &(float){cas_rows_target(training, data->n_outputs, row, o)}, 1);
  }
  const CasRows *shown = &data->parts[cas_setup_shown_part(setup)];
  for (int i = 0; data->task == CAS_TASK_REGRESSION && i < count_plotted(shown); i++)
    g_array_append_vals(setup->actual, shown->targets + plotted_row(shown, i) * data->n_outputs,
                        data->n_outputs);
}

static GArray *predict_plotted(const CasNetwork *network, const CasRows *rows) {
  g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(float));
  for (int i = 0; i < count_plotted(rows); i++)
    g_array_append_vals(inputs, rows->inputs + plotted_row(rows, i) * network->n_inputs,
                        network->n_inputs);
  GArray *outputs = g_array_new(FALSE, FALSE, sizeof(float));
  g_array_set_size(outputs, count_plotted(rows) * network->n_outputs);
  cas_network_predict(network, (float *)inputs->data, count_plotted(rows), (float *)outputs->data);
  return outputs;
}

static GArray *copy_plotted(const float *outputs, int n_outputs, const CasRows *rows) {
  GArray *plotted = g_array_new(FALSE, FALSE, sizeof(float));
  for (int i = 0; i < count_plotted(rows); i++)
    g_array_append_vals(plotted, outputs + plotted_row(rows, i) * n_outputs, n_outputs);
  return plotted;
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
  const GArray *noted = part == cas_setup_shown_part(setup) ? network->classes : NULL;
  return noted && (int)noted->len == rows->n_rows ? g_memdup2(noted->data, noted->len * sizeof(int))
                                                  : cas_classify(network, rows);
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
    frame->predictions = part == CAS_VALIDATION && out_of_fold
                             ? copy_plotted(out_of_fold, data->n_outputs, shown)
                             : predict_plotted(event->network, shown);
  }
  return frame;
}
