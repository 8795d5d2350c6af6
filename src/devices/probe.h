#pragma once

/* A driver is first met in a child process with a time limit, so that one that crashes or hangs
 * costs only that child. The child is "cascade-lab-cli probe". */

#include "devices/device.h"

#define CAS_PROBE_COMMAND "probe"

/* Appends the OpenCL devices (CasDevice), or says why there are none. The drivers are asked once in
 * the life of a process. */
gboolean cas_probe_list(GPtrArray *devices, GError **error);

/* Has a child make cas_device_compare(). Returns why the device is unfit, or NULL. */
char *cas_probe_check(const CasDevice *device, CasPath path);

/* The child's side. It gets the arguments after the command, and does not return. */
G_NORETURN void cas_probe_serve(char **arguments);
