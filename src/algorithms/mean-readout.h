#pragma once

/* Cascor's steps for outputs that read each node's mean over a sequence. */

#include "algorithms/cascor.h"

extern const CasCascorSteps cas_mean_readout_steps;
