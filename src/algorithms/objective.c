#include "algorithms/objective.h"

static CasOutputs outputs_of(const CasTrainer *trainer) {
  return trainer->data->task == CAS_TASK_REGRESSION ? CAS_OUTPUTS_LINEAR : trainer->settings->outputs;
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
    chosen.rate /= (float)trainer->data->parts[CAS_TRAIN].n_rows * (float)fan_in;
  if (chosen.kind == CAS_OPTIMIZER_SARPROP)
    chosen.seed = (unsigned)cas_random_next(&trainer->random);
  return chosen;
}

void cas_choose_batching(CasTrainer *trainer, CasFit *fit) {
  const CasCommonSettings *set = trainer->settings;
  if (set->batch_size > 0)
    fit->batching = (CasBatching){set->batch_size, cas_random_next(&trainer->random), set->fades,
                                  .checks_every_epoch = set->stops_early};
}
