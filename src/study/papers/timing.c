#include "study/papers/timing.h"

#include "core/random.h"

#define WEIGHT_RANGE 0.02
#define RATE 0.01f

CasFit *cas_timing_prepare(CasBackend *backend, CasTimedCascade cascade, GError **error) {
  const CasDataset *data = backend->data;
  g_autoptr(CasNetwork) network = cas_network_new(data->n_inputs, data->n_outputs);
  for (int unit = 0; unit < cascade.hidden_units; unit++)
    cas_network_add_group(network, 1, CAS_ACTIVATION_LOGISTIC, 0, network->n_nodes);
  cas_network_add_group(network, data->n_outputs,
                        data->n_outputs > 1 ? CAS_ACTIVATION_SOFTMAX : CAS_ACTIVATION_LOGISTIC, 0,
                        network->n_nodes);
  CasRandom random = cas_random_new(1, CAS_STREAM_TRAINING);
  cas_random_fill(&random, network->weights, network->n_weights, WEIGHT_RANGE);

  CasPlan plan = {{.loss = CAS_LOSS_CROSS_ENTROPY},
                  {CAS_OPTIMIZER_SGD, .rate = RATE / (float)data->parts[CAS_TRAIN].n_rows},
                  .rule = {.max_epochs = 0}};
  int frozen_groups = cascade.frozen ? cascade.hidden_units : 0;
  /* A pass that only measures fills the cache, and has the driver compile what it needs. */
  g_autoptr(CasFit) warming = cas_fit_new(network, frozen_groups, &plan);
  if (!cas_backend_fit(backend, &warming, 1, 1, error))
    return NULL;
  plan.rule.max_epochs = G_MAXINT;
  CasFit *fit = cas_fit_new(network, frozen_groups, &plan);
  fit->batching = (CasBatching){cascade.batch_size, .is_unchecked = TRUE};
  fit->is_left_alone = TRUE;
  return fit;
}

double cas_timing_run(CasBackend *backend, CasFit *fit, int epochs, GError **error) {
  gint64 start = g_get_monotonic_time();
  if (!cas_backend_fit(backend, &fit, 1, epochs, error))
    return NAN;
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}
