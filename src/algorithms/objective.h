#pragma once

/* What the common settings ask a fit to minimise, and how. */

#include "algorithms/trainer.h"

/* Fahlman's criterion: an output is right when it is within 0.4 of its target. */
#define CAS_TOLERANCE 0.4f
#define CAS_FAHLMAN_FLAT_SPOT 0.1f

/* A flat spot applies only to sigmoid outputs. */
CasObjective cas_choose_objective(const CasTrainer *trainer, float output_flat_spot);
CasActivation cas_choose_output_activation(const CasTrainer *trainer);

/* A rate that multiplies the gradient is divided by the training rows and by `fan_in`. */
CasOptimizer cas_choose_optimizer(CasTrainer *trainer, float rate, int fan_in, float decay);

/* A fit with the settings' ridge, lasso and mini-batches. */
CasFit *cas_new_usual_fit(CasTrainer *trainer, const CasNetwork *network, int frozen_groups,
                          const CasPlan *plan);

/* Gives the fit mini-batches if the settings ask for them. */
void cas_choose_batching(CasTrainer *trainer, CasFit *fit);
