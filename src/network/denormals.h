#pragma once

/* Saturated units make denormal numbers, which many x86 processors take 100 times longer over. */

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Returns the mode to restore. */
static inline unsigned cas_flush_denormals(void) {
#ifdef __x86_64__
  unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | 0x8040);
  return mode;
#else
  return 0;
#endif
}

static inline void cas_restore_denormals(__attribute__((unused)) unsigned mode) {
#ifdef __x86_64__
  _mm_setcsr(mode);
#endif
}
