#pragma once

#include "algorithms/trainer.h"

/* EPNet's run, from the first population to the final training. */
void cas_evolve(CasTrainer *trainer);
