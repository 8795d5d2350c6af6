#pragma once

#include "devices/device.h"

/* A backend that works on `first`, which it takes, until that fails, and from then on on the CPU.
 * Fits and pools hold all of their own state, so the call that failed is simply made again. The
 * backend then takes the CPU's id, and has a notice. */
CasBackend *cas_failsafe_backend_new(CasBackend *first, CasPath path, int threads);
