#include "algorithms/init.h"

#include "algorithms/objective.h"

/* A ridge says that rows are few for the inputs. They then leave much of a random start as it is,
 * and it shows as noise on new rows. */
#define RIDGE_RANGE_SHARE 0.05

CasNetwork *cas_first_cascade(CasTrainer *trainer, double range) {
  range *= trainer->settings->ridge > 0 ? RIDGE_RANGE_SHARE : 1;
  CasNetwork *cascade = cas_cascade_new(trainer->data->n_inputs, trainer->data->n_outputs,
                                        cas_choose_output_activation(trainer));
  cas_random_fill(&trainer->random, cascade->weights, cascade->n_weights, range);
  return cascade;
}

CasNetwork *cas_add_block(CasTrainer *trainer, const CasNetwork *cascade, int n_units, int fan_in,
                          CasActivation activation, double incoming, double outgoing) {
  int n_incoming = n_units * fan_in;
  int n_outgoing = n_units * cascade->n_outputs;
  g_autofree float *weights = g_new(float, n_incoming + n_outgoing);
  cas_random_fill(&trainer->random, weights, n_incoming, incoming);
  cas_random_fill(&trainer->random, weights + n_incoming, n_outgoing, outgoing);
  return cas_cascade_grow_block(cascade, n_units, fan_in, activation, weights,
                                weights + n_incoming);
}

/* Glorot's range keeps the sums' spread alike from layer to layer. */
void cas_add_layer(CasTrainer *trainer, CasNetwork *network, int n_units, CasActivation activation,
                   double scale) {
  int first_source = network->n_groups > 0 ? network->groups[network->n_groups - 1].first_node : 0;
  int n_sources = network->n_nodes - first_source;
  int first_weight = network->n_weights;
  cas_network_add_group(network, n_units, activation, first_source, n_sources);
  cas_random_fill(&trainer->random, network->weights + first_weight,
                  network->n_weights - first_weight, scale * sqrt(6.0 / (n_sources + n_units)));
}
