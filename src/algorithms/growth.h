#pragma once

/* When a growing network is large enough. */

#include "algorithms/trainer.h"

/* Offers a finished size, and ends the run if it solves the task, if it has `max-hidden` units, or
 * if `unit-patience` sizes in a row have brought no gain. Returns whether the run goes on. */
gboolean cas_trainer_size_trained(CasTrainer *trainer, const CasTrained *size);
