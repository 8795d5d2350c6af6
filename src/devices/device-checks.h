#pragma once

/* What came of checking and tuning each device, kept in the user's cache. A result holds for
 * one version of the driver and of this program; a bad one holds for an hour, since the device
 * may only have been busy. */

#include "devices/device.h"

typedef enum {
  CAS_CHECK_NEVER, /* go by a kept result, if there is one */
  CAS_CHECK_IF_UNKNOWN,
  CAS_CHECK_AGAIN,
} CasCheckPolicy;

/* Gives the device its tuning, or its rejection if it fails the check, and returns whether it has
 * none. A check that the watcher stops is not kept, and sets the error. `watcher` may be NULL. Any
 * thread may call this. */
gboolean cas_device_passes_check(CasDevice *device, CasPath path, CasCheckPolicy policy,
                                 const CasDeviceWatcher *watcher, GError **error);
