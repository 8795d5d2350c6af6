#include "algorithms/shared.h"

#include "network/cascade.h"

typedef enum { OUTPUTS_SOFTMAX, OUTPUTS_SIGMOID, OUTPUTS_SIGMOID_LOG, OUTPUTS_LINEAR } Outputs;

const char *const cas_scaling_choices[] = {"standard", "none", NULL};
const char *const cas_outputs_choices[] = {"softmax", "sigmoid", "sigmoid-log", "linear", NULL};
const char *const cas_hidden_activation_choices[] = {"sigmoid", "gaussian", "softsign", "logistic",
                                                     NULL};
const char *const cas_optimizer_choices[] = {"rprop", "quickprop", "sarprop", "sgd", "adam", NULL};

static Outputs outputs_of(const CasTrainer *trainer) {
  if (trainer->data->task == CAS_TASK_REGRESSION)
    return OUTPUTS_LINEAR;
  return cas_settings_has(trainer->settings, "outputs")
             ? cas_settings_int(trainer->settings, "outputs")
         : cas_settings_has(trainer->settings, "goal") ? OUTPUTS_SOFTMAX
                                                       : OUTPUTS_SIGMOID;
}

CasObjective cas_choose_objective(const CasTrainer *trainer, float output_flat_spot) {
  switch (outputs_of(trainer)) {
  case OUTPUTS_SOFTMAX:
    return (CasObjective){CAS_LOSS_CROSS_ENTROPY, .tolerance = CAS_TOLERANCE};
  case OUTPUTS_SIGMOID:
    return (CasObjective){CAS_LOSS_SQUARED, output_flat_spot, .tolerance = CAS_TOLERANCE};
  case OUTPUTS_SIGMOID_LOG:
    return (CasObjective){CAS_LOSS_LOG_DIFFERENCE, output_flat_spot, .tolerance = CAS_TOLERANCE};
  default:
    return (CasObjective){CAS_LOSS_SQUARED, .tolerance = CAS_TOLERANCE};
  }
}

/* The papers' sigmoid in +-0.5 with targets of +-0.5 is the logistic with targets of 0 and 1. */
CasActivation cas_choose_output_activation(const CasTrainer *trainer) {
  if (outputs_of(trainer) == OUTPUTS_LINEAR)
    return CAS_ACTIVATION_LINEAR;
  return outputs_of(trainer) == OUTPUTS_SOFTMAX && trainer->data->n_outputs > 1
             ? CAS_ACTIVATION_SOFTMAX
             : CAS_ACTIVATION_LOGISTIC;
}

CasNetwork *cas_first_cascade(CasTrainer *trainer, double range) {
  CasNetwork *cascade = cas_cascade_new(trainer->data->n_inputs, trainer->data->n_outputs,
                                        cas_choose_output_activation(trainer));
  cas_random_fill(&trainer->random, cascade->weights, cascade->n_weights, range);
  return cascade;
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

CasOptimizer cas_choose_optimizer(CasTrainer *trainer, const char *rate_key, int fan_in) {
  CasOptimizer chosen = {cas_settings_int(trainer->settings, "optimizer"),
                         .rate = cas_settings_real(trainer->settings, rate_key)};
  if (chosen.kind == CAS_OPTIMIZER_QUICKPROP || chosen.kind == CAS_OPTIMIZER_SGD)
    chosen.rate /= (float)trainer->data->parts[CAS_TRAIN].n_rows * (float)fan_in;
  if (chosen.kind == CAS_OPTIMIZER_SARPROP)
    chosen.seed = (unsigned)cas_random_next(&trainer->random);
  return chosen;
}

void cas_complete_rate(CasSettings *settings, const char *rate_key) {
  static const double usual[] = {[CAS_OPTIMIZER_RPROP] = 0.05,
                                 [CAS_OPTIMIZER_QUICKPROP] = 0.35,
                                 [CAS_OPTIMIZER_SARPROP] = 0.05,
                                 [CAS_OPTIMIZER_SGD] = 0.1,
                                 [CAS_OPTIMIZER_ADAM] = 0.01};
  cas_settings_fill_in(settings, rate_key, usual[cas_settings_int(settings, "optimizer")]);
}

void cas_complete_learning_rate(CasSettings *settings, const CasDataset *data) {
  /* On squared error, descent is stable below 2 over the inputs' largest eigenvalue. */
  gboolean unbounded =
      data->task == CAS_TASK_REGRESSION || cas_settings_is(settings, "outputs", "linear");
  if (cas_uses_batches(settings) && cas_settings_is(settings, "optimizer", "sgd"))
    cas_settings_fill_in(settings, "learning-rate",
                         unbounded ? MIN(0.01, 1.0 / data->n_inputs) : 0.01);
  /* Adam moves every weight by about its rate, so its noise grows with the inputs and the batches.
   * Hidden layers need, and bear, more than outputs alone. */
  if (cas_uses_batches(settings) && cas_settings_is(settings, "optimizer", "adam")) {
    double n_batches =
        ceil((double)data->parts[CAS_TRAIN].n_rows / cas_settings_int(settings, "batch-size"));
    double reach = cas_settings_has(settings, "hidden") ? 1 : 0.3;
    cas_settings_fill_in(settings, "learning-rate",
                         MIN(reach / sqrt(n_batches * data->n_inputs), 0.03));
  }
  cas_complete_rate(settings, "learning-rate");
}
