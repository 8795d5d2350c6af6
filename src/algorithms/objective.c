#include "algorithms/objective.h"

#include "network/answers.h"

static CasOutputs outputs_of(const CasTrainer *trainer) {
  return trainer->data->task == CAS_TASK_REGRESSION ? CAS_OUTPUTS_LINEAR
                                                    : trainer->settings->outputs;
}

CasObjective cas_choose_objective(const CasTrainer *trainer, float output_flat_spot) {
  static const CasLoss losses[] = {[CAS_OUTPUTS_SOFTMAX] = CAS_LOSS_CROSS_ENTROPY,
                                   [CAS_OUTPUTS_SIGMOID] = CAS_LOSS_SQUARED,
                                   [CAS_OUTPUTS_SIGMOID_LOG] = CAS_LOSS_LOG_DIFFERENCE,
                                   [CAS_OUTPUTS_LINEAR] = CAS_LOSS_SQUARED};
  CasOutputs outputs = outputs_of(trainer);
  gboolean squashes = outputs == CAS_OUTPUTS_SIGMOID || outputs == CAS_OUTPUTS_SIGMOID_LOG;
  return (CasObjective){losses[outputs], squashes ? output_flat_spot : 0,
                        .tolerance = CAS_TOLERANCE};
}

/* The papers' sigmoid in +-0.5 with targets of +-0.5 is the logistic with targets of 0 and 1. */
CasActivation cas_choose_output_activation(const CasTrainer *trainer) {
  if (outputs_of(trainer) == CAS_OUTPUTS_LINEAR)
    return CAS_ACTIVATION_LINEAR;
  return outputs_of(trainer) == CAS_OUTPUTS_SOFTMAX && trainer->data->n_outputs > 1
             ? CAS_ACTIVATION_SOFTMAX
             : CAS_ACTIVATION_LOGISTIC;
}

CasOptimizer cas_choose_optimizer(CasTrainer *trainer, float rate, int fan_in, float decay) {
  CasOptimizer chosen = {trainer->settings->optimizer, rate, .decay = decay};
  if (chosen.kind == CAS_OPTIMIZER_QUICKPROP || chosen.kind == CAS_OPTIMIZER_SGD)
    chosen.rate /= (float)cas_count_scored_rows(trainer->data, CAS_TRAIN) * (float)fan_in;
  if (chosen.kind == CAS_OPTIMIZER_SARPROP)
    chosen.seed = (unsigned)cas_random_next(&trainer->random);
  return chosen;
}

void cas_choose_batching(CasTrainer *trainer, CasFit *fit) {
  const CasCommonSettings *set = trainer->settings;
  if (set->batch_size == 0)
    return;
  fit->batching = (CasBatching){set->batch_size, cas_random_next(&trainer->random), set->fades,
                                .checks_every_epoch = set->stops_early};
  fit->plan.rule.max_loss = CAS_MAX_LOSS_GROWTH;
}

/* The ridge and the lasso are for the weights from the inputs. The others keep the plan's decay. */
static void penalise_inputs(CasFit *fit, float ridge, float lasso) {
  const CasNetwork *network = fit->network;
  CasOptimizer *optimizer = &fit->plan.optimizer;
  float elsewhere = optimizer->decay > 0 ? optimizer->decay / (optimizer->decay + ridge) : 0;
  optimizer->decay += ridge;
  optimizer->sparsity = lasso;
  float *factor = fit->penalties = g_new(float, network->n_weights);
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    *factor++ = elsewhere;
    for (int s = 0; s < group->n_sources; s++)
      *factor++ = cas_network_source(network, group, node, s) < network->n_inputs ? 1 : elsewhere;
    if (group->memory == CAS_MEMORY_LOOP)
      *factor++ = elsewhere;
  }
}

CasFit *cas_new_usual_fit(CasTrainer *trainer, const CasNetwork *network, int frozen_groups,
                          const CasPlan *plan) {
  const CasCommonSettings *set = trainer->settings;
  CasFit *fit = cas_fit_new(network, frozen_groups, plan);
  cas_choose_batching(trainer, fit);
  if (set->ridge > 0 || set->lasso > 0)
    penalise_inputs(fit, set->ridge, set->lasso);
  return fit;
}
