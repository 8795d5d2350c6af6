#pragma once

/* Refuses a job that cannot fit before it starts, since running out midway ends the program. */

#include "core/dataset.h"
#include "core/settings.h"

/* Roughly the bytes that training takes on top of the data, for completed settings. */
double cas_memory_for_training(const CasSettings *settings, const CasDataset *data);

/* The same for training the encoder and holding the codes. */
double cas_memory_for_encoder(const CasSettings *settings, const CasDataset *data);

/* What can be had without swapping, within any limit on the process or its control group. */
double cas_memory_available(void);

gboolean cas_memory_check(double needed, double available, GError **error);
