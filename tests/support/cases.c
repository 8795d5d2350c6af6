#include "tests/support/cases.h"

#include "core/random.h"
#include "network/cascade.h"

static const CasCase cases[] = {
    {{2, 0, 0},
     1,
     0,
     1,
     CAS_ACTIVATION_SIGMOID,
     CAS_ACTIVATION_LINEAR,
     {CAS_LOSS_SQUARED, 0, 0, .tolerance = 0.4f},
     FALSE},
    {{7, 3, 1},
     3,
     2,
     1,
     CAS_ACTIVATION_GAUSSIAN,
     CAS_ACTIVATION_LOGISTIC,
     {CAS_LOSS_CROSS_ENTROPY, 0, 0, .tolerance = 0.4f},
     FALSE},
    {{93, 7, 33},
     7,
     3,
     3,
     CAS_ACTIVATION_SIGMOID,
     CAS_ACTIVATION_LOGISTIC,
     {CAS_LOSS_LOG_DIFFERENCE, 0.01f, 0.02f, .tolerance = 0.4f},
     FALSE},
    {{257, 65, 0},
     5,
     1,
     2,
     CAS_ACTIVATION_SOFTSIGN,
     CAS_ACTIVATION_LOGISTIC,
     {CAS_LOSS_SQUARED, 0.1f, 0, .tolerance = 0.4f},
     FALSE},
    {{131, 0, 9},
     2,
     5,
     4,
     CAS_ACTIVATION_SIGMOID,
     CAS_ACTIVATION_SOFTMAX,
     {CAS_LOSS_CROSS_ENTROPY, 0, 0, .tolerance = 0.4f},
     TRUE},
    {{513, 129, 127},
     93,
     11,
     7,
     CAS_ACTIVATION_SIGMOID,
     CAS_ACTIVATION_SOFTMAX,
     {CAS_LOSS_CROSS_ENTROPY, 0, 0, .tolerance = 0.4f},
     FALSE},
    {{4099, 2049, 5},
     13,
     4,
     2,
     CAS_ACTIVATION_SOFTSIGN,
     CAS_ACTIVATION_LINEAR,
     {CAS_LOSS_SQUARED, 0, 0, .tolerance = 0.4f},
     FALSE},
};

const CasCase *cas_case_at(int index) {
  return index < (int)G_N_ELEMENTS(cases) ? &cases[index] : NULL;
}

CasDataset *cas_case_data(const CasCase *shape) {
  CasTask task =
      shape->output == CAS_ACTIVATION_LINEAR ? CAS_TASK_REGRESSION : CAS_TASK_CLASSIFICATION;
  CasDataset *data = cas_dataset_new(task, shape->n_inputs, shape->n_outputs, shape->n_rows, NULL);
  CasRandom random = cas_random_new(shape->n_inputs, CAS_STREAM_SAMPLE);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasRows *rows = &data->parts[part];
    cas_random_fill(&random, rows->inputs, rows->n_rows * shape->n_inputs, 1);
    if (rows->targets)
      cas_random_fill(&random, rows->targets, rows->n_rows * shape->n_outputs, 1);
    for (int row = 0; rows->labels && row < rows->n_rows; row++)
      rows->labels[row] = cas_random_below(&random, MAX(shape->n_outputs, 2));
  }
  return data;
}

static CasNetwork *build(const CasCase *shape, gboolean layered) {
  CasNetwork *network = cas_network_new(shape->n_inputs, shape->n_outputs);
  int first_source = 0;
  for (int step = 0; step < (layered ? 2 : shape->n_hidden); step++) {
    int first_node = network->n_nodes;
    cas_network_add_group(network, layered ? shape->n_hidden : 1, shape->hidden, first_source,
                          first_node - first_source);
    first_source = layered ? first_node : 0;
  }
  cas_network_add_group(network, shape->n_outputs, shape->output, first_source,
                        network->n_nodes - first_source);
  CasRandom random = cas_random_new(shape->n_inputs, CAS_STREAM_TRAINING);
  cas_random_fill(&random, network->weights, network->n_weights, 1.5 / sqrt(shape->n_inputs));
  return network;
}

CasNetwork *cas_case_network(const CasCase *shape) {
  return build(shape, shape->layered);
}

CasPool *cas_case_pool(const CasCase *shape, const CasPlan *plan) {
  g_autoptr(CasNetwork) cascade = build(shape, FALSE);
  CasPool *pool = cas_pool_new(cascade, 3, cas_cascade_fan_in(cascade), shape->hidden, plan);
  CasRandom random = cas_random_new(shape->n_outputs, CAS_STREAM_TRAINING);
  cas_random_fill(&random, pool->weights, pool->n_candidates * pool->fan_in,
                  1.5 / sqrt(pool->fan_in));
  return pool;
}
