#pragma once

/* The figure "states" shows one of the sequences that a run keeps. A scene's `part` counts them
 * from 0: the test sequences, then the validation ones, then the training ones. */

#include "figures/scene.h"

int cas_count_shown_sequences(const CasSetup *setup);

/* Such as "Test sequence “12”". */
char *cas_describe_shown_sequence(const CasSetup *setup, int part);

/* The `part` of the first one with that name, or -1. */
int cas_find_shown_sequence(const CasSetup *setup, const char *name);
