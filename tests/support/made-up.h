#pragma once

/* Generated tables of any size, whose right answers are known. */

#include "tests/support/support.h"

typedef enum {
  CAS_MADE_UP_LINE,    /* the sum of the first two inputs, with a little noise */
  CAS_MADE_UP_CURVE,   /* a slope, a wave, a product and a kink in the first four */
  CAS_MADE_UP_SPECTRA, /* all inputs follow one factor, and so does the target */
  CAS_MADE_UP_SHIFTED, /* two classes, apart by 1 in a tenth of the inputs */
  CAS_MADE_UP_NOISE,   /* a number that has nothing to do with the inputs */
  CAS_MADE_UP_LOTTERY, /* the same with two classes */
} CasMadeUp;

/* The inputs are about normal, with deviation 1. */
CasProblem *cas_test_made_up(CasMadeUp kind, int n_rows, int n_inputs, guint64 seed);
