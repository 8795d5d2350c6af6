#pragma once

/* A step is a sigmoid unit that watches one input cross a threshold. A network's steps are its
 * first hidden units. */

#include "network/network.h"

typedef struct {
  int input;
  double threshold; /* as encoded */
  gboolean rises;   /* it is on above the threshold */
} CasStep;

/* 0 for a network without weights. */
int cas_count_steps(const CasNetwork *network);

CasStep cas_step_at(const CasNetwork *network, int node);
