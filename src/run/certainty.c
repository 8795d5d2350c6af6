#include "run/certainty.h"

CasCertainty cas_certainty_copy(const CasCertainty *certainty) {
  if (certainty->intervals)
    cas_intervals_ref(certainty->intervals);
  for (int part = 0; part < CAS_N_PARTS; part++)
    if (certainty->bins[part])
      g_array_ref(certainty->bins[part]);
  if (certainty->unlearnt_bins)
    g_array_ref(certainty->unlearnt_bins);
  return *certainty;
}

void cas_certainty_clear(CasCertainty *certainty) {
  g_clear_pointer(&certainty->intervals, cas_intervals_unref);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_clear_pointer(&certainty->bins[part], g_array_unref);
  g_clear_pointer(&certainty->unlearnt_bins, g_array_unref);
}
