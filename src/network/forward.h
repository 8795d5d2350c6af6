#pragma once

/* The forward pass behind cas_network_predict(). forward.c is built once an instruction set. */

#include "network/network.h"

typedef enum { CAS_ISA_BASELINE, CAS_ISA_AVX2, CAS_ISA_AVX512 } CasIsa;

/* This processor has that one, and all before it. */
CasIsa cas_widest_isa(void);

typedef void CasForward(const CasNetwork *network, const float *inputs, const guint8 *starts,
                        int n_rows, float *outputs);

CasForward cas_forward_baseline, cas_forward_avx2, cas_forward_avx512;

CasForward *cas_forward_for(CasIsa isa);
