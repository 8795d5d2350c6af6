#pragma once

/* Each device's speed beside the CPU's, for a user to read or to paste into a report of a fault. */

#include "core/text-table.h"
#include "devices/device.h"

typedef enum { CAS_WORK_ONE_SMALL, CAS_WORK_MANY_SMALL, CAS_WORK_WIDE, CAS_N_WORKS } CasWork;

typedef struct {
  double gigaflops[CAS_N_WORKS]; /* 0 for a device that cannot be used, or failed */
} CasDeviceSpeeds;

/* CasDeviceSpeeds, one for each of the devices of cas_devices_list(), which it first checks and
 * tunes where that has not been done. Fails only if the watcher, which may be NULL, stops it. */
GArray *cas_benchmark_devices(GPtrArray *devices, const CasDeviceWatcher *watcher, GError **error);

/* Its notes say what the work is, and give the release, any rejections and advice. */
CasTextTable *cas_benchmark_table(const GPtrArray *devices, const GArray *speeds);
