/* The decoder mirrors the encoder. The code and the reconstruction are linear, and the layers
 * between are sigmoid. */
#include "algorithms/encoder.h"

#include "algorithms/shared.h"
#include "compute/wide/wide.h"

#include <string.h>

#define BATCH_SIZE 128

int cas_encoder_code_size(const CasSettings *settings) {
  if (!cas_settings_has(settings, "encoder"))
    return 0;
  g_autoptr(GArray) sizes = cas_settings_sizes(settings, "encoder");
  return sizes->len > 0 ? g_array_index(sizes, int, sizes->len - 1) : 0;
}

gboolean cas_encoder_check(const CasSettings *settings, int n_inputs, GError **error) {
  return cas_encoder_code_size(settings) < n_inputs ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("An encoder has to compress: its last layer has %d units, and the data has "
                    "only %d inputs."),
                  cas_encoder_code_size(settings), n_inputs);
}

double cas_encoder_count_weights(const CasSettings *settings, int n_inputs) {
  g_autoptr(GArray) sizes = cas_settings_sizes(settings, "encoder");
  double count = 0;
  for (guint i = 0; i < sizes->len; n_inputs = g_array_index(sizes, int, i++))
    count += 2.0 * (1 + n_inputs) * g_array_index(sizes, int, i);
  return count;
}

CasDataset cas_encoder_task(const CasDataset *data) {
  CasDataset task = {CAS_TASK_REGRESSION, data->n_inputs, .n_outputs = data->n_inputs};
  for (int part = 0; part < CAS_TEST; part++) {
    const CasRows *rows = &data->parts[part];
    task.parts[part] = (CasRows){rows->n_rows, rows->inputs, .targets = rows->inputs};
  }
  return task;
}

static CasNetwork *new_auto_encoder(CasTrainer *trainer, const GArray *sizes) {
  int depth = (int)sizes->len;
  CasNetwork *network = cas_network_new(trainer->data->n_inputs, trainer->data->n_inputs);
  for (int layer = 0; layer < 2 * depth - 1; layer++)
    cas_add_layer(trainer, network, g_array_index(sizes, int, MIN(layer, 2 * depth - 2 - layer)),
                  layer == depth - 1 ? CAS_ACTIVATION_LINEAR : CAS_ACTIVATION_SIGMOID, 1);
  cas_add_layer(trainer, network, network->n_outputs, CAS_ACTIVATION_LINEAR, 1);
  return network;
}

static CasNetwork *first_layers(const CasNetwork *network, int depth) {
  CasNetwork *half = cas_network_new(network->n_inputs, network->groups[depth - 1].n_units);
  for (const CasGroup *group = network->groups; group < network->groups + depth; group++)
    cas_network_add_group(half, group->n_units, group->activation, group->first_source,
                          group->n_sources);
  memcpy(half->weights, network->weights, half->n_weights * sizeof(float));
  return half;
}

/* The code is linear, so its scaling folds into its weights. */
static void standardise(CasNetwork *encoder, const float *codes, int n_rows) {
  int size = encoder->n_outputs;
  g_autofree double *means = g_new0(double, size);
  g_autofree double *squares = g_new0(double, size);
  for (int row = 0; row < n_rows; row++)
    for (int unit = 0; unit < size; unit++, codes++) {
      double change = *codes - means[unit];
      means[unit] += change / (row + 1);
      squares[unit] += change * (*codes - means[unit]);
    }
  for (int unit = 0; unit < size; unit++) {
    float *weights = cas_network_weights_into(encoder, encoder->n_nodes - size + unit);
    double deviation = sqrt(squares[unit] / n_rows);
    weights[0] -= (float)means[unit];
    for (int w = 0; deviation > 0 && w <= encoder->groups[encoder->n_groups - 1].n_sources; w++)
      weights[w] = (float)(weights[w] / deviation);
  }
}

CasNetwork *cas_encoder_train(CasTrainer *trainer) {
  const CasSettings *set = trainer->settings;
  g_autoptr(GArray) sizes = cas_settings_sizes(set, "encoder");
  g_autoptr(CasNetwork) network = new_auto_encoder(trainer, sizes);
  CasPlan plan = {{.loss = CAS_LOSS_SQUARED},
                  {CAS_OPTIMIZER_ADAM, .rate = cas_settings_real(set, "encoder-rate")},
                  .rule = {.max_epochs = cas_settings_int(set, "encoder-epochs")}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  fit->batching = (CasBatching){BATCH_SIZE, cas_random_next(&trainer->random), .fades = TRUE,
                                .checks_every_epoch = TRUE};
  trainer->has_one_phase = TRUE;
  g_auto(CasTrained) result = {0};
  if (!cas_trainer_fit(trainer, fit, FALSE, &result))
    return NULL;

  g_autoptr(CasNetwork) encoder = first_layers(result.network, (int)sizes->len);
  int n_rows = trainer->data->parts[CAS_TRAIN].n_rows;
  g_autofree float *codes = g_new(float, (gsize)n_rows * encoder->n_outputs);
  if (!cas_wide_project(trainer->backend, encoder, CAS_TRAIN, codes, &trainer->error) ||
      trainer->backend->interrupted) {
    cas_trainer_end(trainer, trainer->error ? CAS_OUTCOME_FAILED : CAS_OUTCOME_STOPPED);
    return NULL;
  }
  standardise(encoder, codes, n_rows);
  return g_steal_pointer(&encoder);
}

CasDataset *cas_encoder_apply(const CasNetwork *encoder, CasBackend *backend, GError **error) {
  const CasDataset *data = backend->data;
  const CasRows *parts = data->parts;
  g_autoptr(CasDataset) coded = cas_dataset_new(
      data->task, encoder->n_outputs, data->n_outputs,
      (int[]){parts[CAS_TRAIN].n_rows, parts[CAS_VALIDATION].n_rows, parts[CAS_TEST].n_rows},
      error);
  for (int part = 0; coded && part < CAS_N_PARTS; part++) {
    CasRows *rows = &coded->parts[part];
    memcpy(rows->folds, parts[part].folds, rows->n_rows);
    if (rows->labels)
      memcpy(rows->labels, parts[part].labels, rows->n_rows * sizeof(int));
    else
      memcpy(rows->targets, parts[part].targets, sizeof(float) * rows->n_rows * data->n_outputs);
    if (!cas_wide_project(backend, encoder, part, rows->inputs, error))
      return NULL;
  }
  return g_steal_pointer(&coded);
}
