#pragma once

#include "compute/matrix-device.h"

/* OpenBLAS under a team of threads; `threads` of 0 means one a processor. Work is cut up by its
 * shape alone, so the number of threads changes no result. */
CasMatrixDevice *cas_blas_device_new(int threads, GError **error);
