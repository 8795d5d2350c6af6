/* Simulated annealing of the weights. This file is both C and OpenCL C.
 *
 * A pass measures a proposal. Each weight's `step` holds its value in the accepted state, and the
 * phase's `reference` holds that state's training loss. The last proposal is the accepted state
 * itself. Random numbers are a hash of seed, epoch and weight, so no work-item needs a state. */
#ifndef CAS_ANNEALING_H
#define CAS_ANNEALING_H

#ifndef __OPENCL_VERSION__
#include "kernels/stopping.h"
#endif

#define CAS_TEMPERATURES 5
#define CAS_FIRST_TEMPERATURE 0.01f /* as a share of the first loss */
#define CAS_COOLING 0.3f
#define CAS_WEIGHTS_A_MOVE 3.0f /* on average */

/* Metropolis's rule, for the proposal of `epoch`. Returns CAS_DO_ACCEPT or 0. */
static inline int cas_judge_move(CasPhase *phase, CasPlan plan, int epoch, float loss) {
  int level = epoch * CAS_TEMPERATURES / plan.rule.max_epochs;
  float temperature = CAS_FIRST_TEMPERATURE * phase->first_loss * powf(CAS_COOLING, (float)level);
  float chance = cas_hashed_unit(plan.optimizer.seed, epoch, -1);
  if (epoch > 0 && loss > phase->reference &&
      chance >= expf((phase->reference - loss) / temperature))
    return 0;
  phase->reference = loss;
  return CAS_DO_ACCEPT;
}

/* Settles the proposal of `epoch` for one of `count` weights, and makes the next. */
static inline void cas_anneal_weight(CasOptimizer optimizer, CasStopRule rule, int epoch,
                                     int actions, int count, CasWeight *weight) {
  if (actions & CAS_DO_ACCEPT)
    weight->step = weight->value;
  float pick = cas_hashed_unit(optimizer.seed, epoch, 2 * weight->index) * (float)count;
  float move = 2 * cas_hashed_unit(optimizer.seed, epoch, 2 * weight->index + 1) - 1;
  int moves = pick < CAS_WEIGHTS_A_MOVE && epoch + 1 < rule.max_epochs;
  weight->value = weight->step + (moves ? optimizer.rate * move : 0.0f);
}

#endif
