#pragma once

#include "compute/cpu/rows.h"
#include "compute/matrix-device.h"

#define CAS_BLAS_CHUNK_ROWS 256
#define CAS_BLAS_MAX_THREADS 16

/* OpenBLAS under a team of threads; `threads` of 0 means one a processor. Work is cut up by its
 * shape alone, so the number of threads changes no result. */
CasMatrixDevice *cas_blas_device_new(const CasRowLoops *loops, int threads, GError **error);
