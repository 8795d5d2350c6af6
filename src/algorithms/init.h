#pragma once

/* First weights, drawn from the trainer's random stream. */

#include "algorithms/trainer.h"

/* A cascade with no hidden unit and weights uniform in +-range, or far less under a ridge. */
CasNetwork *cas_first_cascade(CasTrainer *trainer, double range);

/* The cascade with one more block of units, which the first fan_in - 1 nodes feed. Weights into it
 * are uniform in +-incoming, and those from it in +-outgoing. */
CasNetwork *cas_add_block(CasTrainer *trainer, const CasNetwork *cascade, int n_units, int fan_in,
                          CasActivation activation, double incoming, double outgoing);

/* Appends a layer that is fed by the last one, with weights in `scale` times Glorot's range. */
void cas_add_layer(CasTrainer *trainer, CasNetwork *network, int n_units, CasActivation activation,
                   double scale);
