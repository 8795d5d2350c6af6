#pragma once

/* Soft steps: units that each watch one input cross one of its quantiles. A weighted sum of an
 * input's steps can follow any curve in it, and outliers move them no further than other rows. */

#include "core/dataset.h"
#include "network/cascade.h"

/* The most that there can be for this many inputs. */
int cas_steps_limit(int n_inputs);

/* A cascade whose first group is the steps, with all other weights zero. NULL if no input has
 * enough different values on the training rows. */
CasNetwork *cas_steps_cascade_new(const CasDataset *data, CasActivation output_activation);
