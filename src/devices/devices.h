#pragma once

/* Listing the devices, and choosing and opening one that has passed its check. */

#include "devices/device.h"

/* CasDevice: the CPU, then the OpenCL devices. If there are none of those, `opencl_error` says
 * why. The drivers are loaded in a child process, which can take seconds. */
GPtrArray *cas_devices_list(GError **opencl_error);

/* The same, with every device checked against the CPU afresh. */
GPtrArray *cas_devices_check(GError **opencl_error);

/* Whether `id` is auto, cpu, opencl or opencl:N. Loads no driver. */
gboolean cas_device_id_check(const char *id, GError **error);

/* Loads the data onto the named device, or fails with the reason. `opencl` is the first usable
 * GPU, or else the first usable OpenCL device. `auto` is the CPU unless the job is large and a GPU
 * proves faster on it; if that GPU fails later, the CPU takes over. A device is checked against
 * the CPU on its first use. `threads` of 0 means one a processor. */
CasBackend *cas_device_open(const char *id, CasPath path, const CasDataset *data, int threads,
                            GError **error);

/* `id` is cpu, opencl or opencl:N. Only opencl is checked. */
CasMatrixDevice *cas_matrix_device_open(const char *id, int threads, GError **error);

/* Times a few epochs of a typical cascade on both, frees the slower and returns the other.
 * A challenger that fails loses. */
CasBackend *cas_device_race(CasBackend *holder, CasBackend *challenger);
