#pragma once

#include "compute/backend.h"

/* How a runner stands at one moment. */
typedef struct {
  guint version; /* changes whenever the run does */
  gboolean paused;
  gboolean done;
  gboolean resumed;         /* from a checkpoint */
  int checkpoints;          /* written so far */
  CasDeviceTraffic traffic; /* once done */
} CasRunnerState;
