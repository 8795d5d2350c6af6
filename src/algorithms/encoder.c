/* The decoder mirrors the encoder. The code and the reconstruction are linear, and the layers
 * between are sigmoid. */
#include "algorithms/encoder.h"

#include "algorithms/init.h"
#include "algorithms/resume-state.h"

#include <string.h>

int cas_encoder_code_size(const CasSettings *settings) {
  const CasSizes *layers = &cas_settings_common(settings)->encoder;
  return layers->count > 0 ? layers->sizes[layers->count - 1] : 0;
}

gboolean cas_encoder_check(const CasSettings *settings, int n_inputs, GError **error) {
  return cas_encoder_code_size(settings) < n_inputs ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("An encoder has to compress: its last layer has %d units, and the data has "
                    "only %d inputs."),
                  cas_encoder_code_size(settings), n_inputs);
}

CasNeeds cas_encoder_needs(const CasSettings *settings, const CasDataset *data) {
  const CasSizes *layers = &cas_settings_common(settings)->encoder;
  CasNeeds needs = {.n_fits = 1, .needs_wide = TRUE};
  for (int i = 0, n_sources = data->n_inputs; i < layers->count; n_sources = layers->sizes[i++]) {
    needs.n_units += 2.0 * layers->sizes[i];
    needs.n_weights += 2.0 * (1 + n_sources) * layers->sizes[i];
  }
  for (int part = 0; part < CAS_N_PARTS; part++)
    needs.n_kept += (double)data->parts[part].n_rows * cas_encoder_code_size(settings);
  return needs;
}

CasDataset cas_encoder_task(const CasDataset *data) {
  CasDataset task = {CAS_TASK_REGRESSION, data->n_inputs, .n_outputs = data->n_inputs};
  for (int part = 0; part < CAS_TEST; part++) {
    const CasRows *rows = &data->parts[part];
    task.parts[part] = (CasRows){rows->n_rows, rows->inputs, .targets = rows->inputs};
  }
  return task;
}

static CasNetwork *new_auto_encoder(CasTrainer *trainer, const CasSizes *layers) {
  int depth = layers->count;
  CasNetwork *network = cas_network_new(trainer->data->n_inputs, trainer->data->n_inputs);
  for (int layer = 0; layer < 2 * depth - 1; layer++)
    cas_add_layer(trainer, network, layers->sizes[MIN(layer, 2 * depth - 2 - layer)],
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
  const CasCommonSettings *set = trainer->settings;
  g_autoptr(CasNetwork) network = new_auto_encoder(trainer, &set->encoder);
  CasPlan plan = {{.loss = CAS_LOSS_SQUARED},
                  {CAS_OPTIMIZER_ADAM, .rate = set->encoder_rate},
                  .rule = {.max_epochs = set->encoder_epochs}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  fit->batching = (CasBatching){CAS_ENCODER_BATCH_SIZE, cas_random_next(&trainer->random),
                                .fades = TRUE, .checks_every_epoch = TRUE};
  g_auto(CasTrained) result = {0};
  if (!cas_resume_only_fit(trainer, fit) || !cas_trainer_fit(trainer, fit, FALSE, &result))
    return NULL;

  g_autoptr(CasNetwork) encoder = first_layers(result.network, set->encoder.count);
  int n_rows = trainer->data->parts[CAS_TRAIN].n_rows;
  g_autofree float *codes = g_new(float, (gsize)n_rows * encoder->n_outputs);
  if (!cas_trainer_goes_on_after(trainer, cas_backend_project(trainer->backend, encoder, CAS_TRAIN,
                                                              codes, &trainer->error)))
    return NULL;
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
    rows->starts = g_memdup2(parts[part].starts, rows->n_rows + 1);
    rows->answers = g_memdup2(parts[part].answers, rows->n_rows * sizeof(guint32));
    coded->sequences = data->sequences;
    coded->needs_clear_answers = data->needs_clear_answers;
    if (rows->labels)
      memcpy(rows->labels, parts[part].labels, rows->n_rows * sizeof(int));
    else
      memcpy(rows->targets, parts[part].targets, sizeof(float) * rows->n_rows * data->n_outputs);
    if (cas_backend_project(backend, encoder, part, rows->inputs, error) != CAS_STATUS_DONE)
      return NULL;
  }
  return g_steal_pointer(&coded);
}
