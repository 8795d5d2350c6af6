#pragma once

/* Refuses a job that cannot fit before it starts, since running out midway ends the program. */

#include "core/dataset.h"
#include "core/settings.h"

/* Roughly the bytes that training takes on top of the data, for completed settings. */
double cas_memory_for_training(const CasSettings *settings, const CasDataset *data);

/* The same for training the encoder and holding the codes. */
double cas_memory_for_encoder(const CasSettings *settings, const CasDataset *data);

/* Fails, giving the size needed, if that many further bytes cannot be had. */
gboolean cas_memory_check(double needed, GError **error);
