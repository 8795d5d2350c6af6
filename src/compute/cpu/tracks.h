#pragma once

/* The general path's device on the CPU. It cuts the rows into slices of whole sequences, whatever
 * the number of threads, so that those change no result. */

#include "compute/cpu/passes.h"

/* `threads` of 0 means one a processor. */
CasColumnDevice *cas_tracks_device_new(const CasDataset *data, const CasPasses *passes,
                                       int threads);

/* The bytes that it allocates. Lowers `threads` to the number that it will use. */
double cas_tracks_memory(const CasDataset *data, const CasWorkSize *size, int *threads);
