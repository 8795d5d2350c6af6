#pragma once

/* Shares the change in an output between two rows among their inputs in one backward pass, where
 * Shapley values would take a forward pass for each input. Each unit passes its share back along
 * the straight line through its two states. This is the rescale rule of DeepLIFT (Shrikumar et al.,
 * 2017). It adds up, and equals the Shapley values where no unit mixes inputs and bends. */

#include "model/model.h"

/* The state of each node for one row. Free it with g_free(). */
typedef struct {
  double sum;
  float value;
} CasNodeState;

CasNodeState *cas_trace(const CasNetwork *network, const float *inputs);

/* Adds to `shares`, one an input of the model. */
void cas_add_secant_shares(const CasModel *model, const CasNodeState *from, const CasNodeState *to,
                           int output, double *shares);
