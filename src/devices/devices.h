#pragma once

/* Listing the devices, and choosing and opening one that has passed its check. */

#include "devices/device.h"

/* CasDevice: the CPU, then the OpenCL devices. If there are none of those, `opencl_error` says
 * why. The drivers are loaded in a child process, which can take seconds. */
GPtrArray *cas_devices_list(GError **opencl_error);

/* Checks and tunes those of the list: `again`, or only where that has not been done. Fails if the
 * watcher, which may be NULL, stops it. */
gboolean cas_devices_check(GPtrArray *devices, gboolean again, const CasDeviceWatcher *watcher,
                           GError **error);

/* What to do about a GPU that is not in the list; NULL if there is none. */
char *cas_devices_advice(const GPtrArray *devices);

/* Whether `id` is auto, cpu, opencl or opencl:N. Loads no driver. */
gboolean cas_device_id_check(const char *id, GError **error);

/* What the user wants auto to take untimed; NULL if there is no such wish. */
const char *cas_device_preferred(void);

/* The checked OpenCL devices that `id` stands for: the one that it names, or for auto each usable
 * GPU, where `error` may be set besides. The job needs only its path and its watcher. */
GPtrArray *cas_devices_meant_by(const char *id, const CasDeviceJob *job, GError **error);

/* Loads the data onto the named device, or fails with the reason. `opencl` is the first usable
 * GPU, or else the first usable OpenCL device. `auto` is the CPU unless the job is large and a GPU
 * proves faster on it; if that GPU fails later, the CPU takes over. A device is checked against
 * the CPU and tuned on its first use. */
CasBackend *cas_device_open(const char *id, const CasDeviceJob *job, GError **error);
