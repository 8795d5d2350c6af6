/* The forward pass for figures, predictions and final scores. Training has its own, in compute/. */
#include "network/denormals.h"
#include "network/forward.h"

CasIsa cas_widest_isa(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2"))
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? CAS_ISA_AVX512
                                                                                   : CAS_ISA_AVX2;
#endif
  return CAS_ISA_BASELINE;
}

CasForward *cas_forward_for(G_GNUC_UNUSED CasIsa isa) {
#ifdef __x86_64__
  if (isa != CAS_ISA_BASELINE)
    return isa == CAS_ISA_AVX512 ? cas_forward_avx512 : cas_forward_avx2;
#endif
  return cas_forward_baseline;
}

void cas_network_predict_steps(const CasNetwork *network, const float *inputs, const guint8 *starts,
                               int n_rows, float *outputs) {
  unsigned mode = cas_flush_denormals();
  cas_forward_for(cas_widest_isa())(network, inputs, starts, n_rows, outputs);
  cas_restore_denormals(mode);
}

void cas_network_predict(const CasNetwork *network, const float *inputs, int n_rows,
                         float *outputs) {
  cas_network_predict_steps(network, inputs, NULL, n_rows, outputs);
}
