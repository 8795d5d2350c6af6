#include "model/prediction.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "model/case-steps.h"

#include <math.h>

#define BLOCK_ROWS 128

typedef struct {
  CasPrediction *prediction;
  guint8 *flags; /* for each row, a bit for each CasFlag that it has */
  GCancellable *cancellable;
} Work;

static void foretell_errors(const CasPrediction *prediction, const float *inputs, int first,
                            int count) {
  const CasModel *model = prediction->model;
  int width = model->encoder ? model->encoder->n_outputs : model->network->n_inputs;
  g_autofree float *codes = model->encoder ? g_new(float, (gsize)count *width) : NULL;
  if (codes)
    cas_network_predict(model->encoder, inputs, count, codes);
  gsize place = (gsize)first * model->network->n_outputs;
  cas_intervals_foretell(model->intervals, codes ? codes : inputs, width,
                         prediction->outputs + place, count, prediction->error_sizes + place);
}

static void predict_block(int block, G_GNUC_UNUSED int member, gpointer data) {
  const Work *work = data;
  const CasPrediction *prediction = work->prediction;
  const CasNetwork *network = prediction->model->network;
  if (g_cancellable_is_cancelled(work->cancellable))
    return;
  int first = block * BLOCK_ROWS;
  int count = MIN(BLOCK_ROWS, prediction->n_rows - first);
  g_autofree float *inputs = g_new(float, (gsize)count * network->n_inputs);
  for (int r = 0; r < count; r++) {
    cas_cases_encode(prediction->cases, first + r, inputs + (gsize)r * network->n_inputs);
    for (int f = 0; f < (int)prediction->model->inputs->len; f++)
      work->flags[first + r] |= 1 << cas_cases_flag(prediction->cases, f, first + r);
  }
  if (!cas_model_takes_sequences(prediction->model))
    cas_network_predict(network, inputs, count,
                        prediction->outputs + (gsize)first * network->n_outputs);
  if (prediction->error_sizes)
    foretell_errors(prediction, inputs, first, count);
}

CasPrediction *cas_predict(CasCases *cases, GCancellable *cancellable, GError **error) {
  int n_rows = cases->table->n_rows;
  gsize n_outputs = (gsize)n_rows * cases->model->network->n_outputs;
  g_autoptr(CasPrediction) prediction = g_atomic_rc_box_new(CasPrediction);
  *prediction = (CasPrediction){cases, cases->model, n_rows,
                                .flagged = g_array_new(FALSE, FALSE, sizeof(int))};
  gboolean has_intervals = cases->model->intervals != NULL;
  if (!cas_memory_require((double)n_outputs * sizeof(float) * (1 + has_intervals), error))
    return NULL;
  prediction->outputs = g_new(float, n_outputs);
  prediction->error_sizes = has_intervals ? g_new(float, n_outputs) : NULL;
  if (cas_model_takes_sequences(prediction->model) &&
      !cas_predict_sequences(&prediction->cases, prediction->outputs, cancellable, error))
    return NULL;
  n_rows = prediction->n_rows = prediction->cases->table->n_rows;
  g_autofree guint8 *flags = g_new0(guint8, n_rows);
  g_autoptr(CasTeam) team = cas_team_new(n_rows > BLOCK_ROWS ? 0 : 1);
  cas_team_run(team, (n_rows + BLOCK_ROWS - 1) / BLOCK_ROWS, predict_block,
               &(Work){prediction, flags, cancellable});
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  for (int row = 0; row < n_rows; row++) {
    for (int flag = CAS_FLAG_NONE + 1; flag < CAS_N_FLAGS; flag++)
      prediction->flag_rows[flag] += flags[row] >> flag & 1;
    if (flags[row] != 1 << CAS_FLAG_NONE)
      g_array_append_val(prediction->flagged, row);
  }
  return g_steal_pointer(&prediction);
}

CasPrediction *cas_prediction_ref(CasPrediction *prediction) {
  return g_atomic_rc_box_acquire(prediction);
}

static void clear(gpointer data) {
  CasPrediction *prediction = data;
  cas_cases_free(prediction->cases);
  g_free(prediction->outputs);
  g_free(prediction->error_sizes);
  g_array_unref(prediction->flagged);
}

void cas_prediction_unref(CasPrediction *prediction) {
  g_atomic_rc_box_release_full(prediction, clear);
}

const float *cas_prediction_outputs(const CasPrediction *prediction, int row) {
  int n_outputs = prediction->model->network->n_outputs;
  const float *outputs = prediction->outputs + (gsize)row * n_outputs;
  for (int o = 0; o < n_outputs; o++)
    if (!isfinite(outputs[o]))
      return NULL;
  return outputs;
}

int cas_prediction_class(const CasPrediction *prediction, int row) {
  const float *outputs = cas_prediction_outputs(prediction, row);
  return outputs ? cas_model_class_of(prediction->model, outputs) : -1;
}

double cas_prediction_value(const CasPrediction *prediction, int row, int target) {
  const CasModel *model = prediction->model;
  float output = prediction->outputs[(gsize)row * model->network->n_outputs + target];
  return isfinite(output) ? cas_feature_decode(cas_encoding_output(model->encoding, target), output)
                          : NAN;
}

CasInterval cas_prediction_interval(const CasPrediction *prediction, int row, int target,
                                    double level) {
  const CasModel *model = prediction->model;
  gsize place = (gsize)row * model->network->n_outputs + target;
  double output = prediction->outputs[place];
  if (!prediction->error_sizes || !isfinite(output))
    return (CasInterval){NAN, NAN};
  const CasFeature *feature = cas_encoding_output(model->encoding, target);
  double margin =
      prediction->error_sizes[place] * cas_intervals_reach(model->intervals, target, level);
  CasInterval interval = {cas_feature_decode(feature, output - margin),
                          cas_feature_decode(feature, output + margin)};
  /* A price or a count stays at zero or above, unless the prediction itself does not. */
  if (feature->low >= 0 && feature->high > feature->low && interval.low < 0)
    interval.low = fmin(cas_feature_decode(feature, output), 0);
  return interval;
}

double cas_prediction_actual(const CasPrediction *prediction, int row, int target) {
  const CasModel *model = prediction->model;
  int field = (int)model->inputs->len + target;
  double value = cas_cases_value(prediction->cases, field, row);
  if (model->n_classes > 0)
    return cas_cases_flag(prediction->cases, field, row) == CAS_FLAG_UNSEEN ? -1 : value;
  /* One of several yes-or-no targets is 1 for the category that its output stands for. */
  return cas_model_target(model, target)->categories && !isnan(value) ? value == 0 : value;
}

gboolean cas_prediction_has_actual(const CasPrediction *prediction, int target) {
  for (int row = 0; row < prediction->n_rows; row++)
    if (!isnan(cas_prediction_actual(prediction, row, target)))
      return TRUE;
  return FALSE;
}
