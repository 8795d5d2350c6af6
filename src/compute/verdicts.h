#pragma once

/* What came of checking each device against the CPU, kept in the user's cache. A verdict holds for
 * one version of the driver and of this program; a bad one holds for an hour, since the device
 * may only have been busy. */

#include "compute/devices.h"

typedef enum {
  CAS_VERDICT_IF_KNOWN,
  CAS_VERDICT_CHECK_IF_UNKNOWN,
  CAS_VERDICT_CHECK_AGAIN,
} CasVerdictWish;

/* Gives the device its rejection if it fails the check, and returns whether it has none. */
gboolean cas_verdict_apply(CasDevice *device, CasPath path, CasVerdictWish wish);
