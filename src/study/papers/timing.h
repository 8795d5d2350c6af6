#pragma once

#include "compute/backend.h"

/* What to time: mini-batch descent on a softmax cascade. The time does not depend on the weights'
 * values, so they are random. */
typedef struct {
  int hidden_units;
  gboolean frozen; /* otherwise backpropagation goes through all units */
  int batch_size;
} CasTimedCascade;

/* A fit that never ends and has had its units cached, on a wide backend. NULL on failure. */
CasFit *cas_timing_prepare(CasBackend *backend, CasTimedCascade cascade, GError **error);

/* The seconds that the next epochs take; NaN on failure. */
double cas_timing_run(CasBackend *backend, CasFit *fit, int epochs, GError **error);
