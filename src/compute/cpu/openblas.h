#pragma once

/* OpenBLAS for any number of threads at once, each call on its caller's thread alone, whichever
 * build is installed. There is one for the process, and it stays loaded. */

#include <cblas.h>
#include <glib.h>

typedef struct CasOpenblas CasOpenblas;

typedef struct {
  __typeof__(cblas_sgemm) *sgemm;
  __typeof__(cblas_sgemv) *sgemv;
} CasBlasCalls;

/* Loads it when first asked, since that starts threads which small jobs have no use for. */
CasOpenblas *cas_openblas_get(GError **error);

/* The processor that it has chosen its kernels for. */
const char *cas_openblas_core(const CasOpenblas *library);

/* The functions are this thread's to call until it leaves. Entering may wait. */
const CasBlasCalls *cas_openblas_enter(CasOpenblas *library);
void cas_openblas_leave(CasOpenblas *library, const CasBlasCalls *calls);

/* The bytes that it will reserve for so many callers, given the size of a thread's stack. */
double cas_openblas_address_space(int n_callers, double stack_bytes);
