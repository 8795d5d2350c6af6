#include "run/recorder.h"

#include "network/metrics.h"
#include "network/sketch.h"

#define MAX_RECOMPUTED_WORK 1e8

static int count_plotted(const CasRows *rows) {
  return MIN(rows->n_rows, CAS_MAX_PLOTTED_ROWS);
}

/* Evenly spread, since files are often sorted. */
static gsize plotted_row(const CasRows *rows, int index) {
  return (gsize)index * rows->n_rows / count_plotted(rows);
}

void cas_record_data(CasSetup *setup, const CasDataset *data) {
  for (int part = 0; part < CAS_N_PARTS; part++) {
    setup->n_rows[part] = data->parts[part].n_rows;
    setup->target_variance[part] = cas_target_variance(&data->parts[part], data->n_outputs);
  }
  const CasRows *training = &data->parts[CAS_TRAIN];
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

CasFrame *cas_record_frame(const CasSetup *setup, const CasDataset *data, const CasEvent *event) {
  CasEvent recorded = *event;
  g_autoptr(CasNetwork) sketched =
      cas_network_is_large(event->network)
          ? cas_network_sketch(event->network, event->kind == CAS_EVENT_FINISHED)
          : NULL;
  recorded.network = sketched ? sketched : event->network;
  CasFrame *frame = cas_frame_new(&recorded);
  if (event->kind < CAS_EVENT_SIZE_TRAINED)
    return frame;
  const CasRows *shown = &data->parts[cas_setup_shown_part(setup)];
  const GArray *classes = event->network->classes;
  if (classes && (int)classes->len == shown->n_rows)
    frame->confusion = cas_confusion_of((const int *)classes->data, shown, MAX(data->n_outputs, 2));
  else if (data->task == CAS_TASK_CLASSIFICATION)
    frame->confusion = cas_confusion(event->network, shown);
  else
    frame->predictions = predict_plotted(event->network, shown);
  return frame;
}

double cas_record_rmse(const CasSetup *setup, const CasRows *rows, const CasNetwork *network,
                       float loss, const double *known_errors) {
  /* With one output the loss says the same, and spares large data a slow pass. */
  if (network->n_outputs == 1 && (double)rows->n_rows * network->n_weights > MAX_RECOMPUTED_WORK)
    return sqrtf(loss) / cas_encoding_output(setup->encoding, 0)->factor;
  g_autofree double *measured = known_errors ? NULL : cas_squared_errors(network, rows);
  const double *errors = known_errors ? known_errors : measured;
  double total = 0;
  for (int o = 0; o < network->n_outputs; o++)
    total += errors[o] / pow(cas_encoding_output(setup->encoding, o)->factor, 2);
  return rows->n_rows > 0 ? sqrt(total / rows->n_rows / network->n_outputs) : NAN;
}
