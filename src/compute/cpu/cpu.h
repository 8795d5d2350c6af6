#pragma once

/* The narrow backend on the CPU: forward and backward passes fused over blocks of rows. */

#include "compute/backend.h"
#include "compute/cpu/passes.h"

/* The instruction sets that this processor runs, fastest first, from any that
 * CASCADE_LAB_INSTRUCTIONS names on; NULL past the last. */
const CasPasses *cas_cpu_instruction_set(int index);

/* Such as "CPU (AVX2)". */
char *cas_cpu_name(const CasPasses *passes);

/* `threads` of 0 means one a processor. */
CasBackend *cas_cpu_backend_new(const CasDataset *data, const CasPasses *passes, int threads);

/* The bytes that the backend allocates. Lowers `threads` to the number that it will use. */
double cas_cpu_memory(const CasDataset *data, const CasWorkSize *size, int *threads);
