#pragma once

/* A driver is first met in a child process with a time limit, so that one that crashes or hangs
 * costs only that child. The child is "cascade-lab-cli probe". */

#include "devices/device.h"

#define CAS_PROBE_COMMAND "probe"

/* Appends the OpenCL devices (CasDevice), or says why there are none. The drivers are asked once in
 * the life of a process. */
gboolean cas_probe_list(GPtrArray *devices, GError **error);

/* Has a child make cas_device_compare() on the tuning's shape and, if it `times`, cas_time_shape().
 * Returns what that did, or 1. If the shape is unfit it returns 0, and the error is a clause that
 * can follow a colon, CAS_ERROR_DRIVER if it hung, or else CAS_ERROR_STOPPED. The watcher hears of
 * `activity`. */
double cas_probe_try(const CasDevice *device, CasPath path, CasClTuning *tuning, gboolean times,
                     const CasDeviceWatcher *watcher, const char *activity, GError **error);

/* The child's side. It gets the arguments after the command, and does not return. */
G_NORETURN void cas_probe_serve(char **arguments);
